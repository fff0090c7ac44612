//! `cluster scheduler`: Ballista's, with one more route, which says its build and lists its executors.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::RawQuery;
use axum::routing::get;
use ballista_core::serde::protobuf::scheduler_grpc_server::SchedulerGrpcServer;
use ballista_scheduler::cluster::{BallistaCluster, ClusterState};
use ballista_scheduler::config::{SchedulerConfig, TaskDistributionPolicy};
use ballista_scheduler::scheduler_process::create_scheduler;
use datafusion::execution::SessionStateBuilder;
use datafusion::execution::object_store::ObjectStoreRegistry;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};
use object_store::ObjectStore;
use object_store::memory::InMemory;
use tokio::net::TcpListener;
use tonic::service::Routes;
use url::Url;

use super::drivers::Drivers;
use super::status::{self, BUILD, Executor, Status};
use super::work::Codec;
use super::{MESSAGE_BYTES, SILENCE, base_config};
use crate::base::interrupt;
use crate::base::report::{self, count};
use crate::engine::{self, Budget, Functions};

#[derive(Debug)]
pub(crate) struct SchedulerSettings {
    pub(crate) port: u16,
    pub(crate) bind: IpAddr,
    pub(crate) advertise: Option<String>,
}

pub(crate) async fn run(settings: &SchedulerSettings, functions: Functions) -> Result<()> {
    let wanted = SocketAddr::new(settings.bind, settings.port);
    let listener = TcpListener::bind(wanted).await;
    let listener = listener.with_context(|| format!("cannot listen on {wanted} (choose another --port or --bind)"))?;
    let address = listener.local_addr()?;
    let config = SchedulerConfig {
        external_host: settings.advertise.clone().unwrap_or_else(|| address.ip().to_string()),
        bind_port: address.port(),
        task_distribution: TaskDistributionPolicy::RoundRobin,
        executor_timeout_seconds: SILENCE.as_secs(),
        expire_dead_executor_interval_seconds: 1,
        no_executors_grace_period_seconds: SILENCE.as_secs(),
        finished_job_state_clean_up_interval_seconds: 300,
        grpc_server_max_decoding_message_size: MESSAGE_BYTES,
        grpc_server_max_encoding_message_size: MESSAGE_BYTES,
        grpc_client_max_message_size: MESSAGE_BYTES,
        override_config_producer: Some(Arc::new(base_config)),
        override_session_builder: Some(Arc::new(move |config| {
            let runtime = engine::runtime_builder(None).with_object_store_registry(Arc::new(NoStores)).build_arc()?;
            Ok(engine::context_from(
                SessionStateBuilder::new().with_config(config).with_runtime_env(runtime),
                functions,
            )
            .state())
        })),
        override_physical_codec: Some(Arc::new(Codec::default())),
        ..SchedulerConfig::default()
    };
    let cluster = BallistaCluster::new_from_config(&config).await?;
    let state = cluster.cluster_state();
    let scheduler = create_scheduler::<LogicalPlanNode, PhysicalPlanNode>(cluster, Arc::new(config)).await?;
    let service = SchedulerGrpcServer::new(scheduler.clone())
        .max_encoding_message_size(MESSAGE_BYTES as usize)
        .max_decoding_message_size(MESSAGE_BYTES as usize);
    let drivers = Arc::new(Drivers::default());
    let (asked, askers) = (Arc::clone(&state), Arc::clone(&drivers));
    let tell = async move |RawQuery(driver): RawQuery| {
        driver.into_iter().for_each(|driver| askers.heard_of(&driver, std::time::Instant::now()));
        axum::Json(Status { build: BUILD.to_owned(), executors: executors(&*asked).await })
    };
    let routes = Routes::new(service).into_axum_router().route(status::ROUTE, get(tell));
    let listener = axum::serve::ListenerExt::tap_io(listener, |connection| drop(connection.set_nodelay(true)));

    super::warn_if_exposed(address.ip());
    report::say(format!(
        "The scheduler listens on {address}. Add executors: wordloom cluster executor --scheduler {address}"
    ));
    let stop = interrupt::on_signal()?;
    tokio::select! {
        served = axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>()) => Ok(served?),
        () = announce_changes(&*state) => Ok(()),
        () = drivers.watch(&scheduler) => Ok(()),
        () = stop.cancelled() => Ok(()),
    }
}

/// Decoding a plan asks for its stores. The scheduler reads nothing, so it gets empty ones and needs no keys.
#[derive(Debug)]
struct NoStores;

impl ObjectStoreRegistry for NoStores {
    fn register_store(&self, _: &Url, _: Arc<dyn ObjectStore>) -> Option<Arc<dyn ObjectStore>> {
        None
    }

    fn get_store(&self, _: &Url) -> datafusion::common::Result<Arc<dyn ObjectStore>> {
        Ok(Arc::new(InMemory::new()))
    }
}

async fn executors(state: &dyn ClusterState) -> Vec<Executor> {
    let registered = state.registered_executor_metadata().await.into_iter();
    let alive = registered.filter(|executor| state.get_executor_heartbeat(&executor.id).is_some());
    alive
        .filter_map(|executor| {
            let budget = Budget::new(status::memory_in(&executor.id)?, executor.specification.vcores as usize);
            Some(Executor { address: format!("{}:{}", executor.host, executor.port), id: executor.id, budget })
        })
        .collect()
}

async fn announce_changes(state: &dyn ClusterState) {
    let mut known = Vec::new();
    loop {
        let present = executors(state).await;
        for Executor { address, budget, .. } in present.iter().filter(|executor| !known.contains(*executor)) {
            let (cores, memory) = (count(budget.cores as u64, "core"), report::size(budget.memory as u64));
            report::say(format!("The executor at {address} joined, with {cores} and {memory}"));
        }
        for Executor { address, .. } in known.iter().filter(|executor| !present.contains(executor)) {
            report::say(format!("The executor at {address} is gone"));
        }
        known = present;
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
}
