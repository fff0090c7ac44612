//! Tests that need a program besides wordloom, or a model. `make test-services` finds those and runs these.

mod cluster;
mod minio;
mod models;
mod readers;
