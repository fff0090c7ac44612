//! Reads the texts that no segment has, and writes them as segments.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Int64, Utf8};
use futures::TryStreamExt;
use serde::Serialize;

use crate::base::report::Progress;
use crate::engine::{self, Engine, SqlFile, Timer, Tuning};
use crate::store::Segment;
use crate::text::{Text, TextSize, TokenStream};

/// About 20 million words. Making a segment takes four times its text in memory.
const MOST_TEXT_BYTES: usize = 128 << 20;

/// For the text of one segment.
pub(super) fn room(engine: &Engine) -> usize {
    (engine.budget().part() / 2).saturating_mul(engine.budget().cores).min(MOST_TEXT_BYTES)
}

/// Writes the `total` rows of `texts` into as many of the blank segments as they need, and adds `new_documents` with their places.
pub(super) async fn write(
    engine: &Engine,
    texts: SqlFile,
    total: u64,
    mut blanks: impl Iterator<Item = Segment>,
) -> Result<Vec<Segment>> {
    let (timer, mut progress) = (Timer::start("segments"), Progress::start("index", "documents", Some(total)));
    let query = engine.tuned(Tuning::Pages).query(texts, &[]).await?;
    let (mut batches, room) = (query.execute_stream().await?, room(engine));
    let (mut segments, mut pieces) = (Vec::new(), engine.pieces_of(placed(0, &[], &[])?).await?);
    let (mut texts, mut bytes, mut has_ended) = (Vec::<Text>::new(), 0, false);
    while !has_ended {
        match batches.try_next().await? {
            Some(batch) => {
                let more: Vec<Text> = engine::rows_of(&batch)?;
                bytes += more
                    .iter()
                    .map(|own| own.title.len() + own.text.len() + own.descriptions.as_ref().map_or(0, String::len))
                    .sum::<usize>();
                texts.extend(more);
            }
            None => has_ended = true,
        }
        if (bytes >= room || (has_ended && !texts.is_empty()))
            && let Some(blank) = blanks.next()
        {
            let (stream, documents) = (TokenStream::of(&texts), texts.len() as u64);
            let segment = Segment { documents, tokens: stream.codes.len() as u32, text_bytes: bytes, ..blank };
            pieces.extend(engine.pieces_of(placed(segment.number, &texts, &stream.sizes)?).await?);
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
        description_tokens: u32,
        title_tokens: u32,
        tokens: u32,
        words: u32,
    }
    let (mut rows, mut start) = (Vec::new(), 0);
    for (text, &TextSize { description_tokens, title_tokens, tokens, words }) in texts.iter().zip(sizes) {
        start += description_tokens + title_tokens;
        rows.push(Row { url: &text.url, segment, start, description_tokens, title_tokens, tokens, words });
        start += tokens;
    }
    let numbers =
        ["segment", "start", "description_tokens", "title_tokens", "tokens", "words"].map(|name| (name, Int64));
    let columns = [engine::fields([("url", Utf8)]), engine::fields(numbers)].concat();
    Ok(engine::from_rows(columns, &rows)?)
}
