//! Turns a command line into a job's settings, and a job's result into an exit status.

mod args;
mod check;
#[cfg_attr(not(feature = "cluster"), path = "no_cluster.rs")]
mod cluster;
mod commands;
mod corpus;
mod demo;
mod metasearch;
mod options;
mod print;
mod rebuild;
mod scheduled_run;
mod search;
mod setup;
mod sql;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use tokio::runtime::Builder;

use crate::base::error::{WrongCall, describe};
use crate::base::{logging, report};
use crate::engine::{OutOfMemory, Resources};
use crate::store::{Location, Store};
use args::{Cli, Command};
use options::{DEFAULT_STORE, JobFile};
use setup::Setup;

/// Query plans recurse, and unoptimised code has large frames.
const STACK_BYTES: usize = 32 << 20;

/// Runs the `wordloom` command with these arguments, of which the first is the program's name.
///
/// The status is 0 for success, 1 for a failed job and 2 for a wrong call.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    run_listed(arguments.into_iter().collect())
}

/// Not generic, or each caller would compile every command again.
#[inline(never)]
fn run_listed(arguments: Vec<OsString>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
    };
    logging::start(cli.verbose);
    // Handing a usual page from thread to thread costs a quarter as much as fetching and storing it.
    let mut builder = if matches!(cli.command, Command::Crawl { .. } | Command::ConvertDocument) {
        Builder::new_current_thread()
    } else {
        Builder::new_multi_thread()
    };
    let is_verbose = cli.verbose > 0;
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
            let is_cause_shown = !error.is::<OutOfMemory>() || logging::is_trace_set() || is_verbose;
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
    let memory = cli.memory.or(job.memory.take().map(|memory| memory.0));
    let resources = Resources::new(memory.map(|memory| memory.0), cli.spill.or(job.spill.take()))?;
    match commands::execute(cli.command, job, &Setup { location: location.clone(), resources }).await {
        Err(error) => Err(Store::explain(&location, error).await),
        done => done,
    }
}
