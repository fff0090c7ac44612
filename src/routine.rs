//! `run`: a refreshing crawl and then a graph, once or again and again.

use anyhow::{Result, anyhow, bail};
use tokio::time::{Instant, sleep_until};

use crate::engine::Engine;
use crate::error::{WrongCall, describe};
use crate::settings::{Moment, Resources, RunSettings};
use crate::store::{Location, Store};
use crate::{crawl, graph, interrupt, report, tidy};

pub(crate) async fn run(location: &Location, resources: &Resources, settings: &RunSettings) -> Result<()> {
    let interrupted = interrupt::on_signal()?;
    loop {
        let started = Instant::now();
        // A crawl heeds the signal itself, and saves what it has fetched.
        let result = match crawl::run(location.clone(), &settings.crawl, None).await {
            Ok(_) if interrupted.is_cancelled() => None,
            Ok(crawled) if crawled.is_all_failures => {
                Some(Err(anyhow!("no page could be fetched, so the last graph stays. Check the failures above")))
            }
            Ok(_) => interrupted.run_until_cancelled(build(location, resources, settings)).await,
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

async fn build(location: &Location, resources: &Resources, settings: &RunSettings) -> Result<()> {
    let store = Store::open(location.clone()).await?;
    let job = async |engine: &Engine| graph::run(engine, &settings.extract, &settings.graph).await;
    Engine::work(&store, resources, settings.cluster.as_ref(), job).await?;
    match settings.keep {
        Some(keep) => tidy::prune::run(&store, keep, false).await,
        None => Ok(()),
    }
}
