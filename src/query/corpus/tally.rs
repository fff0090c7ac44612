//! Counts every word of some documents, for each of their groups.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, Float64Array, Int64Array, RecordBatch};
use futures::TryStreamExt;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::part::{Corpus, Part};
use crate::engine::{self, sql_file};
use crate::store::Span;
use crate::tables::segments::Reader;
use crate::text::{Code, typed_words};

/// A word and group have a row for each segment that has them.
pub(super) const TABLE: &str = "tallies";
const BYTES_PER_FORM: usize = 150;

#[derive(Clone, Copy, Default)]
pub(super) struct Counted {
    /// No function words and no numbers.
    pub(super) content_words: bool,
    /// The phrases that `extract` took for terms, too.
    pub(super) with_terms: bool,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// None if it is not counted.
    word: Option<u32>,
    /// The same for the forms that may take each other's place in a term.
    in_term: u32,
}

#[derive(Default)]
struct Vocabulary {
    words: Vec<String>,
    forms: FxHashMap<String, Entry>,
    /// A trie of terms: from a state and the next token's `in_term`, to a state and the term that ends there.
    steps: FxHashMap<(u32, u32), (u32, Option<u32>)>,
}

#[derive(Clone, Copy, Default)]
struct Sums {
    uses: i64,
    documents: i64,
    /// Over the documents: the uses squared, and the uses times the document's words.
    squares: f64,
    products: f64,
}

pub(super) async fn add(corpus: &Corpus, part: &Part, counted: Counted) -> Result<()> {
    let engine = &corpus.engine;
    let forms = engine.context().table("index_forms").await?.count().await?;
    // In prose, a document has each of its words about three times.
    let sums = |own: &Reader| (own.segment.tokens as usize / 3).min(forms * part.sizes.len());
    let at_once = part.readers.iter().map(sums).max().unwrap_or(0) * part.readers.len().min(engine.budget().cores);
    let _memory = engine.reserve("the corpus's words", forms * BYTES_PER_FORM + at_once * 2 * size_of::<Sums>())?;
    let mut vocabulary = Vocabulary::read(corpus, counted.content_words).await?;
    if counted.with_terms {
        vocabulary.add_terms(corpus).await?;
    }
    let vocabulary = Arc::new(vocabulary);
    let work = part.readers.iter().map(|reader| count(reader.clone(), Arc::clone(&vocabulary)));
    let (mut tallies, mut pieces) = (engine.on_all_cores(work.collect()), engine.pieces_of(no_rows()?).await?);
    while let Some(rows) = tallies.try_next().await? {
        pieces.extend(engine.pieces_of(rows).await?);
    }
    engine.add_pieces(TABLE, pieces).await.map(drop)
}

