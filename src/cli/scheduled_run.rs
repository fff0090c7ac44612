//! `run`: a refreshing crawl and then a graph, once or again and again.

use anyhow::{Result, anyhow, bail};
use tokio::time::{Instant, sleep_until};

use super::demo;
use super::setup::Setup;
use crate::base::error::{WrongCall, describe};
use crate::base::time::Moment;
use crate::base::{interrupt, report};
use crate::cli::options::RunSettings;
use crate::stages::retention::prune::{self, PruneSettings};
use crate::stages::{crawl, graph};

pub(crate) async fn run(setup: &Setup, mut settings: RunSettings) -> Result<()> {
    let _demo = demo::serve(&mut settings.crawl).await?;
    let interrupted = interrupt::on_signal()?;
    loop {
        let started = Instant::now();
        // A crawl heeds the signal itself, and saves what it has fetched.
        let result = match crawl::run(setup.location.clone(), &settings.crawl, &|_| Ok(())).await {
            Ok(_) if interrupted.is_cancelled() => None,
            Ok(crawled) if crawled.is_all_failures => {
                Some(Err(anyhow!("no page could be fetched, so the last graph stays. Check the failures above")))
            }
            Ok(_) => interrupted.run_until_cancelled(build(setup, &settings)).await,
            Err(error) => Some(Err(error)),
        };
        let every = match (result, settings.every) {
            (None, None) => bail!("stopped before the graph was built. What was fetched is saved; run again to go on"),
            (None, Some(_)) => return Ok(()),
            (Some(result), None) => return result,
            (Some(Err(error)), _) if error.is::<WrongCall>() => return Err(error),
            (Some(Err(error)), Some(every)) => {
                report::say(format!("error: {}", describe(&error)));
                every
            }
            (Some(Ok(())), Some(every)) => every,
        };
        let rest = every.saturating_sub(started.elapsed());
        report::say(format!("The next run is at {}", Moment(chrono::Utc::now() + rest)));
        if interrupted.run_until_cancelled(sleep_until(started + every)).await.is_none() {
            return Ok(());
        }
    }
}

async fn build(setup: &Setup, settings: &RunSettings) -> Result<()> {
    let job = async |engine: &_| graph::run(engine, &settings.extract, &settings.graph).await;
    setup.work_on(settings.cluster.as_ref(), job).await?;
    let Some(keep) = settings.keep else { return Ok(()) };
    prune::run(&setup.store().await?, &PruneSettings { keep: Some(keep), snapshots: Vec::new(), is_dry: false }).await
}
