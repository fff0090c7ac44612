//! The commands that remove things from a store.

mod extracted;
pub(crate) mod forget;
mod old_fetches;
pub(crate) mod prune;

use anyhow::Result;
use object_store::ObjectMeta;
use object_store::path::Path;

use crate::base::report::Tally;
use crate::store::Store;
use crate::store::fetches::{Detail, Reader, rewrite};
use crate::web::fetch::{Fetch, Kind};

/// Removes things, or in a dry run only counts them.
struct Remover<'a> {
    store: &'a Store,
    is_dry: bool,
    removed: Tally,
}

impl<'a> Remover<'a> {
    fn new(store: &'a Store, is_dry: bool) -> Self {
        Self { store, is_dry, removed: Tally::default() }
    }

    /// `detail` is what `goes` needs to see.
    async fn remove_fetches(
        &mut self,
        file: &ObjectMeta,
        detail: Detail,
        what: &str,
        goes: &dyn Fn(&Fetch) -> bool,
    ) -> Result<()> {
        let (mut rows, mut example) = (0, None);
        let count = |row: Fetch| {
            if goes(&row) {
                rows += 1;
                example.get_or_insert(row.url);
            }
        };
        Reader::each(self.store, file, detail, count).await?;
        let Some(example) = example else { return Ok(()) };
        if !self.is_dry {
            rewrite::remove_rows(self.store, file, goes).await?;
        }
        self.removed.add_many(what, &example, rows);
        Ok(())
    }

    /// The files that others stand for. They would count again once those have changed.
    async fn remove_surplus(&mut self, kind: Kind) -> Result<()> {
        if !self.is_dry {
            self.store.finish_replacing(&kind.folder()).await?;
        }
        let (files, surplus) =
            (self.store.fetch_files(&kind.folder()).await?, self.store.survey(&kind.folder()).await?.surplus);
        if !surplus.is_empty() && !self.is_dry {
            // One of them may be the only sound copy.
            for file in &files {
                self.store.verify(file).await?;
            }
            self.store.delete_fetch_files(&surplus).await?;
        }
        surplus.iter().for_each(|path| self.removed.add("files whose fetches other files hold", path.as_ref()));
        Ok(())
    }

    async fn remove_folder(&mut self, folder: &Path, what: &str, example: &str) -> Result<()> {
        if !self.store.list(folder).await?.is_empty() {
            self.removed.add(what, example);
        }
        if self.is_dry { Ok(()) } else { self.store.delete_below(folder).await }
    }

    fn print(&self) {
        self.removed.print(if self.is_dry { "would remove" } else { "removed" });
    }
}
