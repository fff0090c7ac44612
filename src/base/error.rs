//! Keeps a wrong call apart from a failed job, and a panic on one page apart from both.

use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// The user asked for something that cannot be done as asked. The exit status is 2.
#[derive(Debug)]
pub(crate) struct WrongCall(String);

impl fmt::Display for WrongCall {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

pub(crate) fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    WrongCall(message.into()).into()
}

/// An error and its causes on one line. Many libraries repeat a cause in their own message.
pub(crate) fn describe(error: &anyhow::Error) -> String {
    let mut line = String::new();
    for cause in error.chain().map(ToString::to_string) {
        if !line.contains(cause.trim()) {
            if !line.is_empty() {
                line.push_str(": ");
            }
            line.push_str(cause.trim());
        }
    }
    line
}

thread_local! {
    static CONTAINED: Cell<bool> = const { Cell::new(false) };
}

/// Runs a third-party parser on untrusted input. A panic gives `None`, for the caller to count.
pub(crate) fn contain_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CONTAINED.get() {
                usual(info);
            }
        }));
    });
    let outer = CONTAINED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CONTAINED.set(outer);
    result.ok()
}

/// The store lacks what was asked for. The explorer answers 404.
#[derive(Debug)]
pub(crate) struct NotFound(pub(crate) String);

impl fmt::Display for NotFound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// No later try would rebuild a result either.
#[derive(Debug)]
pub(crate) struct CannotRebuild(pub(crate) String);

impl fmt::Display for CannotRebuild {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(not(all(feature = "cluster", feature = "models")))]
pub(crate) fn missing_feature(feature: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "this build leaves out the feature `{feature}`. Give make FEATURES=all, or build with `cargo build --release`"
    )
}

/// The kinds of failure that have a cure of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    OutOfMemory,
    DiskFull,
    /// A file of the store was replaced while it was read.
    FileGone,
    DamagedParquet,
}

/// What went wrong on an executor. Its types were lost on the way, so its fault is decoded when it arrives.
#[derive(Clone, Debug)]
pub(crate) struct RemoteError {
    pub(crate) fault: Option<Fault>,
    pub(crate) cause: String,
}

impl fmt::Display for RemoteError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "on the cluster: {}", self.cause)
    }
}

impl std::error::Error for RemoteError {}

impl RemoteError {
    pub(crate) fn within(error: &anyhow::Error) -> Option<&Self> {
        causes(error).find_map(|cause| cause.downcast_ref())
    }

    pub(crate) fn has(error: &anyhow::Error, fault: Fault) -> bool {
        Self::within(error).is_some_and(|remote| remote.fault == Some(fault))
    }
}

/// Like `chain`, but with the error inside an `io::Error` too, which that one's `source` skips.
pub(crate) fn causes(error: &anyhow::Error) -> impl Iterator<Item = &(dyn std::error::Error + 'static)> {
    std::iter::successors(error.chain().next(), |cause| match cause.downcast_ref::<std::io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => cause.source(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_contained() {
        assert_eq!(contain_panic(|| 1), Some(1));
        assert_eq!(contain_panic(|| -> u8 { panic!("bad page") }), None);
    }

    #[test]
    fn a_repeated_cause_is_said_once() {
        let error = anyhow::anyhow!("disk full").context("write: disk full").context("graph");
        assert_eq!(describe(&error), "graph: write: disk full");
    }
}
