//! The words and terms that mark one part of the corpus against another. `sql/queries/corpus/contrasts.sql` has the measures.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::listing::{self, Listing};
use super::part::{Corpus, Part};
use super::settings::{Choice, KeynessSettings};
use super::tally::{self, Counted};
use crate::base::error::wrong_call;
use crate::base::report::count;
use crate::engine::{self, sql_file};
use crate::tables::selection::Condition;

/// With fewer in a part, nothing could be told from the whim of a document.
const LEAST_DOCUMENTS: u64 = 10;

pub(super) async fn list(corpus: &mut Corpus, settings: &KeynessSettings) -> Result<Listing> {
    #[derive(serde::Deserialize)]
    struct Threshold {
        threshold: f64,
    }
    let (part, shared) = parts(corpus, settings).await?;
    let [first, other] = [part.sizes[0], part.sizes[1]];
    if first.words == 0 || other.words == 0 {
        let empty = if first.words == 0 { "the first part has no words" } else { "nothing is left to compare it with" };
        return Err(wrong_call(format!("--where selects {first}, so {empty}.")));
    }
    tally::add(corpus, &part, Counted { content_words: settings.content_words, with_terms: true }).await?;

    let (engine, spans) = (&corpus.engine, part.readers.iter().flat_map(|own| own.spans.iter()));
    let by_documents = first.documents.min(other.documents) >= LEAST_DOCUMENTS;
    let parameters = [
        ("words", (first.words as f64).into()),
        ("other_words", (other.words as f64).into()),
        ("squared_lengths", (spans.map(|own| u128::from(own.words).pow(2)).sum::<u128>() as f64).into()),
        ("by_documents", by_documents.into()),
    ];
    engine.add_step(sql_file!("queries/corpus/contrasts"), &parameters).await?;
    let usual: Threshold =
        engine::only_row(engine.query(sql_file!("queries/corpus/key_threshold"), &[]).await?).await?;
    let threshold = settings.min_significance.unwrap_or(usual.threshold);
    let parameters = [("threshold", threshold.into()), ("sort", settings.sort.name().into())];
    engine.add_step(sql_file!("queries/corpus/keyness"), &parameters).await?;
    let (rows, total) = listing::page_of(engine, "keyness", settings.paging).await?;

    if shared > 0 {
        corpus.notes.push(format!("The first part alone counts the {} that both select.", count(shared, "document")));
    }
    if !by_documents {
        let why = format!("A part has under {LEAST_DOCUMENTS} documents, so a word may owe its place to a single one.");
        corpus.notes.push(why);
    }
    if total == 0 {
        corpus
            .notes
            .push("No word differs more than chance would give. To see the largest, lower --min-significance.".into());
    }
    let found = count(total as u64, "word");
    let summary = format!("Compared {first} with {other}, and found {found} at a significance of {threshold} or more.");
    Ok(Listing::new(rows, total, summary))
}

/// The two as groups 0 and 1, and how many documents both conditions select.
async fn parts(corpus: &Corpus, settings: &KeynessSettings) -> Result<(Part, u64)> {
    let documents = async |condition| {
        let mut spans = corpus.spans(Some(condition)).await?;
        anyhow::Ok(FxHashSet::from_iter(spans.iter_mut().map(|span| span.document)))
    };
    let first = documents(Condition::of_where(&settings.filter)).await?;
    let (mut spans, mut shared) = (corpus.spans(None).await?, 0);
    if let Some(sql) = &settings.against {
        let other = documents(Condition { flag: "--against", sql }).await?;
        spans.retain(|span| first.contains(&span.document) || other.contains(&span.document));
        shared = first.intersection(&other).count() as u64;
    }
    spans.iter_mut().for_each(|span| span.group = u32::from(!first.contains(&span.document)));
    Ok((Part::new(spans.readers(corpus.engine.store()), 2), shared))
}
