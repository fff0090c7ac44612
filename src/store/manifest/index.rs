//! The manifest of the index of words' places. Only the newest is read.

use anyhow::{Result, anyhow};
use object_store::path::Path;
use serde::{Deserialize, Serialize};

use crate::base::error::NotFound;
use crate::store::{Segment, Store, layout};

/// The documents of one extraction that are no duplicates.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Index {
    pub(crate) id: String,
    pub(crate) extraction: String,
    /// The run whose descriptions of pictures it has, if it has any.
    #[serde(default)]
    pub(crate) classification: Option<String>,
    /// Of the code that read the pages, and of the code that cut their texts into tokens.
    pub(crate) versions: [u32; 2],
    /// The commonest among its documents.
    pub(crate) language: Option<String>,
    /// By their numbers.
    pub(crate) segments: Vec<Segment>,
}

impl Index {
    /// Raise it if a text would give other tokens, or a segment other bytes. The next `extract` then starts anew.
    pub(crate) const VERSION: u32 = 2;

    pub(crate) fn folder(&self) -> Path {
        Path::from_iter([layout::INDEX, &self.id])
    }
}

impl Store {
    pub(crate) async fn newest_index(&self) -> Result<Option<Index>> {
        self.newest(layout::INDEX, |_| true).await
    }

    /// The same if this code can read it, or else an error that says how to get one.
    pub(crate) async fn index(&self) -> Result<Index> {
        let problem =
            || format!("the store at {} has no index of its words yet. Run `wordloom extract`.", self.location());
        let readable = self.newest_index().await?.filter(|own| own.versions[1] == Index::VERSION);
        readable.ok_or_else(|| anyhow!(NotFound(problem())))
    }

    /// Whether the store has pages that it does not reflect.
    pub(crate) async fn is_ahead_of(&self, index: &Index) -> Result<bool> {
        let Some(newest) = self.newest_extraction().await? else { return Ok(false) };
        Ok(newest.id != index.extraction || self.has_pages_beyond(&newest).await?)
    }

    /// The folders of those that none of these has.
    pub(crate) async fn other_segments(&self, indexes: &[Index]) -> Result<Vec<Path>> {
        let mut folders = self.runs(layout::SEGMENTS).await?;
        folders.retain(|folder| indexes.iter().flat_map(|own| &own.segments).all(|own| own.folder() != *folder));
        Ok(folders)
    }

    /// It holds nothing that `extract` cannot make again.
    pub(crate) async fn drop_index(&self) -> Result<()> {
        self.delete_below(&layout::INDEX.into()).await?;
        self.delete_below(&layout::SEGMENTS.into()).await
    }
}
