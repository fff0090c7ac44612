//! The one operator that we add to Ballista. Each partition does some work, and gives one row: its answer as JSON.

use std::sync::{Arc, LazyLock};

use anyhow::{Context, anyhow, ensure};
use arrow::array::{AsArray, RecordBatch};
use arrow::datatypes::{DataType, Field, Schema, SchemaRef};
use ballista_core::serde::BallistaPhysicalExtensionCodec;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{DataFusionError, Result, exec_datafusion_err};
use datafusion::execution::object_store::ObjectStoreUrl;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_expr::{EquivalenceProperties, PhysicalExpr};
use datafusion::physical_plan::execution_plan::{Boundedness, EmissionType};
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{
    DisplayAs, DisplayFormatType, ExecutionPlan, ExecutionPlanProperties, Partitioning, PlanProperties,
};
use datafusion_proto::physical_plan::{PhysicalExtensionCodec, PhysicalProtoConverterExtension};
use futures::TryStreamExt;
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use super::failure::quoted;
use super::status::{BUILD, mismatch};
use crate::base::error::describe;
use crate::engine::{self, Budget, Common, Functions, JobPaths, Target, Task, Workspace};
use crate::store::{Location, S3Options, Store};

/// Tells our operator from Ballista's own, and is followed by the build and a line break.
const MARK: &[u8] = b"wordloom ";

pub(super) static ONE_TEXT: LazyLock<SchemaRef> =
    LazyLock::new(|| Arc::new(Schema::new(vec![Field::new("json", DataType::Utf8, false)])));

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Work {
    /// Fails unless the store opens and has this identity.
    Probe(String),
    /// The input goes to the target. The answer is the pieces.
    Drain(Target),
    /// The input is a numbered task. The answer is that number and the outcome.
    Task(Common),
}

/// What an executor brings to each piece of work.
#[derive(Debug)]
pub(super) struct Host {
    pub(super) name: String,
    pub(super) s3: S3Options,
    pub(super) budget: Budget,
    pub(super) functions: Functions,
}

#[derive(Clone, Debug)]
pub(super) struct WorkExec {
    order: Arc<(JobPaths, Work)>,
    input: Arc<dyn ExecutionPlan>,
    host: Option<Arc<Host>>,
    properties: Arc<PlanProperties>,
}

impl WorkExec {
    pub(super) fn plan(job: JobPaths, work: Work, input: Arc<dyn ExecutionPlan>) -> Arc<dyn ExecutionPlan> {
        Self::on(None, Arc::new((job, work)), input)
    }

    fn on(
        host: Option<Arc<Host>>,
        order: Arc<(JobPaths, Work)>,
        input: Arc<dyn ExecutionPlan>,
    ) -> Arc<dyn ExecutionPlan> {
        let partitions = Partitioning::UnknownPartitioning(input.output_partitioning().partition_count());
        let columns = EquivalenceProperties::new(ONE_TEXT.clone());
        let properties = Arc::new(PlanProperties::new(columns, partitions, EmissionType::Final, Boundedness::Bounded));
        Arc::new(Self { order, input, host, properties })
    }

    async fn answer(self, mut input: SendableRecordBatchStream, context: Arc<TaskContext>) -> anyhow::Result<String> {
        let ((job, work), host) = (&*self.order, self.host.context("this process is no executor")?);
        let location = Location::parse(&job.store, host.s3.clone())?;
        let workspace = || {
            let volume = context.runtime_env().object_store(ObjectStoreUrl::parse(location.volume_url())?)?;
            let (store, scratch) = (Store::in_volume(volume, location.clone()), Path::parse(&job.scratch)?);
            anyhow::Ok(Arc::new(Workspace::of_executor(
                store,
                scratch,
                host.budget,
                host.functions,
                &context.runtime_env(),
            )?))
        };
        Ok(match work {
            Work::Probe(identity) => {
                let found = async { Store::open(location.clone()).await?.identity().await }.await;
                let failure = format!("the executor at {} cannot reach the store at {location}", host.name);
                let found = found.map_err(|error| anyhow!("{failure}. In its environment: {}", describe(&error)))?;
                ensure!(
                    found == *identity,
                    "{failure}, and finds another of that name. Give it the same AWS_ENDPOINT_URL"
                );
                "null".to_owned()
            }
            Work::Drain(target) => serde_json::to_string(&workspace()?.drain(input, target).await?)?,
            Work::Task(common) => {
                let row = input.try_next().await?.context("a task is missing")?;
                let (number, task): (usize, Task) = serde_json::from_str(row.column(0).as_string::<i32>().value(0))?;
                serde_json::to_string(&(number, task.run(workspace()?, common, None).await?))?
            }
        })
    }
}

