//! Turns a command line into a job's settings, and a job's result into an exit status.

mod args;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tokio::runtime::Builder;

use crate::engine::{Engine, OutOfMemory};
use crate::error::{WrongCall, describe};
use crate::output::Output;
use crate::settings::{Address, CrawlSettings, DEFAULT_STORE, JobFile, Resources};
use crate::store::{Location, Store};
use crate::text::{pair_file, user_file};
use crate::{
    ask, change, classify, cluster, crawl, draw, export, extract, graph, import, news, report, routine, serve, tidy,
};
use args::{Classify, Cli, ClusterRole, Command, News, Place};

/// Query plans recurse, and unoptimised code has large frames.
const STACK_BYTES: usize = 32 << 20;

/// Runs the `wordloom` command with these arguments, of which the first is the program's name.
///
/// The status is 0 for success, 1 for a failed job and 2 for a wrong call.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    // Handing a usual page from thread to thread costs a quarter as much as fetching and storing it.
    let mut builder = if matches!(cli.command, Command::Crawl { .. }) {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    let runtime = builder.enable_all().thread_stack_size(STACK_BYTES).build();
    let result = runtime.map_err(Into::into).and_then(|runtime| {
        let result = runtime.block_on(dispatch(cli));
        // A name lookup that hangs must not keep a finished job from ending. Without any wait, threads would be
        // detached as they exit, which now and then crashes in glibc's `pthread_detach`.
        runtime.shutdown_timeout(std::time::Duration::from_millis(500));
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let is_cause_shown = !error.is::<OutOfMemory>() || std::env::var_os("WORDLOOM_TRACE").is_some();
            report::say(format!("error: {}", if is_cause_shown { describe(&error) } else { error.to_string() }));
            ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
        }
    }
}

/// Only from writing a result: a broken pipe to S3 is deeper in its chain, and is a failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let direct = match error.downcast_ref::<arrow::error::ArrowError>() {
        Some(arrow::error::ArrowError::IoError(_, error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    direct.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

async fn dispatch(cli: Cli) -> Result<()> {
    let mut job = cli.job.as_deref().map(JobFile::load).transpose()?.unwrap_or_default();
    job.s3.role |= cli.s3_role;
    let location = Location::parse(cli.store.or(job.store.take()).as_deref().unwrap_or(DEFAULT_STORE), job.s3.clone())?;
    let resources =
        Resources::new(cli.memory.or(job.memory.take().map(|memory| memory.0)), cli.spill.or(job.spill.take()))?;
    match execute(cli.command, job, &Setup { location: location.clone(), resources }).await {
        Err(error) => Err(Store::name_damage(location, error).await),
        done => done,
    }
}

/// What the global options say.
struct Setup {
    location: Location,
    resources: Resources,
}

impl Setup {
    async fn store(&self) -> Result<Store> {
        Store::open(self.location.clone()).await
    }

    async fn work(&self, cluster: Option<Address>, job: impl AsyncFnOnce(&Engine) -> Result<()>) -> Result<()> {
        Engine::work(&self.store().await?, &self.resources, cluster.as_ref(), job).await
    }
}

async fn execute(command: Command, mut job: JobFile, setup: &Setup) -> Result<()> {
    let (location, resources) = (setup.location.clone(), &setup.resources);
    let usual_cluster = job.cluster.take().map(|address| address.0);
    let cluster = |place: Place| place.cluster.or(usual_cluster);
    match command {
        Command::Crawl { format, options } => {
            let output = format.map(|format| Output::new(Some(format), None)).transpose()?;
            let settings = CrawlSettings { memory: resources.budget.memory, ..options.over(job.crawl)? };
            crawl::run(location, &settings, output.as_ref()).await.map(drop)
        }
        Command::Run { options, place } => {
            routine::run(&location, resources, &options.over(job, cluster(place), resources)?).await
        }
        Command::Draw { options, graph } => {
            setup.work(None, async |engine| draw::run(engine, graph.snapshot.as_deref(), &options).await).await
        }
        Command::Serve { port, graph } => {
            setup.work(None, async |engine| serve::run(engine, graph.snapshot, port).await).await
        }
        Command::Diff { old, new, settings, format } => {
            let output = Output::new(format, None)?;
            setup
                .work(None, async |engine| change::diff::run(engine, old.as_deref(), &new, &settings, &output).await)
                .await
        }
        Command::Timeline { a, b, series, snapshots, output: plot, format } => {
            let (output, which) = (Output::new(format, None)?, (series.as_deref(), snapshots.as_slice()));
            setup
                .work(None, async |engine| {
                    change::timeline::run(engine, [&a, &b], which, &output, plot.as_deref()).await
                })
                .await
        }
        Command::Export { options, graph } => {
            options.format()?;
            let destination = export::Destination::create(&options.output, job.s3, resources).await?;
            setup
                .work(None, async |engine| export::run(engine, graph.snapshot.as_deref(), &options, destination).await)
                .await
        }
        Command::Prune { options, dry_run } => {
            tidy::prune::run(&setup.store().await?, options.over(job.prune), dry_run).await
        }
        Command::Forget { hosts, dry_run } => tidy::forget::run(&setup.store().await?, &hosts, dry_run).await,
        Command::Import { paths, options } => {
            import::run(location, &paths, &options.over(job.import, job.s3)?, resources).await
        }
        Command::Extract { options, place } => {
            let settings = options.over(job.extract)?;
            setup.work(cluster(place), async |engine| extract::run(engine, &settings).await).await
        }
        Command::Graph { options, extract, place } => {
            let (settings, reading) = (options.over(job.graph)?, extract.over(job.extract)?);
            setup.work(cluster(place), async |engine| graph::run(engine, &reading, &settings).await).await
        }
        Command::Sql { query, file, output, view, place } => {
            let (script, output, snapshot) =
                (script(query, file)?, Output::new(view.format, output)?, view.graph.snapshot.as_deref());
            setup
                .work(cluster(place), async |engine| ask::sql::run(engine, snapshot, script.as_deref(), &output).await)
                .await
        }
        Command::Related { words, words_file, limit, view } => {
            let (words, output, snapshot) =
                (word_list(words, words_file)?, Output::new(view.format, None)?, view.graph.snapshot.as_deref());
            setup
                .work(None, async |engine| ask::related::run(engine, snapshot, words, limit.get(), &output).await)
                .await
        }
        Command::Relate { file, view } => {
            let (pairs, output) = (pair_file::read(&file, "pair file")?, Output::new(view.format, None)?);
            setup
                .work(None, async |engine| {
                    ask::relate::run(engine, view.graph.snapshot.as_deref(), pairs, &output).await
                })
                .await
        }
        Command::Why { a, b, limit, view } => {
            let (output, snapshot) = (Output::new(view.format, None)?, view.graph.snapshot.as_deref());
            setup.work(None, async |engine| ask::why::run(engine, snapshot, [&a, &b], limit, &output).await).await
        }
        Command::Communities(view) => {
            let output = Output::new(view.format, None)?;
            setup
                .work(None, async |engine| ask::communities::run(engine, view.graph.snapshot.as_deref(), &output).await)
                .await
        }
        Command::News(News::Poll(options)) => {
            news::poll::run(location, &options.over(job.news, job.crawl, resources.budget.memory)?).await
        }
        Command::News(News::Build(options)) => {
            let (reading, weights) = (options.over(job.extract)?, job.news.weights()?);
            setup.work(None, async |engine| news::build::run(engine, &reading, &weights).await).await
        }
        Command::News(News::Top { limit, format }) => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| ask::top_stories::run(engine, limit.get(), &output).await).await
        }
        Command::News(News::Search { settings, format }) => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| ask::search::run(engine, &settings, &output).await).await
        }
        Command::News(News::Sources { format }) => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| ask::sources::run(engine, &output).await).await
        }
        Command::Classify(command) => classify(command, job, setup).await,
        Command::Similar { url, limit, format } => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| ask::similar::run(engine, &url, limit.get(), &output).await).await
        }
        Command::Status { format } => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| ask::status::run(engine, &output).await).await
        }
        Command::Templates { host, view } => {
            let (output, snapshot) = (Output::new(view.format, None)?, view.graph.snapshot.as_deref());
            setup.work(None, async |engine| ask::templates::run(engine, snapshot, host.as_deref(), &output).await).await
        }
        Command::Inspect { url, view } => {
            let (output, snapshot) = (Output::new(view.format, None)?, view.graph.snapshot.as_deref());
            setup.work(None, async |engine| ask::inspect::run(engine, snapshot, url.trim(), &output).await).await
        }
        Command::Cluster(ClusterRole::Scheduler(options)) => cluster::scheduler::run(&options).await,
        Command::Cluster(ClusterRole::Executor(options)) => cluster::executor::run(&options, resources, job.s3).await,
    }
}

