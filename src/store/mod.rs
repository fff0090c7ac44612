//! The store: a folder or an S3 prefix, behind one interface.

mod corrections;
mod dictionary_writer;
mod engines;
pub(crate) mod fetches;
mod forgetting;
mod format;
pub(crate) mod integrity;
pub(crate) mod layout;
mod lease;
mod location;
pub(crate) mod manifest;
mod parquet_sink;
mod pruned;
mod s3;
mod segment;
mod sources;
mod table_reader;
mod table_writer;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use arrow::array::RecordBatch;
use bytes::Bytes;
use futures::TryStreamExt;
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{ObjectMeta, ObjectStore, ObjectStoreExt};
use tokio::io::{AsyncSeekExt, AsyncWriteExt};

pub(crate) use corrections::{Corrections, StoredDictionary};
pub(crate) use engines::{EngineDescription, EngineState, KnownEngines, ResultPattern};
pub(crate) use integrity::{Damage, Flaw, again_if_gone, is_gone};
pub(crate) use lease::{Lease, Life, Role};
pub(crate) use location::{Location, S3Options};
pub(crate) use s3::Client as S3Client;
pub(crate) use segment::{Segment, Span};
pub(crate) use sources::{Section, Source, SourceKind};
pub(crate) use table_reader::Batches;
pub(crate) use table_writer::{Access, TableWriter, parquet_properties};

use crate::base::report;

use integrity::Verified;

pub(crate) const HOW_TO_COLLECT: &str = "Collect pages with `wordloom crawl URL` or `wordloom import PATH` \
    (`wordloom crawl --demo` needs no network), or choose another store with --store.";

#[derive(Clone, Debug)]
pub(crate) struct Store {
    objects: Arc<dyn ObjectStore>,
    /// The whole bucket, of which `objects` is the part under the prefix.
    volume: Arc<dyn ObjectStore>,
    /// The same as `objects`, but it hands out damaged files too.
    unchecked: Arc<dyn ObjectStore>,
    location: Arc<Location>,
    is_for_spills: bool,
    memory: Arc<Mutex<Memory>>,
    /// Whole files, from which `read_rows` takes its rows.
    held: Arc<HashMap<Path, RecordBatch>>,
}

/// What a process need not read twice.
#[derive(Debug, Default)]
struct Memory {
    has_newest_format: bool,
    /// By a file's path, size and time.
    footers: HashMap<(Path, u64, i64), Arc<fetches::Footer>>,
    /// Likewise, the id that each receipt gives.
    receipts: HashMap<(Path, u64, i64), Option<u64>>,
    overlaps: fetches::Overlaps,
}

impl Store {
    pub(crate) async fn open(location: Location) -> Result<Self> {
        let store = Self::existing(location).await?;
        store.require_marker().await.map(|()| store)
    }

    /// Even if its marker is damaged.
    pub(crate) async fn open_for_check(location: Location) -> Result<Self> {
        let store = Self::existing(location).await?;
        match store.require_marker().await {
            Err(error) if !error.is::<Damage>() => Err(error),
            _ => Ok(store),
        }
    }

    async fn existing(location: Location) -> Result<Self> {
        if matches!(&location, Location::Folder(folder) if !folder.exists()) {
            bail!("there is no store at {location}. {HOW_TO_COLLECT}");
        }
        Self::connect(location).await
    }

    pub(crate) async fn open_or_create(location: Location) -> Result<Self> {
        if let Location::Folder(folder) = &location {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {location}; choose another with --store"))?;
        }
        let store = Self::connect(location).await?;
        if store.format().await?.is_none() {
            store.write_marker().await?;
            report::say(format!("Created a store at {}", store.location));
        }
        Ok(store)
    }

    /// Any folder or bucket, whether or not it holds a store.
    pub(crate) async fn connect(location: Location) -> Result<Self> {
        let (volume, root): (Arc<dyn ObjectStore>, _) = match &location {
            Location::Folder(folder) if !folder.is_dir() => {
                bail!("{location} is a file, and a store is a folder; choose another with --store")
            }
            Location::Folder(folder) => {
                (Arc::new(LocalFileSystem::new_with_prefix(folder)?.with_automatic_cleanup(true)), location.to_string())
            }
            Location::S3(bucket) => (s3::connect(bucket).await?, location.volume_url()),
        };
        let unchecked = Arc::new(PrefixStore::new(Arc::clone(&volume), location.prefix()));
        Ok(Self { unchecked, ..Self::in_volume(Verified::over(volume, root), location) })
    }

