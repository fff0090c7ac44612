//! The folders of `sql/` that each job runs.

use crate::engine::{Job, Tuning};

pub(crate) static EXTRACT: Job = Job::new("extract", &["1_extract"], Tuning::Usual);
pub(crate) static COUNT_GRAPH: Job = Job::new("graph", &["2_graph"], Tuning::Usual);
pub(crate) static GRAPH: Job = Job::new("graph", &["2_graph", "3_score"], Tuning::Usual);
pub(crate) static NEWS: Job = Job::new("news", &["news"], Tuning::AsWritten);
pub(crate) static CLASSIFY: Job = Job::new("classify", &["topics"], Tuning::Pages);
