//! Reads the texts that no segment has, and writes them as segments.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Int64, Utf8};
use futures::TryStreamExt;
use serde::Serialize;

use crate::base::report::Progress;
use crate::engine::{self, Engine, Timer, Tuning, sql_file};
use crate::store::Segment;
use crate::text::{Text, TextSize, TokenStream};

/// About 20 million words. Making a segment takes four times its text in memory.
const MOST_TEXT_BYTES: usize = 128 << 20;

/// For the text of one segment.
pub(super) fn room(engine: &Engine) -> usize {
    (engine.budget().part() / 2).saturating_mul(engine.budget().cores).min(MOST_TEXT_BYTES)
}

/// Adds `new_documents`, with where each one's tokens are.
pub(super) async fn write(engine: &Engine, id: &str, first_number: i64) -> Result<Vec<Segment>> {
    let total = engine.add_step(sql_file!("index/unindexed_documents"), &[]).await?;
    let (timer, mut progress) = (Timer::start("segments"), Progress::start("index", "documents", Some(total)));
    let query = engine.tuned(Tuning::Pages).query(sql_file!("index/unindexed_texts"), &[]).await?;
    let (mut batches, room) = (query.execute_stream().await?, room(engine));
    let (mut segments, mut pieces) = (Vec::new(), engine.pieces_of(placed(0, &[], &[])?).await?);
    let (mut texts, mut bytes, mut has_ended) = (Vec::<Text>::new(), 0, false);
    while !has_ended {
        match batches.try_next().await? {
            Some(batch) => {
                let more: Vec<Text> = engine::rows_of(&batch)?;
                bytes += more.iter().map(|own| own.text.len()).sum::<usize>();
                texts.extend(more);
            }
            None => has_ended = true,
        }
        if bytes >= room || (has_ended && !texts.is_empty()) {
            let (stream, number) = (TokenStream::of(&texts), first_number + segments.len() as i64);
            let (documents, tokens) = (texts.len() as u64, stream.codes.len() as u32);
            let segment = Segment { number, name: format!("{id}-{number:04}"), documents, tokens, text_bytes: bytes };
            pieces.extend(engine.pieces_of(placed(number, &texts, &stream.sizes)?).await?);
            (texts, bytes) = (Vec::new(), 0);
            segment.write(engine.store(), stream).await?;
            segments.push(segment);
            progress.advance(documents);
        }
    }
    engine.add_pieces("new_documents", timer.stop(pieces)).await?;
    Ok(segments)
}

fn placed(segment: i64, texts: &[Text], sizes: &[TextSize]) -> Result<RecordBatch> {
    #[derive(Serialize)]
    struct Row<'a> {
        url: &'a str,
        segment: i64,
        start: u32,
        tokens: u32,
        words: u32,
    }
    let (mut rows, mut start) = (Vec::new(), 0);
    for (text, &TextSize { tokens, words }) in texts.iter().zip(sizes) {
        rows.push(Row { url: &text.url, segment, start, tokens, words });
        start += tokens;
    }
    let columns = [("url", Utf8), ("segment", Int64), ("start", Int64), ("tokens", Int64), ("words", Int64)];
    Ok(engine::from_rows(engine::fields(columns), &rows)?)
}
