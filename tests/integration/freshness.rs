//! Refreshing, and the commands that remove things.

use serde_json::json;

use crate::support::{Answer, Site, Workspace, page};

const MONDAY: &str = "Mon, 01 Jan 2024 00:00:00 GMT";
const TEXTS: &str = "SELECT url, text FROM documents WHERE url NOT LIKE '%/' ORDER BY url";

#[test]
fn a_refresh_asks_conditionally_and_only_a_final_answer_changes_a_document() {
    let paths = ["/challenged", "/changed", "/dated", "/failing", "/gone", "/tagged"];
    let site = Site::new(paths.map(|path| (path, page(&format!("Old {}.", &path[1..]), &[])))).with_rule(|request| {
        let has = |name: &str, value: &str| request.headers.get(name).is_some_and(|own| own == value);
        (has("if-none-match", "\"1\"") || has("if-modified-since", MONDAY)).then(|| Answer::status(304))
    });
    site.set("/", page("Start.", &paths).with("etag", "\"1\""));
    site.set("/tagged", page("Old tagged.", &[]).with("etag", "\"1\""));
    site.set("/dated", page("Old dated.", &[]).with("last-modified", MONDAY));
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);

    site.set("/changed", page("New.", &["/added"]));
    site.set("/added", page("Added.", &[]));
    site.set("/failing", Answer::status(500));
    site.set("/gone", Answer::status(410));
    site.set("/challenged", Answer::html("<title>Just a moment...</title><p>Checking your browser."));
    for _ in 0..2 {
        workspace
            .crawl(&site.url("/"), &["--refresh", "--retries=0"])
            .says("3 unchanged")
            .says("failed 1: a challenge or error page");
    }
    workspace.crawl(&site.url("/"), &["--refresh-after=1h"]).says("Nothing new");
    workspace.ok(&["extract"]);
    let expected = [
        "/added Added.",
        "/challenged Old challenged.",
        "/changed New. →",
        "/dated Old dated.",
        "/failing Old failing.",
        "/tagged Old tagged.",
    ];
    assert_eq!(site.relative(workspace.sql(TEXTS)), expected);

    workspace.ok(&["prune", "--keep=0s"]);
    workspace.ok(&["extract"]).says("Extracted 0 new pages");
    assert_eq!(site.relative(workspace.sql(TEXTS)), expected);
    assert_eq!(workspace.sql("SELECT count(*), count(DISTINCT url) FROM pages"), ["8 8"]);
}

#[test]
fn a_graph_that_would_lose_half_of_its_documents_needs_force() {
    let site = Site::new([
        ("/", page("Start.", &["/a", "/b", "/c"])),
        ("/a", page("Ash.", &[])),
        ("/b", page("Box.", &[])),
        ("/c", page("Cedar.", &[])),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);
    workspace.ok(&["graph", "--counts-only"]);
    ["/a", "/b"].into_iter().for_each(|path| site.set(path, Answer::status(404)));
    workspace.crawl(&site.url("/"), &["--refresh"]);
    workspace.run(&["graph", "--counts-only"]).exits(1).says("would lose 2 of the last snapshot's 4 documents");
    assert_eq!(workspace.sql("SELECT count(*) FROM words"), ["4"]);
    workspace.ok(&["sql", "SELECT * FROM words JOIN keywords ON word = keyword"]).says("newer than the graph");
    workspace.ok(&["graph", "--counts-only", "--force"]);
    assert_eq!(workspace.sql("SELECT count(*) FROM words"), ["2"]);
}

fn files(workspace: &Workspace) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(workspace.path("store")).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn prune_spares_the_newest_and_named_snapshots_with_their_documents() {
    let workspace = Workspace::new();
    for (text, flags) in [("Ash and elm.", &["--name=first"][..]), ("Box and fir.", &[]), ("Oak and yew.", &[])] {
        workspace.import(&[json!({"url": "a", "text": text})]);
        workspace.ok(&[&["graph", "--counts-only"], flags].concat());
    }
    workspace.ok(&["prune"]).says("Nothing to prune");
    workspace.write("store/pages/killed.parquet#1", "PAR1");
    let before = files(&workspace);
    workspace.ok(&["prune", "--keep=0s", "--dry-run"]).says("would remove 2: old fetches");
    assert_eq!(files(&workspace), before);
    workspace
        .ok(&["prune", "--keep=0s"])
        .says("removed 2: old fetches")
        .says("removed 1: old, replaced or unfinished snap");
    assert_eq!((workspace.list("store/graphs").len(), workspace.list("store/pages").len()), (2, 1));
    let both = "SELECT source, text FROM edges, documents";
    assert_eq!(workspace.rows(&["sql", both, "--snapshot=first"]), ["ash Ash and elm."]);
    assert_eq!(workspace.sql(both), ["oak Oak and yew."]);
    workspace.ok(&["extract"]).says("Extracted 0 new pages");
}

#[test]
fn forget_leaves_a_sites_text_in_no_table_and_in_the_end_in_no_file() {
    let workspace = Workspace::new();
    let record = |host: &str, text: &str| json!({"url": format!("http://{host}/"), "text": text});
    workspace.import(&[
        record("www.gone.test", "Zebra and okapi."),
        record("a.test", "Ash and elm."),
        record("b.test", "Box and fir."),
    ]);
    workspace.ok(&["graph", "--counts-only"]);
    let before = files(&workspace);
    workspace.run(&["forget", "--host", "b.tset"]).exits(1).says("Did you mean `b.test`?");
    workspace.ok(&["forget", "--host", "gone.test", "--dry-run"]).says("would remove 1: fetches in `pages`");
    assert_eq!(files(&workspace), before);

    workspace.ok(&["forget", "--host", "gone.test"]);
    for table in ["pages", "documents", "keywords"] {
        assert_eq!(
            workspace.sql(&format!("SELECT DISTINCT url FROM {table} ORDER BY 1")),
            ["http://a.test/", "http://b.test/"]
        );
    }
    workspace.ok(&["graph", "--counts-only"]).says("0 new pages");
    workspace.ok(&["prune", "--keep=0s"]);
    for path in files(&workspace).into_iter().filter(|path| path.extension().unwrap() == "parquet") {
        let reader =
            parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder::try_new(std::fs::File::open(&path).unwrap());
        let batches: Vec<_> = reader.unwrap().build().unwrap().flatten().collect();
        let text = arrow::util::pretty::pretty_format_batches(&batches).unwrap().to_string();
        assert!(!text.contains("okapi") && !text.contains("gone.test"), "{}", path.display());
    }
}
