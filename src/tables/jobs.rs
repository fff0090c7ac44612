//! The folders of `sql/` that each job runs.

use crate::engine::{Job, Tuning};

pub(crate) static EXTRACT: Job = Job::new("extract", &["1_extract"], Tuning::Usual);
pub(crate) static COUNT_GRAPH: Job = Job::new("graph", &["2_graph"], Tuning::Usual);
pub(crate) static GRAPH: Job = Job::new("graph", &["2_graph", "3_score"], Tuning::Usual);
pub(crate) static NEWS: Job = Job::new("news", &["news"], Tuning::AsWritten);
pub(crate) static CLASSIFY: Job = Job::new("classify", &["topics"], Tuning::Pages);

#[cfg(test)]
mod tests {
    use crate::engine::sql_file;
    use crate::store::layout;

    /// These two outlive an extraction, so the store's layout places them.
    #[test]
    fn the_headers_name_the_folders_of_the_layout() {
        assert_eq!(sql_file!("1_extract/parsed_pages").stored_name(), layout::READINGS);
        assert_eq!(sql_file!("1_extract/keyword_candidates").stored_name(), layout::CANDIDATES);
    }
}
