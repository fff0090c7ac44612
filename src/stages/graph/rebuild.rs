//! Builds a snapshot again by its own manifest. It keeps its id, its name and its time.

use anyhow::{Result, ensure};

use super::build::{self, Past};
use super::settings::GraphSettings;
use crate::base::error::CannotRebuild;
use crate::engine::{Engine, Tuning, sql_file};
use crate::store::layout;
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};

/// Returns its new manifest, or None if no document is left for it. The caller holds the lease.
///
/// If it `must_match`, other sizes than before are an error, and it stays as it is.
pub(crate) async fn rebuild(job: &Engine, snapshot: &Snapshot, must_match: bool) -> Result<Option<Snapshot>> {
    let (store, draft) = (job.store(), layout::new_id());
    let extraction = store.extraction(&snapshot.extraction).await?;
    ensure!(
        !extraction.is_of_format_1(),
        CannotRebuild("an older wordloom built it, and this one finds other words".to_owned())
    );
    let engine = job.fresh(Tuning::Usual);
    Catalog::of_extraction(&engine, &extraction).add(Table::Documents).await?;
    engine.add_selected_of(snapshot).await?;
    if !must_match && engine.add_step(sql_file!("2_graph/corpus"), &[]).await? == 0 {
        return Ok(None);
    }
    let build = async {
        let built =
            build::snapshot(job, &extraction, &GraphSettings::of(snapshot), Past::Itself(snapshot), &draft).await?;
        let again = Snapshot { id: snapshot.id.clone(), basis: snapshot.basis.clone().filter(|_| must_match), ..built };
        let is_same = (again.documents, &again.rows) == (snapshot.documents, &snapshot.rows);
        ensure!(is_same || !must_match, CannotRebuild("its documents no longer give the same graph".to_owned()));
        store.supplant(&again.folder(), &layout::graph(&draft), &again).await.map(|()| Some(again))
    };
    let again = build.await;
    store.discard(&layout::graph(&draft)).await;
    again
}
