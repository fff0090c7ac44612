//! What every layer needs: errors, signals, progress, and the plain values that flags and manifests share.

pub(crate) mod display;
pub(crate) mod error;
pub(crate) mod interrupt;
pub(crate) mod logging;
pub(crate) mod model_name;
pub(crate) mod paging;
pub(crate) mod report;
pub(crate) mod shard;
pub(crate) mod suggest;
pub(crate) mod time;
