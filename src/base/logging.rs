//! `-v` and `RUST_LOG`: what `tracing` writes to standard error.

use std::io::{self, Write};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use super::report;

/// The crates that may log. Those for HTTP and S3 are not among them, since they would show headers and keys.
const LOGGED_CRATES: [&str; 3] = ["wordloom", "datafusion", "ballista"];

/// `WORDLOOM_TRACE` asks for a table of the steps, and for the cause behind a lack of memory.
pub(crate) fn is_trace_set() -> bool {
    std::env::var_os("WORDLOOM_TRACE").is_some()
}

/// `verbosity` is the number of `-v`. A program that has its own subscriber keeps it.
pub(crate) fn start(verbosity: u8) {
    let chosen = std::env::var("RUST_LOG").ok().filter(|text| !text.trim().is_empty());
    let targets = match chosen.map(|text| text.trim().parse::<Targets>()) {
        None if verbosity == 0 => return,
        None => Targets::new(),
        Some(Ok(targets)) => targets,
        Some(Err(error)) => {
            report::warn(format!("RUST_LOG is not like `info` or `wordloom=debug`, so it is ignored: {error}"));
            Targets::new()
        }
    };
    let targets = match verbosity {
        0 => targets,
        1 => targets.with_target("wordloom", LevelFilter::INFO),
        _ => targets.with_target("wordloom", LevelFilter::DEBUG),
    };
    let is_logged = filter_fn(move |event| {
        LOGGED_CRATES.iter().any(|name| event.target().starts_with(name))
            && targets.would_enable(event.target(), event.level())
    });
    let lines = fmt::layer().with_timer(fmt::time::uptime()).with_writer(|| Report);
    // A layer's own filter would lose the event that follows a library's unwanted `log` record.
    let _ = tracing_subscriber::registry().with(is_logged).with(lines).try_init();
}

/// Keeps log lines clear of progress bars, and pages' text from driving the terminal.
struct Report;

impl Write for Report {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        report::say(String::from_utf8_lossy(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
