//! An executor's error reaches the driver as text, inside much of Ballista's own. Only this file reads that text.

use datafusion::common::{DataFusionError, exec_datafusion_err};

use crate::base::error::{Fault, RemoteError};
use crate::store::CannotWrite;

/// These stand around our own words.
const QUOTES: (char, char) = ('⟦', '⟧');

/// What Rust and the libraries write for each fault, as a message or as a value's debug form.
const SIGNS: [(Fault, &[&str]); 4] = [
    (
        Fault::DiskFull,
        &[
            "(os error 28)",
            "(os error 27)",
            "(os error 122)",
            "kind: StorageFull",
            "kind: FileTooLarge",
            "kind: QuotaExceeded",
        ],
    ),
    (Fault::OutOfMemory, &["Resources exhausted: ", "ResourcesExhausted("]),
    (Fault::FileGone, &["Object at location ", "NotFound { path: "]),
    (Fault::DamagedParquet, &["Parquet error: ", "ParquetError("]),
];

/// Marks our own words on an executor, so that the driver finds them.
pub(super) fn quoted(message: &str) -> DataFusionError {
    exec_datafusion_err!("{}{message}{}", QUOTES.0, QUOTES.1)
}

/// Whether the fault is the query's or the data's, and not a lost process's.
pub(super) fn would_recur(problem: &str) -> bool {
    let signs = ["runtime execution error", "failed to serialize", "Error planning", "Could not parse"];
    let may_pass = problem.contains("FetchFailed") || problem.contains("error sending request");
    (problem.contains(QUOTES.0) || signs.iter().any(|sign| problem.contains(sign))) && !may_pass
}

pub(super) fn decode(problem: &str) -> RemoteError {
    if problem.contains("failed to serialize") {
        let cause = "a part of this query cannot be sent to executors, as recursion and information_schema cannot. Leave --cluster out";
        return RemoteError { fault: None, cause: cause.to_owned() };
    }
    let fault =
        SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| problem.contains(sign))).map(|(fault, _)| *fault);
    // A full store has its own advice, and more room to spill would not help.
    let fault = fault.filter(|fault| *fault != Fault::DiskFull || !problem.contains(CannotWrite::STORE_ADVICE));
    let ours = problem.split_once(QUOTES.0).and_then(|(_, rest)| rest.split_once(QUOTES.1)).map(|(ours, _)| ours);
    let theirs = problem.split_once("runtime execution error: ").map_or(problem, |(_, theirs)| theirs);
    // It is a value's debug form, like `DataFusionError(Shared(CastError("the cause")))`.
    let innermost = theirs.split_once("(\"").and_then(|(_, rest)| rest.rsplit_once("\")")).map(|(cause, _)| cause);
    let cause = ours.or(innermost).unwrap_or(theirs).trim().replace("\\\"", "\"").replace("\\'", "'");
    RemoteError { fault, cause }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortage_is_decoded_and_a_users_words_are_none() {
        let arrived = |inner: &str| decode(&format!("Job failed: runtime execution error: DataFusionError({inner})"));
        assert_eq!(arrived(r#"ResourcesExhausted("no more")"#).fault, Some(Fault::OutOfMemory));
        let full = std::io::Error::from(std::io::ErrorKind::StorageFull);
        assert_eq!(arrived(&format!("IoError(Os {{ kind: {:?} }})", full.kind())).fault, Some(Fault::DiskFull));
        let cast = arrived(r#"CastError("Cannot cast 'quota exceeded', No space left")"#);
        assert_eq!((cast.fault, cast.cause.as_str()), (None, "Cannot cast 'quota exceeded', No space left"));
        assert_eq!(arrived(&format!("{:?}", quoted("ours"))).cause, "ours");
    }

    #[test]
    fn a_full_store_is_no_full_spill_folder() {
        let fault = |write: CannotWrite| decode(&quoted(&format!("{write}: No space (os error 28)")).to_string()).fault;
        assert_eq!(fault(CannotWrite::Spill("spill".to_owned())), Some(Fault::DiskFull));
        assert_eq!(fault(CannotWrite::Store("edges".to_owned())), None);
    }
}
