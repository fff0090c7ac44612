//! Writes `pages` out as WARC.

use std::io::Write;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Written;
use super::destination::Stream;
use crate::base::report::{Progress, Tally, count};
use crate::parse::warc;
use crate::store::fetches::{Detail, Reader};
use crate::store::{HOW_TO_COLLECT, Role, Store, layout};

pub(super) async fn write(store: &Store, stream: &mut Stream, is_gzip: bool) -> Result<Written> {
    let mut skipped = Tally::default();
    let job = async |_: &mut _| write_records(store, stream, is_gzip, &mut skipped).await;
    let records = store.leased(Role::Export, job).await?;
    if records == 0 {
        bail!("the store at {} holds no fetch that got an answer. {HOW_TO_COLLECT}", store.location());
    }
    Ok(Written { what: count(records, "record"), notes: skipped.lines("skipped") })
}

async fn write_records(store: &Store, stream: &mut Stream, is_gzip: bool, skipped: &mut Tally) -> Result<u64> {
    let packed = |record: Vec<u8>| if is_gzip { warc::gzipped(&record) } else { Ok(record) };
    let (mut progress, mut written) = (Progress::start("export", "pages", None), 0);
    stream.write_all(&packed(warc::opening_record())?)?;
    for source in store.fetch_files(&layout::pages()).await? {
        let mut reader = Reader::open(store, &source, Detail::Whole).await?;
        while let Some(rows) = reader.next().await? {
            let records: Vec<_> = rows.par_iter().map(|row| warc::record_of(row).map(packed)).collect();
            for (row, record) in rows.iter().zip(records) {
                match record {
                    Some(record) => stream.write_all(&record?)?,
                    None => skipped.add("a fetch that got no answer", &row.url),
                }
            }
            written += rows.len() as u64;
            progress.advance(rows.len() as u64);
        }
    }
    Ok(written - skipped.total())
}
