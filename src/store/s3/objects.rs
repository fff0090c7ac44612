//! Reads the objects of any bucket, for `import`.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use bytes::Bytes;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use object_store::path::Path;
use object_store::{GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt};

use super::{Client, Objects, explain};

/// No request lasts for long, and one that fails costs little.
const RANGE_BYTES: u64 = 16 << 20;

impl Client {
    /// The objects below a prefix, by name. There are none if it is an object itself, and then no right to list is needed.
    pub(crate) async fn list(&mut self, prefix: &Path, may_be_object: bool) -> Result<Vec<Path>> {
        if may_be_object
            && self.ask(|objects| async move { objects.head(prefix).await }).await.is_ok_and(|own| own.size > 0)
        {
            return Ok(Vec::new());
        }
        let list = |objects: Objects| async move {
            objects.list(Some(prefix)).map_ok(|file| file.location).try_collect::<Vec<Path>>().await
        };
        let mut files = self.ask(list).await.map_err(|error| self.diagnose(error, "read or list"))?;
        files.sort();
        Ok(files)
    }

    /// An object's bytes, and what changes when they do.
    pub(crate) async fn read(&mut self, path: &Path) -> Result<(BoxStream<'static, Result<Bytes>>, String)> {
        // The refusal of a HEAD has no body, and so gives no cause.
        let object = match self.ask(|objects| async move { objects.head(path).await }).await {
            Err(error) if !is_absent(&error) && explain(&error).is_none() => {
                let first = |objects: Objects| async move { objects.get_opts(path, range(0..1, None)).await };
                self.ask(first).await.map(|first| first.meta)
            }
            object => object,
        };
        let object = match object {
            Err(error) if is_absent(&error) => bail!("there is no such object"),
            object => object.map_err(|error| self.diagnose(error, "read from"))?,
        };
        let version = format!("{:?} {}", object.e_tag, object.size);
        let download =
            Download { objects: Arc::clone(&self.objects), object, received: 0, chunks: stream::empty().boxed() };
        Ok((stream::try_unfold(download, Download::next).map_err(plain).boxed(), version))
    }
}

fn is_absent(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(object_store::Error::NotFound { .. }))
}

fn range(bytes: std::ops::Range<u64>, if_match: Option<String>) -> GetOptions {
    GetOptions { range: Some(bytes.into()), if_match, ..GetOptions::default() }
}

fn plain(error: object_store::Error) -> anyhow::Error {
    match error {
        object_store::Error::Precondition { .. } | object_store::Error::NotFound { .. } => {
            anyhow!("the object changed while it was read")
        }
        error => explain(&error.into()).unwrap_or_else(|| anyhow!("the connection to S3 was cut")),
    }
}

struct Download {
    objects: Objects,
    object: ObjectMeta,
    received: u64,
    chunks: BoxStream<'static, object_store::Result<Bytes>>,
}

impl Download {
    /// A range that ends, or fails after some bytes, is followed by a request for the next.
    async fn next(mut self) -> object_store::Result<Option<(Bytes, Self)>> {
        let mut chunk = self.chunks.try_next().await.ok().flatten();
        if chunk.is_none() && self.received < self.object.size {
            let wanted = self.received..self.object.size.min(self.received + RANGE_BYTES);
            let part = self.objects.get_opts(&self.object.location, range(wanted, self.object.e_tag.clone())).await?;
            self.chunks = part.into_stream();
            chunk = self.chunks.try_next().await?;
        }
        self.received += chunk.as_ref().map_or(0, Bytes::len) as u64;
        Ok(chunk.map(|chunk| (chunk, self)))
    }
}
