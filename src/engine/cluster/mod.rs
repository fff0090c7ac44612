//! Ballista, with our functions: its scheduler, its executors, and the driver's way to them.
//!
//! The driver plans each query as it would for itself, and puts a `WorkExec` on top, which has the executors
//! write the rows to the store. Only the names and sizes of those files come back.

mod client;
mod connection;
mod drivers;
pub(crate) mod executor;
mod failure;
mod loop_joins;
mod results;
pub(crate) mod scheduler;
mod status;
mod work;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ballista_core::extension::SessionConfigExt;
use datafusion::prelude::SessionConfig;

pub(crate) use client::Cluster;

use crate::base::report;

/// A plan holds the lexicon, and a sum over all words is one value.
const MESSAGE_BYTES: u32 = 1 << 30;
/// An executor that is silent for this long is lost, and its tasks go to the others.
const SILENCE: Duration = Duration::from_secs(15);

fn base_config() -> SessionConfig {
    for_large_and_lost_messages(SessionConfig::new_with_ballista())
}

/// By itself, Ballista waits for ever for the rows of an executor whose link is cut.
fn for_large_and_lost_messages(config: SessionConfig) -> SessionConfig {
    let watched = |own: tonic::transport::Endpoint| {
        Ok(own.connect_timeout(SILENCE / 3).http2_keep_alive_interval(SILENCE / 3).keep_alive_timeout(SILENCE))
    };
    config
        .with_ballista_grpc_client_max_message_size(MESSAGE_BYTES as usize)
        .with_ballista_override_create_grpc_client_endpoint(Arc::new(watched))
}

fn warn_if_exposed(address: IpAddr) {
    if !address.is_loopback() {
        report::warn(
            "a cluster has no authentication. Whoever reaches its ports can use the executors' S3 keys, \
             so keep them behind a firewall",
        );
    }
}
