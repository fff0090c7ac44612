//! `crawl`: sites to rows of `pages`, and then their pictures to rows of `images`.

mod images;

use std::time::Duration;

use anyhow::Result;
use tokio::time::Instant;

use crate::base::{interrupt, report};
use crate::crawler::settings::CrawlSettings;
use crate::crawler::{Crawl, Crawled, Fetcher, ShowRows, seeds};
use crate::store::{Lease, Location, Role, Store};

pub(crate) async fn run(location: Location, settings: &CrawlSettings, show: ShowRows<'_>) -> Result<Crawled> {
    let seeds = seeds::gather(settings)?;
    let fetcher = Fetcher::new(settings, &seeds)?;
    let store = Store::open_or_create(location.impatient()).await?;
    if settings.contact.is_none() && !settings.demo && !seeds.iter().all(crate::web::is_loopback) {
        report::warn("site owners have no way to reach you. Pass --contact with a URL or an e-mail address");
    }
    let job = async |lease: &mut Lease| {
        let started = Instant::now();
        let crawled = Crawl::resume(&store, lease, settings, &seeds, fetcher).await?.run(show).await?;
        let time_left = settings.max_time.unwrap_or(Duration::MAX).saturating_sub(started.elapsed());
        if let Some(limits) = settings.images.filter(|_| !time_left.is_zero())
            && !interrupt::on_signal()?.is_cancelled()
        {
            images::fetch(&store, lease, settings, &seeds, limits, time_left).await?;
        }
        Ok(crawled)
    };
    store.leased(Role::Crawl(settings.shard), job).await
}
