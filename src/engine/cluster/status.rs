//! What a scheduler tells drivers and executors before they trust it with anything.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use crate::engine::{Address, Budget};

pub(super) const ROUTE: &str = "/wordloom";
pub(super) const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("WORDLOOM_SOURCES"));

const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(200);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Status {
    pub(super) build: String,
    #[serde(default)]
    pub(super) executors: Vec<Executor>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Executor {
    pub(super) id: String,
    pub(super) address: String,
    pub(super) budget: Budget,
}

/// Ballista's registration has no room for an executor's memory, so its id says it.
pub(super) fn executor_id(budget: Budget) -> String {
    format!("{}-{}", budget.memory, uuid::Uuid::new_v4().simple())
}

pub(super) fn memory_in(executor_id: &str) -> Option<usize> {
    executor_id.split_once('-')?.0.parse().ok()
}

pub(super) fn mismatch(other: &str, build: &str, this: &str) -> String {
    format!(
        "version mismatch: {other} is wordloom {build}, and {this} is {BUILD}. \
         Run the same build as driver, scheduler and executors"
    )
}

impl Status {
    /// Asks until the answer will do, or for this long. Gives the last answer.
    pub(super) async fn wait_for(
        address: &Address,
        driver: Option<&str>,
        patience: Duration,
        will_do: impl Fn(&Self) -> bool,
    ) -> Result<Self> {
        let deadline = Instant::now() + patience;
        loop {
            match Self::ask(address, driver).await {
                Ok(status) if status.build != BUILD => {
                    bail!(mismatch(&format!("the scheduler at {address}"), &status.build, "this process"))
                }
                Ok(status) if will_do(&status) => return Ok(status),
                last if Instant::now() >= deadline => return last,
                _ => sleep(LOOK_EVERY).await,
            }
        }
    }

    async fn ask(address: &Address, driver: Option<&str>) -> Result<Self> {
        let query = driver.map(|driver| format!("?{driver}")).unwrap_or_default();
        let client = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false).timeout(ANSWER_TIMEOUT);
        let request =
            client.redirect(reqwest::redirect::Policy::none()).build()?.get(format!("http://{address}{ROUTE}{query}"));
        let body = async { request.send().await?.bytes().await }.await.map_err(|error| {
            anyhow!(
                "no scheduler answers at {address} ({}). Start one with `wordloom cluster scheduler`, or correct the address",
                anyhow::Error::from(error).root_cause()
            )
        })?;
        serde_json::from_slice(&body).map_err(|_| {
            anyhow!("{address} answers, but is no wordloom scheduler. Give the address that `wordloom cluster scheduler` printed")
        })
    }
}
