//! DataFusion's settings for each kind of query.

use datafusion::common::config::SpillCompression;
use datafusion::prelude::SessionConfig;
use serde::{Deserialize, Serialize};

/// DataFusion does not count the batches in flight, so those of whole pages are small.
pub(crate) const PAGES_PER_BATCH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tuning {
    Usual,
    /// The left side of each join is the one that is held. The planner cannot tell the size of an aggregate.
    AsWritten,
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
        // On one machine, a join that is shuffled first saves no memory.
        options.optimizer.repartition_joins = self == Self::Usual;
        match self {
            Self::Usual | Self::AsWritten => config,
            Self::Streaming => config.with_round_robin_repartition(false),
            Self::Pages => {
                options.optimizer.enable_leaf_expression_pushdown = false;
                // A join with a few pages then decodes only those.
                options.execution.parquet.pushdown_filters = true;
                config.with_batch_size(PAGES_PER_BATCH)
            }
        }
    }
}
