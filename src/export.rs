//! Writes `pages` out as WARC.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::error::wrong_call;
use crate::output::Draft;
use crate::pages::{Detail, Reader};
use crate::report::{self, Progress, Tally, count};
use crate::store::{HOW_TO_COLLECT, Role, Store, layout};
use crate::warc;

pub(crate) async fn run(store: &Store, path: &Path) -> Result<()> {
    let name = path.to_string_lossy().to_lowercase();
    if name.contains("://") || !name.trim_end_matches(".gz").ends_with(".warc") {
        return Err(wrong_call(
            "`export` writes a local .warc or .warc.gz file. For a table, use `wordloom sql -o FILE`",
        ));
    }
    let (mut draft, mut skipped) = (Draft::create(path)?, Tally::default());
    let job = async |_: &mut _| write(store, &mut draft, name.ends_with(".gz"), &mut skipped).await;
    let records = store.leased(Role::Export, job).await?;
    if records == 0 {
        bail!("the store at {} holds no fetch that got an answer. {HOW_TO_COLLECT}", store.location());
    }
    draft.finish()?;
    report::say(format!("Wrote {} to {}", count(records, "record"), path.display()));
    skipped.print("skipped");
    Ok(())
}

async fn write(store: &Store, draft: &mut Draft, is_gzip: bool, skipped: &mut Tally) -> Result<u64> {
    let packed = |record: Vec<u8>| if is_gzip { warc::gzipped(&record) } else { Ok(record) };
    let (mut file, mut progress, mut written) = (draft.file()?, Progress::start("export", "pages", None), 0);
    file.write_all(&packed(warc::opening_record())?).with_context(|| draft.cannot_write())?;
    for source in store.fetch_files(&layout::pages()).await? {
        let mut reader = Reader::open(store, &source, Detail::Whole).await?;
        while let Some(rows) = reader.next().await? {
            let records: Vec<_> = rows.par_iter().map(|row| warc::record_of(row).map(packed)).collect();
            for (row, record) in rows.iter().zip(records) {
                match record {
                    Some(record) => file.write_all(&record?).with_context(|| draft.cannot_write())?,
                    None => skipped.add("a fetch that got no answer", &row.url),
                }
            }
            written += rows.len() as u64;
            progress.advance(rows.len() as u64);
        }
    }
    Ok(written - skipped.total())
}
