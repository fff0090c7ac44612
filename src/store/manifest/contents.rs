//! The list of its files that every manifest has, and the ways to read and change a result by it.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use object_store::ObjectMeta;
use object_store::path::Path;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::store::{Flaw, Store, layout};

/// The size of each Parquet file, by its path in the result's folder.
type FileSizes = BTreeMap<String, u64>;

/// What all kinds of manifest have.
#[derive(Deserialize)]
pub(crate) struct Contents {
    /// A manifest of format 1 has none.
    contents: Option<FileSizes>,
    /// A snapshot's, by table.
    #[serde(default)]
    rows: Value,
    /// It still counts a site that was forgotten.
    #[serde(default)]
    pub(crate) outdated: bool,
}

#[derive(Default)]
pub(crate) struct Comparison {
    pub(crate) files: Vec<ObjectMeta>,
    pub(crate) flawed: Vec<(Path, Flaw)>,
    pub(crate) unlisted: Vec<Path>,
}

fn inside(run: &Path, file: &Path) -> String {
    file.as_ref().strip_prefix(run.as_ref()).unwrap_or_default().trim_start_matches('/').to_owned()
}

fn sizes_of(run: &Path, files: &[ObjectMeta]) -> FileSizes {
    files.iter().map(|file| (inside(run, &file.location), file.size)).collect()
}

fn list(manifest: &mut Map<String, Value>, sizes: &FileSizes) {
    manifest.insert("contents".to_owned(), sizes.clone().into_iter().collect());
}

impl Store {
    pub(crate) async fn publish(&self, run: Path, manifest: &impl Serialize) -> Result<()> {
        #[derive(Serialize)]
        struct Published<M> {
            #[serde(flatten)]
            manifest: M,
            contents: FileSizes,
        }
        let contents = sizes_of(&run, &self.files(&run).await?);
        self.write_json(&run.join(layout::MANIFEST), &Published { manifest, contents }).await
    }

    /// None for a job that has not finished.
    pub(crate) async fn contents(&self, run: &Path) -> Result<Option<Contents>> {
        self.manifest(run).await
    }

    /// Whether it still counts a site that was forgotten.
    pub(crate) async fn is_outdated(&self, run: &Path) -> Result<bool> {
        Ok(self.contents(run).await?.is_some_and(|own| own.outdated))
    }

    /// The files of one table of a result, by its manifest if it has one yet.
    pub(crate) async fn table_files(&self, table: &Path) -> Result<Vec<ObjectMeta>> {
        let run: Path = table.parts().take(2).collect();
        let mut last = Vec::new();
        // What is wrong twice in a row is not the doing of a job that removes or amends the result.
        loop {
            let Some(contents) = self.contents(&run).await? else {
                let files = self.files(table).await?;
                if files.is_empty() || !last.is_empty() {
                    bail!("{} has been removed. `wordloom status` lists what the store has now", self.address(&run));
                }
                return Ok(files);
            };
            let Comparison { files, flawed, .. } = self.compare(&run, &contents, table).await?;
            match flawed.first() {
                None if files.is_empty() => bail!(self.damage(table, Flaw::Missing)),
                None => return Ok(files),
                Some((path, flaw)) if flawed == last => bail!(self.damage(path, flaw.clone())),
                Some(_) => last = flawed,
            }
        }
    }

    /// Holds the files below a folder of a result against its manifest.
    pub(crate) async fn compare(&self, run: &Path, manifest: &Contents, folder: &Path) -> Result<Comparison> {
        let mut found = self.files(folder).await?;
        let Some(sizes) = &manifest.contents else { return self.compare_counts(run, manifest, folder, found).await };
        let unlisted = found.extract_if(.., |file| !sizes.contains_key(&inside(run, &file.location)));
        let mut result = Comparison { unlisted: unlisted.map(|file| file.location).collect(), ..Default::default() };
        for (name, size) in sizes {
            let path = Path::parse(format!("{run}/{name}"))?;
            match found.binary_search_by(|file| file.location.cmp(&path)) {
                _ if !path.prefix_matches(folder) => {}
                Ok(place) if found[place].size == *size => result.files.push(found[place].clone()),
                Ok(_) => result.flawed.push((path, Flaw::Unexpected)),
                Err(_) => result.flawed.push((path, Flaw::Missing)),
            }
        }
        Ok(result)
    }

