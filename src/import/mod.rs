//! Files on disk as rows of `pages`.

mod json_lines;
mod sources;

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;

use crate::engine::{self, Engine, sql_file};
use crate::pages::{Fetch, PageWriter};
use crate::report::{self, Progress, Tally, count};
use crate::settings::ImportSettings;
use crate::store::{Location, Store, layout};
use crate::{interrupt, read, web};
use sources::{Kind, Source};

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
        stored: stored_digests(&store).await?,
        writer: PageWriter::new(&store, layout::pages(), &layout::new_id()),
        progress: Progress::start("import", "pages", None),
        interrupted,
        added: 0,
        unchanged: 0,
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
    import.writer.flush().await?;
    import.conclude(&store, started)
}

/// The newest body of each stored URL, so that importing again adds only what changed.
async fn stored_digests(store: &Store) -> Result<HashMap<String, Option<String>>> {
    #[derive(Deserialize)]
    struct Stored {
        key: String,
        digest: Option<String>,
    }
    let engine = Engine::new(store)?;
    engine.add_fetches("pages", &[layout::pages()]).await?;
    engine.add_view(sql_file!("extract/answers"), &[]).await?;
    let mut digests = HashMap::new();
    let query = engine.query(sql_file!("import/stored"), &[]).await?;
    engine::for_each_row(query, |row: Stored| drop(digests.insert(row.key, row.digest))).await?;
    Ok(digests)
}

struct Import<'a> {
    settings: &'a ImportSettings,
    stored: HashMap<String, Option<String>>,
    writer: PageWriter,
    progress: Progress,
    interrupted: CancellationToken,
    added: u64,
    unchanged: u64,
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
        self.add(row).await
    }

    async fn add(&mut self, row: Fetch) -> Result<()> {
        self.progress.advance(1);
        let digest = row.digest();
        if self.stored.insert(web::url_key(&row.url), digest.clone()) == Some(digest) {
            self.unchanged += 1;
            return Ok(());
        }
        self.added += 1;
        self.writer.add(row).await
    }

    fn conclude(self, store: &Store, started: Instant) -> Result<()> {
        drop(self.progress);
        report::say(format!(
            "Imported {} in {} ({} already stored): {} in {}",
            count(self.added, "page"),
            report::elapsed(started.elapsed()),
            report::number(self.unchanged),
            report::size(self.writer.bytes_written()),
            store.address(&layout::pages()),
        ));
        self.flawed.print("kept");
        self.skipped.print("skipped");
        if self.interrupted.is_cancelled() {
            report::say("Stopped. Run the same command to go on.");
        } else if self.added + self.unchanged == 0 {
            bail!("nothing could be imported. {}", sources::WHAT_IS_READ);
        }
        Ok(())
    }
}

fn new_row(url: &str, media_type: &str) -> Fetch {
    Fetch { status: Some(200), headers: [("content-type", media_type)].into_iter().collect(), ..Fetch::begin(url) }
}
