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

use ballista_core::extension::SessionConfigExt;
use datafusion::prelude::SessionConfig;

pub(crate) use client::Cluster;

use crate::base::report;

/// A plan holds the lexicon, and a sum over all words is one value.
const MESSAGE_BYTES: u32 = 1 << 30;

fn base_config() -> SessionConfig {
    SessionConfig::new_with_ballista().with_ballista_grpc_client_max_message_size(MESSAGE_BYTES as usize)
}

fn warn_if_exposed(address: IpAddr) {
    if !address.is_loopback() {
        report::warn(
            "a cluster has no authentication. Whoever reaches its ports can use the executors' S3 keys, \
             so keep them behind a firewall",
        );
    }
}
