//! What the global options say, and the engine that they make.

use anyhow::Result;

use crate::base::error::wrong_call;
use crate::engine::{Address, Engine, Resources};
use crate::store::{Location, Store};
use crate::udf;

pub(super) struct Setup {
    pub(super) location: Location,
    pub(super) resources: Resources,
}

impl Setup {
    pub(super) async fn store(&self) -> Result<Store> {
        Store::open(self.location.clone()).await
    }

    /// Runs a job in this process.
    pub(super) async fn work(&self, job: impl AsyncFnOnce(&Engine) -> Result<()>) -> Result<()> {
        self.work_on(None, job).await
    }

    pub(super) async fn work_on(
        &self,
        cluster: Option<&Address>,
        job: impl AsyncFnOnce(&Engine) -> Result<()>,
    ) -> Result<()> {
        let engine = self.engine(cluster).await?;
        let result = job(&engine).await;
        engine.finish(result).await
    }

    async fn engine(&self, cluster: Option<&Address>) -> Result<Engine> {
        let store = self.store().await?;
        let executors = match cluster {
            Some(_) if !store.is_remote() => {
                return Err(wrong_call(format!(
                    "executors cannot reach the folder {}. A cluster needs a store on S3: pass --store s3://bucket/prefix",
                    store.location()
                )));
            }
            Some(address) => Some(super::cluster::connect(address, &store).await?),
            None => None,
        };
        Engine::start(&store, &self.resources, udf::register, executors).await
    }
}
