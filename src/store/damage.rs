//! Finds the file behind a Parquet error, which DataFusion does not name.

use arrow::error::ArrowError;
use object_store::ObjectStoreExt;
use parquet::errors::ParquetError;

use super::{Location, Store};
use crate::base::error::{Fault, RemoteError, causes};
use crate::web::fetch::Kind;

impl Store {
    /// The same error, with the file and the cure if a file does not end as Parquet does.
    pub(crate) async fn name_damage(location: Location, error: anyhow::Error) -> anyhow::Error {
        if super::is_gone(&error) {
            return error.context("another job replaced a file while this one read it; run the command again");
        }
        let is_of_parquet = |cause: &(dyn std::error::Error + 'static)| {
            cause.is::<ParquetError>() || matches!(cause.downcast_ref(), Some(ArrowError::ParquetError(_)))
        };
        if !causes(&error).any(is_of_parquet) && !RemoteError::has(&error, Fault::DamagedParquet) {
            return error;
        }
        let Ok(store) = Self::open(location).await else { return error };
        for file in store.files(&Default::default()).await.unwrap_or_default() {
            let end = store.objects.get_range(&file.location, file.size.saturating_sub(4)..file.size).await;
            if file.size == 0 || end.is_ok_and(|end| end != "PAR1") {
                let is_source = Kind::TABLES.iter().any(|kind| file.location.prefix_matches(&kind.folder()));
                let cure = match is_source {
                    true => "restore it, or move it out of the store and crawl again",
                    false => "delete the folder that it is in and `extracts`, then run `wordloom graph`",
                };
                return anyhow::anyhow!("{} is damaged; {cure}", store.address(&file.location));
            }
        }
        error
    }
}
