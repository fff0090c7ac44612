//! Keeps the descriptions of pictures from run to run, whatever model a run has.

use anyhow::Result;
use serde::Serialize;

use crate::engine::Engine;
use crate::store::layout;
use crate::store::manifest::Classification;
use crate::tables::checkpoint::Checkpoint;
use crate::tables::descriptions;

/// A row of `descriptions` that has yet to be joined with its documents.
#[derive(Serialize)]
pub(super) struct Description {
    pub(super) image_url: String,
    pub(super) description: String,
    pub(super) model: String,
    pub(super) content_digest: String,
}

/// Adds `saved_descriptions`.
pub(super) async fn saved<'a>(
    engine: &'a Engine,
    last: Option<&Classification>,
) -> Result<Checkpoint<'a, Description>> {
    let (pending, last) = (layout::pending("all_descriptions", 0), last.and_then(descriptions::folder));
    Checkpoint::open(engine, "saved_descriptions", descriptions::columns(), pending, last).await
}
