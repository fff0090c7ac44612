//! Keeps apart the jobs that must not run together, with no lock that a killed job could leave behind.
//!
//! A running job rewrites its note in `leases/` every few seconds, and a note that stays the same is a dead job's.
//! No clocks are compared. On the job's own machine a lock on a temporary file tells at once.

use std::collections::HashMap;
use std::fmt;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use object_store::{ObjectMeta, ObjectStoreExt};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::{CannotWrite, Location, Store, layout};
use crate::base::shard::Shard;

const BEAT_EVERY: Duration = Duration::from_secs(2);
const DEAD_AFTER: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(200);
const RELEASE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Role {
    Crawl(Shard),
    /// With a hash of its files.
    Import(u64),
    Export,
    /// A crawl merges its own files.
    Merge,
    /// An extract or a graph.
    Build,
    /// Two at once would give one id to two stories.
    News,
    /// Two at once would give one version to two models, or remove each other's work.
    Classify,
    /// Two at once would remove each other's files.
    Embed,
    Compact,
    Prune,
    Forget,
    Repair,
}

impl Role {
    fn excludes(self, other: Self) -> bool {
        use Role::*;
        match (self, other) {
            (Forget | Repair, _) | (_, Forget | Repair) => true,
            (Crawl(a), Crawl(b)) => a.overlaps(b),
            (Prune | Compact, Prune | Compact | Export) | (Export, Prune | Compact) => true,
            (Prune, Build | News) | (Build | News, Prune) | (News, News) | (Merge, Export) | (Export, Merge) => true,
            (Prune | Classify, Classify) | (Classify, Prune) | (Embed, Embed) => true,
            (Import(a), Import(b)) => a == b,
            _ => false,
        }
    }

