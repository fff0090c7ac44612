//! Files as rows of `pages` and `images`.

mod archives;
mod changes;
mod lists;
mod pictures;
mod place;
mod records;
mod remote;
mod revisits;
pub(crate) mod settings;
mod sources;
mod tables;

use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use object_store::path::Path;

use crate::base::error::{describe, wrong_call};
use crate::base::interrupt;
use crate::base::report::{self, Progress, Tally, count};
use crate::engine::{Engine, Resources};
use crate::parse::{office, page};
use crate::stages::import::settings::ImportSettings;
use crate::store::fetches::{PageWriter, rewrite};
use crate::store::{Lease, Location, Role, Store, again_if_gone, layout};
use crate::udf;
use crate::web::fetch::Fetch;
use changes::Changes;
use pictures::Pictures;
use place::{Kind, Place};
use remote::Remote;
use sources::Source;

const MOST_NOTES: usize = 10;

pub(crate) async fn run(
    location: Location,
    paths: &[PathBuf],
    settings: &ImportSettings,
    resources: &Resources,
) -> Result<()> {
    let started = Instant::now();
    let (mut skipped, mut remote) = (Tally::default(), Remote::new(settings.s3.clone(), interrupt::on_signal()?));
    let sources = sources::find(paths, settings.base_url.as_ref(), &mut remote, &mut skipped).await?;
    if sources.is_empty() {
        skipped.print("skipped");
        bail!("nothing to import. {}", sources::WHAT_IS_READ);
    }
    let own = (0..).zip(sources).filter(|(place, _)| settings.shard.owns_place(*place));
    let sources: Vec<Source> = own.map(|(_, source)| source).collect();
    if sources.is_empty() {
        report::say(format!("Shard {} has nothing to import, since there are fewer files than shards", settings.shard));
        return Ok(());
    }
    let store = Store::open_or_create(location).await?;
    let has = |archives: bool| {
        sources.iter().any(|source| matches!(source.kind, Kind::Archive | Kind::ZippedArchives) == archives)
    };
    let places: String = sources.iter().map(|source| source.place.to_string()).collect();
    let job = async |lease: &mut Lease| {
        let changes = async |is_needed: bool, folder: Path| match is_needed {
            true => query(&store, resources, async |engine| Changes::against(engine, &folder).await).await,
            false => Ok(Changes::default()),
        };
        let has_pictures = sources.iter().any(|source| matches!(source.kind, Kind::Picture { .. }));
        let mut import = Import {
            settings,
            store: &store,
            remote,
            changes: changes(has(false), layout::pages()).await?,
            known: if has(true) { query(&store, resources, archives::Known::load).await? } else { Default::default() },
            writer: PageWriter::new(&store, layout::pages(), lease.id()),
            pictures: Pictures {
                changes: changes(has_pictures, layout::images()).await?,
                writer: PageWriter::new(&store, layout::images(), lease.id()),
                added: 0,
                offered: 0,
            },
            marks: Vec::new(),
            progress: Progress::start("import", "pages", None),
            added: 0,
            offered: 0,
            whole_archives: 0,
            skipped,
            flawed: Tally::default(),
            failed: Tally::default(),
            revisits: Default::default(),
            notes: Vec::new(),
            questions: Vec::new(),
        };
        import.read_all(&sources).await?;
        if import.added + import.pictures.added > 0
            && !import.remote.interrupted.is_cancelled()
            && let Err(error) = rewrite::compact_all(&store, lease).await
        {
            report::warn(format!("small files are left for a later import to merge: {}", describe(&error)));
        }
        import.conclude(started)
    };
    store.leased(Role::Import(xxhash_rust::xxh3::xxh3_64(places.as_bytes())), job).await
}

struct Import<'a> {
    settings: &'a ImportSettings,
    store: &'a Store,
    remote: Remote,
    changes: Changes,
    known: archives::Known,
    writer: PageWriter,
    pictures: Pictures,
    /// For the archives whose last rows are not in the store yet.
    marks: Vec<(Path, String)>,
    progress: Progress,
    added: u64,
    offered: u64,
    /// Those that an earlier run imported.
    whole_archives: u64,
    skipped: Tally,
    /// Pages that are in, but not quite as they were given.
    flawed: Tally,
    /// Files that another run may be able to read.
    failed: Tally,
    revisits: revisits::Revisits,
    /// How each table was read.
    notes: Vec<String>,
    /// What the user has to say before a table can be read.
    questions: Vec<String>,
}

