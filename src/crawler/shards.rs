//! Shards hand links over by reading each other's files, and agree through their leases on when to end.
//!
//! The *state* of a crawl is which shards run and how often each has flushed. A shard with nothing to do names the
//! state that it has read. When all name the present one, no link is on its way.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use anyhow::Result;
use object_store::path::Path;
use tokio::time::Instant;

use super::frontier::{Frontier, Source};
use crate::base::report;
use crate::base::shard::Shard;
use crate::crawler::settings::CrawlSettings;
use crate::store::fetches::{Detail, Reader};
use crate::store::{Lease, Life, Role, Store, is_gone};
use crate::web::fetch::Kind;

const LOOK_WHEN_BUSY: Duration = Duration::from_secs(5);
const LOOK_WHEN_IDLE: Duration = Duration::from_millis(500);
/// How long an idle shard waits for one that has not started, or was killed.
const ABSENCE: Duration = Duration::from_secs(30);

pub(super) struct Peers {
    shard: Shard,
    patience: Duration,
    files_read: HashSet<Path>,
    flushes: u64,
    /// The last state that was read, and the one in which this shard said that it is idle.
    state: Option<u64>,
    idle_in: Option<u64>,
    /// The numbers of the shards that ran beside this one and were not killed.
    met: BTreeSet<u32>,
    last_look: Instant,
    last_contact: Instant,
    waits_since: Option<Instant>,
}

impl Peers {
    pub(super) fn new(settings: &CrawlSettings, files_read: HashSet<Path>) -> Self {
        Self {
            shard: settings.shard,
            patience: settings.patience,
            files_read,
            flushes: 0,
            state: None,
            idle_in: None,
            met: [settings.shard.number].into(),
            last_look: Instant::now(),
            last_contact: Instant::now(),
            waits_since: None,
        }
    }

    pub(super) fn due(&self, is_idle: bool) -> Option<Instant> {
        (self.shard != Shard::WHOLE).then(|| self.last_look + if is_idle { LOOK_WHEN_IDLE } else { LOOK_WHEN_BUSY })
    }

    pub(super) async fn announce_flush(&mut self, lease: &Lease) {
        self.flushes += 1;
        if self.shard != Shard::WHOLE {
            // If this fails, the next heartbeat carries it.
            let _ = lease.update(|note| note.flushes = self.flushes).await;
        }
    }

    /// Takes in the others' new links, if it is time to. Returns whether the crawl is over.
    pub(super) async fn look(
        &mut self,
        store: &Store,
        lease: &mut Lease,
        frontier: &mut Frontier,
        is_idle: bool,
    ) -> Result<bool> {
        match self.due(is_idle) {
            None => return Ok(is_idle),
            Some(due) if due > Instant::now() => return Ok(false),
            Some(_) => {}
        }
        let result = self.exchange(store, lease, frontier, is_idle).await;
        self.last_look = Instant::now();
        match result {
            Ok(_) => self.last_contact = self.last_look,
            Err(ref error) if is_gone(error) || (store.is_remote() && self.last_contact.elapsed() < self.patience) => {
                return Ok(false);
            }
            Err(_) => {}
        }
        result
    }

    async fn exchange(
        &mut self,
        store: &Store,
        lease: &mut Lease,
        frontier: &mut Frontier,
        is_idle: bool,
    ) -> Result<bool> {
        let (mut running, mut killed) = (Vec::new(), Vec::new());
        for (note, life) in lease.others().await? {
            match note.role {
                Role::Crawl(shard) if shard.of == self.shard.of && life == Life::Dead => killed.push(shard.number),
                Role::Crawl(shard) if shard.of == self.shard.of && note.holds => running.push((shard.number, note)),
                _ => {}
            }
        }
        self.met.retain(|number| !killed.contains(number) || *number == self.shard.number);
        self.met.extend(running.iter().map(|(number, _)| number));
        let flushes =
            running.iter().map(|(_, note)| (note.id.as_str(), note.flushes)).chain([(lease.id(), self.flushes)]);
        let state = xxhash_rust::xxh3::xxh3_64(format!("{:?}", flushes.collect::<BTreeSet<_>>()).as_bytes());
        if self.state != Some(state) {
            self.read_new_files(store, lease.id(), frontier).await?;
            self.state = Some(state);
        }
        let idle_in = (is_idle && !frontier.has_news()).then_some(state);
        if idle_in != self.idle_in {
            lease.update(|note| note.idle_in = idle_in).await?;
            self.idle_in = idle_in;
        }
        if idle_in.is_none() || running.iter().any(|(_, note)| note.idle_in != idle_in) {
            self.waits_since = None;
            return Ok(false);
        }
        Ok(self.has_waited_for_the_absent())
    }

    async fn read_new_files(&mut self, store: &Store, own_id: &str, frontier: &mut Frontier) -> Result<()> {
        for kind in Kind::CRAWLED {
            for file in store.fetch_files(&kind.folder()).await? {
                let is_own = file.location.filename().is_some_and(|name| name.starts_with(own_id));
                if !is_own && !self.files_read.contains(&file.location) {
                    Reader::each(store, &file, Detail::Links, |row| frontier.follow(&row, Source::OtherShard, false))
                        .await?;
                    self.files_read.insert(file.location);
                }
            }
        }
        Ok(())
    }

    fn has_waited_for_the_absent(&mut self) -> bool {
        let absent = (1..=self.shard.of).filter(|number| !self.met.contains(number));
        let absent: Vec<String> = absent.map(|number| Shard { number, ..self.shard }.to_string()).collect();
        let (is_none, absent) = (absent.is_empty(), absent.join(", "));
        match self.waits_since {
            _ if is_none => return true,
            None => report::say(format!("Waiting {} s for shard {absent}, which is not running", ABSENCE.as_secs())),
            Some(since) if since.elapsed() < ABSENCE => {}
            Some(_) => {
                report::warn(format!(
                    "links wait in the store for shard {absent}. Run it, and this one again beside it"
                ));
                return true;
            }
        }
        self.waits_since.get_or_insert_with(Instant::now);
        false
    }
}
