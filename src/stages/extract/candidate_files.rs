//! Which files hold the keyword candidates of a file of parsed pages.
//!
//! A page's candidates depend on the settings, which name the folder, and on how its site revises its
//! blocks. `STEM.DIGEST.parquet` has those of all its documents, for one digest of its `wanted_pages`. When a few
//! pages' blocks change, `STEM.DIGEST+LATER.parquet` adds the rows that it lacks, and it stays as it is.

use std::collections::HashMap;

use object_store::ObjectMeta;
use object_store::path::Path;

pub(super) struct Stored {
    folder: Path,
    /// By stem, the oldest first.
    files: HashMap<String, Vec<ObjectMeta>>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// The files that stay in use.
    pub(super) kept: Vec<Path>,
    /// One to write, which takes over the rows of `replaced` that still hold.
    pub(super) new: Option<Path>,
    pub(super) replaced: Vec<Path>,
}

fn name_of(file: &ObjectMeta) -> &str {
    file.location.filename().unwrap_or("").trim_end_matches(".parquet")
}

fn stem_of(parsed: &str) -> &str {
    parsed.trim_end_matches(".parquet")
}

impl Stored {
    pub(super) fn new(folder: Path, mut listing: Vec<ObjectMeta>) -> Self {
        listing.sort_by_key(|file| file.last_modified);
        let mut files = HashMap::<String, Vec<ObjectMeta>>::new();
        for file in listing {
            let stem = name_of(&file).rsplit_once('.').map_or("", |(stem, _)| stem).to_owned();
            files.entry(stem).or_default().push(file);
        }
        Self { folder, files }
    }

    /// The newest whole file, and its newest addition.
    fn newest(&self, parsed: &str) -> Vec<&ObjectMeta> {
        let own = || self.files.get(stem_of(parsed)).into_iter().flatten();
        let Some(whole) = own().rfind(|file| !name_of(file).contains('+')) else { return Vec::new() };
        let prefix = format!("{}+", name_of(whole));
        [whole].into_iter().chain(own().rfind(|file| name_of(file).starts_with(&prefix))).collect()
    }

    pub(super) fn has_any(&self, parsed: &str) -> bool {
        !self.newest(parsed).is_empty()
    }

    /// `replaced_files` are the files of parsed pages that this one replaced.
    pub(super) fn plan(&self, parsed: &str, digest: i64, replaced_files: &[String]) -> Plan {
        let path = |name: String| self.folder.clone().join(format!("{name}.parquet"));
        let paths = |files: &[&ObjectMeta]| files.iter().map(|file| file.location.clone()).collect::<Vec<_>>();
        let is_stored = |path: &Path| {
            self.files.get(stem_of(parsed)).is_some_and(|own| own.iter().any(|file| file.location == *path))
        };
        let (whole, newest) = (path(format!("{}.{digest:016x}", stem_of(parsed))), self.newest(parsed));
        if is_stored(&whole) {
            return Plan { kept: vec![whole], ..Plan::default() };
        }
        let Some((base, additions)) = newest.split_first() else {
            let replaced = replaced_files.iter().flat_map(|replaced| paths(&self.newest(replaced))).collect();
            return Plan { kept: Vec::new(), new: Some(whole), replaced };
        };
        let addition = path(format!("{}+{digest:016x}", name_of(base)));
        if is_stored(&addition) {
            Plan { kept: vec![base.location.clone(), addition], ..Plan::default() }
        } else if additions.iter().any(|addition| 4 * addition.size > base.size) {
            Plan { kept: Vec::new(), new: Some(whole), replaced: paths(&newest) }
        } else {
            Plan { kept: paths(&[base]), new: Some(addition), replaced: paths(additions) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a.1+2` is the file with those digests.
    fn path(short: &str) -> Path {
        let (stem, digests) = short.split_once('.').unwrap();
        let digests: Vec<String> = digests.split('+').map(|digest| format!("{digest:0>16}")).collect();
        Path::from(format!("c/{stem}.{}.parquet", digests.join("+")))
    }

    fn plan(stored: &[(&str, u64)], digest: i64) -> Plan {
        let file = |(second, (name, size)): (i64, &(&str, u64))| {
            let last_modified = chrono::DateTime::from_timestamp(second, 0).unwrap();
            ObjectMeta { location: path(name), last_modified, size: *size, e_tag: None, version: None }
        };
        Stored::new("c".into(), (0..).zip(stored).map(file).collect()).plan(
            "a.parquet",
            digest,
            &["old.parquet".into()],
        )
    }

    fn expected(kept: &[&str], new: Option<&str>, replaced: &[&str]) -> Plan {
        let paths = |names: &[&str]| names.iter().copied().map(path).collect();
        Plan { kept: paths(kept), new: new.map(path), replaced: paths(replaced) }
    }

    #[test]
    fn a_small_change_is_added_and_a_grown_addition_is_folded_in() {
        assert_eq!(plan(&[("old.7", 100), ("old.7+8", 5)], 1), expected(&[], Some("a.1"), &["old.7", "old.7+8"]));
        let small = [("a.1", 100), ("a.1+2", 5)];
        assert_eq!(plan(&small, 1), expected(&["a.1"], None, &[]));
        assert_eq!(plan(&small, 2), expected(&["a.1", "a.1+2"], None, &[]));
        assert_eq!(plan(&small, 3), expected(&["a.1"], Some("a.1+3"), &["a.1+2"]));
        assert_eq!(plan(&[("a.1", 100), ("a.1+2", 50)], 3), expected(&[], Some("a.3"), &["a.1", "a.1+2"]));
    }
}