impl Import<'_> {
    async fn read_all(&mut self, sources: &[Source]) -> Result<()> {
        for source in sources {
            match source.kind {
                _ if self.remote.interrupted.is_cancelled() => return self.flush().await,
                Kind::Json | Kind::Table => tables::import(self, source, source.kind == Kind::Json).await?,
                Kind::Archive | Kind::List | Kind::ZippedArchives => archives::import(self, source).await?,
                Kind::Page(media_type) => self.add_file(source, media_type).await?,
                Kind::Picture { is_alone } => pictures::import_file(self, source, is_alone).await?,
            }
        }
        revisits::resolve(self).await?;
        for row in self.changes.take_held() {
            if !self.remote.interrupted.is_cancelled() {
                self.store(row).await?;
            }
        }
        for row in self.pictures.changes.take_held() {
            pictures::store(self, row).await?;
        }
        self.flush().await
    }

    /// A byte more than `most` shows that there is more. None if it is skipped.
    async fn read_file(&mut self, place: &Place, most: usize) -> Option<Vec<u8>> {
        let mut body = Vec::new();
        let read =
            async { anyhow::Ok(place.open(&mut self.remote).await?.take(most as u64 + 1).read_to_end(&mut body)?) };
        let read =
            read.await.inspect_err(|error| self.skipped.add(&format!("cannot be read: {error}"), &place.to_string()));
        read.ok().map(|_| body)
    }

    async fn add_file(&mut self, Source { place, url, .. }: &Source, media_type: &str) -> Result<()> {
        let is_document = office::is_media_type(media_type);
        let max_body = if is_document { self.settings.max_document } else { self.settings.max_body };
        let Some(body) = self.read_file(place, max_body).await else { return Ok(()) };
        let mut row = new_row(url, media_type);
        row.set_body(body, max_body);
        if row.truncated && is_document {
            self.skipped.add("larger than --max-body", &place.to_string());
            return Ok(());
        } else if row.truncated {
            self.flawed.add("cut at --max-body", &place.to_string());
        }
        page::add_leads(&mut row);
        self.add(row, &place.to_string()).await
    }

    fn count_offer(&mut self) {
        self.progress.advance(1);
        self.offered += 1;
    }

    async fn add(&mut self, row: Fetch, place: &str) -> Result<()> {
        self.count_offer();
        if self.changes.was_offered(&row.url) {
            self.flawed.add("in place of an earlier page with the same URL", place);
        } else if row.headers.get("content-type") == Some(page::RECORD_TYPE) && self.changes.would_replace(&row) {
            self.flawed.add("in place of a stored record with the same URL or id; --column url= keeps both", place);
        }
        match self.changes.offer(row) {
            Some(row) => self.store(row).await,
            None => Ok(()),
        }
    }

    async fn store(&mut self, row: Fetch) -> Result<()> {
        self.added += 1;
        self.writer.add(row)?;
        if self.writer.is_full() { self.flush().await } else { Ok(()) }
    }

    async fn flush(&mut self) -> Result<()> {
        self.pictures.writer.flush().await?;
        self.writer.flush().await?;
        for (path, place) in std::mem::take(&mut self.marks) {
            self.store.put(&path, place.into()).await?;
        }
        Ok(())
    }

    fn fail(&mut self, error: &anyhow::Error, place: &Place) {
        if !self.remote.interrupted.is_cancelled() {
            self.failed.add(&describe(error), &place.to_string());
        }
    }

    fn conclude(self, started: Instant) -> Result<()> {
        drop(self.progress);
        report::say(format!(
            "Imported {} in {} ({} already stored): {} in {}",
            count(self.added, "page"),
            report::elapsed(started.elapsed()),
            report::number(self.offered - self.added),
            report::size(self.writer.bytes_written()),
            self.store.address(&layout::pages()),
        ));
        if self.pictures.offered > 0 {
            report::say(format!(
                "  and {} ({} already stored): {} in {}",
                count(self.pictures.added, "picture"),
                report::number(self.pictures.offered - self.pictures.added),
                report::size(self.pictures.writer.bytes_written()),
                self.store.address(&layout::images()),
            ));
        }
        if self.whole_archives > 0 {
            report::say(format!("  passed over {} already stored", count(self.whole_archives, "archive")));
        }
        self.notes.iter().take(MOST_NOTES).for_each(|note| report::say(format!("  {note}")));
        if self.notes.len() > MOST_NOTES {
            report::say(format!("  and {} like these", count((self.notes.len() - MOST_NOTES) as u64, "more note")));
        }
        self.flawed.print("kept");
        self.skipped.print("skipped");
        self.failed.print("failed");
        if self.remote.interrupted.is_cancelled() {
            report::say("Stopped. Run the same command to go on.");
        } else if !self.questions.is_empty() {
            return Err(wrong_call(self.questions.join("\n")));
        } else if self.failed.total() > 0 {
            let files = count(self.failed.total(), "file");
            bail!("{files} could not be read to the end. Check the cause above, and run the same command to go on");
        } else if self.offered + self.pictures.offered + self.whole_archives == 0 {
            bail!("nothing could be imported. {}", sources::WHAT_IS_READ);
        }
        Ok(())
    }
}

fn new_row(url: &str, media_type: &str) -> Fetch {
    Fetch { status: Some(200), headers: [("content-type", media_type)].into_iter().collect(), ..Fetch::begin(url) }
}

/// Asks what the store has, and frees the engine before any file is read.
async fn query<T>(store: &Store, resources: &Resources, ask: impl AsyncFn(&Engine) -> Result<T>) -> Result<T> {
    let engine = Engine::start(store, resources, udf::register, None).await?;
    let answer = again_if_gone(async || ask(&engine).await).await;
    engine.finish(answer).await
}
