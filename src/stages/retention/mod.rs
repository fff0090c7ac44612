//! The commands that remove things from a store.

pub(crate) mod forget;
pub(crate) mod prune;

use anyhow::Result;
use object_store::ObjectMeta;

use crate::base::report::Tally;
use crate::store::Store;
use crate::store::fetches::{Detail, Reader, rewrite};
use crate::web::fetch::Fetch;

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

    async fn remove_fetches(&mut self, file: &ObjectMeta, what: &str, goes: &dyn Fn(&Fetch) -> bool) -> Result<()> {
        let before = self.removed.total();
        let count = |row: Fetch| {
            if goes(&row) {
                self.removed.add(what, &row.url);
            }
        };
        Reader::each(self.store, file, Detail::Headers, count).await?;
        if self.removed.total() > before && !self.is_dry {
            rewrite::remove_rows(self.store, file, goes).await?;
        }
        Ok(())
    }

    fn print(&self) {
        self.removed.print(if self.is_dry { "would remove" } else { "removed" });
    }
}
