//! Everything that goes to standard error: progress, warnings and summaries.

mod progress;
mod tally;

use std::io::Write;
use std::sync::Once;
use std::time::Duration;

pub(crate) use progress::Progress;
pub(crate) use tally::Tally;

use crate::base::display::printable;

/// Unlike `eprintln!`, this survives a closed standard error and cannot be driven by a page's text.
pub(crate) fn say(message: impl AsRef<str>) {
    progress::BARS.suspend(|| {
        let mut stderr = std::io::stderr().lock();
        for line in message.as_ref().lines() {
            let _ = writeln!(stderr, "{}", printable(line));
        }
    });
}

pub(crate) fn warn(message: impl AsRef<str>) {
    say(format!("warning: {}", message.as_ref()));
}

/// Tells a user who gives the quick build a real corpus, once.
pub(crate) fn warn_if_unoptimised(pages: u64) {
    /// The demos stay well below this.
    const REAL_CORPUS: u64 = 200;
    static ONCE: Once = Once::new();
    if env!("WORDLOOM_OPT_LEVEL") == "0" && pages >= REAL_CORPUS {
        ONCE.call_once(|| {
            warn(
                "this build is not optimised, and is many times slower on a real corpus. \
                 Give make PROFILE=release, or build with `cargo build --release`. It can go on with the same store",
            );
        });
    }
}

pub(crate) fn number(value: u64) -> String {
    indicatif::HumanCount(value).to_string()
}

/// "1 page" or "4,604 pages".
pub(crate) fn count(value: u64, noun: &str) -> String {
    match (value, noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e']))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(value)),
        (_, None) => format!("{} {noun}s", number(value)),
    }
}

pub(crate) fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

pub(crate) fn elapsed(time: Duration) -> String {
    match time.as_secs() {
        0..120 => format!("{:.1} s", time.as_secs_f64()),
        seconds => humantime::format_duration(Duration::from_secs(seconds)).to_string(),
    }
}
