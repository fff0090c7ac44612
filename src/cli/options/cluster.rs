//! The options of a cluster's processes, and of the jobs that use one.

use std::net::IpAddr;
use std::num::NonZeroUsize;

use crate::engine::Address;

#[derive(Debug, clap::Args)]
pub(crate) struct SchedulerOptions {
    /// For drivers and executors; 0 takes any free one
    #[arg(long, value_name = "N", default_value = "50050")]
    pub(crate) port: u16,
    /// The address to listen on; 0.0.0.0 is all of this machine's
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub(crate) bind: IpAddr,
    /// The name by which executors reach this machine [default: the one of --bind]
    #[arg(long, value_name = "HOST", required_if_eq_any([("bind", "0.0.0.0"), ("bind", "::")]))]
    pub(crate) advertise: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ExecutorOptions {
    /// The scheduler to work for
    #[arg(long, value_name = "HOST:PORT")]
    pub(crate) scheduler: Address,
    /// For the rows that other executors and drivers fetch [default: any free one]
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    pub(crate) port: u16,
    /// For the scheduler's orders [default: any free one]
    #[arg(long, value_name = "N", default_value = "0", hide_default_value = true)]
    pub(crate) control_port: u16,
    /// The address to listen on; 0.0.0.0 is all of this machine's
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    pub(crate) bind: IpAddr,
    /// The name by which the others reach this machine [default: the address that it calls from]
    #[arg(long, value_name = "HOST")]
    pub(crate) advertise: Option<String>,
    /// Tasks to run at once [default: the machine's cores, with 250MB each at least]
    #[arg(long, value_name = "N")]
    pub(crate) cores: Option<NonZeroUsize>,
}
