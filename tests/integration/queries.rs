use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Outcome, Workspace};

fn small_graph() -> Workspace {
    let workspace = Workspace::new();
    workspace.import(&[
        json!({"url": "http://h/a", "title": "=cmd()", "text": "Tides follow it.", "keywords": ["moon", "tide"]}),
        json!({"url": "http://h/b", "keywords": ["moon", "tide", "crater"]}),
    ]);
    workspace.ok(&["graph", "--counts-only"]);
    workspace
}

#[test]
fn every_example_gives_rows_on_the_demo() {
    let workspace = Workspace::with_demo_graph();
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/examples")).unwrap();
    let paths: Vec<_> = examples.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert!(!workspace.sql(path.to_str().unwrap()).is_empty(), "{}", path.display());
    }
}

#[test]
fn related_prints_a_table_csv_or_json() {
    let workspace = small_graph();
    let printed = |format| workspace.ok(&["related", "Moon", "-n", "1", "--format", format]).stdout;
    assert_eq!(printed("csv"), "word,rank,related,score\nMoon,1,tide,2.0\n");
    assert_eq!(printed("json"), "[{\"word\":\"Moon\",\"rank\":1,\"related\":\"tide\",\"score\":2.0}]\n");
    assert_eq!(
        printed("table").lines().last().unwrap().split_whitespace().collect::<Vec<_>>(),
        ["Moon", "1", "tide", "2.0"]
    );
}

#[test]
fn a_word_list_is_answered_in_order_without_its_unknown_words() {
    let workspace = small_graph();
    workspace.write("words.txt", "tide\r\nzebra\r\ncrater\r\n");
    let outcome = workspace.ok(&["related", "--words", "words.txt", "-n", "1", "--format", "csv"]);
    assert_eq!(outcome.says("`zebra` is not").stdout, "word,rank,related,score\ntide,1,moon,2.0\ncrater,1,moon,1.0\n");
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    let workspace = small_graph();
    workspace.run(&["sql", "SELECT * FROM egdes"]).exits(2).says("Did you mean `edges`?");
    workspace.run(&["sql", "SELECT wieght FROM edges"]).exits(2).says("Did you mean `weight`?");
    workspace.run(&["related", "mooon"]).exits(1).says("Did you mean `moon`?");
    workspace.run(&["inspect", "http://h/aa"]).exits(1).says("Did you mean `http://h/a`?");
}

#[test]
fn sql_comes_from_standard_input_and_goes_to_a_file() {
    let workspace = small_graph();
    let mut child = workspace.command(&["sql", "-o", "out.parquet"]).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"SELECT * FROM keywords;").unwrap();
    Outcome::from(child.wait_with_output().unwrap()).exits(0).says("Wrote 5 rows");
    let file = std::fs::File::open(workspace.path("out.parquet")).unwrap();
    let reader = parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
    assert_eq!(reader.metadata().file_metadata().num_rows(), 5);
}

#[test]
fn sql_changes_no_table() {
    let workspace = small_graph();
    workspace.run(&["sql", "INSERT INTO edges SELECT * FROM edges"]).exits(2).says("only reads");
    assert_eq!(workspace.sql("SELECT count(*) FROM edges"), ["3"]);
}

#[test]
fn text_from_pages_drives_neither_a_terminal_nor_a_spreadsheet() {
    let workspace = small_graph();
    let query = "SELECT title, chr(27) || '[2J' AS other FROM documents WHERE title IS NOT NULL";
    assert!(workspace.ok(&["sql", query, "--format", "csv"]).stdout.contains("\n'=cmd(),"));
    assert!(!workspace.ok(&["sql", query]).stdout.contains('\x1b'));
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let workspace = small_graph();
    for format in ["table", "csv", "json"] {
        let mut child = workspace.start(&["sql", "SELECT * FROM range(100000)", "--format", format]);
        drop(child.stdout.take());
        assert_eq!(Outcome::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
    }
}

#[test]
fn status_counts_each_table_and_names_its_files() {
    let workspace = small_graph();
    let rows = workspace.rows(&["status"]);
    let edges = rows.iter().find(|row| row.starts_with("edges")).unwrap();
    assert!(rows[0].starts_with("pages null 2 1 "), "{rows:?}");
    assert!(edges.contains("counts_only") && edges.ends_with("/edges/*.parquet"), "{edges}");
    workspace.import(&[json!({"url": "http://h/c", "text": "New."})]);
    workspace.ok(&["status"]).says("not in the graph yet");
}

#[test]
fn inspect_shows_a_pages_fetch_text_and_keywords() {
    let rows = small_graph().rows(&["inspect", "h/a"]);
    assert!(rows[0].starts_with("fetch ") && rows[0].contains("HTTP 200"), "{rows:?}");
    for row in ["block paragraph Tides follow it.", "keyword 2 tide"] {
        assert!(rows.iter().any(|found| found == row), "{rows:?}");
    }
}
