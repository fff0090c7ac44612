//! Deleting a snapshot, forgetting a site, and pruning a disk that is full.

use std::process::Command;

use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde_json::json;

use crate::support::{Answer, Outcome, Site, Workspace};

/// The files of the store whose decoded contents have this text, in any letter case.
fn files_with(workspace: &Workspace, text: &str) -> Vec<String> {
    let hex: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    let has_it = |path: &std::path::Path| {
        let mut all = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
        if let Ok(file) = ParquetRecordBatchReaderBuilder::try_new(std::fs::File::open(path).unwrap()) {
            let batches: Vec<_> = file.build().unwrap().map(Result::unwrap).collect();
            for batch in batches {
                let mut lines = arrow::json::LineDelimitedWriter::new(Vec::new());
                let plain = batch.columns().iter().map(|own| arrow::compute::cast(own, own.data_type()).unwrap());
                for column in plain.filter(|own| !own.data_type().is_temporal()) {
                    lines.write(&arrow::array::RecordBatch::try_from_iter([("cell", column)]).unwrap()).unwrap();
                }
                all.push_str(&String::from_utf8(lines.into_inner()).unwrap());
            }
        }
        all.to_lowercase().contains(text) || all.contains(&hex)
    };
    let all = walkdir::WalkDir::new(workspace.path("store")).into_iter().flatten().map(|entry| entry.into_path());
    all.filter(|path| path.is_file() && has_it(path)).map(|path| path.display().to_string()).collect()
}

#[test]
fn a_snapshot_or_a_series_goes_by_its_name_and_nothing_else_does() {
    let workspace = Workspace::new();
    let record =
        |month| json!({"url": format!("{month}"), "keywords": ["ash", month], "published": format!("2026-{month}-01")});
    workspace.import(&["01", "02"].map(record));
    for flags in [&["--name=kept"][..], &["--name=gone"], &["--name=gone"], &["--per=month"]] {
        workspace.ok(&[&["graph", "--counts-only"], flags].concat());
    }
    workspace.run(&["prune", "--snapshot", "gon"]).exits(2).says("Did you mean `gone`?");
    workspace.ok(&["prune", "--snapshot", "gone", "--snapshot", "month"]).says("removed 3: snapshots, as asked");
    workspace.run(&["related", "ash", "--snapshot", "gone"]).exits(2).says("there is no snapshot `gone`");
    assert_eq!(workspace.list("store/graphs").len(), 1);
    workspace.ok(&["related", "ash", "--snapshot", "kept"]);
}

#[test]
fn only_the_periods_that_changed_are_built_again() {
    let workspace = Workspace::new();
    let record = |name, month| json!({"url": name, "keywords": ["ash", name], "published": format!("2026-{month}-01")});
    workspace.import(&[record("elm", "01"), record("fir", "02")]);
    let built = |flags: &[&str]| {
        workspace.ok(&[&["graph", "--counts-only", "--per=month"], flags].concat()).stderr.matches("Built").count()
    };
    assert_eq!([built(&[]), built(&[])], [2, 0]);
    workspace.import(&[record("oak", "02")]);
    assert_eq!([built(&[]), built(&["--min-count=1"])], [1, 2]);
    assert_eq!(workspace.rows(&["sql", "SELECT count(*) FROM edges", "--snapshot=2026-02"]), ["2"]);
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn forget_leaves_nothing_in_a_month_a_feed_or_an_older_news_build() {
    let item = |host: &str, word: &str, month: &str| {
        format!(
            "<item><title>The {word} returns to the harbour</title><link>http://{host}/{word}</link>\
             <pubDate>01 {month} 2026 10:00 GMT</pubDate></item>"
        )
    };
    let items =
        [item("gone.test", "quagga", "Jan"), item("kept.test", "ferry", "Feb"), item("gone.test", "okapi", "Feb")];
    let feed = Answer::of(
        "application/rss+xml",
        format!("<rss><channel><title>All</title>{}</channel></rss>", items.concat()),
    );
    let site = Site::new([("/feed", feed)]).with_rule(|request| {
        let word = request.path.strip_prefix('/').filter(|word| !["feed", "robots.txt"].contains(word))?;
        let text = format!("<p>The {word} came to the harbour at dawn, and the {word} was seen by the pier.").repeat(3);
        Some(Answer::html(format!(
            "<html lang=en><title>The {word} returns</title><article><h1>The {word} returns</h1>{text}"
        )))
    });
    let workspace = Workspace::new();
    workspace.ok(&["news", "poll", "http://hub.test/feed", "--delay=0s", "--allow-host=*.test", &site.as_every_host()]);
    for job in [&["news", "build"][..], &["news", "build"], &["graph"], &["graph", "--per=month"]] {
        workspace.ok(job);
    }
    let holders = files_with(&workspace, "quagga").concat();
    assert!(["/feeds/", "/news/", "/graphs/", "/candidates/", "/extracts/"].iter().all(|own| holders.contains(own)));

    workspace.ok(&["forget", "--host=gone.test", "--no-rebuild"]).says("still count it");
    workspace.run(&["check"]).exits(1).says("still counts a site that was forgotten");
    workspace.ok(&["forget", "--host=gone.test"]).says("Deleted the snapshot 2026-01").says("snapshot 2026-02 again");
    for trace in ["quagga", "okapi", "gone.test"] {
        assert_eq!(files_with(&workspace, trace), [""; 0], "{trace}");
    }
    workspace.ok(&["check"]);
    assert_eq!(workspace.sql("SELECT url FROM articles"), ["http://kept.test/ferry"]);
    workspace.ok(&["related", "ferry", "--snapshot=2026-02"]);
}

/// Where no file may have a byte, as on a full disk.
#[test]
fn prune_needs_no_room_to_free_some() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "keywords": ["ash", "elm"]})]);
    (0..2).for_each(|_| drop(workspace.ok(&["graph", "--counts-only"])));
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        r#"trap "" XFSZ; ulimit -f 0; exec "$@""#,
        "sh",
        env!("CARGO_BIN_EXE_wordloom"),
        "prune",
        "--keep=0s",
    ]);
    Outcome::from(shell.env_clear().current_dir(workspace.path(".")).output().unwrap()).exits(0).says("removed 1: old");
    assert_eq!(workspace.list("store/graphs").len(), 1);
}

#[test]
fn forget_cleans_a_copy_that_kept_files_from_before() {
    let workspace = Workspace::new();
    let page = |host: &str, text: &str| json!({"url": format!("http://{host}.test/"), "text": text, "language": "en"});
    workspace.import(&[page("gone", "The quagga follows the moon."), page("kept", "The tide follows the moon.")]);
    workspace.ok(&["graph", "--counts-only"]);
    let copy = |from: &str, to: &str| {
        assert!(
            Command::new("cp").arg("-R").args([workspace.path(from), workspace.path(to)]).status().unwrap().success()
        );
    };
    copy("store", "backup");
    workspace.ok(&["forget", "--host=gone.test"]);
    copy("store/.", "backup");
    std::fs::remove_dir_all(workspace.path("store")).unwrap();
    copy("backup", "store");
    workspace.ok(&["check", "--repair"]).says("or `forget`");
    assert_ne!(files_with(&workspace, "quagga"), [""; 0]);

    workspace.ok(&["forget", "--host=gone.test"]);
    assert_eq!(files_with(&workspace, "quagga"), [""; 0]);
    workspace.ok(&["check"]);
}
