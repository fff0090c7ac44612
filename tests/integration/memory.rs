//! What a job does past its limit.

use serde_json::json;

use crate::support::{Workspace, all_tables};

/// 250 MB of them.
const LONG_ROWS: &str = "SELECT value, repeat('x', 1000) || value AS text FROM range(250000)";

fn large_sort() -> String {
    format!(
        "SELECT max(place), count(text) FROM (SELECT text, row_number() OVER (ORDER BY value DESC) AS place FROM ({LONG_ROWS})) WHERE length(text) > place % 7"
    )
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn a_graph_that_spills_and_works_in_parts_has_the_rows_of_one_that_fits() {
    let (roomy, mut tight) = (Workspace::with_demo_graph(), Workspace::new());
    tight.set("WORDLOOM_TRACE", "1");
    tight.ok(&["crawl", "--demo", "--delay", "0s"]);
    let dropped = |workspace: &Workspace, flags: &[&str]| {
        let said = workspace.ok(&[&["graph", "--spill", "spill"], flags].concat()).stderr;
        (said.lines().filter(|line| line.contains("dropped")).collect::<String>(), said.contains("trace: products"))
    };
    // A count graph's bags are smaller, and are only sharded in smaller parts.
    for (flags, part) in [(&[][..], "40000"), (&["--counts-only", "--name", "counts"], "10000")] {
        tight.set("WORDLOOM_PART_BYTES", part);
        assert_eq!(dropped(&tight, flags), (dropped(&roomy, flags).0, true));
    }
    assert!(all_tables(&roomy) == all_tables(&tight));
    let counts = ["sql", "SELECT * FROM edges ORDER BY 1, 2", "--snapshot", "counts"];
    assert!(roomy.rows(&counts) == tight.rows(&counts));
    assert!(tight.list("spill").is_empty());

    tight.write("file", "");
    tight.run(&["graph", "--spill", "file/spill"]).exits(1).says("choose another with --spill");
}

#[test]
fn the_summary_counts_what_pruning_drops() {
    let workspace = Workspace::new();
    let keywords = [["ash", "elm", "oak"], ["ash", "elm", "fir"], ["ash", "oak", "yew"]];
    let record = |(page, keywords)| json!({"url": format!("http://h/{page}"), "keywords": keywords});
    workspace.import(&(0..).zip(keywords).map(record).collect::<Vec<_>>());
    let outcome = workspace.ok(&["graph", "--min-pages", "2", "--min-count", "2"]);
    outcome.says("3 words, 2 edges").says("dropped 2 words").says("dropped 1 pair counted fewer than 2 times");
}

#[test]
fn a_sort_spills_and_what_cannot_spill_asks_for_more() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "http://h/", "text": "The tide."})]);
    assert_eq!(workspace.rows(&["sql", &large_sort(), "--memory", "250MB"]), ["250000 250000"]);
    let joined = format!("SELECT count(*) FROM ({LONG_ROWS}) a JOIN ({LONG_ROWS}) b USING (text)");
    workspace.run(&["sql", &joined, "--memory", "250MB"]).exits(1).says("limit of 250.0 MB").says("Raise --memory");

    workspace.run(&["graph", "--memory", "1MB"]).exits(2).says("at least 250MB");
    workspace.write("job.toml", "memory = 'lots'");
    workspace.run(&["--job", "job.toml", "graph"]).exits(2).says("line 1").says("not an amount of memory");
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_spill_disk_is_named() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "http://h/", "text": "The tide."})]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit -f 64; exec "$@""#, "sh", env!("CARGO_BIN_EXE_wordloom")]);
    shell
        .args(["sql", &large_sort(), "--memory", "250MB", "--spill", "spill"])
        .env_clear()
        .current_dir(workspace.path("."));
    crate::support::Outcome::from(shell.output().unwrap()).exits(1).says("spill is full");
    assert!(workspace.list("spill").is_empty());
}

#[test]
fn a_cluster_cannot_use_a_folder() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "http://h/", "text": "The tide."})]);
    let site = crate::support::Site::new([]);
    workspace.run(&["graph", "--cluster", &site.url("")]).exits(2).says("needs a store on S3");
    assert!(site.paths().is_empty());
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn a_hub_counts_each_of_its_links() {
    let mut workspace = Workspace::new();
    workspace.set("WORDLOOM_PART_BYTES", "20000");
    let urls: Vec<String> = (0..2_000).map(|page| format!("http://h/{page}")).collect();
    let leaves = (0..).zip(&urls).map(|(page, url)| json!({"url": url, "keywords": ["leaf", format!("w{page}")]}));
    let hub = json!({"url": "http://h/hub", "keywords": ["hub"], "links": urls});
    workspace.import(&leaves.chain([hub]).collect::<Vec<_>>());
    workspace.ok(&["graph", "--counts-only", "--min-pages", "1", "--min-count", "2"]);
    assert_eq!(workspace.sql("SELECT source, target, link_count FROM edges"), ["hub leaf 2000"]);
}

#[test]
fn a_users_words_are_never_taken_for_a_shortage_or_for_damage() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "http://h/", "text": "The tide."})]);
    let words = [
        "quota exceeded",
        "No space left on device (os error 28)",
        "Resources exhausted: ",
        "on the cluster: File too large",
    ];
    for words in words.into_iter().chain(["Object at location x not found", "Parquet error: "]) {
        workspace.run(&["sql", &format!(r#"SELECT "{words}" FROM pages"#)]).exits(2).says("error: there is no column");
        let cast = workspace.run(&["sql", &format!("SELECT CAST(url || '{words}' AS INT) FROM pages")]).exits(1);
        assert!(cast.stderr.starts_with("error: Arrow error: Cast error"), "{}", cast.stderr);
    }
}

#[test]
fn a_sort_after_a_window_reserves_only_what_it_takes() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "http://h/", "text": "The tide."})]);
    let rows = "SELECT value, arrow_cast(repeat('x', 300) || value, 'Utf8View') AS text FROM range(60000)";
    let query = format!(
        "SET datafusion.execution.batch_size = 256; SELECT max(place) FROM (SELECT row_number() OVER (ORDER BY most, text) AS place \
         FROM (SELECT text, max(value) OVER () AS most FROM ({rows})))"
    );
    assert_eq!(workspace.rows(&["sql", &query, "--memory", "250MB"]), ["60000"]);
}

#[test]
fn a_query_over_large_bodies_gets_small_batches() {
    let workspace = Workspace::new();
    (0..3).for_each(|page| workspace.write(&format!("site/{page}.txt"), "tide ".repeat(600_000)));
    workspace.ok(&["import", "site"]);
    let plan = |column| {
        let query = format!("EXPLAIN ANALYZE SELECT length(hash_of({column}) || '') FROM pages WHERE status = 200");
        workspace.rows(&["sql", &query, "--memory", "250MB"]).concat()
    };
    assert!(plan("declared_charset(body)").contains("output_batches=3"));
    assert!(!plan("url").contains("output_batches=3"));
}
