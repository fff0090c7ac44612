//! Counts the forms that the indexed documents use.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, BooleanArray, Int64Array, RecordBatch};
use arrow::compute::filter_record_batch;
use arrow::datatypes::DataType::{self, Boolean, Int64, Utf8};
use arrow::datatypes::Int64Type;
use futures::TryStreamExt;

use crate::engine::{self, Engine};
use crate::store::Segment;
use crate::tables::segments::{Reader, Spans};
use crate::text::TypeCounts;

/// Adds `segment_forms`, with the forms of the documents that this table places in the segments.
pub(super) async fn add(engine: &Engine, documents: &str, segments: &[Segment]) -> Result<()> {
    let mut spans = Spans::new(segments);
    let documents = engine.context().table(documents).await?.select_columns(&Spans::COLUMNS)?;
    documents.collect().await?.iter().try_for_each(|rows| spans.add(rows, |_| 0))?;

    let mut pieces = engine.pieces_of(no_forms()).await?;
    let mut counted = engine.on_all_cores(spans.readers(engine.store()).into_iter().map(count).collect());
    while let Some(rows) = counted.try_next().await? {
        pieces.extend(engine.pieces_of(rows).await?);
    }
    engine.add_pieces("segment_forms", pieces).await.map(drop)
}

const COLUMNS: [(&str, DataType); 7] = [
    ("form", Utf8),
    ("key", Utf8),
    ("terms", Utf8),
    ("is_content", Boolean),
    ("is_participle", Boolean),
    ("uses", Int64),
    ("firsts", Int64),
];

fn no_forms() -> RecordBatch {
    engine::no_rows(engine::fields(COLUMNS))
}

async fn count(Reader { store, segment, spans }: Reader) -> Result<RecordBatch> {
    let types = segment.types(&store, &COLUMNS.map(|(name, _)| name), None).await?;
    let mut columns = types.columns().to_vec();
    if (spans.len() as u64) < segment.documents {
        let mut counts = TypeCounts::new(types["terms"].as_string::<i32>().iter().flatten());
        segment.each_document(&store, &spans, |_, codes| counts.add(codes)).await?;
        let counted = [counts.uses, counts.firsts].map(|own| Arc::new(Int64Array::from(own)) as ArrayRef);
        columns.splice(COLUMNS.len() - counted.len().., counted);
    }
    let all = RecordBatch::try_new(no_forms().schema(), columns)?;
    Ok(filter_record_batch(&all, &BooleanArray::from_unary(all["uses"].as_primitive::<Int64Type>(), |uses| uses > 0))?)
}
