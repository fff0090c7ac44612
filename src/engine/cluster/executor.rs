//! `cluster executor`: Ballista's, with our functions. It reaches S3 with its own keys, and is never sent any.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};
use datafusion::common::{exec_datafusion_err, exec_err};
use datafusion::execution::SessionStateBuilder;
use datafusion::execution::object_store::ObjectStoreRegistry;
use object_store::ObjectStore;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::status::{self, Status};
use super::work::{Codec, Host};
use super::{MESSAGE_BYTES, base_config};
use crate::base::report::{self, count};
use crate::engine::{self, Address, Budget, Functions, Resources, SpillFolder};
use crate::store::{self, S3Options};

/// For a scheduler that was started at the same time.
const PATIENCE: Duration = Duration::from_secs(5);
/// For taking leave of the scheduler.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct ExecutorSettings {
    pub(crate) scheduler: Address,
    pub(crate) port: u16,
    pub(crate) control_port: u16,
    pub(crate) bind: IpAddr,
    pub(crate) advertise: Option<String>,
    pub(crate) cores: Option<NonZeroUsize>,
}

pub(crate) async fn run(
    settings: &ExecutorSettings,
    resources: &Resources,
    s3: S3Options,
    functions: Functions,
) -> Result<()> {
    let stop = crate::base::interrupt::on_signal()?;
    loop {
        work(settings, resources, s3.clone(), functions, &stop).await?;
        // Ballista heeds a signal too, and may be the first to.
        if stop.run_until_cancelled(tokio::time::sleep(GRACE)).await.is_none() {
            return Ok(());
        }
        // Its order to stop may arrive long after, when a link that was cut is back.
        report::warn("the scheduler had taken this executor for lost, so it joins again");
    }
}

/// Until a signal, or the scheduler's order to stop.
async fn work(
    settings: &ExecutorSettings,
    resources: &Resources,
    s3: S3Options,
    functions: Functions,
    stop: &CancellationToken,
) -> Result<()> {
    let scheduler = &settings.scheduler;
    Status::wait_for(scheduler, None, PATIENCE, |_| true).await?;
    let cores = settings.cores.map_or(resources.budget.cores, Into::into);
    let (budget, spill) =
        (Budget::new(resources.budget.memory, cores), Arc::new(SpillFolder::create(&resources.spill_parent())?));
    budget.limit_parsing();
    if budget.cores < cores {
        report::warn(format!("--memory is too little for {cores} cores, which need 250MB each"));
    }
    let [port, grpc_port] = free_ports(settings.bind, [settings.port, settings.control_port])?;
    let (id, buckets) =
        (status::executor_id(budget), Arc::new(Buckets { options: s3.clone(), clients: Mutex::default() }));
    let (own_spill, address) = (Arc::clone(&spill), SocketAddr::new(settings.bind, port));
    let name = settings.advertise.as_ref().map_or_else(|| address.to_string(), |host| format!("{host}:{port}"));
    let config = ExecutorProcessConfig {
        executor_id: id.clone(),
        bind_host: if settings.bind.is_ipv6() { format!("[{}]", settings.bind) } else { settings.bind.to_string() },
        // Without one, the scheduler takes the address that the executor calls from.
        external_host: settings
            .advertise
            .clone()
            .or((!settings.bind.is_unspecified()).then(|| settings.bind.to_string())),
        port,
        grpc_port,
        scheduler_host: scheduler.host.clone(),
        scheduler_port: scheduler.port,
        vcores: budget.cores,
        work_dir: Some(spill.path().join("shuffle").to_string_lossy().into_owned()),
        grpc_max_decoding_message_size: MESSAGE_BYTES,
        grpc_max_encoding_message_size: MESSAGE_BYTES,
        executor_heartbeat_interval_seconds: 2,
        memory_pool_size: Some(budget.for_operators() as u64),
        override_config_producer: Some(Arc::new(base_config)),
        override_runtime_producer: Some(Arc::new(move |_| {
            engine::runtime_builder(Some(&own_spill)).with_object_store_registry(buckets.clone()).build_arc()
        })),
        override_function_registry: Some(Arc::new(
            (&engine::context_from(SessionStateBuilder::new(), functions).state()).into(),
        )),
        override_physical_codec: Some(Arc::new(Codec::on(Host { name, s3, budget: budget.of_one_core(), functions }))),
        ..ExecutorProcessConfig::default()
    };
    std::fs::create_dir(spill.path().join("shuffle"))?;

    super::warn_if_exposed(settings.bind);
    let announce = async {
        Status::wait_for(scheduler, None, PATIENCE, |status| status.executors.iter().any(|own| own.id == id)).await?;
        let (cores, memory) = (count(budget.cores as u64, "core"), report::size(budget.memory as u64));
        report::say(format!("The executor at {address} works for {scheduler}, with {cores} and {memory}"));
        std::future::pending().await
    };
    let ended = tokio::select! {
        // Ballista would wait for its tasks, though the scheduler has given them to others.
        () = async { stop.cancelled().await; tokio::time::sleep(GRACE).await } => Ok(()),
        ended = start_executor_process(Arc::new(config)) => ended.with_context(|| {
            format!("the executor cannot work for {scheduler}. The scheduler must reach it: check --bind and --advertise")
        }),
        failed = announce => failed,
    };
    spill.remove();
    ended
}

/// The wanted ports, with any free one for a 0. Ballista binds them itself, and would not say why it cannot.
fn free_ports(host: IpAddr, wanted: [u16; 2]) -> Result<[u16; 2]> {
    let [first, second] = wanted.map(|port| {
        let address = SocketAddr::new(host, port);
        TcpListener::bind(address)
            .with_context(|| format!("cannot listen on {address} (choose another port or --bind)"))
    });
    Ok([first?.local_addr()?.port(), second?.local_addr()?.port()])
}

/// A client for each bucket that a plan names. Nothing else can be read, not even this machine's files.
struct Buckets {
    options: S3Options,
    clients: Mutex<HashMap<String, Arc<dyn ObjectStore>>>,
}

impl std::fmt::Debug for Buckets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Buckets")
    }
}

impl ObjectStoreRegistry for Buckets {
    fn register_store(&self, _: &Url, _: Arc<dyn ObjectStore>) -> Option<Arc<dyn ObjectStore>> {
        None
    }

    fn get_store(&self, url: &Url) -> datafusion::common::Result<Arc<dyn ObjectStore>> {
        let ("s3", Some(bucket)) = (url.scheme(), url.host_str()) else {
            return exec_err!("executors read only from S3, and this query reads from {url}");
        };
        let mut clients = self.clients.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = clients.get(bucket) {
            return Ok(Arc::clone(client));
        }
        let client = store::s3_volume(bucket, &self.options).map_err(|error| exec_datafusion_err!("{error}"))?;
        Ok(Arc::clone(clients.entry(bucket.to_owned()).or_insert(client)))
    }
}
