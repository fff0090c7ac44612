//! Cancels the jobs of drivers that are gone. A driver asks for the status while it waits, and names its jobs after itself.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ballista_scheduler::scheduler_server::SchedulerServer;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};

use crate::report;

const GONE_AFTER: Duration = Duration::from_secs(10);

/// When each was last heard of.
#[derive(Default)]
pub(super) struct Drivers(Mutex<HashMap<String, Instant>>);

impl Drivers {
    fn times(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn heard_of(&self, driver: String) {
        self.times().insert(driver, Instant::now());
    }

    pub(super) async fn watch(&self, scheduler: &SchedulerServer<LogicalPlanNode, PhysicalPlanNode>) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let running = scheduler.state.task_manager.get_running_job_cache();
            let mut jobs = Vec::new();
            for (id, job) in running.iter() {
                jobs.push((id.clone(), job.execution_graph.read().await.job_name().to_owned()));
            }
            // A driver is silent between its jobs, and starts afresh with the next.
            self.times().retain(|driver, _| jobs.iter().any(|(_, own)| own == driver));
            for (id, driver) in jobs {
                let is_gone = self.times().entry(driver).or_insert_with(Instant::now).elapsed() > GONE_AFTER;
                if is_gone && scheduler.cancel_job(id).await.is_ok() {
                    report::say("Cancelled the job of a driver that is gone");
                }
            }
        }
    }
}
