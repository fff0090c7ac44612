//! Turns a command line into a job's settings, and a job's result into an exit status.

mod args;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tokio::runtime::Builder;

use crate::error::{WrongCall, describe};
use crate::output::Output;
use crate::settings::{DEFAULT_STORE, JobFile};
use crate::store::{Location, Store};
use crate::text::{pair_file, user_file};
use crate::{ask, crawl, export, extract, graph, import, report, tidy};
use args::{Cli, Command};

/// Query plans recurse, and unoptimised code has large frames.
const STACK_BYTES: usize = 16 << 20;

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
        // A name lookup that hangs must not keep a finished job from ending.
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            report::say(format!("error: {}", describe(&error)));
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
    match execute(cli.command, job, location.clone()).await {
        Err(error) => Err(Store::name_damage(location, error).await),
        done => done,
    }
}

async fn execute(command: Command, job: JobFile, location: Location) -> Result<()> {
    match command {
        Command::Crawl { format, options } => {
            let output = format.map(|format| Output::new(Some(format), None)).transpose()?;
            crawl::run(location, &options.over(job.crawl)?, output.as_ref()).await
        }
        Command::Export { output } => export::run(&Store::open(location).await?, &output).await,
        Command::Prune { options, dry_run } => {
            tidy::prune::run(&Store::open(location).await?, options.over(job.prune), dry_run).await
        }
        Command::Forget { hosts, dry_run } => tidy::forget::run(&Store::open(location).await?, &hosts, dry_run).await,
        Command::Import { paths, options } => import::run(location, &paths, &options.over(job.import, job.s3)?).await,
        Command::Extract(options) => extract::run(&Store::open(location).await?, &options.over(job.extract)?).await,
        Command::Graph { options, extract } => {
            let settings = options.over(job.graph)?;
            graph::run(&Store::open(location).await?, &extract.over(job.extract)?, &settings).await
        }
        Command::Sql { query, file, output, view } => {
            let (script, output) = (script(query, file)?, Output::new(view.format, output)?);
            ask::sql::run(&Store::open(location).await?, view.snapshot.as_deref(), script.as_deref(), &output).await
        }
        Command::Related { words, words_file, limit, view } => {
            let (words, output) = (word_list(words, words_file)?, Output::new(view.format, None)?);
            ask::related::run(&Store::open(location).await?, view.snapshot.as_deref(), words, limit.get(), &output)
                .await
        }
        Command::Relate { file, view } => {
            let (pairs, output) = (pair_file::read(&file, "pair file")?, Output::new(view.format, None)?);
            ask::relate::run(&Store::open(location).await?, view.snapshot.as_deref(), pairs, &output).await
        }
        Command::Why { a, b, limit, view } => {
            let output = Output::new(view.format, None)?;
            ask::why::run(&Store::open(location).await?, view.snapshot.as_deref(), [&a, &b], limit, &output).await
        }
        Command::Communities(view) => {
            let output = Output::new(view.format, None)?;
            ask::communities::run(&Store::open(location).await?, view.snapshot.as_deref(), &output).await
        }
        Command::Status { format } => {
            ask::status::run(&Store::open(location).await?, &Output::new(format, None)?).await
        }
        Command::Inspect { url, view } => {
            let output = Output::new(view.format, None)?;
            ask::inspect::run(&Store::open(location).await?, view.snapshot.as_deref(), url.trim(), &output).await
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
