//! The tables as they would be had nothing been fetched after some moment.

use anyhow::{Result, bail};
use serde::Deserialize;

use super::parsed_pages::NewPages;
use super::{describe, run_steps_or_discard};
use crate::base::report;
use crate::base::time::Moment;
use crate::engine::{Engine, Tuning, sql_file};
use crate::store::layout;
use crate::store::manifest::Extraction;

/// Settles the present's parsed pages again, without the later ones. The caller holds a lease.
pub(crate) async fn as_of(job: &Engine, present: &Extraction, moment: Moment, force: bool) -> Result<Extraction> {
    #[derive(Deserialize)]
    struct First {
        time: Option<Moment>,
    }
    if let Some(cutoff) = job.store().pruned_before().await?.filter(|cutoff| *cutoff > moment.0 && !force) {
        bail!(
            "`prune` has removed fetches from before {}, so a graph as of {moment} would lack the pages that changed \
             later. Pass --force to build it from what is left",
            Moment(cutoff)
        );
    }
    let engine = job.fresh(Tuning::Usual);
    engine.add_files("parsed_pages", &present.parsed_pages()).await?;
    if let [First { time: Some(first) }] = engine.step_rows(sql_file!("queries/first_fetch")).await?[..]
        && first.0 > moment.0
    {
        bail!(
            "the store had no page as of {moment}: its first was fetched at {first}. \
             --as-of goes by fetches; for dates of publication, use --where \"published < '…'\""
        );
    }
    let mut past = Extraction { id: layout::new_id(), as_of: Some(moment), ..present.clone() };
    run_steps_or_discard(job, &mut past, &NewPages::default()).await?;
    report::say(format!("As of {moment}: {}", describe(&past.sizes)));
    Ok(past)
}
