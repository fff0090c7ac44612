//! The pairs that the user has banned, as the graph job's input `ban_spellings`.

use anyhow::Result;
use arrow::datatypes::DataType::{Int64, Utf8};
use serde::Serialize;

use crate::engine::{self, Engine, fields};
use crate::store::manifest::Extraction;
use crate::text::Speller;

/// `language` is the corpus's commonest.
pub(super) async fn add(engine: &Engine, extraction: &Extraction, language: Option<&str>) -> Result<()> {
    #[derive(Serialize)]
    struct Row {
        ban: usize,
        side: usize,
        place: usize,
        spelling: String,
    }
    let (speller, mut rows) = (Speller::new(extraction.word_rules(), language), Vec::new());
    for (ban, (one, other)) in extraction.settings.ban_pairs.iter().enumerate() {
        for (side, typed) in [one, other].into_iter().enumerate() {
            let spellings = speller.spellings(typed).into_iter().enumerate();
            rows.extend(spellings.map(|(place, spelling)| Row { ban, side, place, spelling }));
        }
    }
    let columns = fields([("ban", Int64), ("side", Int64), ("place", Int64), ("spelling", Utf8)]);
    engine.add_rows("ban_spellings", engine::from_rows(columns, &rows)?).await
}
