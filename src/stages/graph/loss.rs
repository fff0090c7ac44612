//! Keeps a site's bad day from replacing a good graph.

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::base::report::{count, number};
use crate::engine::{Engine, Tuning, sql_file};
use crate::stages::graph::settings::GraphSettings;
use crate::store::manifest::Snapshot;
use crate::store::{Damage, is_gone};
use crate::tables::{Catalog, Table};

#[derive(Debug)]
pub(super) struct Loss {
    lost: u64,
    of: u64,
}

impl std::fmt::Display for Loss {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "this graph would lose {} of the last snapshot's {}, so that one stays. \
             `wordloom inspect URL` tells what became of a page. If the loss is right, pass --force",
            number(self.lost),
            count(self.of, "document"),
        )
    }
}

/// Needs `selected`, of which this many are no duplicates.
pub(super) async fn check(
    engine: &Engine,
    settings: &GraphSettings,
    last: Option<&Snapshot>,
    documents: u64,
) -> Result<()> {
    #[derive(Deserialize)]
    struct Lost {
        documents: u64,
    }
    let store = engine.store();
    // With another `--where` or `--as-of`, other documents are what was asked for.

    let last = last.filter(|last| {
        last.filter == settings.filter && last.as_of == settings.as_of && last.topics == settings.topics
    });
    let Some(last) = last.filter(|_| !settings.force) else { return Ok(()) };
    let gone = async {
        let extraction = store.extraction(&last.extraction).await?;
        // Another version's extraction may have other tables.
        if extraction.version != crate::parse::page::VERSION {
            return Ok(0);
        }
        let before = engine.fresh(Tuning::Usual);
        Catalog::of_extraction(&before, &extraction).add(Table::Documents).await?;
        before.add_selected_of(last).await?;
        engine.add("last_corpus", before.query(sql_file!("2_graph/corpus"), &[]).await?.into_view())?;
        anyhow::Ok(
            engine.step_rows::<Lost>(sql_file!("queries/lost_documents")).await?.pop().map_or(0, |row| row.documents),
        )
    };
    let lost = last.documents.saturating_sub(documents).max(match gone.await {
        // A damaged snapshot is no reason not to build a new one.
        Err(error) if Damage::within(&error).is_some() || is_gone(&error) => 0,
        gone => gone?,
    });
    if 2 * lost >= last.documents {
        bail!(Loss { lost, of: last.documents });
    }
    Ok(())
}
