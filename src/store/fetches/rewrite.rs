//! Replaces files of fetches: many small ones by a large one, or one by itself without some rows.

use std::collections::HashSet;

use anyhow::Result;
use arrow::array::{BooleanArray, RecordBatch};
use arrow::compute::filter_record_batch;
use object_store::ObjectMeta;

use super::columns::{from_batch, identities};
use super::footer::Lineage;
use super::writer::{Draft, FILE_BYTES};
use super::{Detail, Reader};
use crate::store::{Damage, Lease, Role, Store, layout};
use crate::web::fetch::{Fetch, Kind};

const SMALL_BYTES: u64 = 16 << 20;
/// A few small files do no harm, so it takes this many for any but tiny ones to be compressed again.
const MANY: usize = 8;
const TINY_BYTES: u64 = 2 << 20;
/// Writing this much again takes no longer than starting a job.
const TRIFLE_BYTES: u64 = 64 << 10;

/// Merges the small files of the jobs that have ended, and of this one. If another job is at it, that will do.
pub(crate) async fn compact_all(store: &Store, lease: &mut Lease) -> Result<()> {
    let merge = async |_: &mut Lease| {
        for folder in Kind::TABLES.map(Kind::folder) {
            let files = lease.of_no_running_job(store.fetch_files(&folder).await?).await?;
            compact(store, files, MANY).await?;
        }
        Ok(())
    };
    store.leased_if_free(Role::Compact, merge).await.map(drop)
}

/// Merges the small ones among these files, if there are at least `fewest`. Nobody else may be replacing them.
pub(crate) async fn compact(store: &Store, mut files: Vec<ObjectMeta>, fewest: usize) -> Result<()> {
    files.retain(|file| file.size < SMALL_BYTES);
    if files.len() < MANY {
        files.retain(|file| file.size < TINY_BYTES);
    }
    let largest = largest_to_merge(files.iter().map(|file| file.size).collect());
    files.retain(|file| file.size <= largest);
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
        rewrite(store, group, &|batch| Ok(batch), false).await?;
    }
    Ok(())
}

/// A file waits until the smaller ones add up to half its size, so that a fetch is written only a few times in all.
fn largest_to_merge(mut sizes: Vec<u64>) -> u64 {
    sizes.sort_unstable();
    while let [smaller @ .., largest] = &sizes[..]
        && *largest > TRIFLE_BYTES.max(2 * smaller.iter().sum::<u64>())
    {
        sizes.pop();
    }
    sizes.pop().unwrap_or(0)
}

/// Nobody else may be replacing the file.
pub(crate) async fn remove_rows(store: &Store, file: &ObjectMeta, goes: &dyn Fn(&Fetch) -> bool) -> Result<()> {
    let rest = |batch: RecordBatch| {
        let stays: BooleanArray = from_batch(&batch).iter().map(|row| Some(!goes(row))).collect();
        Ok(filter_record_batch(&batch, &stays)?)
    };
    rewrite(store, std::slice::from_ref(file), &rest, false).await.map(drop)
}

/// Leaves a file only the fetches that none of the others has.
pub(crate) async fn remove_shared(store: &Store, file: &ObjectMeta, others: &[ObjectMeta]) -> Result<()> {
    let mut shared = HashSet::new();
    for other in others {
        shared.extend(store.identities_in(other).await?);
    }
    let rest = |batch: RecordBatch| {
        let stays: BooleanArray = identities(&batch)?.iter().map(|own| Some(!shared.contains(own))).collect();
        Ok(filter_record_batch(&batch, &stays)?)
    };
    rewrite(store, std::slice::from_ref(file), &rest, false).await.map(drop)
}

/// Replaces a damaged file by those of its row groups that are sound. Returns how many fetches they have.
pub(crate) async fn salvage(store: &Store, file: &ObjectMeta) -> Result<u64> {
    rewrite(store, std::slice::from_ref(file), &|batch| Ok(batch), true).await
}

async fn rewrite(
    store: &Store,
    files: &[ObjectMeta],
    keep: &dyn Fn(RecordBatch) -> Result<RecordBatch>,
    skips_damage: bool,
) -> Result<u64> {
    let (mut draft, mut rows, mut lineage) = (Draft::new()?, 0, Lineage::default());
    for file in files {
        let footer = store.footer(file).await?;
        lineage.add(&footer, skips_damage);
        for group in 0..footer.groups {
            let mut reader = Reader::of_group(store, file, Detail::Whole, Some(group)).await?;
            loop {
                let batch = match store.decoding(&file.location, reader.next_batch()).await {
                    Ok(Some(batch)) => keep(batch)?,
                    Err(error) if !skips_damage || Damage::within(&error).is_none() => return Err(error),
                    _ => break,
                };
                rows += batch.num_rows() as u64;
                draft.add(&batch)?;
            }
        }
    }
    let new = if rows > 0 { Some((layout::successor(&files[0].location), draft.finish(lineage)?)) } else { None };
    store.replace(files, new).await.map(|()| rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_merged_only_with_others_of_its_order() {
        let kilobytes = |sizes: &[u64]| largest_to_merge(sizes.iter().map(|size| size << 10).collect()) >> 10;
        assert_eq!([kilobytes(&[9_000, 10, 1_000, 50]), kilobytes(&[1_000, 300, 300]), kilobytes(&[])], [50, 1_000, 0]);
    }
}
