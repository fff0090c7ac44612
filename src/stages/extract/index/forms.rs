//! Counts the forms that the indexed documents use, and gathers those of one word.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, BooleanArray, Int64Array, RecordBatch};
use arrow::compute::filter_record_batch;
use arrow::datatypes::DataType::{Boolean, Int64, Utf8};
use arrow::datatypes::Int64Type;
use futures::TryStreamExt;

use crate::engine::{self, Engine, sql_file};
use crate::store::manifest::{Extraction, Index};
use crate::tables::segments::{Reader, Spans};
use crate::text::{Code, Keys};

/// Reads `indexed_documents`, and adds `form_families`.
pub(super) async fn add(engine: &Engine, extraction: &Extraction, index: &Index) -> Result<()> {
    let mut spans = Spans::new(&index.segments);
    let documents = engine.context().table("indexed_documents").await?.select_columns(&Spans::COLUMNS)?;
    documents.collect().await?.iter().try_for_each(|rows| spans.add(rows, |_| 0))?;

    let mut pieces = engine.pieces_of(no_forms()).await?;
    let mut counted = engine.on_all_cores(spans.readers(engine.store()).into_iter().map(count).collect());
    while let Some(rows) = counted.try_next().await? {
        pieces.extend(engine.pieces_of(rows).await?);
    }
    engine.add_pieces("segment_forms", pieces).await?;
    engine.add_stored_step(sql_file!("1_extract/word_forms"), &extraction.folder()).await?;
    let with_folding = extraction.settings.words.keys == Keys::Folded;
    engine.add_step(sql_file!("index/form_families"), &[("with_folding", with_folding.into())]).await?;
    engine.forget(&["segment_forms"])
}

fn no_forms() -> RecordBatch {
    let columns = [("form", Utf8), ("key", Utf8), ("is_content", Boolean), ("is_participle", Boolean), ("uses", Int64)];
    engine::no_rows(engine::fields(columns))
}

async fn count(Reader { store, segment, spans }: Reader) -> Result<RecordBatch> {
    let mut types = segment.types(&store, &["form", "key", "is_content", "is_participle", "uses"], None).await?;
    let mut uses = types.remove_column(types.num_columns() - 1).as_primitive::<Int64Type>().values().to_vec();
    if (spans.len() as u64) < segment.documents {
        uses.fill(0);
        let add = |_: &_, codes: &[Code]| {
            codes.iter().filter(|code| **code != Code::BREAK).for_each(|code| uses[code.of_type()] += 1);
        };
        segment.each_document(&store, &spans, add).await?;
    }
    let is_used = BooleanArray::from(Vec::from_iter(uses.iter().map(|uses| *uses > 0)));
    let columns = [types.columns(), &[Arc::new(Int64Array::from(uses)) as ArrayRef]].concat();
    Ok(filter_record_batch(&RecordBatch::try_new(no_forms().schema(), columns)?, &is_used)?)
}
