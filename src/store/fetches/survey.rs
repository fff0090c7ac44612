//! Which files hold a table of fetches, so that each fetch counts once and none is lost unseen.
//!
//! A copy of a store may hold a file twice, or beside the one that replaced it. Footers tell both. Only where they
//! cannot, as among files of format 1, are rows compared.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use object_store::ObjectMeta;
use object_store::path::Path;

use super::columns::{IDENTIFYING, identities};
use super::footer::Footer;
use super::receipts::Receipt;
use crate::store::integrity::json;
use crate::store::{Damage, Flaw, Store, again_if_gone, layout};

const FOOTERS_AT_ONCE: usize = 16;

#[derive(Default)]
pub(crate) struct Survey {
    /// Those that count, by name.
    pub(crate) files: Vec<ObjectMeta>,
    /// Those that add nothing to them.
    pub(crate) surplus: Vec<Path>,
    pub(crate) flawed: Vec<(Path, Flaw)>,
}

type Found = (ObjectMeta, Arc<Footer>);
/// By the ids of the files that were compared, how many of each one's fetches an earlier one has, if it can be read.
pub(in crate::store) type Overlaps = HashMap<Vec<u64>, Vec<Option<u64>>>;

impl Store {
    /// The files that hold a table of fetches, by name.
    pub(crate) async fn fetch_files(&self, folder: &Path) -> Result<Vec<ObjectMeta>> {
        let survey = self.survey(folder).await?;
        match survey.flawed.into_iter().next() {
            Some((path, flaw)) => Err(self.damage(&path, flaw).into()),
            None => Ok(survey.files),
        }
    }

    pub(crate) async fn fetch_file_names(&self, folder: &Path) -> Result<Vec<String>> {
        Ok(self.fetch_files(folder).await?.iter().filter_map(|file| file.location.filename().map(Into::into)).collect())
    }

    pub(crate) async fn survey(&self, folder: &Path) -> Result<Survey> {
        again_if_gone(async || self.try_survey(folder).await).await
    }

    async fn try_survey(&self, folder: &Path) -> Result<Survey> {
        let (mut survey, mut found) = (Survey::default(), Vec::<Found>::new());
        let receipts = self.list(&layout::receipts(folder)).await?;
        let mut receipts: HashMap<Path, ObjectMeta> =
            receipts.into_iter().map(|own| (own.location.clone(), own)).collect();
        let files = self.unreplaced_files(folder).await?;
        let files: Vec<_> =
            files.into_iter().map(|file| (receipts.remove(&layout::receipt(&file.location)), file)).collect();
        let read = |(receipt, file)| async move { (self.id_in_receipt(receipt).await, self.footer(&file).await, file) };
        let (mut footers, mut receipted) = (stream::iter(files).map(read).buffered(FOOTERS_AT_ONCE), HashSet::new());
        while let Some((expected, footer, file)) = footers.next().await {
            let expected = expected?;
            receipted.extend(expected.map(|_| file.location.clone()));
            match footer {
                Ok(footer) if expected.is_some_and(|id| id != footer.id) => {
                    survey.flawed.push((file.location, Flaw::Overwritten))
                }
                Ok(footer) => found.push((file, footer)),
                Err(error) => match Damage::within(&error) {
                    Some(damage) => survey.flawed.push((file.location, damage.flaw.clone())),
                    None => return Err(error.context(format!("cannot read {}", self.address(&file.location)))),
                },
            }
        }
        // Of two files with the same fetches, the one that wordloom wrote counts.
        found.sort_by_key(|(file, footer)| {
            (Reverse(footer.rows), !receipted.contains(&file.location), file.location.as_ref().len())
        });
        let mut known: HashSet<u64> =
            found.iter().flat_map(|(_, own)| own.replaces.iter().flatten()).copied().collect();
        let repeated = found.extract_if(.., |(_, footer)| !known.insert(footer.id));
        survey.surplus.extend(repeated.map(|(file, _)| file.location));
        self.compare_rows(&mut found, &mut survey).await?;
        for path in receipts.into_keys() {
            survey.flawed.extend(self.lost_file(&path, &known).await?.map(|file| (file, Flaw::Missing)));
        }
        survey.flawed.sort_by(|a, b| a.0.cmp(&b.0));
        survey.files = found.into_iter().map(|(file, _)| file).collect();
        survey.files.sort_by(|a, b| a.location.cmp(&b.location));
        Ok(survey)
    }

