//! A segment of the index: some documents' tokens in order, and for each type of token the places where it is used.
//!
//! `docs/word-use.md` describes its two files.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, BinaryArray, BooleanArray, Int64Array, RecordBatch, StringArray};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::{Access, Store, TableWriter, layout};
use crate::algo::varint;
use crate::text::{Code, TokenStream, Type, TypeCounts};

const TOKENS_PER_ROW: usize = 256;
/// How many tokens a reader of whole documents holds at a time.
const TOKENS_AT_ONCE: u32 = 1 << 21;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Segment {
    /// Later indexes know it by the same.
    pub(crate) number: i64,
    pub(crate) name: String,
    /// The folder of the result that has it to itself, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) owner: Option<String>,
    /// With those that have since been replaced or removed.
    pub(crate) documents: u64,
    pub(crate) tokens: u32,
    pub(crate) text_bytes: usize,
}

/// One of a segment's documents.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) places: Range<u32>,
    pub(crate) words: u32,
    /// Its rank among all documents, by date and URL.
    pub(crate) document: u32,
    /// Which of a query's groups it is in.
    pub(crate) group: u32,
}

/// Some stretches of a segment's tokens, or of their gaps.
pub(crate) struct Excerpts<T> {
    rows: Vec<u32>,
    values: Vec<T>,
}

impl<T> Excerpts<T> {
    /// The places are among those that were read.
    pub(crate) fn at(&self, places: Range<u32>) -> &[T] {
        let (row, within) = (places.start / TOKENS_PER_ROW as u32, places.start as usize % TOKENS_PER_ROW);
        let start = self.rows.partition_point(|own| *own < row) * TOKENS_PER_ROW + within;
        self.values.get(start..start + places.len()).unwrap_or_default()
    }
}

/// Those of some types.
pub(crate) struct Places(BinaryArray);

impl Places {
    /// By a type's place among those that were asked for. They are as `Segment::places` gives them.
    pub(crate) fn of(&self, own: usize) -> impl Iterator<Item = u32> {
        varint::read(self.0.value(own)).scan(0, |place, step| {
            *place += step as u32;
            Some(*place)
        })
    }
}

impl Segment {
    /// One that has no documents yet.
    pub(crate) fn blank(number: i64, name: String, owner: Option<&Path>) -> Self {
        Self { number, name, owner: owner.map(Path::to_string), documents: 0, tokens: 0, text_bytes: 0 }
    }

    pub(crate) fn folder(&self) -> Path {
        Path::from(self.owner.as_deref().unwrap_or_default()).join(layout::SEGMENTS).join(self.name.as_str())
    }

    pub(crate) fn files(&self) -> [Path; 2] {
        ["types.parquet", "tokens.parquet"].map(|name| self.folder().join(name))
    }

    pub(crate) async fn write(&self, store: &Store, stream: TokenStream) -> Result<()> {
        let (types, tokens) = rayon::join(|| type_rows(&stream), || token_rows(&stream));
        drop(stream);
        for (path, rows) in self.files().into_iter().zip([types?, tokens?]) {
            let mut writer = TableWriter::create(store, path, &rows.schema(), Access::Rows)?;
            writer.write(&rows).await?;
            writer.close().await?;
        }
        Ok(())
    }

    /// Of the types with these sorted numbers, or else of all.
    pub(crate) async fn types(&self, store: &Store, columns: &[&str], numbers: Option<&[u32]>) -> Result<RecordBatch> {
        store.read_rows(&self.files()[0], columns, numbers).await
    }

    /// Where these sorted types are used, in order. Each is twice a place, plus 1 if the token follows a pause.
    pub(crate) async fn places(&self, store: &Store, types: &[u32]) -> Result<Vec<u32>> {
        let each = self.places_of_each(store, types).await?;
        let mut places = Vec::from_iter((0..types.len()).flat_map(|own| each.of(own)));
        // This sort finds the runs that are in order.
        places.sort();
        Ok(places)
    }

    pub(crate) async fn places_of_each(&self, store: &Store, types: &[u32]) -> Result<Places> {
        Ok(Places(self.types(store, &["places"], Some(types)).await?["places"].as_binary().clone()))
    }

    pub(crate) async fn codes(&self, store: &Store, wanted: &[Range<u32>]) -> Result<Excerpts<Code>> {
        self.excerpts(store, "types", wanted, Code).await
    }

