//! The words that keep a word company, and how strongly. `sql/queries/corpus/collocates.sql` has the measures.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Int64Array, RecordBatch};
use futures::TryStreamExt;

use super::listing::{self, Listing};
use super::part::Corpus;
use super::pattern::Pattern;
use super::places::Searcher;
use super::settings::{Choice, CollocateSettings, Side, Window};
use super::tally::{self, Counted};
use crate::base::report::count;
use crate::engine::{self, sql_file};
use crate::tables::segments::Reader;
use crate::text::Code;

pub(super) async fn list(corpus: &mut Corpus, settings: &CollocateSettings) -> Result<Listing> {
    let pattern = corpus.pattern(&settings.word, settings.matching).await?;
    let (engine, part) = (&corpus.engine, corpus.part(settings.filter.as_deref()).await?);
    let work = part.readers.iter().map(|reader| count_nearby(reader.clone(), pattern.clone(), settings.window));
    let (mut counted, mut uses) = (engine.on_all_cores(work.collect()), 0);
    let mut pieces = engine.pieces_of(nearby_rows(Vec::new())?).await?;
    while let Some((hits, rows)) = counted.try_next().await? {
        uses += hits as u64;
        pieces.extend(engine.pieces_of(rows).await?);
    }
    engine.add_pieces("nearby", pieces).await?;
    // The index knows each word's uses in the whole corpus.
    match settings.filter {
        Some(_) => tally::add(corpus, &part, Counted::default()).await?,
        None => engine.add_batch(tally::TABLE, tally::no_rows()?)?,
    }
    let Window { words, side } = settings.window;
    let parameters = [
        ("word", pattern.label.as_str().into()),
        ("slots", ((uses * u64::from(settings.window.reach().iter().sum::<u32>())) as f64).into()),
        ("word_uses", (uses as f64).into()),
        ("corpus_words", (part.size().words as f64).into()),
        ("min_count", i64::from(settings.min_count).into()),
        ("content_words", settings.content_words.into()),
        ("sort", settings.sort.name().into()),
    ];
    engine.add_step(sql_file!("queries/corpus/collocates"), &parameters).await?;
    let (rows, total) = listing::page_of(engine, "collocates", settings.paging).await?;
    let side = if side == Side::Both { "on either side".to_owned() } else { format!("to the {}", side.name()) };
    let (label, uses, words) = (pattern.label, count(uses, "use"), count(words.into(), "word"));
    let summary = format!("`{label}` has {uses} among {}. The window is {words} {side}.", part.size());
    Ok(Listing::new(rows, total, summary))
}

/// The pattern's uses in a segment, and each form with how often it is in their windows.
async fn count_nearby(reader: Reader, pattern: Pattern, window: Window) -> Result<(usize, RecordBatch)> {
    let searcher = Searcher::open(reader, std::slice::from_ref(&pattern)).await?;
    let (hits, forms) = (searcher.hits(&pattern).await?, searcher.forms());
    let mut times = vec![0; forms.iter().len()];
    let add = |_, sides: [&[Code]; 2]| sides.into_iter().flatten().for_each(|code| times[code.of_type()] += 1);
    searcher.each_window(&hits, pattern.slots.len() as u32, window, add).await?;
    let met = times.into_iter().enumerate().filter(|(_, times)| *times > 0);
    Ok((hits.len(), nearby_rows(met.map(|(own, times)| (forms.value(own), times)).collect())?))
}

fn nearby_rows(rows: Vec<(&str, i64)>) -> Result<RecordBatch> {
    let times: ArrayRef = Arc::new(Int64Array::from_iter_values(rows.iter().map(|own| own.1)));
    Ok(RecordBatch::try_from_iter([("form", engine::strings(rows.iter().map(|own| own.0))), ("times", times)])?)
}
