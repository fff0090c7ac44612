//! What `import` is told.

use crate::base::shard::Shard;
use crate::parse::columns::Choice;
use crate::parse::dates::DateOrder;
use crate::store::S3Options;

#[derive(Clone, Debug)]
pub(crate) struct ImportSettings {
    pub(crate) base_url: Option<url::Url>,
    pub(crate) shard: Shard,
    /// For archives in a bucket.
    pub(crate) s3: S3Options,
    pub(crate) max_body: usize,
    /// The same for a PDF or the like, of which a part is of no use.
    pub(crate) max_document: usize,
    pub(crate) columns: Vec<Choice>,
    pub(crate) date_order: Option<DateOrder>,
}
