//! An object store that hands out no byte of a Parquet file without checking it against the file's checksums.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use object_store::path::Path;
use object_store::{
    CopyOptions, Error, GetOptions, GetResult, GetResultPayload, ListResult, MultipartUpload, ObjectMeta, ObjectStore,
    ObjectStoreExt, PutMultipartOptions, PutOptions, PutPayload, PutResult, Result,
};
use parquet::file::metadata::ParquetMetaDataReader;

use super::checksums::{BLOCK, Checksums, footer_length};
use super::{Damage, Flaw};

const USUAL_END_BYTES: u64 = 32 << 10;
const MOST_CACHED_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub(in crate::store) struct Verified {
    inner: Arc<dyn ObjectStore>,
    /// What messages put before a path.
    root: String,
    /// With their bytes in all.
    ends: Mutex<(HashMap<Path, Arc<End>>, usize)>,
}

/// What follows a file's body, found sound.
#[derive(Debug)]
struct End {
    file: ObjectMeta,
    bytes: Bytes,
    /// A file of format 1 has none.
    checksums: Option<Checksums>,
}

impl End {
    fn body(&self) -> u64 {
        self.file.size - self.bytes.len() as u64
    }

    /// The whole blocks that hold a range's part of the body.
    fn blocks_of(&self, range: &Range<u64>) -> Range<u64> {
        let block = if self.checksums.is_some() { BLOCK as u64 } else { 1 };
        range.start / block * block..range.end.next_multiple_of(block).min(self.body())
    }

    fn vouches_for(&self, start: u64, bytes: &[u8]) -> bool {
        self.checksums.as_ref().is_none_or(|own| {
            let sums = own.blocks.iter().skip((start / BLOCK as u64) as usize);
            bytes.chunks(BLOCK).zip(sums).all(|(block, sum)| crc32fast::hash(block) == *sum)
        })
    }
}

fn is_parquet(path: &Path) -> bool {
    path.extension() == Some("parquet")
}

impl Verified {
    pub(in crate::store) fn over(inner: Arc<dyn ObjectStore>, root: String) -> Arc<dyn ObjectStore> {
        Arc::new(Self { inner, root, ends: Mutex::default() })
    }

    fn ends(&self) -> MutexGuard<'_, (HashMap<Path, Arc<End>>, usize)> {
        self.ends.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn damaged(&self, path: &Path, flaw: Flaw) -> Error {
        Error::Generic {
            store: "wordloom",
            source: Box::new(Damage { address: format!("{}/{path}", self.root), flaw }),
        }
    }

    /// `is_fresh` asks the store whether the file is still the one that was seen.
    async fn end(&self, path: &Path, is_fresh: bool) -> Result<Arc<End>> {
        let known = self.ends().0.get(path).cloned();
        if let Some(known) = known.as_ref().filter(|_| !is_fresh) {
            return Ok(Arc::clone(known));
        }
        let file = self.inner.head(path).await?;
        if let Some(known) = known.filter(|known| known.file == file) {
            return Ok(known);
        }
        let end = Arc::new(self.read_end(file).await?);
        let mut ends = self.ends();
        if ends.1 > MOST_CACHED_BYTES {
            *ends = Default::default();
        }
        ends.1 += end.bytes.len();
        ends.0.insert(path.clone(), Arc::clone(&end));
        Ok(end)
    }

    async fn read_end(&self, file: ObjectMeta) -> Result<End> {
        let (path, size, mut held) = (&file.location, file.size, Bytes::new());
        let length_of = |bytes: &Bytes| footer_length(bytes).map(|own| own as u64).filter(|own| own + 4 <= size);
        held = self.last_bytes(&file, held, USUAL_END_BYTES).await?;
        let footer = length_of(&held).ok_or_else(|| self.damaged(path, Flaw::Cut))?;
        held = self.last_bytes(&file, held, footer + 64).await?;
        let body = Checksums::locate(&held[..held.len() - footer as usize], size - footer);
        let length = size - body.unwrap_or(size - footer);
        held = self.last_bytes(&file, held, length).await?;
        let bytes = Bytes::copy_from_slice(&held[held.len() - length as usize..]);
        let (sums, footer) = bytes.split_at((length - footer) as usize);
        let checksums = body.and_then(|body| Checksums::parse(sums, body));
        match &checksums {
            Some(own) if own.footer == crc32fast::hash(footer) => {}
            None if body.is_none() && ParquetMetaDataReader::decode_metadata(&footer[..footer.len() - 8]).is_ok() => {}
            _ => return Err(self.damaged(path, Flaw::Altered)),
        }
        Ok(End { file, bytes, checksums })
    }

    /// At least this many, if the file has them.
    async fn last_bytes(&self, file: &ObjectMeta, held: Bytes, wanted: u64) -> Result<Bytes> {
        match wanted.min(file.size) {
            wanted if wanted <= held.len() as u64 => Ok(held),
            wanted => self.inner.get_range(&file.location, file.size - wanted..file.size).await,
        }
    }

