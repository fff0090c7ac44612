//! Names the build by its sources, so that a cluster can tell whether all of its processes are the same.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

fn add(path: &Path, digest: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(digest);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, digest))
}

fn main() -> io::Result<()> {
    let mut digest = DefaultHasher::new();
    for folder in ["data", "sql", "src"] {
        // `include_dir!` does not tell cargo which files it read either.
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut digest)?;
    }
    println!("cargo::rustc-env=WORDLOOM_SOURCES={:08x}", digest.finish() as u32);
    println!("cargo::rustc-env=WORDLOOM_OPT_LEVEL={}", std::env::var("OPT_LEVEL").unwrap_or_default());
    Ok(())
}
