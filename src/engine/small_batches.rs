//! A view whose rows come in small batches.
//!
//! DataFusion sizes a batch by its rows. A row of sums opens into thousands of pairs, so a usual batch of
//! them would take gigabytes, and one that fits in the processor's cache is fastest.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::{Int64Type, SchemaRef};
use datafusion::catalog::streaming::StreamingTable;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::ExecutionPlanProperties;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::PartitionStream;
use datafusion::prelude::DataFrame;
use futures::{Stream, TryStreamExt, stream};

use super::Engine;
use super::sizes::slices;

pub(crate) const BATCH_BYTES: usize = 256 << 10;

impl Engine {
    /// The view can be read once. `count` is shown each batch's rows, and the total of its column `pairs`.
    pub(crate) async fn add_paced(
        &self,
        name: &str,
        query: DataFrame,
        count: impl Fn(u64, u64) + Send + Sync + 'static,
    ) -> Result<()> {
        let (plan, count) = (query.create_physical_plan().await?, Arc::new(count));
        let partition = |number: usize| {
            let (plan, count) = (Arc::clone(&plan), Arc::clone(&count));
            Lazy::partition(plan.schema(), move |context| {
                let (rows, count) = (plan.execute(number, context), Arc::clone(&count));
                let pace = move |batch: RecordBatch| {
                    let pairs = batch.column_by_name("pairs").and_then(|pairs| pairs.as_primitive_opt::<Int64Type>());
                    count(batch.num_rows() as u64, pairs.and_then(arrow::compute::sum).unwrap_or(0) as u64);
                    stream::iter(slices(batch, 2 * BATCH_BYTES).into_iter().map(Ok))
                };
                stream::iter([rows]).try_flatten().map_ok(pace).try_flatten()
            })
        };
        let partitions = (0..plan.output_partitioning().partition_count()).map(partition).collect();
        self.add(name, Arc::new(StreamingTable::try_new(plan.schema(), partitions)?))
    }
}

/// A partition whose rows a function starts to make when they are asked for.
pub(crate) struct Lazy {
    schema: SchemaRef,
    start: Box<dyn Fn(Arc<TaskContext>) -> SendableRecordBatchStream + Send + Sync>,
}

impl Lazy {
    pub(crate) fn partition<S: Stream<Item = datafusion::common::Result<RecordBatch>> + Send + 'static>(
        schema: SchemaRef,
        start: impl Fn(Arc<TaskContext>) -> S + Send + Sync + 'static,
    ) -> Arc<dyn PartitionStream> {
        let own = Arc::clone(&schema);
        let start = move |context| Box::pin(RecordBatchStreamAdapter::new(Arc::clone(&own), start(context))) as _;
        Arc::new(Self { schema, start: Box::new(start) })
    }
}

impl std::fmt::Debug for Lazy {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Lazy")
    }
}

impl PartitionStream for Lazy {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, context: Arc<TaskContext>) -> SendableRecordBatchStream {
        (self.start)(context)
    }
}
