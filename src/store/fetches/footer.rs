//! What the footer of a file of fetches says of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use object_store::{ObjectMeta, ObjectStoreExt};
use parquet::file::metadata::{KeyValue, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::statistics::Statistics;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::integrity::checksums::footer_length;
use crate::store::{Flaw, Store};

/// A file of format 1 lacks this key.
const REPLACES: &str = "wordloom.replaces";
const SALVAGES: &str = "wordloom.salvages";

#[derive(Debug)]
pub(crate) struct Footer {
    /// The same for every copy of the file, whatever its name.
    pub(crate) id: u64,
    /// The ids of the files that it took the place of, and of those that they did.
    pub(super) replaces: Option<Vec<u64>>,
    /// Those of the damaged files that it has some rows of. A sound copy of one still counts.
    salvages: Vec<u64>,
    pub(crate) rows: u64,
    pub(super) groups: usize,
    /// The mean size of a row, in the row group where that is largest.
    pub(crate) row_bytes: u64,
    crawls: Option<(Vec<u8>, Vec<u8>)>,
    times: Option<(i64, i64)>,
}

/// What a new file says of those that it is made from.
#[derive(Default)]
pub(super) struct Lineage {
    replaces: BTreeSet<u64>,
    salvages: BTreeSet<u64>,
}

impl Lineage {
    pub(super) fn add(&mut self, file: &Footer, is_salvaged: bool) {
        let own = if is_salvaged { &mut self.salvages } else { &mut self.replaces };
        own.extend(file.replaces.iter().flatten().chain([&file.id]));
        self.salvages.extend(&file.salvages);
    }

    pub(super) fn into_metadata(self) -> [KeyValue; 2] {
        let text = |ids: BTreeSet<u64>| ids.iter().map(|id| format!("{id:x}")).collect::<Vec<_>>().join(" ");
        [(REPLACES, self.replaces), (SALVAGES, self.salvages)]
            .map(|(key, ids)| KeyValue::new(key.to_owned(), text(ids)))
    }
}

impl Footer {
    /// From the file's last bytes.
    pub(super) fn parse(end: &[u8]) -> Option<Self> {
        let bytes = end.get(end.len().checked_sub(footer_length(end)?)?..end.len() - 8)?;
        let metadata = ParquetMetaDataReader::decode_metadata(bytes).ok()?;
        let ids = |key: &str| {
            let pair = metadata.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?;
            Some(
                pair.value
                    .iter()
                    .flat_map(|text| text.split(' '))
                    .filter_map(|id| u64::from_str_radix(id, 16).ok())
                    .collect(),
            )
        };
        let row_bytes = |group: &RowGroupMetaData| (group.total_byte_size() / group.num_rows().max(1)) as u64;
        Some(Self {
            id: xxh3_64(bytes),
            replaces: ids(REPLACES),
            salvages: ids(SALVAGES).unwrap_or_default(),
            rows: metadata.file_metadata().num_rows() as u64,
            groups: metadata.num_row_groups(),
            row_bytes: metadata.row_groups().iter().map(row_bytes).max().unwrap_or(0),
            crawls: span(&metadata, "crawl", |bytes| Some(bytes.to_vec())),
            times: span(&metadata, "fetch_time", |bytes| Some(i64::from_le_bytes(bytes.try_into().ok()?))),
        })
    }

    /// Its own id, and those of all the files that its rows were in.
    pub(super) fn origins(&self) -> BTreeSet<u64> {
        self.replaces.iter().flatten().chain(&self.salvages).chain([&self.id]).copied().collect()
    }

    /// Going by the least and the greatest of their crawls and of their times.
    pub(super) fn may_share_with(&self, other: &Self) -> bool {
        fn meet<T: Ord>(one: &Option<(T, T)>, other: &Option<(T, T)>) -> bool {
            one.as_ref().zip(other.as_ref()).is_none_or(|(one, other)| one.0 <= other.1 && other.0 <= one.1)
        }
        meet(&self.crawls, &other.crawls) && meet(&self.times, &other.times)
    }
}

fn span<T: Ord>(metadata: &ParquetMetaData, column: &str, read: impl Fn(&[u8]) -> Option<T>) -> Option<(T, T)> {
    let place = metadata.file_metadata().schema_descr().columns().iter().position(|own| own.name() == column)?;
    let ends = |end: fn(&Statistics) -> Option<&[u8]>| {
        let groups = metadata.row_groups().iter();
        groups.map(|group| read(end(group.columns().get(place)?.statistics()?)?)).collect::<Option<Vec<T>>>()
    };
    ends(Statistics::min_bytes_opt)?.into_iter().min().zip(ends(Statistics::max_bytes_opt)?.into_iter().max())
}

impl Store {
    /// Of any Parquet file, though most of it is about fetches.
    pub(crate) async fn footer(&self, file: &ObjectMeta) -> Result<Arc<Footer>> {
        let key = (file.location.clone(), file.size, file.last_modified.timestamp_micros());
        if let Some(known) = self.memory().footers.get(&key) {
            return Ok(Arc::clone(known));
        }
        let (path, size) = (&file.location, self.objects.head(&file.location).await?.size);
        let length = footer_length(&self.objects.get_range(path, size - 8..size).await?).unwrap_or(8) as u64;
        let footer = Footer::parse(&self.objects.get_range(path, size - length..size).await?);
        let footer = Arc::new(footer.ok_or_else(|| self.damage(path, Flaw::Altered))?);
        self.memory().footers.insert(key, Arc::clone(&footer));
        Ok(footer)
    }
}
