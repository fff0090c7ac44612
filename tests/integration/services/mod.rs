//! Tests that need a program besides wordloom, or a model. `make test-services` finds those and runs these.

#[cfg(feature = "cluster")]
mod cluster;
mod minio;
#[cfg(feature = "models")]
mod models;
mod omega;
mod readers;
