//! What a comparison is told.

pub(crate) const CHANGES_LISTED: usize = 50;
pub(crate) const CHANGES_PER_THEME: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct DiffSettings {
    pub(crate) around: Option<String>,
    pub(crate) limit: usize,
    pub(crate) per_theme: usize,
    pub(crate) min_significance: Option<f64>,
}

impl DiffSettings {
    pub(crate) fn usual(around: Option<String>, limit: usize) -> Self {
        Self { around, limit, per_theme: CHANGES_PER_THEME, min_significance: None }
    }
}
