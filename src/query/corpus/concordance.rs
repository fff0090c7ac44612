//! A word's uses, each in its context.

use std::sync::Arc;

use anyhow::Result;
use arrow::datatypes::DataType::{Int64, Utf8};
use futures::TryStreamExt;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::contexts;
use super::listing::Listing;
use super::part::Corpus;
use super::pattern::Pattern;
use super::places::{self, HITS_AT_ONCE, Hit, Searcher};
use super::settings::{ConcordanceSettings, LineOrder, Matching, Window};
use crate::base::error::wrong_call;
use crate::base::report::{count, number};
use crate::engine::{self, Engine, sql_file};
use crate::tables::segments::Reader;

/// Besides its text, which is held twice.
const BYTES_PER_LINE: usize = 200;

/// A hit, with what orders it in the corpus whichever segment has it.
#[derive(Clone, Copy)]
struct Use {
    reader: u32,
    hit: Hit,
    document: u32,
    offset: u32,
}

impl Use {
    fn order(&self) -> (u32, u32) {
        (self.document, self.offset)
    }
}

pub(super) async fn list(corpus: &mut Corpus, settings: &ConcordanceSettings) -> Result<Listing> {
    let mut patterns = vec![corpus.pattern(&settings.word, settings.matching).await?];
    if let Some(near) = &settings.near {
        patterns.push(corpus.pattern(near, Matching::AnyForm).await?);
        if patterns[1].slots.len() > 1 {
            return Err(wrong_call("--near takes one word, and no phrase."));
        }
    }
    let (engine, part) = (&corpus.engine, corpus.part(settings.filter.as_deref()).await?);
    let (patterns, length) = (Arc::<[Pattern]>::from(&patterns[..]), patterns[0].slots.len() as u32);
    let work = part.readers.iter().map(|reader| find(reader.clone(), Arc::clone(&patterns), settings.window));
    let (mut found, mut uses, mut documents) = (engine.on_all_cores(work.collect()), Vec::new(), 0);
    for (own, reader) in part.readers.iter().zip(0..) {
        let hits = found.try_next().await?.unwrap_or_default();
        documents += places::by_document(own, &hits).count() as u64;
        uses.extend(hits.into_iter().map(|hit| {
            let span = hit.span(own);
            Use { reader, hit, document: span.document, offset: hit.place - span.places.start }
        }));
    }
    let near = patterns.get(1).map(|own| format!(" near `{}`", own.label)).unwrap_or_default();
    let (label, all, documents) = (&patterns[0].label, count(uses.len() as u64, "use"), count(documents, "document"));
    let mut summary = format!("`{label}` has {all}{near} in {documents}.");
    if let Some(size) = settings.sample.filter(|size| *size < uses.len()) {
        let lot = |own: &Use| {
            xxh3_64_with_seed([own.document, own.offset].map(u32::to_le_bytes).as_flattened(), settings.seed)
        };
        uses.select_nth_unstable_by_key(size, lot);
        uses.truncate(size);
        summary += &format!(" This is a random sample of {}.", number(size as u64));
    }
    let (total, page) = (uses.len(), settings.paging.of(uses.len()));
    let bytes = 2 * size_of_val(&uses[..]) + page.end * BYTES_PER_LINE + page.len() * 4 * settings.width as usize;
    let _memory = engine.reserve("the lines", bytes)?;
    let first = first_in_order(engine, &part.readers, uses, length, settings.sort, page.end).await?;
    engine.add_batch("lines", lines(engine, &part.readers, &first[page], length, settings.width).await?)?;
    let rows = engine::one_batch(engine.query(sql_file!("queries/corpus/concordance"), &[]).await?).await?;
    Ok(Listing::new(rows, total, summary))
}

/// The first pattern's hits. If there is a second, those that have it in their window.
async fn find(reader: Reader, patterns: Arc<[Pattern]>, window: Window) -> Result<Vec<Hit>> {
    let searcher = Searcher::open(reader, &patterns).await?;
    let hits = searcher.hits(&patterns[0]).await?;
    let Some(near) = patterns.get(1) else { return Ok(hits) };
    let (wanted, mut kept) = (searcher.types_of(&near.slots[0]), Vec::new());
    let keep = |hit, sides: [&[_]; 2]| {
        let is_wanted = |code: &crate::text::Code| wanted.binary_search(&(code.of_type() as u32)).is_ok();
        kept.extend(sides.into_iter().flatten().any(is_wanted).then_some(hit));
    };
    searcher.each_window(&hits, patterns[0].slots.len() as u32, window, keep).await?;
    Ok(kept)
}

/// Each segment's share of these, in the order of its tokens, with what goes with each.
fn by_reader<T: Copy>(readers: &[Reader], mut uses: Vec<(Use, T)>) -> Vec<(Reader, Vec<(Use, T)>)> {
    uses.sort_unstable_by_key(|(own, _)| (own.reader, own.hit.place));
    let shares = uses.chunk_by(|one, next| one.0.reader == next.0.reader);
    shares.map(|own| (readers[own[0].0.reader as usize].clone(), own.to_vec())).collect()
}

fn hits_of<T>(uses: &[(Use, T)]) -> Vec<Hit> {
    uses.iter().map(|(own, _)| own.hit).collect()
}

async fn first_in_order(
    engine: &Engine,
    readers: &[Reader],
    mut uses: Vec<Use>,
    length: u32,
    order: LineOrder,
    wanted: usize,
) -> Result<Vec<Use>> {
    if order == LineOrder::Date {
        uses.sort_unstable_by_key(Use::order);
        return Ok(uses);
    }
    let keep_first = move |mut keyed: Vec<(String, Use)>| {
        keyed.sort_by(|a, b| (&a.0, a.1.order()).cmp(&(&b.0, b.1.order())));
        keyed.truncate(wanted);
        keyed
    };
    let sort = |(reader, own): (Reader, Vec<(Use, ())>)| async move {
        let mut first = Vec::new();
        for some in own.chunks(HITS_AT_ONCE) {
            let keys = contexts::sort_keys(&reader, &hits_of(some), length, order).await?;
            first.extend(keys.into_iter().zip(some.iter().map(|(own, ())| *own)));
            first = keep_first(first);
        }
        Ok(first)
    };
    let shares = by_reader(readers, uses.into_iter().map(|own| (own, ())).collect());
    let keyed = engine.on_all_cores(shares.into_iter().map(sort).collect()).try_concat().await?;
    Ok(keep_first(keyed).into_iter().map(|(_, own)| own).collect())
}

async fn lines(
    engine: &Engine,
    readers: &[Reader],
    uses: &[Use],
    length: u32,
    width: u32,
) -> Result<arrow::array::RecordBatch> {
    #[derive(Serialize)]
    struct Line {
        line: usize,
        document: u32,
        before: String,
        found: String,
        after: String,
    }
    let read = |(reader, own): (Reader, Vec<(Use, usize)>)| async move {
        let texts = contexts::lines(&reader, &hits_of(&own), length, width).await?;
        let lines = own.into_iter().zip(texts);
        Ok(Vec::from_iter(lines.map(|((own, line), [before, found, after])| Line {
            line,
            document: own.document,
            before,
            found,
            after,
        })))
    };
    let shares = by_reader(readers, uses.iter().copied().zip(0..).collect());
    let lines = engine.on_all_cores(shares.into_iter().map(read).collect()).try_concat().await?;
    let columns = [("line", Int64), ("document", Int64), ("before", Utf8), ("found", Utf8), ("after", Utf8)];
    Ok(engine::from_rows(engine::fields(columns), &lines)?)
}
