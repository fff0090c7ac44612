//! The error for a file that is missing or damaged, and how it is found among the libraries' errors.

use std::fmt;

use arrow::error::ArrowError;
use object_store::path::Path;
use parquet::errors::ParquetError;

use crate::base::error::{Fault, RemoteError, causes, describe};
use crate::store::{Location, Store, s3};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flaw {
    Missing,
    Cut,
    Altered,
    /// Its size or its number of rows is not the manifest's.
    Unexpected,
    /// A file of fetches that another has been copied over.
    Overwritten,
    /// A file of fetches, of which some but not all are in other files too.
    Overlapping,
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Missing => "is missing",
            Self::Cut => "is damaged: it does not end as Parquet does",
            Self::Altered => "is damaged: it is not as it was written",
            Self::Unexpected => "is damaged: it is not the size that its manifest gives",
            Self::Overwritten => "is damaged: it is not the file that its receipt is for",
            Self::Overlapping => "has some fetches that other files have too",
        })
    }
}

#[derive(Clone)]
pub(crate) struct Damage {
    pub(crate) address: String,
    pub(crate) flaw: Flaw,
}

impl fmt::Display for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}. Run `wordloom check --repair`", self.address, self.flaw)
    }
}

/// An executor's error reaches the driver in this form.
impl fmt::Debug for Damage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Damage").field(&self.to_string()).finish()
    }
}

impl std::error::Error for Damage {}

impl Damage {
    pub(crate) fn within(error: &anyhow::Error) -> Option<&Self> {
        causes(error).find_map(|cause| cause.downcast_ref())
    }
}

/// Whether a job failed because a file was replaced while it read.
pub(crate) fn is_gone(error: &anyhow::Error) -> bool {
    // DataFusion keeps only the text of a failure to fetch a file's footer.
    let is_footer =
        |cause: &ParquetError| matches!(cause, ParquetError::General(text) if text.contains("Object at location "));
    RemoteError::has(error, Fault::FileGone)
        || causes(error).any(|cause| {
            matches!(cause.downcast_ref(), Some(object_store::Error::NotFound { .. }))
                || cause.downcast_ref().is_some_and(is_footer)
        })
}

/// Reads again while that is so. A running crawl or import merges its small files now and then.
pub(crate) async fn again_if_gone<T>(mut read: impl AsyncFnMut() -> anyhow::Result<T>) -> anyhow::Result<T> {
    const ATTEMPTS: usize = 8;
    for _ in 1..ATTEMPTS {
        match read().await {
            Err(error) if is_gone(&error) => {}
            done => return done,
        }
    }
    read().await
}

fn is_of_parquet(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause.is::<ParquetError>() || matches!(cause.downcast_ref(), Some(ArrowError::ParquetError(_)))
}

impl Store {
    pub(crate) fn damage(&self, path: &Path, flaw: Flaw) -> Damage {
        Damage { address: self.address(path), flaw }
    }

    /// The same error, or its plain cause if that lies with the store.
    pub(crate) async fn explain(location: &Location, error: anyhow::Error) -> anyhow::Error {
        if let Some(damage) = Damage::within(&error) {
            return damage.clone().into();
        } else if let Some(failure) = s3::explain(&error) {
            return failure;
        } else if is_gone(&error) {
            let lost = async { Self::open(location.clone()).await?.lost_parsed_pages(&describe(&error)).await };
            return match lost.await {
                Ok(Some(damage)) => damage.into(),
                _ => error.context("another job replaced or removed a file while this one read it; try again"),
            };
        }
        let is_writing = error.downcast_ref::<crate::store::CannotWrite>().is_some();
        let is_io = causes(&error).any(|cause| cause.is::<object_store::Error>() || cause.is::<std::io::Error>());
        match (causes(&error).any(is_of_parquet) && !is_writing && !is_io)
            || RemoteError::has(&error, Fault::DamagedParquet)
        {
            true => {
                anyhow::anyhow!("{}. If a file of the store is damaged, `wordloom check` names it", describe(&error))
            }
            false => error,
        }
    }

    /// One that this message names, and that an extraction still needs. Other files are checked before they are read.
    async fn lost_parsed_pages(&self, message: &str) -> anyhow::Result<Option<Damage>> {
        for path in self.extractions().await?.iter().flat_map(|own| own.parsed_pages()) {
            if message.contains(path.as_ref()) && !self.has(&path).await? {
                return Ok(Some(self.damage(&path, Flaw::Missing)));
            }
        }
        Ok(None)
    }
}
