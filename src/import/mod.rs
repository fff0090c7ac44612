//! Files on disk as rows of `pages`.

mod changes;
mod json_lines;
mod sources;

use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

use crate::pages::{Fetch, PageWriter};
use crate::report::{self, Progress, Tally, count};
use crate::settings::ImportSettings;
use crate::store::{Location, Store, layout};
use crate::{interrupt, read};
use anyhow::{Result, bail};
use changes::Changes;
use sources::{Kind, Source};
use tokio_util::sync::CancellationToken;

pub(crate) async fn run(location: Location, paths: &[PathBuf], settings: &ImportSettings) -> Result<()> {
    let started = Instant::now();
    let mut skipped = Tally::default();
    let sources = sources::find(paths, settings.base_url.as_ref(), &mut skipped)?;
    if sources.is_empty() {
        skipped.print("skipped");
        bail!("nothing to import. {}", sources::WHAT_IS_READ);
    }
    let interrupted = interrupt::on_signal()?;
    let store = Store::open_or_create(location).await?;
    let mut import = Import {
        settings,
        changes: Changes::against(&store).await?,
        writer: PageWriter::new(&store, layout::pages(), &layout::new_id()),
        progress: Progress::start("import", "pages", None),
        interrupted,
        added: 0,
        offered: 0,
        skipped,
        flawed: Tally::default(),
    };
    for source in &sources {
        match source.kind {
            _ if import.interrupted.is_cancelled() => break,
            Kind::JsonLines => json_lines::import(&mut import, source).await?,
            Kind::Page(media_type) => import.add_file(source, media_type).await?,
        }
    }
    if !import.interrupted.is_cancelled() {
        for row in import.changes.take_held() {
            import.store(row).await?;
        }
    }
    import.writer.flush().await?;
    import.conclude(&store, started)
}

struct Import<'a> {
    settings: &'a ImportSettings,
    changes: Changes,
    writer: PageWriter,
    progress: Progress,
    interrupted: CancellationToken,
    added: u64,
    offered: u64,
    skipped: Tally,
    /// Pages that are in, but not quite as they were given.
    flawed: Tally,
}

impl Import<'_> {
    async fn add_file(&mut self, source: &Source, media_type: &str) -> Result<()> {
        let (max_body, mut body) = (self.settings.max_body, Vec::new());
        if let Err(error) = source.open().and_then(|file| file.take(max_body as u64 + 1).read_to_end(&mut body)) {
            self.skipped.add(&format!("cannot be read: {error}"), &source.path.to_string_lossy());
            return Ok(());
        }
        let mut row = new_row(source.url.as_str(), media_type);
        row.truncated = body.len() > max_body;
        if row.truncated {
            self.flawed.add("cut at --max-body", &source.path.to_string_lossy());
        }
        body.truncate(max_body);
        row.outlinks = read::leads(&source.url, &row.headers, &body).links.into_iter().map(String::from).collect();
        row.body = Some(body);
        self.add(row, &source.path.to_string_lossy()).await
    }

    async fn add(&mut self, row: Fetch, place: &str) -> Result<()> {
        self.progress.advance(1);
        self.offered += 1;
        if self.changes.was_offered(&row.url) {
            self.flawed.add("in place of an earlier page with the same URL", place);
        }
        match self.changes.offer(row) {
            Some(row) => self.store(row).await,
            None => Ok(()),
        }
    }

    async fn store(&mut self, row: Fetch) -> Result<()> {
        self.added += 1;
        self.writer.add(row).await
    }

    fn conclude(self, store: &Store, started: Instant) -> Result<()> {
        drop(self.progress);
        report::say(format!(
            "Imported {} in {} ({} already stored): {} in {}",
            count(self.added, "page"),
            report::elapsed(started.elapsed()),
            report::number(self.offered - self.added),
            report::size(self.writer.bytes_written()),
            store.address(&layout::pages()),
        ));
        self.flawed.print("kept");
        self.skipped.print("skipped");
        if self.interrupted.is_cancelled() {
            report::say("Stopped. Run the same command to go on.");
        } else if self.offered == 0 {
            bail!("nothing could be imported. {}", sources::WHAT_IS_READ);
        }
        Ok(())
    }
}

fn new_row(url: &str, media_type: &str) -> Fetch {
    Fetch { status: Some(200), headers: [("content-type", media_type)].into_iter().collect(), ..Fetch::begin(url) }
}