    /// It is soon over, and can be left for later.
    fn is_chore(self) -> bool {
        matches!(self, Self::Merge | Self::Compact)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Crawl(shard) if *shard != Shard::WHOLE => write!(formatter, "crawl of shard {shard}"),
            Self::Crawl(_) | Self::Merge => formatter.write_str("crawl or poll"),
            Self::Compact => formatter.write_str("crawl, poll or import"),
            Self::Import(_) => formatter.write_str("import of these files"),
            Self::Export => formatter.write_str("export"),
            Self::Build => formatter.write_str("extract or graph"),
            Self::News => formatter.write_str("news build"),
            Self::Classify => formatter.write_str("classify"),
            Self::Embed => formatter.write_str("search that embeds documents"),
            Self::Prune => formatter.write_str("prune"),
            Self::Forget => formatter.write_str("forget"),
            Self::Repair => formatter.write_str("repair"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Note {
    pub(crate) id: String,
    pub(crate) role: Role,
    /// False while the job looks for rivals.
    pub(crate) holds: bool,
    beat: u64,
    /// How often a crawl has stored fetches.
    pub(crate) flushes: u64,
    /// The state of all shards in which this one has nothing to do.
    pub(crate) idle_in: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Life {
    Alive,
    /// On another machine, and not watched for long enough.
    Unknown,
    Dead,
}

pub(crate) struct Lease {
    store: Store,
    id: String,
    role: Role,
    note: Arc<Mutex<Note>>,
    heart: JoinHandle<()>,
    /// Each other note's last beat, when that was first seen, and whether it has ever changed.
    watched: HashMap<String, (u64, Instant, bool)>,
    /// A job that this one excludes was killed, and may have left things unrecorded.
    pub(crate) follows_a_kill: bool,
    _lock: Option<File>,
}

fn lock_path(id: &str) -> PathBuf {
    std::env::temp_dir().join(format!("wordloom-{}.lock", id.replace(|c: char| !c.is_ascii_alphanumeric(), "")))
}

impl Store {
    /// Runs a job under a lease, or fails if one that it excludes is running.
    pub(crate) async fn leased<T>(&self, role: Role, job: impl AsyncFnOnce(&mut Lease) -> Result<T>) -> Result<T> {
        match self.leased_if_free(role, job).await? {
            Ok(result) => Ok(result),
            Err(rival) => bail!(
                "another {} is running on {} (its id is {}). Wait for it to end, or stop it",
                rival.role,
                self.location,
                rival.id
            ),
        }
    }

    /// The job's result, or the note of the job that keeps it from running.
    pub(crate) async fn leased_if_free<T>(
        &self,
        role: Role,
        job: impl AsyncFnOnce(&mut Lease) -> Result<T>,
    ) -> Result<Result<T, Note>> {
        let mut lease = Lease::new(self, role);
        let result = match lease.contend().await {
            Ok(None) => job(&mut lease).await.map(Ok),
            Ok(Some(rival)) => Ok(Err(rival)),
            Err(error) => Err(error),
        };
        lease.release().await;
        result
    }
}

impl Lease {
    fn new(store: &Store, role: Role) -> Self {
        let id = layout::new_id();
        let lock = File::create_new(lock_path(&id)).ok().filter(|file| file.lock().is_ok());
        if lock.is_none() {
            let _ = std::fs::remove_file(lock_path(&id));
        }
        let note = Note { id: id.clone(), role, holds: false, beat: 0, flushes: 0, idle_in: None };
        let (store, note) = (store.clone(), Arc::new(Mutex::new(note)));
        let (own_store, own_note) = (store.clone(), Arc::clone(&note));
        let heart = tokio::spawn(async move {
            loop {
                tokio::time::sleep(BEAT_EVERY).await;
                // The job finds out for itself that the store is down.
                let _ = write(&own_store, &mut *own_note.lock().await).await;
            }
        });
        Self { store, id, role, note, heart, watched: HashMap::new(), follows_a_kill: false, _lock: lock }
    }

    /// Deletes the parts of files that killed jobs left in a folder, which no listing shows. Returns their paths.
    pub(crate) async fn sweep(&mut self, is_dry: bool) -> Result<Vec<PathBuf>> {
        let Location::Folder(root) = self.store.location().clone() else { return Ok(Vec::new()) };
        let is_part =
            |path: &PathBuf| path.extension().is_some_and(|end| end.to_string_lossy().starts_with("parquet#"));
        let found = walkdir::WalkDir::new(root).into_iter().flatten().map(walkdir::DirEntry::into_path);
        let mut parts: Vec<PathBuf> = found.filter(is_part).collect();
        for note in self.running().await? {
            parts.retain(|path| !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&note.id)));
        }
        parts.retain(|path| is_dry || std::fs::remove_file(path).is_ok());
        Ok(parts)
    }

    /// Also the start of the names of the files that the job writes.
    pub(crate) fn id(&self) -> &str {
        &self.id
    }

    /// Each job shows its note before it reads the others', so of two that start together at least one sees the other.
    async fn contend(&mut self) -> Result<Option<Note>> {
        self.announce(|_| {}).await?;
        loop {
            let mut is_clear = true;
            for (other, life) in self.others().await? {
                let is_rival = self.role.excludes(other.role);
                match life {
                    Life::Dead if is_rival || !matches!(other.role, Role::Crawl(_)) => {
                        self.follows_a_kill |= is_rival;
                        self.store.delete(&[layout::lease(&other.id)]).await?;
                        let _ = std::fs::remove_file(lock_path(&other.id));
                    }
                    Life::Alive if is_rival && self.role.is_chore() => return Ok(Some(other)),
                    Life::Alive if is_rival && !other.role.is_chore() && (other.holds || other.id < self.id) => {
                        return Ok(Some(other));
                    }
                    _ => is_clear &= !is_rival,
                }
            }
            if is_clear {
                return self.announce(|note| note.holds = true).await.map(|()| None);
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    /// `prune` goes on without a note if the disk has no room for one. No other job can start until it has made some.
    async fn announce(&self, change: impl FnOnce(&mut Note)) -> Result<()> {
        match self.update(change).await {
            Err(error) if self.role == Role::Prune && CannotWrite::is_for_room(&error) => Ok(()),
            done => done,
        }
    }

    /// Writes the note now, and not with the next beat.
    pub(crate) async fn show(&self) -> Result<()> {
        self.announce(|_| {}).await
    }

    pub(crate) async fn update(&self, change: impl FnOnce(&mut Note)) -> Result<()> {
        let mut note = self.note.lock().await;
        change(&mut note);
        write(&self.store, &mut note).await
    }

    pub(crate) async fn others(&mut self) -> Result<Vec<(Note, Life)>> {
        let mut others = Vec::new();
        for file in self.store.list(&layout::leases()).await? {
            let note = self.store.get(&file.location).await?.and_then(|json| serde_json::from_slice(&json).ok());
            others.extend(note.filter(|note: &Note| note.id != self.id).map(|note| (self.life_of(&note), note)));
        }
        Ok(others.into_iter().map(|(life, note)| (note, life)).collect())
    }

    /// The other jobs that are not known to be dead.
    async fn running(&mut self) -> Result<Vec<Note>> {
        Ok(self.others().await?.into_iter().filter(|(_, life)| *life != Life::Dead).map(|(note, _)| note).collect())
    }

    /// The files that no other running job may replace. They were listed first, so a job that starts now has none.
    pub(crate) async fn of_no_running_job(&mut self, mut files: Vec<ObjectMeta>) -> Result<Vec<ObjectMeta>> {
        let running = self.running().await?;
        let is_running = |name: &str| running.iter().any(|note| name.starts_with(&note.id));
        files.retain(|file| !file.location.filename().is_some_and(is_running));
        Ok(files)
    }

    /// A job that took this one for dead, while the store was out of reach, and began in its place.
    pub(crate) async fn successor(&mut self) -> Result<Option<Note>> {
        let running = self.running().await?;
        Ok(running.into_iter().find(|note| note.holds && self.role.excludes(note.role) && note.id > self.id))
    }

    fn life_of(&mut self, note: &Note) -> Life {
        match File::open(lock_path(&note.id)).map(|file| file.try_lock_shared()) {
            Ok(Ok(())) => return Life::Dead,
            Ok(Err(TryLockError::WouldBlock)) => return Life::Alive,
            _ => {}
        }
        let watch = self.watched.entry(note.id.clone()).or_insert((note.beat, Instant::now(), false));
        if watch.0 != note.beat {
            *watch = (note.beat, Instant::now(), true);
        }
        match *watch {
            (_, since, _) if since.elapsed() >= DEAD_AFTER => Life::Dead,
            (_, _, true) => Life::Alive,
            (_, _, false) => Life::Unknown,
        }
    }

    async fn release(self) {
        let gone = async {
            // Holding the note lets a beat that is on its way land first.
            let _note = self.note.lock().await;
            self.heart.abort();
            self.store.delete(&[layout::lease(&self.id)]).await
        };
        // A note that stays keeps its unlocked file, which marks it as dead.
        if let Ok(Ok(())) = tokio::time::timeout(RELEASE_TIMEOUT, gone).await {
            let _ = std::fs::remove_file(lock_path(&self.id));
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.heart.abort();
    }
}

async fn write(store: &Store, note: &mut Note) -> Result<()> {
    note.beat += 1;
    let (path, json) = (layout::lease(&note.id), bytes::Bytes::from(serde_json::to_vec(note)?));
    let put = || store.objects.put(&path, json.clone().into());
    // A job that leaves takes the empty folder with it, perhaps just as this one made it.
    let result = match put().await {
        Err(_) if !store.is_remote() => put().await,
        result => result,
    };
    result.map(drop).with_context(|| store.cannot_write(&path))
}