    pub(crate) async fn gaps(&self, store: &Store, wanted: &[Range<u32>]) -> Result<Excerpts<u32>> {
        self.excerpts(store, "gaps", wanted, |gap| gap).await
    }

    async fn excerpts<T>(
        &self,
        store: &Store,
        column: &str,
        wanted: &[Range<u32>],
        value: impl Fn(u32) -> T,
    ) -> Result<Excerpts<T>> {
        let width = TOKENS_PER_ROW as u32;
        let mut rows = Vec::from_iter(wanted.iter().flat_map(|own| own.start / width..own.end.div_ceil(width)));
        rows.sort();
        rows.dedup();
        let packed = store.read_rows(&self.files()[1], &[column], Some(&rows)).await?;
        let mut values = Vec::with_capacity(rows.len() * TOKENS_PER_ROW);
        for row in packed[column].as_binary::<i32>().iter().flatten() {
            values.extend(varint::read(row).map(|number| value(number as u32)));
        }
        Ok(Excerpts { rows, values })
    }

    /// The spans are in order.
    pub(crate) async fn each_document(
        &self,
        store: &Store,
        mut spans: &[Span],
        mut visit: impl FnMut(&Span, &[Code]),
    ) -> Result<()> {
        while let Some(first) = spans.first() {
            let now;
            (now, spans) =
                spans.split_at(spans.partition_point(|own| own.places.start < first.places.start + TOKENS_AT_ONCE));
            let codes = self.codes(store, &Vec::from_iter(now.iter().map(|span| span.places.clone()))).await?;
            now.iter().for_each(|span| visit(span, codes.at(span.places.clone())));
        }
        Ok(())
    }
}

impl Store {
    /// The same store, with the places and the tokens of these segments in memory.
    pub(crate) async fn holding_segments(&self, segments: &[Segment]) -> Result<Self> {
        let columns: [&[&str]; 2] = [&["places"], &["types", "gaps"]];
        self.holding(segments.iter().flat_map(|own| own.files().into_iter().zip(columns)).collect()).await
    }
}

fn type_rows(stream: &TokenStream) -> Result<RecordBatch> {
    let mut places = vec![(0, Vec::new()); stream.types.len()];
    for (code, place) in stream.codes.iter().zip(0_u32..).filter(|(code, _)| **code != Code::BREAK) {
        let (own, (last, packed)) = (place << 1 | u32::from(code.follows_pause()), &mut places[code.of_type()]);
        varint::push(packed, (own - std::mem::replace(last, own)).into());
    }
    let mut counts = TypeCounts::new(stream.types.iter().map(|own| own.terms.as_str()));
    stream.texts().for_each(|text| counts.add(text));
    let types = || stream.types.iter();
    let texts = |text: fn(&Type) -> &str| Arc::new(StringArray::from_iter_values(types().map(text))) as ArrayRef;
    let flags = |flag: fn(&Type) -> bool| Arc::new(BooleanArray::from(Vec::from_iter(types().map(flag)))) as ArrayRef;
    Ok(RecordBatch::try_from_iter([
        ("form", texts(|own| &own.form)),
        ("written", texts(|own| &own.written)),
        ("key", texts(|own| &own.key)),
        ("terms", texts(|own| &own.terms)),
        ("is_content", flags(|own| own.is_content)),
        ("is_participle", flags(|own| own.is_participle)),
        ("uses", Arc::new(Int64Array::from(counts.uses)) as ArrayRef),
        ("firsts", Arc::new(Int64Array::from(counts.firsts)) as ArrayRef),
        ("places", Arc::new(BinaryArray::from_iter_values(places.iter().map(|(.., packed)| packed))) as ArrayRef),
    ])?)
}

fn token_rows(stream: &TokenStream) -> Result<RecordBatch> {
    fn packed<T: Copy>(values: &[T], number: impl Fn(T) -> u32) -> ArrayRef {
        let row = |values: &[T]| {
            let mut bytes = Vec::with_capacity(2 * TOKENS_PER_ROW);
            values.iter().for_each(|value| varint::push(&mut bytes, number(*value).into()));
            bytes
        };
        Arc::new(BinaryArray::from_iter_values(values.chunks(TOKENS_PER_ROW).map(row)))
    }
    let columns = [("types", packed(&stream.codes, |code| code.0)), ("gaps", packed(&stream.gaps, |gap| gap))];
    Ok(RecordBatch::try_from_iter(columns)?)
}
