//! Tests that need a program besides wordloom. `make test-services` finds those and runs these.

mod cluster;
mod minio;
mod readers;