async fn classify(command: Classify, job: JobFile, setup: &Setup) -> Result<()> {
    match command {
        Classify::Train { files, options, .. } => {
            classify::train::run(setup.location.clone(), &files, &options.over(&job.classify)?).await
        }
        Classify::Run { options, extract } => {
            let (settings, reading) = (options.over(&job.classify)?, extract.over(job.extract)?);
            setup.work(None, async |engine| classify::run::run(engine, &reading, &settings).await).await
        }
        Classify::Eval { files, models, format } => {
            let (output, weighting) = (Output::new(format, None)?, job.classify.weighting(Vec::new())?);
            classify::evaluate::run(&setup.store().await?, &files, &models, &weighting, &output).await
        }
        Classify::Explain { url, format } => {
            let output = Output::new(format, None)?;
            setup.work(None, async |engine| classify::explain::run(engine, &url, &output).await).await
        }
    }
}

/// The SQL to run, or `None` for a prompt.
fn script(query: Option<String>, file: Option<PathBuf>) -> Result<Option<String>> {
    let is_path =
        |query: &str| query == "-" || Path::new(query).is_file() || (query.ends_with(".sql") && !query.contains(' '));
    let path = match (query, file) {
        (Some(query), _) if !is_path(&query) => return Ok(Some(query)),
        (Some(path), _) => PathBuf::from(path),
        (None, Some(path)) => path,
        (None, None) if io::stdin().is_terminal() => return Ok(None),
        (None, None) => PathBuf::from("-"),
    };
    user_file::read(&path, "SQL file").map(Some)
}

fn word_list(mut words: Vec<String>, file: Option<PathBuf>) -> Result<Option<Vec<String>>> {
    if let Some(path) = file {
        words.extend(user_file::words(&path)?);
    }
    Ok(Some(words).filter(|words| !words.is_empty()))
}
