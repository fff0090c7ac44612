//! Requests that are under way at once, each for one caller, with their redirects and one deadline.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, timeout_at};

use crate::base::report;
use crate::crawler::PoliteClient;
use crate::web::fetch::Fetch;
use crate::web::{MAX_REDIRECTS, url_hash};

/// A fetch, or why there is none.
pub(super) type Reply = Result<Fetch, String>;

pub(super) struct Requests<'a, 'b> {
    client: &'a mut PoliteClient<'b>,
    /// For each caller, the URL that it waits for and the redirects that led there.
    waiting: BTreeMap<usize, (String, u8)>,
    started: Instant,
    max_time: Duration,
}

impl<'a, 'b> Requests<'a, 'b> {
    pub(super) fn new(client: &'a mut PoliteClient<'b>, max_time: Duration) -> Self {
        Self { client, waiting: BTreeMap::new(), started: Instant::now(), max_time }
    }

    pub(super) fn ask(&mut self, caller: usize, url: String) {
        self.client.ask(&url, 0);
        self.waiting.insert(caller, (url, 0));
    }

    /// Every request gets one reply. None when all have.
    pub(super) async fn next(&mut self) -> Result<Option<(usize, Reply)>> {
        let deadline = self.started + self.max_time;
        while !self.waiting.is_empty() {
            let delivery =
                if Instant::now() < deadline { timeout_at(deadline, self.client.next()).await.ok() } else { None };
            let is_late = delivery.is_none();
            let Some(delivery) = delivery.transpose()?.flatten() else {
                let Some((caller, (url, _))) = self.waiting.pop_first() else { break };
                let otherwise = match is_late {
                    true => format!("no answer in {}; raise --max-time", report::elapsed(self.max_time)),
                    false => "its address is excluded, too long, or redirects to one that was asked already".to_owned(),
                };
                return Ok(Some((caller, Err(self.client.obstacle(&url).unwrap_or(otherwise)))));
            };
            let (row, hash) = (&delivery.row, url_hash(&delivery.row.url));
            let waiter = self.waiting.iter_mut().find(|(_, (url, _))| url_hash(url) == hash);
            let Some((&caller, (url, hops))) = waiter.filter(|_| !delivery.will_retry) else { continue };
            match row.redirect_to.as_ref().filter(|_| row.error.is_none() && *hops < MAX_REDIRECTS) {
                Some(target) => (*url, *hops) = (target.clone(), *hops + 1),
                None => {
                    self.waiting.remove(&caller);
                    return Ok(Some((caller, Ok(delivery.row))));
                }
            }
        }
        Ok(None)
    }
}

/// Its URL and body, or what is wrong with it.
pub(super) fn content(row: &Fetch) -> Result<(url::Url, &[u8]), String> {
    let body = row.body.as_deref().filter(|_| row.succeeded() && row.error.is_none());
    row.url.parse().ok().zip(body).ok_or_else(|| row.problem())
}
