//! What `import` is told.

use crate::base::shard::Shard;
use crate::store::S3Options;

#[derive(Clone, Debug)]
pub(crate) struct ImportSettings {
    pub(crate) base_url: Option<url::Url>,
    pub(crate) shard: Shard,
    /// For archives in a bucket.
    pub(crate) s3: S3Options,
    pub(crate) max_body: usize,
}
