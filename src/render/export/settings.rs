//! What `export` is told.

use std::num::NonZeroU32;

use crate::query::selection::Focus;

pub(crate) const EXPANSIONS_PER_WORD: u32 = 5;
pub(crate) const EXPANSION_CUT_OFF: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExportFormat {
    Graphml,
    Gexf,
    Csv,
    Json,
    Rules,
    Warc,
}

#[derive(Debug)]
pub(crate) struct ExportSettings {
    pub(crate) format: ExportFormat,
    pub(crate) focus: Focus,
    pub(crate) min_score: Option<f64>,
    pub(crate) per_word: Option<NonZeroU32>,
    /// The words to leave out.
    pub(crate) blocked: Vec<String>,
    pub(crate) score_as_weight: bool,
    pub(crate) inflections: bool,
    /// Rules come from `synonyms`, and not from related words.
    pub(crate) synonyms: bool,
}
