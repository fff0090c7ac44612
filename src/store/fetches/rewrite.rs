//! Replaces files of fetches: many small ones by a large one, or one by itself without some rows.

use anyhow::Result;
use arrow::array::BooleanArray;
use arrow::compute::filter_record_batch;
use object_store::ObjectMeta;

use super::columns::from_batch;
use super::writer::{Draft, FILE_BYTES};
use super::{Detail, Reader};
use crate::store::{Store, layout};
use crate::web::fetch::Fetch;

const SMALL_BYTES: u64 = 16 << 20;
/// A few small files do no harm, so it takes this many for any but tiny ones to be compressed again.
const MANY: usize = 8;
const TINY_BYTES: u64 = 2 << 20;

/// Merges the small ones among these files, if there are at least `fewest`. Nobody else may be replacing them.
pub(crate) async fn compact(store: &Store, mut files: Vec<ObjectMeta>, fewest: usize) -> Result<()> {
    files.retain(|file| file.size < SMALL_BYTES);
    if files.len() < MANY {
        files.retain(|file| file.size < TINY_BYTES);
    }
    if files.len() < fewest {
        return Ok(());
    }
    let mut bytes = 0;
    let ends_group = |file: &ObjectMeta| {
        bytes += file.size;
        let is_full = bytes + SMALL_BYTES >= FILE_BYTES as u64;
        bytes = if is_full { 0 } else { bytes };
        is_full
    };
    let groups: Vec<&[ObjectMeta]> = files.split_inclusive(ends_group).collect();
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        rewrite(store, group, None).await?;
    }
    Ok(())
}

/// Nobody else may be replacing the file.
pub(crate) async fn remove_rows(store: &Store, file: &ObjectMeta, goes: &dyn Fn(&Fetch) -> bool) -> Result<()> {
    rewrite(store, std::slice::from_ref(file), Some(goes)).await
}

async fn rewrite(store: &Store, files: &[ObjectMeta], goes: Option<&dyn Fn(&Fetch) -> bool>) -> Result<()> {
    let (mut draft, mut rows) = (Draft::new()?, 0);
    for file in files {
        let mut reader = Reader::open(store, file, Detail::Whole).await?;
        while let Some(mut batch) = reader.next_batch().await? {
            if let Some(goes) = goes {
                let stays: BooleanArray = from_batch(&batch).iter().map(|row| Some(!goes(row))).collect();
                batch = filter_record_batch(&batch, &stays)?;
            }
            rows += batch.num_rows();
            draft.add(&batch)?;
        }
    }
    let new = if rows > 0 { Some((layout::successor(&files[0].location), draft.finish()?)) } else { None };
    store.replace(files, new).await
}
