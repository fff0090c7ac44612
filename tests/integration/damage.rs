//! Damage, and `check`. `benches/damage.py` does each kind of harm to each kind of file.

use std::path::PathBuf;

use serde_json::json;

use crate::support::Workspace;

const EDGES: &str = "SELECT * FROM edges ORDER BY 1, 2";
const DOCUMENTS: &str = "SELECT url, text FROM documents ORDER BY url";

fn add(workspace: &Workspace, name: &str, text: &str) {
    workspace.import(&[json!({"url": format!("http://h/{name}"), "text": text, "language": "en"})]);
}

fn small_store() -> Workspace {
    let workspace = Workspace::new();
    add(&workspace, "a", "The tide follows the moon.");
    add(&workspace, "b", "The moon lights the harbour.");
    workspace.ok(&["graph", "--counts-only"]);
    workspace
}

/// The files whose paths have this in them, by name.
fn files(workspace: &Workspace, part: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(workspace.path("store")).sort_by_file_name().into_iter().flatten();
    all.map(|entry| entry.into_path()).filter(|path| path.is_file() && path.to_str().unwrap().contains(part)).collect()
}

fn flip(file: &PathBuf, places: &[usize]) {
    let mut bytes = std::fs::read(file).unwrap();
    places.iter().for_each(|place| bytes[*place] ^= 4);
    std::fs::write(file, bytes).unwrap();
}

#[test]
fn a_lost_table_is_named_and_rebuilt_and_a_lost_manifest_has_a_spare() {
    let workspace = small_store();
    let (edges, file) = (workspace.sql(EDGES), files(&workspace, "/edges/").remove(0));
    workspace.ok(&["check"]).says("No damage");
    std::fs::remove_file(&file).unwrap();
    std::fs::remove_file(&files(&workspace, "manifest.json")[0]).unwrap();
    workspace.run(&["sql", EDGES]).exits(1).says(&format!("{} is missing", file.display())).says("check --repair");
    workspace.ok(&["sql", DOCUMENTS]).says("manifest.json is missing").says("spare copy");
    workspace.run(&["check"]).exits(1).says("found 2 problems");
    workspace.ok(&["check", "--repair"]).says("nothing is lost");
    assert_eq!((workspace.sql(EDGES), workspace.list("store/graphs").len()), (edges, 1));
    workspace.ok(&["check"]);
}

#[test]
fn a_flipped_bit_in_a_fetch_is_mended_and_a_lost_file_of_fetches_is_never_passed_over() {
    let workspace = small_store();
    let (pages, documents) = (files(&workspace, "store/pages/"), workspace.sql(DOCUMENTS));
    let (name, sound) = (pages[0].to_str().unwrap(), std::fs::read(&pages[0]).unwrap());
    flip(&pages[0], &[30]);
    workspace.run(&["sql", "SELECT url FROM pages"]).exits(1).says(&format!("{name} is damaged"));
    workspace.ok(&["check", "--repair"]).says("mended");
    assert!(std::fs::read(&pages[0]).unwrap() == sound);

    std::fs::remove_file(&pages[0]).unwrap();
    for command in [&["graph"][..], &["prune"], &["sql", "SELECT count(*) FROM pages"], &["check"]] {
        workspace.run(command).exits(1).says(&format!("{name} is missing"));
    }
    flip(&pages[1], &[30, 31]);
    workspace.run(&["check", "--repair"]).exits(1).says("1 of its 1 fetches cannot be read").says("is in quarantine/");
    workspace.ok(&["check"]);
    assert_eq!(workspace.sql(DOCUMENTS), documents);
    assert_eq!(files(&workspace, "quarantine").len(), 1);
}

#[test]
fn a_store_that_is_copied_twice_around_a_prune_counts_each_fetch_once() {
    let workspace = Workspace::new();
    workspace.import(&["a", "b"].map(|name| json!({"url": name, "text": format!("The tide of {name}.")})));
    workspace.import(&[json!({"url": "a", "text": "The moon."})]);
    let read = |path: PathBuf| (std::fs::read(&path).unwrap(), path);
    let first_copy: Vec<_> = files(&workspace, "/pages/").into_iter().map(read).collect();
    workspace.ok(&["prune", "--keep=0s"]).says("removed 1: old fetches");
    first_copy.iter().for_each(|(bytes, path)| std::fs::write(path, bytes).unwrap());
    workspace.write("store/pages/copy.parquet", &first_copy[1].0);

    assert_eq!(workspace.sql("SELECT count(*) FROM pages"), ["2"]);
    workspace.ok(&["extract"]).says(": 2 documents");
    workspace.run(&["check"]).exits(1).says("copy.parquet repeats");
    workspace.ok(&["check", "--repair"]).says("Repaired 2 problems");
    assert_eq!(workspace.list("store/pages").len(), 2);
}