impl Vocabulary {
    async fn read(corpus: &Corpus, content_words: bool) -> Result<Self> {
        #[derive(Deserialize)]
        struct Form {
            word: String,
            form: String,
            is_content: bool,
            is_participle: bool,
        }
        let (mut forms, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        let add = |Form { word, form, is_content, is_participle }| {
            let next = numbers.len() as u32;
            let word = *numbers.entry(word).or_insert(next);
            let in_term = if is_participle { !(forms.len() as u32) } else { word };
            forms.insert(form, Entry { word: (is_content || !content_words).then_some(word), in_term });
        };
        let rows = corpus.engine.context().table("index_forms").await?;
        engine::for_each_row(rows.select_columns(&["word", "form", "is_content", "is_participle"])?, add).await?;
        let mut words = vec![String::new(); numbers.len()];
        numbers.into_iter().for_each(|(word, number)| words[number as usize] = word);
        Ok(Self { words, forms, steps: FxHashMap::default() })
    }

    async fn add_terms(&mut self, corpus: &Corpus) -> Result<()> {
        #[derive(Deserialize)]
        struct Term {
            word: String,
        }
        corpus.engine.add_stored_step(sql_file!("1_extract/word_forms"), &corpus.extraction().await?.folder()).await?;
        let add = |Term { word }| {
            let known = |(own, pause): &(crate::text::Type, bool)| {
                self.forms
                    .get(&own.written)
                    .or_else(|| self.forms.get(&own.form))
                    .filter(|_| !pause)
                    .map(|own| own.in_term)
            };
            let Some(tokens) = typed_words(&word, &corpus.rules).iter().map(known).collect::<Option<Vec<u32>>>() else {
                return;
            };
            let mut state = 0;
            for (place, token) in tokens.iter().enumerate().filter(|_| tokens.len() > 1) {
                let next = self.steps.len() as u32 + 1;
                let (reached, term) = self.steps.entry((state, *token)).or_insert((next, None));
                state = *reached;
                if place + 1 == tokens.len() && term.is_none() {
                    *term = Some(self.words.len() as u32);
                    self.words.push(word.clone());
                }
            }
        };
        engine::for_each_row(corpus.engine.query(sql_file!("queries/corpus/terms"), &[]).await?, add).await
    }

    /// The terms with which these tokens open.
    fn each_term(&self, codes: &[Code], entries: &[Option<Entry>], mut visit: impl FnMut(u32)) {
        let mut state = 0;
        for code in codes {
            let entry = entries[code.of_type()].filter(|_| state == 0 || !code.follows_pause());
            let Some((next, term)) = entry.and_then(|own| self.steps.get(&(state, own.in_term))) else { return };
            term.iter().copied().for_each(&mut visit);
            state = *next;
        }
    }
}

async fn count(Reader { store, segment, spans }: Reader, vocabulary: Arc<Vocabulary>) -> Result<RecordBatch> {
    let types = segment.types(&store, &["form"], None).await?;
    let forms = types["form"].as_string::<i32>().iter();
    let entries = Vec::from_iter(forms.map(|form| vocabulary.forms.get(form?).copied()));
    let (mut uses, mut used) = (vec![0_u32; vocabulary.words.len()], Vec::new());
    let mut sums = FxHashMap::<(u32, u32), Sums>::default();
    let add_document = |span: &Span, codes: &[Code]| {
        let mut add = |word: u32| {
            used.extend((uses[word as usize] == 0).then_some(word));
            uses[word as usize] += 1;
        };
        for (place, code) in codes.iter().enumerate() {
            entries[code.of_type()].and_then(|own| own.word).into_iter().for_each(&mut add);
            if !vocabulary.steps.is_empty() {
                vocabulary.each_term(&codes[place..], &entries, &mut add);
            }
        }
        for word in used.drain(..) {
            let (own, sums) = (std::mem::take(&mut uses[word as usize]), sums.entry((span.group, word)).or_default());
            (sums.uses, sums.documents) = (sums.uses + i64::from(own), sums.documents + 1);
            sums.squares += f64::from(own) * f64::from(own);
            sums.products += f64::from(own) * f64::from(span.words);
        }
    };
    segment.each_document(&store, &spans, add_document).await?;
    rows(
        sums.into_iter().map(|((group, word), sums)| (group, vocabulary.words[word as usize].as_str(), sums)).collect(),
    )
}

pub(super) fn no_rows() -> Result<RecordBatch> {
    rows(Vec::new())
}

fn rows(tallies: Vec<(u32, &str, Sums)>) -> Result<RecordBatch> {
    let sums = || tallies.iter().map(|own| own.2);
    let columns: [(&str, ArrayRef); 6] = [
        ("part", Arc::new(Int64Array::from_iter_values(tallies.iter().map(|own| own.0.into())))),
        ("word", engine::strings(tallies.iter().map(|own| own.1))),
        ("uses", Arc::new(Int64Array::from_iter_values(sums().map(|own| own.uses)))),
        ("documents", Arc::new(Int64Array::from_iter_values(sums().map(|own| own.documents)))),
        ("squares", Arc::new(Float64Array::from_iter_values(sums().map(|own| own.squares)))),
        ("products", Arc::new(Float64Array::from_iter_values(sums().map(|own| own.products)))),
    ];
    Ok(RecordBatch::try_from_iter(columns)?)
}
