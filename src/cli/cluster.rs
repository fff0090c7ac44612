//! The commands that need Ballista.

use std::sync::Arc;

use anyhow::Result;

use super::args::ClusterRole;
use super::options::{ExecutorOptions, SchedulerOptions};
use crate::engine::cluster::Cluster;
use crate::engine::cluster::executor::{self, ExecutorSettings};
use crate::engine::cluster::scheduler::{self, SchedulerSettings};
use crate::engine::{Address, Executors, Resources};
use crate::store::{S3Options, Store};
use crate::udf;

pub(super) async fn connect(address: &Address, store: &Store) -> Result<Arc<dyn Executors>> {
    Ok(Arc::new(Cluster::connect(address, store).await?))
}

pub(super) async fn run(role: ClusterRole, resources: &Resources, s3: S3Options) -> Result<()> {
    match role {
        ClusterRole::Scheduler(SchedulerOptions { port, bind, advertise }) => {
            scheduler::run(&SchedulerSettings { port, bind, advertise }, udf::register).await
        }
        ClusterRole::Executor(ExecutorOptions { scheduler, port, control_port, bind, advertise, cores }) => {
            let settings = ExecutorSettings { scheduler, port, control_port, bind, advertise, cores };
            executor::run(&settings, resources, s3, udf::register).await
        }
    }
}
