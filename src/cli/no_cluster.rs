//! Stands for `cluster.rs` in a build without that feature.

use std::sync::Arc;

use anyhow::Result;

use super::args::ClusterRole;
use crate::base::error::missing_feature;
use crate::engine::{Address, Executors, Resources};
use crate::store::{S3Options, Store};

pub(super) async fn connect(_: &Address, _: &Store) -> Result<Arc<dyn Executors>> {
    Err(missing_feature("cluster"))
}

pub(super) async fn run(_: ClusterRole, _: &Resources, _: S3Options) -> Result<()> {
    Err(missing_feature("cluster"))
}