pub(super) fn text_row(text: &str) -> Result<RecordBatch> {
    Ok(RecordBatch::try_new(ONE_TEXT.clone(), vec![engine::strings([text])])?)
}

impl DisplayAs for WorkExec {
    fn fmt_as(&self, _: DisplayFormatType, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

impl ExecutionPlan for WorkExec {
    fn name(&self) -> &str {
        "WorkExec"
    }

    fn properties(&self) -> &Arc<PlanProperties> {
        &self.properties
    }

    fn children(&self) -> Vec<&Arc<dyn ExecutionPlan>> {
        vec![&self.input]
    }

    fn apply_expressions(
        &self,
        _: &mut dyn FnMut(&Arc<dyn PhysicalExpr>) -> Result<TreeNodeRecursion>,
    ) -> Result<TreeNodeRecursion> {
        Ok(TreeNodeRecursion::Continue)
    }

    fn with_new_children(self: Arc<Self>, mut children: Vec<Arc<dyn ExecutionPlan>>) -> Result<Arc<dyn ExecutionPlan>> {
        let input = children.pop().ok_or_else(|| exec_datafusion_err!("WorkExec has one input"))?;
        Ok(Self::on(self.host.clone(), Arc::clone(&self.order), input))
    }

    fn execute(&self, partition: usize, context: Arc<TaskContext>) -> Result<SendableRecordBatchStream> {
        let answer = self.clone().answer(self.input.execute(partition, Arc::clone(&context))?, context);
        let row = async move {
            match answer.await {
                Ok(answer) => text_row(&answer),
                // Ballista has to see for itself that a shuffle's files were lost, to make them again.
                Err(error) if error.chain().next().is_some_and(|first| first.is::<DataFusionError>()) => {
                    Err(error.downcast().unwrap_or_else(|error| quoted(&describe(&error))))
                }
                Err(error) => Err(quoted(&describe(&error))),
            }
        };
        Ok(Box::pin(RecordBatchStreamAdapter::new(ONE_TEXT.clone(), futures::stream::once(row))))
    }
}

#[derive(Debug, Default)]
pub(super) struct Codec {
    ballista: BallistaPhysicalExtensionCodec,
    host: Option<Arc<Host>>,
}

impl Codec {
    pub(super) fn on(host: Host) -> Self {
        Self { host: Some(Arc::new(host)), ..Self::default() }
    }
}

impl PhysicalExtensionCodec for Codec {
    fn try_decode(
        &self,
        bytes: &[u8],
        inputs: &[Arc<dyn ExecutionPlan>],
        context: &TaskContext,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let (Some(ours), [input]) = (bytes.strip_prefix(MARK), inputs) else {
            return self.ballista.try_decode(bytes, inputs, context, converter);
        };
        let text = String::from_utf8_lossy(ours);
        let (build, order) = text.split_once('\n').unwrap_or_default();
        // An executor may outlive the scheduler that it was checked against.
        if build != BUILD {
            return Err(quoted(&mismatch("the driver", build, "an executor")));
        }
        let order = serde_json::from_str(order).map_err(|error| quoted(&error.to_string()))?;
        Ok(WorkExec::on(self.host.clone(), Arc::new(order), Arc::clone(input)))
    }

    fn try_encode(
        &self,
        node: Arc<dyn ExecutionPlan>,
        bytes: &mut Vec<u8>,
        converter: &dyn PhysicalProtoConverterExtension,
    ) -> Result<()> {
        let Some(ours) = node.downcast_ref::<WorkExec>() else {
            return self.ballista.try_encode(node, bytes, converter);
        };
        bytes.extend([MARK, BUILD.as_bytes(), b"\n"].concat());
        serde_json::to_writer(bytes, &*ours.order).map_err(|error| quoted(&error.to_string()))
    }
}