    /// All that a manifest of format 1 allows: its files have regular names, and a snapshot gives its tables' rows.
    async fn compare_counts(
        &self,
        run: &Path,
        manifest: &Contents,
        folder: &Path,
        mut files: Vec<ObjectMeta>,
    ) -> Result<Comparison> {
        let unlisted = files.extract_if(.., |file| !layout::is_part(&file.location));
        let (unlisted, mut flawed) = (unlisted.map(|file| file.location).collect(), Vec::new());
        for (name, expected) in manifest.rows.as_object().into_iter().flatten() {
            let (table, mut rows) = (run.clone().join(name.as_str()), Some(0));
            if table.prefix_matches(folder) {
                for file in files.iter().filter(|file| file.location.prefix_matches(&table)) {
                    // Whoever reads a file without a footer names it.
                    rows = rows.zip(self.footer(file).await.ok()).map(|(rows, footer)| rows + footer.rows);
                }
                flawed.extend(rows.filter(|rows| *expected != *rows).map(|_| (table, Flaw::Unexpected)));
            }
        }
        Ok(Comparison { files, flawed, unlisted })
    }

    /// Changes a manifest in one step. The caller's lease keeps other writers away.
    pub(super) async fn amend(&self, run: &Path, change: impl FnOnce(&mut Map<String, Value>)) -> Result<()> {
        let Some(mut manifest) = self.manifest::<Map<String, Value>>(run).await? else { return Ok(()) };
        manifest.shift_remove("checksum");
        change(&mut manifest);
        self.write_json(&run.clone().join(layout::MANIFEST), &manifest).await
    }

    /// A manifest of format 1 gets its list here, before other files come into its folder.
    async fn listed_sizes(&self, run: &Path) -> Result<FileSizes> {
        let Some(manifest) = self.contents(run).await? else { return Ok(FileSizes::new()) };
        if let Some(sizes) = manifest.contents {
            return Ok(sizes);
        }
        let sizes = sizes_of(run, &self.compare(run, &manifest, run).await?.files);
        self.amend(run, |manifest| list(manifest, &sizes)).await.map(|()| sizes)
    }

    pub(crate) async fn mark_outdated(&self, run: &Path) -> Result<()> {
        self.amend(run, |manifest| drop(manifest.insert("outdated".to_owned(), true.into()))).await
    }

    /// Puts the file that `write` makes, under the name that it is given, in the place of one of a result's.
    pub(crate) async fn swap_file(&self, old: &Path, write: impl AsyncFnOnce(Path) -> Result<()>) -> Result<()> {
        let (run, new): (Path, _) = (old.parts().take(2).collect(), layout::successor(old));
        let mut sizes = self.listed_sizes(&run).await?;
        write(new.clone()).await?;
        sizes.remove(&inside(&run, old));
        sizes.insert(inside(&run, &new), self.meta(&new).await?.size);
        self.amend(&run, |manifest| list(manifest, &sizes)).await?;
        self.delete(std::slice::from_ref(old)).await
    }

    /// Gives a result the files of a draft that was built in its place, and then this manifest. Its id stays the same.
    pub(crate) async fn supplant(&self, run: &Path, draft: &Path, manifest: &impl Serialize) -> Result<()> {
        let (old, mut new) = (self.files(run).await?, FileSizes::new());
        self.listed_sizes(run).await?;
        for file in self.files(draft).await? {
            let path = layout::successor(&Path::parse(format!("{run}/{}", inside(draft, &file.location)))?);
            self.copy(&file.location, &path).await?;
            new.insert(inside(run, &path), file.size);
        }
        let mut fields = serde_json::from_value(serde_json::to_value(manifest)?)?;
        list(&mut fields, &new);
        self.amend(run, |manifest| *manifest = fields).await?;
        self.delete(&old.into_iter().map(|file| file.location).collect::<Vec<_>>()).await
    }
}
