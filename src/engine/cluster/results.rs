//! Runs a session's ordinary queries on the cluster, and brings their rows to the driver.

use std::fs::File;
use std::io::{BufReader, BufWriter, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use arrow::ipc::reader::StreamReader;
use arrow::ipc::writer::StreamWriter;
use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::common::tree_node::TreeNode;
use datafusion::common::{DataFusionError, Result};
use datafusion::datasource::physical_plan::FileScanConfig;
use datafusion::datasource::source::DataSourceExec;
use datafusion::execution::SendableRecordBatchStream;
use datafusion::execution::context::QueryPlanner;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::streaming::StreamingTableExec;
use datafusion::physical_planner::{DefaultPhysicalPlanner, PhysicalPlanner};
use futures::{TryStreamExt, stream};

use super::connection::{Connection, IN_THE_DRIVER};
use crate::base::error::{RemoteError, describe};
use crate::engine::Lazy;

#[derive(Debug)]
pub(super) struct RemotePlanner(pub(super) Connection);

#[async_trait]
impl QueryPlanner for RemotePlanner {
    async fn create_physical_plan(&self, query: &LogicalPlan, session: &dyn Session) -> Result<Arc<dyn ExecutionPlan>> {
        let plan = DefaultPhysicalPlanner::default().create_physical_plan(query, session).await?;
        let reads_files = |node: &Arc<dyn ExecutionPlan>| {
            Ok(node.downcast_ref::<DataSourceExec>().is_some_and(|scan| scan.data_source().is::<FileScanConfig>()))
        };
        if matches!(query, LogicalPlan::Analyze(_)) || !plan.exists(reads_files)? {
            return Ok(plan);
        }
        let (connection, schema) = (self.0.clone(), plan.schema());
        let partition = Lazy::partition(Arc::clone(&schema), move |context| {
            let (connection, plan) = (connection.clone(), Arc::clone(&plan));
            let rows = async move {
                let folder = context.runtime_env().disk_manager.temp_dir_paths().pop();
                let file = connection.submit(plan, context.session_config(), |rows| spool(rows, folder.clone())).await;
                let file = file.map_err(passed_on)?;
                Result::<_>::Ok(stream::iter(StreamReader::try_new(BufReader::new(file), None)?).err_into())
            };
            stream::once(rows).try_flatten()
        });
        Ok(Arc::new(StreamingTableExec::try_new(schema, vec![partition], None, [], false, None)?))
    }
}

/// The rows go to a file first, so that none has been printed if an executor is lost and they must be made again.
async fn spool(mut rows: SendableRecordBatchStream, folder: Option<PathBuf>) -> Result<File> {
    fn local(error: impl Into<DataFusionError>) -> DataFusionError {
        error.into().context(IN_THE_DRIVER)
    }
    let mut file = tempfile::tempfile_in(folder.unwrap_or_else(std::env::temp_dir)).map_err(local)?;
    let mut writer = StreamWriter::try_new(BufWriter::new(&file), &rows.schema()).map_err(local)?;
    while let Some(batch) = rows.try_next().await? {
        writer.write(&batch).map_err(local)?;
    }
    writer.into_inner().map_err(local)?.into_inner().map_err(|error| local(error.into_error()))?;
    file.rewind().map_err(local)?;
    Ok(file)
}

/// Keeps the types by which the job tells an error's cure.
fn passed_on(error: anyhow::Error) -> DataFusionError {
    match RemoteError::within(&error) {
        Some(remote) => DataFusionError::External(Box::new(remote.clone())),
        None => error.downcast().unwrap_or_else(|error| {
            DataFusionError::External(Box::new(RemoteError { fault: None, cause: describe(&error) }))
        }),
    }
}