#[test]
fn two_copies_that_were_merged_apart_are_named_and_put_together() {
    let (one, other) = (Workspace::new(), Workspace::new());
    (0..7).for_each(|number| add(&one, &number.to_string(), "The tide."));
    for file in files(&one, "") {
        other.write(file.strip_prefix(one.path("")).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    [(&one, "x"), (&other, "y")].into_iter().for_each(|(own, name)| add(own, name, "The moon."));
    // The eighth import has merged them all.
    let merged = files(&other, "store/pages/");
    assert_eq!(merged.len(), 1);
    one.write("store/pages/other.parquet", std::fs::read(&merged[0]).unwrap());
    one.run(&["extract"]).exits(1).says("other.parquet has some fetches that other files have too");
    one.ok(&["check", "--repair"]);
    assert_eq!(one.sql("SELECT count(*), count(DISTINCT url) FROM pages"), ["9 9"]);
}

#[test]
fn an_old_snapshot_gets_its_text_back_from_fetches_that_have_since_been_merged() {
    let workspace = small_store();
    let (old, documents) = (workspace.list("store/graphs").remove(0), workspace.sql(DOCUMENTS));
    let lost = files(&workspace, "/readings/").remove(0);
    add(&workspace, "a", "A later text.");
    workspace.ok(&["graph", "--counts-only"]);
    (0..5).for_each(|number| add(&workspace, &number.to_string(), &format!("A boat is in berth {number}.")));
    std::fs::remove_file(&lost).unwrap();
    let question = ["sql", DOCUMENTS, "--snapshot", &old];
    workspace.run(&question).exits(1).says(&format!("{} is missing", lost.display()));
    workspace.ok(&["check", "--repair"]).says("parsed again");
    assert_eq!(workspace.rows(&question), documents);
}

#[test]
fn a_file_that_is_put_back_after_its_sound_part_was_salvaged_counts_in_full() {
    let workspace = Workspace::new();
    // Two of these fill a row group, and each takes more than a block when it is compressed.
    let noise: String =
        (0..12_000_u64).map(|own| format!("{:x}", xxhash_rust::xxh3::xxh3_64(&own.to_le_bytes()))).collect();
    ["a", "b", "c"]
        .iter()
        .for_each(|name| workspace.write(&format!("site/{name}.txt"), name.repeat(9_000_000) + &noise));
    workspace.ok(&["import", "site"]);
    let (file, count) = (files(&workspace, "store/pages/").remove(0), "SELECT count(*) FROM pages");
    let backup = std::fs::read(&file).unwrap();
    flip(&file, &[30, 31]);
    workspace.run(&["check", "--repair"]).exits(1).says("2 of its 3 fetches cannot be read");
    assert_eq!(workspace.sql(count), ["1"]);
    std::fs::write(&file, backup).unwrap();
    workspace.ok(&["check", "--repair"]).says("Repaired 1 problem");
    assert_eq!(workspace.sql(count), ["3"]);
}

#[test]
fn a_file_that_another_was_copied_over_and_folders_that_are_gone_are_noticed() {
    let workspace = small_store();
    let (edges, pages) = (workspace.sql(EDGES), files(&workspace, "store/pages/"));
    ["store/graphs", "store/extracts"].iter().for_each(|own| std::fs::remove_dir_all(workspace.path(own)).unwrap());
    workspace.run(&["check"]).exits(1).says("manifest.json is missing");
    workspace.ok(&["check", "--repair"]);
    assert_eq!(workspace.sql(EDGES), edges);

    std::fs::copy(&pages[1], &pages[0]).unwrap();
    workspace.run(&["sql", "SELECT count(*) FROM pages"]).exits(1).says(&format!("{} is damaged", pages[0].display()));
    workspace.run(&["check", "--repair"]).exits(1).says("1 of its 1 fetches");
    assert_eq!(files(&workspace, "store/pages/"), pages[1..]);
}

#[test]
fn a_lost_newest_snapshot_is_named_and_prune_keeps_the_one_that_stands_in() {
    let workspace = small_store();
    let earlier = workspace.sql(EDGES);
    add(&workspace, "c", "The ferry leaves the harbour.");
    workspace.ok(&["graph", "--counts-only"]);
    let (later, manifest) = (workspace.sql(EDGES), files(&workspace, "store/graphs/").pop().unwrap());
    let lost = manifest.ancestors().find(|own| own.parent().unwrap().ends_with("graphs")).unwrap();
    std::fs::remove_dir_all(lost).unwrap();

    workspace.ok(&["sql", EDGES]).says(&format!("{} is missing", lost.display()));
    workspace.ok(&["prune", "--keep=0s"]);
    assert_eq!(workspace.sql(EDGES), earlier);
    workspace.ok(&["check", "--repair"]);
    assert_eq!(workspace.sql(EDGES), later);
}

#[test]
fn a_repair_finishes_a_forget_that_was_cut_short() {
    let workspace = Workspace::new();
    workspace.import(&["gone", "kept"].map(|host| json!({"url": format!("http://{host}.test/"), "text": "The tide."})));
    workspace.write("store/forgetting.json", r#"{"hosts": ["*.gone.test"]}"#);
    workspace.run(&["check"]).exits(1).says("has not ended");
    workspace.ok(&["check", "--repair"]);
    assert_eq!(workspace.sql("SELECT host FROM pages"), ["kept.test"]);
    workspace.ok(&["check"]);
}
