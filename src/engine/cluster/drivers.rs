//! Cancels the jobs of drivers that are gone. A driver asks for the status while it waits, and names its jobs after itself.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ballista_scheduler::scheduler_server::SchedulerServer;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};

use crate::base::report;

const GONE_AFTER: Duration = Duration::from_secs(10);

/// For each running job, its driver and its last sign of life. Its start is one, since a driver asks nothing during short jobs.
#[derive(Default)]
pub(super) struct Drivers(Mutex<HashMap<String, (String, Instant)>>);

impl Drivers {
    fn jobs(&self) -> MutexGuard<'_, HashMap<String, (String, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn heard_of(&self, driver: &str, now: Instant) {
        self.jobs().values_mut().filter(|(own, _)| own == driver).for_each(|(_, time)| *time = now);
    }

    /// `running` has each job's driver.
    fn orphans(&self, running: HashMap<String, String>, now: Instant) -> Vec<String> {
        let mut jobs = self.jobs();
        jobs.retain(|id, _| running.contains_key(id));
        for (id, driver) in running {
            jobs.entry(id).or_insert((driver, now));
        }
        jobs.iter().filter(|(_, (_, time))| now - *time > GONE_AFTER).map(|(id, _)| id.clone()).collect()
    }

    pub(super) async fn watch(&self, scheduler: &SchedulerServer<LogicalPlanNode, PhysicalPlanNode>) {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            let mut running = HashMap::new();
            for (id, job) in scheduler.state.task_manager.get_running_job_cache().iter() {
                running.insert(id.to_string(), job.execution_graph.read().await.job_name().to_owned());
            }
            for id in self.orphans(running, Instant::now()) {
                if scheduler.cancel_job(id.into()).await.is_ok() {
                    report::say("Cancelled the job of a driver that is gone");
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_job_with_a_silent_driver_is_an_orphan() {
        let (drivers, start) = (Drivers::default(), Instant::now());
        let at = |second: u64| start + Duration::from_secs(second);
        let orphans = |job: u64, second| drivers.orphans([(job.to_string(), "driver".into())].into(), at(second));
        assert!((0..=20).all(|second| orphans(second, second).is_empty()));
        drivers.heard_of("driver", at(25));
        drivers.heard_of("another", at(30));
        assert!(orphans(20, 35).is_empty());
        assert_eq!(orphans(20, 36), ["20"]);
    }
}