    /// The volume verifies what it reads.
    pub(crate) fn in_volume(volume: Arc<dyn ObjectStore>, location: Location) -> Self {
        let objects: Arc<dyn ObjectStore> = Arc::new(PrefixStore::new(Arc::clone(&volume), location.prefix()));
        let (unchecked, location) = (Arc::clone(&objects), Arc::new(location));
        Self {
            objects,
            volume,
            unchecked,
            location,
            is_for_spills: false,
            memory: Arc::default(),
            held: Arc::default(),
        }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) async fn for_spills(folder: &std::path::Path) -> Result<Self> {
        Ok(Self { is_for_spills: true, ..Self::connect(Location::Folder(folder.to_owned())).await? })
    }

    /// Where DataFusion finds the volume.
    pub(crate) fn mount(&self) -> Result<url::Url> {
        Ok(if self.is_for_spills { "wordloom://spill".parse()? } else { self.location.volume_url().parse()? })
    }

    /// Tells this store from one of the same name on another server.
    pub(crate) async fn identity(&self) -> Result<String> {
        let marker = self.objects.head(&layout::marker()).await;
        Ok(marker
            .with_context(|| format!("cannot read {}", self.address(&layout::marker())))?
            .last_modified
            .to_rfc3339())
    }

    /// On S3 the server does it, and no byte passes through here.
    pub(crate) async fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        self.objects.copy(from, to).await.with_context(|| self.cannot_write(to))?;
        self.make_durable(to).await
    }

    pub(crate) fn location(&self) -> &Location {
        &self.location
    }

    pub(crate) fn is_remote(&self) -> bool {
        matches!(self.location(), Location::S3(_))
    }

    /// For DataFusion, which loses a file behind a `PrefixStore`: that leaves the prefix in a file's metadata.
    pub(crate) fn volume(&self) -> Arc<dyn ObjectStore> {
        Arc::clone(&self.volume)
    }

    /// Where another program finds this path.
    pub(crate) fn address(&self, path: &Path) -> String {
        format!("{}/{path}", self.location)
    }

    /// A whole file as it is, without a look at its checksums.
    pub(crate) async fn get(&self, path: &Path) -> Result<Option<Bytes>> {
        match async { self.unchecked.get(path).await?.bytes().await }.await {
            Ok(bytes) => Ok(Some(bytes)),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", self.address(path))),
        }
    }

    pub(crate) async fn meta(&self, path: &Path) -> Result<ObjectMeta> {
        let meta = self.unchecked.head(path).await.with_context(|| format!("cannot read {}", self.address(path)))?;
        Ok(ObjectMeta { location: path.clone(), ..meta })
    }

    pub(crate) async fn has(&self, path: &Path) -> Result<bool> {
        match self.meta(path).await {
            Err(error) if is_gone(&error) => Ok(false),
            found => found.map(|_| true),
        }
    }

    /// Writes a file that appears whole or not at all.
    pub(crate) async fn put(&self, path: &Path, bytes: Bytes) -> Result<()> {
        self.objects.put(path, bytes.into()).await.with_context(|| self.cannot_write(path))?;
        self.make_durable(path).await
    }

    /// The same for a local file of any size.
    pub(crate) async fn upload(&self, path: &Path, file: std::fs::File) -> Result<()> {
        let (mut file, mut object) =
            (tokio::fs::File::from_std(file), BufWriter::new(self.objects.clone(), path.clone()));
        let sent = async {
            file.rewind().await?;
            tokio::io::copy_buf(&mut tokio::io::BufReader::with_capacity(1 << 20, file), &mut object).await?;
            object.shutdown().await
        };
        sent.await.with_context(|| self.cannot_write(path))
    }

    /// The local store never syncs, so after a power cut a manifest could outlive its files.
    async fn make_durable(&self, path: &Path) -> Result<()> {
        if let Location::Folder(folder) = self.location() {
            let file = folder.join(path.as_ref());
            let sync = async {
                tokio::fs::File::open(&file).await?.sync_all().await?;
                // Its name is in the folder, which not every system can sync.
                if let Some(parent) = file.parent()
                    && let Ok(parent) = tokio::fs::File::open(parent).await
                {
                    let _ = parent.sync_all().await;
                }
                std::io::Result::Ok(())
            };
            sync.await.with_context(|| self.cannot_write(path))?;
        }
        Ok(())
    }

    fn cannot_write(&self, path: &Path) -> CannotWrite {
        match self.is_for_spills {
            true => CannotWrite::Spill(self.location.to_string()),
            false => CannotWrite::Store(self.address(path)),
        }
    }

    /// The Parquet files of a folder, by name.
    pub(crate) async fn files(&self, folder: &Path) -> Result<Vec<ObjectMeta>> {
        let mut files = self.list(folder).await?;
        files.retain(|file| file.location.extension() == Some("parquet"));
        Ok(files)
    }

    /// The names of the Parquet files that are directly in a folder, sorted.
    pub(crate) async fn file_names(&self, folder: &Path) -> Result<Vec<String>> {
        let files = self.files(folder).await?;
        let directly_inside = files.iter().filter(|file| file.location.parts().count() == folder.parts().count() + 1);
        Ok(directly_inside.filter_map(|file| file.location.filename().map(str::to_owned)).collect())
    }

    /// Every file below a folder, by name.
    pub(crate) async fn list(&self, folder: &Path) -> Result<Vec<ObjectMeta>> {
        let listing = self.objects.list(Some(folder)).try_collect();
        let mut files: Vec<ObjectMeta> =
            listing.await.with_context(|| format!("cannot list {}", self.address(folder)))?;
        files.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(files)
    }

    /// A file that is already gone is no error.
    pub(crate) async fn delete(&self, paths: &[Path]) -> Result<()> {
        for path in paths {
            match self.objects.delete(path).await {
                Ok(()) | Err(object_store::Error::NotFound { .. }) => {}
                Err(error) => return Err(error).with_context(|| format!("cannot delete {}", self.address(path))),
            }
        }
        Ok(())
    }

    /// Manifests go first, so that nobody reads a result that is half gone.
    pub(crate) async fn delete_below(&self, folder: &Path) -> Result<()> {
        let mut files = self.list(folder).await?;
        files.sort_by_key(|file| file.location.extension() != Some("json"));
        let spares = self.list(&layout::spare(folder)).await?;
        let files: Vec<Path> = spares.into_iter().chain(files).map(|file| file.location).collect();
        self.delete(&files).await
    }

    /// Clears up after a job that failed. Readers ignore what is left, so errors do not matter.
    pub(crate) async fn discard(&self, folder: &Path) {
        let _ = self.delete_below(folder).await;
    }
}

/// A bucket for an executor, which verifies what it reads.
pub(crate) fn s3_volume(bucket: &str, options: &S3Options) -> Result<Arc<dyn ObjectStore>> {
    Ok(Verified::over(s3::unprobed(bucket, options)?, format!("s3://{bucket}")))
}

/// The context of a failed write, with where it was to.
#[derive(Debug)]
pub(crate) enum CannotWrite {
    Spill(String),
    Store(String),
}

impl CannotWrite {
    /// Whether a write failed for lack of room.
    pub(crate) fn is_for_room(error: &anyhow::Error) -> bool {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let is_full = |cause: &std::io::Error| matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge);
        crate::base::error::causes(error).any(|cause| cause.downcast_ref().is_some_and(is_full)) || s3::is_full(error)
    }

    pub(crate) const STORE_ADVICE: &str = "check the store's free space and permissions";
}

impl std::fmt::Display for CannotWrite {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Spill(folder) => write!(formatter, "cannot write in {folder} (choose another folder with --spill)"),
            Self::Store(file) => write!(formatter, "cannot write {file} ({})", Self::STORE_ADVICE),
        }
    }
}