    async fn read(&self, end: &End, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let (path, body) = (&end.file.location, end.body());
        if ranges.iter().any(|range| range.start > range.end || range.end > end.file.size) {
            return Err(self.blame(end).await);
        }
        let mut wide: Vec<Range<u64>> =
            ranges.iter().filter(|own| own.start < body).map(|own| end.blocks_of(own)).collect();
        // A block that several ranges share is fetched and summed once.
        wide.sort_by_key(|own| own.start);
        wide.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        let fetched = match wide.is_empty() {
            true => Vec::new(),
            false => match self.inner.get_ranges(path, &wide).await {
                Err(_) if self.inner.head(path).await.is_ok_and(|now| now != end.file) => {
                    return Err(self.blame(end).await);
                }
                fetched => fetched?,
            },
        };
        let is_sound = |(range, bytes): (&Range<u64>, &Bytes)| {
            bytes.len() as u64 == range.end - range.start && end.vouches_for(range.start, bytes)
        };
        if !wide.iter().zip(&fetched).all(is_sound) {
            return Err(self.blame(end).await);
        }
        let cut = |range: &Range<u64>| {
            let late =
                end.bytes.slice(range.start.saturating_sub(body) as usize..range.end.saturating_sub(body) as usize);
            if range.start >= body {
                return late;
            }
            let place = wide.partition_point(|own| own.start <= range.start) - 1;
            let (wide, bytes) = (&wide[place], &fetched[place]);
            let early = bytes.slice((range.start - wide.start) as usize..(range.end.min(body) - wide.start) as usize);
            if late.is_empty() { early } else { [early, late].concat().into() }
        };
        Ok(ranges.iter().map(cut).collect())
    }

    /// The bytes are not what the file's end says. It is damaged, unless another job has written it anew.
    async fn blame(&self, end: &End) -> Error {
        let path = &end.file.location;
        match self.end(path, true).await {
            Ok(now) if now.checksums == end.checksums && now.bytes == end.bytes => self.damaged(path, Flaw::Altered),
            Ok(_) => Error::NotFound { path: path.to_string(), source: "it was replaced".into() },
            Err(error) => error,
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.fmt(formatter)
    }
}

#[async_trait]
impl ObjectStore for Verified {
    /// Every reader begins with a `head`, so that is when a file that was written anew is noticed.
    async fn get_opts(&self, path: &Path, options: GetOptions) -> Result<GetResult> {
        if !is_parquet(path) {
            return self.inner.get_opts(path, options).await;
        }
        let end = self.end(path, options.head || options.range.is_none()).await?;
        let range = match options.range {
            _ if options.head => 0..0,
            Some(range) => range.as_range(end.file.size).map_err(|_| self.damaged(path, Flaw::Altered))?,
            None => 0..end.file.size,
        };
        let bytes = if range.is_empty() { Vec::new() } else { self.read(&end, std::slice::from_ref(&range)).await? };
        let payload = GetResultPayload::Stream(futures::stream::iter(bytes).map(Ok).boxed());
        Ok(GetResult { payload, meta: end.file.clone(), range, attributes: Default::default() })
    }

    async fn get_ranges(&self, path: &Path, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        match is_parquet(path) {
            true => self.read(&*self.end(path, false).await?, ranges).await,
            false => self.inner.get_ranges(path, ranges).await,
        }
    }

    async fn put_opts(&self, path: &Path, payload: PutPayload, options: PutOptions) -> Result<PutResult> {
        self.inner.put_opts(path, payload, options).await
    }

    async fn put_multipart_opts(&self, path: &Path, options: PutMultipartOptions) -> Result<Box<dyn MultipartUpload>> {
        self.inner.put_multipart_opts(path, options).await
    }

    fn delete_stream(&self, paths: BoxStream<'static, Result<Path>>) -> BoxStream<'static, Result<Path>> {
        self.inner.delete_stream(paths)
    }

    fn list(&self, prefix: Option<&Path>) -> BoxStream<'static, Result<ObjectMeta>> {
        self.inner.list(prefix)
    }

    async fn list_with_delimiter(&self, prefix: Option<&Path>) -> Result<ListResult> {
        self.inner.list_with_delimiter(prefix).await
    }

    async fn copy_opts(&self, from: &Path, to: &Path, options: CopyOptions) -> Result<()> {
        self.inner.copy_opts(from, to, options).await
    }
}

#[cfg(test)]
mod tests {
    use object_store::memory::InMemory;

    use super::super::checksums::Summer;
    use super::*;

    #[tokio::test]
    async fn any_range_is_the_files_own_or_names_it() {
        let plain = (0..3 * BLOCK).map(|place| (place % 251) as u8).chain(9_u32.to_le_bytes()).chain(*b"PAR1");
        let (mut file, path) = (Summer::default().finish(plain.collect()), Path::from("a.parquet"));
        let (size, block, inner) = (file.len() as u64, BLOCK as u64, Arc::new(InMemory::new()));
        file[BLOCK + 7] ^= 1;
        inner.put(&path, file.clone().into()).await.unwrap();
        let store = Verified::over(inner, "root".to_owned());

        let ranges = [size - 8..size, 3..block, 2 * block + 1..size - 2, 5..6];
        for (range, bytes) in ranges.iter().zip(store.get_ranges(&path, &ranges).await.unwrap()) {
            assert_eq!(bytes, file[range.start as usize..range.end as usize]);
        }
        let error = store.get_range(&path, 2 * block - 1..2 * block).await.unwrap_err();
        assert!(error.to_string().contains("root/a.parquet is damaged"), "{error}");
    }
}
