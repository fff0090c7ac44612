//! Finds the document that a user means by a URL.

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::base::error::NotFound;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::tables::Catalog;
use crate::web::url_key;

/// The URL of the document that was asked for, in any spelling, without its scheme, or by a URL that redirects to it.
pub(crate) async fn find(job: &Engine, asked: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Found {
        url: String,
    }
    let engine = job.fresh(Tuning::AsWritten);
    Catalog::new(&engine, None).add_parsed_pages().await?;
    for scheme in if asked.contains("://") { &[""][..] } else { &["", "https://", "http://"] } {
        let key = url_key(&format!("{scheme}{}", asked.trim()));
        if let Some(Found { url }) =
            engine::rows(engine.query(sql_file!("queries/document"), &[("key", key.into())]).await?).await?.pop()
        {
            return Ok(url);
        }
    }
    Err(anyhow!(NotFound(format!(
        "{asked} is no document of this store. `wordloom inspect` tells what became of a URL."
    ))))
}
