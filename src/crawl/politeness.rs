//! Every request takes a turn here: one at a time for each host, with a pause after the last.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::{Mutex as Gate, OwnedMutexGuard, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until};

#[derive(Default)]
struct Host {
    last_answer: Option<Instant>,
    asked_pause: Duration,
    failures_in_a_row: u32,
}

pub(super) struct Politeness {
    hosts: Mutex<HashMap<String, Arc<Gate<Host>>>>,
    connections: Semaphore,
}

/// The right to send one request. The host's pause starts when this is dropped.
pub(super) struct Turn<'a> {
    host: OwnedMutexGuard<Host>,
    _connection: Option<SemaphorePermit<'a>>,
}

impl Politeness {
    pub(super) fn new(concurrency: usize) -> Self {
        Self { hosts: Mutex::default(), connections: Semaphore::new(concurrency.min(Semaphore::MAX_PERMITS)) }
    }

    pub(super) async fn turn(&self, host: &str, delay: Duration) -> Turn<'_> {
        let gate = {
            let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(hosts.entry(host.trim_end_matches('.').to_owned()).or_default())
        };
        let mut host = gate.lock_owned().await;
        let pause = delay.max(std::mem::take(&mut host.asked_pause));
        // Even a sleep of zero lasts until the timer's next tick.
        if let Some(due) = host.last_answer.map(|last| last + pause).filter(|due| *due > Instant::now()) {
            sleep_until(due).await;
        }
        // Taken last, so that a host that is resting does not keep a connection from the others.
        Turn { host, _connection: self.connections.acquire().await.ok() }
    }
}

impl Turn<'_> {
    pub(super) fn pause_for(&mut self, pause: Duration) {
        self.host.asked_pause = pause;
    }

    /// Notes whether the host served this request, and returns its failures in a row.
    pub(super) fn note(&mut self, served: bool) -> u32 {
        self.host.failures_in_a_row = if served { 0 } else { self.host.failures_in_a_row + 1 };
        self.host.failures_in_a_row
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.host.last_answer = Some(Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_host_waits_for_its_own_request_and_for_no_other() {
        let politeness = Politeness::new(2);
        let first = politeness.turn("a", Duration::ZERO).await;
        assert!(politeness.turn("a", Duration::ZERO).now_or_never().is_none());
        let other = politeness.turn("b", Duration::ZERO).now_or_never();
        assert!(other.is_some());
        assert!(politeness.turn("c", Duration::ZERO).now_or_never().is_none(), "both connections are in use");
        drop(first);
        assert!(politeness.turn("a", Duration::from_secs(60)).now_or_never().is_none());
        assert!(politeness.turn("a", Duration::ZERO).now_or_never().is_some());
    }

    #[tokio::test]
    async fn a_pause_that_the_host_asked_for_beats_the_delay() {
        let politeness = Politeness::new(1);
        politeness.turn("a", Duration::ZERO).await.pause_for(Duration::from_secs(60));
        assert!(politeness.turn("a", Duration::ZERO).now_or_never().is_none());
    }
}