    /// The one that a receipt without a file is for, unless it lives on in one of these.
    async fn lost_file(&self, receipt: &Path, known: &HashSet<u64>) -> Result<Option<Path>> {
        let Some(file) = layout::file_of_receipt(receipt) else { return Ok(None) };
        // In this order, since a job that replaces the file deletes its receipt first.
        let Some(bytes) = (if self.has(&file).await? { None } else { self.get(receipt).await? }) else {
            return Ok(None);
        };
        let is_stray = |own: Receipt| own.file != file.as_ref() || known.contains(&own.id);
        Ok((!json::decode(&bytes).is_some_and(is_stray)).then_some(file))
    }

    async fn compare_rows(&self, found: &mut Vec<Found>, survey: &mut Survey) -> Result<()> {
        let suspects = suspects(found);
        let ids: Vec<u64> = suspects.iter().map(|(_, footer)| footer.id).collect();
        let known = self.memory().overlaps.get(&ids).cloned();
        let overlaps = match known {
            Some(known) => known,
            None => {
                let (mut seen, mut overlaps) = (HashSet::new(), Vec::new());
                for (file, _) in &suspects {
                    let own = match self.identities_in(file).await {
                        Err(error) if Damage::within(&error).is_some() => {
                            overlaps.push(None);
                            continue;
                        }
                        own => own?,
                    };
                    overlaps.push(Some(own.iter().filter(|fetch| seen.contains(*fetch)).count() as u64));
                    seen.extend(own);
                }
                // A damaged file may yet be mended.
                self.memory().overlaps.extend((!overlaps.contains(&None)).then(|| (ids, overlaps.clone())));
                overlaps
            }
        };
        for ((file, footer), shared) in suspects.into_iter().zip(overlaps).filter(|(_, shared)| *shared != Some(0)) {
            found.retain(|(own, _)| own.location != file.location);
            match shared {
                None => survey.flawed.push((file.location, Flaw::Altered)),
                Some(all) if all == footer.rows => survey.surplus.push(file.location),
                Some(_) => survey.flawed.push((file.location, Flaw::Overlapping)),
            }
        }
        Ok(())
    }

    /// Another file that is the same as the one with this id was, or that has replaced it.
    pub(crate) async fn sound_copy(&self, folder: &Path, damaged: &Path, id: u64) -> Result<Option<Path>> {
        for file in self.unreplaced_files(folder).await?.into_iter().filter(|file| file.location != *damaged) {
            let stands_in = |own: Arc<Footer>| own.replaces.iter().flatten().chain([&own.id]).any(|own| *own == id);
            if self.footer(&file).await.is_ok_and(stands_in) && self.verify(&file).await.is_ok() {
                return Ok(Some(file.location));
            }
        }
        Ok(None)
    }

    /// A hash of each of its fetches.
    pub(super) async fn identities_in(&self, file: &ObjectMeta) -> Result<Vec<u64>> {
        let (mut batches, mut all) = (self.read_columns(file, |name| IDENTIFYING.contains(&name)).await?, Vec::new());
        let read = async {
            while let Some(batch) = batches.try_next().await? {
                all.extend(identities(&batch)?);
            }
            anyhow::Ok(())
        };
        self.decoding(&file.location, read).await?;
        Ok(all)
    }
}

/// The files that may share fetches: those that have rows of the same one, and those whose past is not known.
fn suspects(found: &[Found]) -> Vec<Found> {
    let mut holders = HashMap::<u64, usize>::new();
    found.iter().flat_map(|(_, own)| own.origins()).for_each(|id| *holders.entry(id).or_default() += 1);
    let unknown: Vec<&Footer> = found.iter().map(|(_, own)| &**own).filter(|own| own.replaces.is_none()).collect();
    let is_suspect = |(_, own): &&Found| match &own.replaces {
        Some(_) => {
            own.origins().iter().any(|id| holders[id] > 1) || unknown.iter().any(|other| own.may_share_with(other))
        }
        None => found.iter().any(|(_, other)| other.id != own.id && own.may_share_with(other)),
    };
    found.iter().filter(is_suspect).cloned().collect()
}
