//! Ranks the keywords of a slice of the documents at a time.
//!
//! That sorts all candidates, which is the peak of a large job's memory. Each further slice costs another scan of them.

use anyhow::Result;

use crate::engine::{Run, Step};

const BYTES_PER_KEYWORD: u64 = 200;
const SLICE_BYTES: usize = 1_000_000_000;
const MOST_SLICES: u64 = 4;

pub(super) async fn rank(run: &mut Run<'_>, step: &'static Step, per_document: u32) -> Result<()> {
    let engine = run.engine_for(step);
    let bytes = run.rows("document_variants")? * u64::from(per_document) * BYTES_PER_KEYWORD;
    let room = engine.budget().part().min(SLICE_BYTES) as u64;
    let slices = if engine.is_on_a_cluster() { 1 } else { bytes.div_ceil(room).clamp(1, MOST_SLICES) as i64 };
    let mut queries = Vec::new();
    for slice in 0..slices {
        run.set(&[("slices", slices.into()), ("slice", slice.into())]);
        queries.push(run.query(step).await?);
    }
    let rows = engine.add_stored_in_turn(step.name(), queries, run.folder_of(step), step.header.access).await?;
    run.note_rows(step, rows);
    Ok(())
}
