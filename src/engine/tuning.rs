//! DataFusion's settings for each kind of query.

use datafusion::common::config::SpillCompression;
use datafusion::prelude::SessionConfig;
use serde::{Deserialize, Serialize};

/// DataFusion does not count the batches in flight, so those of whole pages are small.
pub(crate) const PAGES_PER_BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tuning {
    Usual,
    /// Each partition streams past the left side of each join, which is held whole. Nothing is shuffled.
    Streaming,
    /// For rows that are whole pages. They stream past the left side of each join.
    Pages,
}

impl Tuning {
    pub(crate) fn config(self, partitions: usize) -> SessionConfig {
        let mut config = SessionConfig::new().with_target_partitions(partitions).with_information_schema(true);
        let options = config.options_mut();
        options.execution.spill_compression = SpillCompression::Lz4Frame;
        options.optimizer.join_reordering = self == Self::Usual;
        match self {
            Self::Usual => config,
            Self::Streaming => config.with_repartition_joins(false).with_round_robin_repartition(false),
            Self::Pages => {
                options.optimizer.enable_leaf_expression_pushdown = false;
                config.with_batch_size(PAGES_PER_BATCH)
            }
        }
    }
}
