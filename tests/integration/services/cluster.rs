//! A scheduler, executors and MinIO, each a process of its own.

use std::io::Read;
use std::process::Child;
use std::time::Duration;

use super::minio::Minio;
use crate::support::{Outcome, Workspace, all_tables, stderr_until};

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// It has no S3 keys. Also gives its address.
fn scheduler(workspace: &Workspace) -> (Process, String) {
    let mut process = Process(workspace.start(&["cluster", "scheduler", "--port", "0"]));
    stderr_until(&mut process.0, "listens on ");
    let bytes = std::io::BufReader::with_capacity(1, process.0.stderr.as_mut().unwrap()).bytes().map(Result::unwrap);
    let address = String::from_utf8(bytes.take_while(|byte| *byte != b' ').collect()).unwrap();
    (process, address.trim_end_matches('.').to_owned())
}

fn executor(workspace: &Workspace, scheduler: &str) -> Process {
    let flags = ["--scheduler", scheduler, "--cores", "1", "--memory", "1GB", "--spill", "spill"];
    let mut process = Process(workspace.start(&[&["cluster", "executor"], &flags[..]].concat()));
    stderr_until(&mut process.0, "works for");
    process
}

#[test]
fn a_job_that_loses_an_executor_gives_the_rows_of_a_local_run() {
    let (minio, keyless) = (Minio::start(), Workspace::new());
    let (mut driver, machine) = (minio.workspace("s3://bucket/a prefix"), minio.workspace("unused"));
    for limit in ["15", "15", "15", "100"] {
        driver.ok(&["crawl", "--demo", "--delay", "0s", "--max-pages", limit]);
    }
    let (mut scheduler, address) = scheduler(&keyless);
    let (_survivor, victim) = (executor(&machine, &address), executor(&machine, &address));

    driver.set("WORDLOOM_TRACE", "1");
    // Several shards and ranges, as a large corpus has.
    driver.set("WORDLOOM_PART_BYTES", "2000000");
    let mut job = driver.start(&["graph", "--cluster", &address]);
    stderr_until(&mut job, "2 executors");
    // Keywords come next, with a file of pages on each executor.
    stderr_until(&mut job, "trace: workload");
    std::thread::sleep(Duration::from_millis(200));
    drop(victim);
    Outcome::from(job.wait_with_output().unwrap()).exits(0).says("Built the graph of 60 documents");
    stderr_until(&mut scheduler.0, "is gone");

    let local = Workspace::with_demo_graph();
    assert!(all_tables(&driver) == all_tables(&local));
    assert_eq!(driver.rows(&["why", "flour", "dough"]), local.rows(&["why", "flour", "dough"]));
    assert!(driver.ok(&["prune", "--dry-run"]).stderr.starts_with("Nothing to prune"));

    let moment = chrono::Utc::now().to_rfc3339();
    driver
        .ok(&["graph", "--as-of", &moment, "--counts-only", "--cluster", &address])
        .says("As of")
        .says("60 had no date");

    let query = "SELECT host, count(*) AS pages, min(keyword) AS first, max(hash_of(keyword)) AS hash \
        FROM documents JOIN keywords USING (url) WHERE keyword NOT IN (SELECT source FROM edges) GROUP BY host ORDER BY host";
    assert_eq!(driver.rows(&["sql", query, "--cluster", &address]), local.sql(query));
    let unequal = "SELECT count(*) FROM documents a WHERE EXISTS (SELECT 1 FROM documents b WHERE a.url < b.url)";
    assert_eq!(driver.rows(&["sql", unequal, "--cluster", &address]), ["59"]);
    let wrong = "SELECT CAST(word AS INT) FROM words";
    driver.run(&["sql", wrong, "--cluster", &address]).exits(1).says("on the cluster: Cannot cast");
}

#[test]
fn a_cluster_finds_synonyms() {
    let minio = Minio::start();
    let driver = minio.workspace("s3://bucket");
    driver.import(&[
        serde_json::json!({"url": "a", "text": "A write-ahead log (WAL) has a colour, or a color, in NYC."}),
    ]);
    driver.write("aliases.csv", "nyc,new york");
    let (_scheduler, address) = scheduler(&Workspace::new());
    let _executor = executor(&driver, &address);
    driver.ok(&["graph", "--aliases", "aliases.csv", "--cluster", &address]);
    assert_eq!(
        driver.sql("SELECT word, synonym, pages FROM synonyms ORDER BY word"),
        ["colour color 1", "nyc new york 1", "wal write-ahead log 1"]
    );
}

#[test]
fn an_executor_that_was_taken_for_lost_joins_again() {
    let keyless = Workspace::new();
    let (mut scheduler, address) = scheduler(&keyless);
    let mut frozen = executor(&keyless, &address);
    let id = frozen.0.id().to_string();
    let signal = |name: &str| assert!(std::process::Command::new("kill").args([name, &id]).status().unwrap().success());
    signal("-STOP");
    stderr_until(&mut scheduler.0, "is gone");
    signal("-CONT");
    stderr_until(&mut frozen.0, "joins again");
    stderr_until(&mut frozen.0, "works for");
    signal("-TERM");
    assert!(frozen.0.wait().unwrap().success());
}

#[test]
fn a_cluster_that_cannot_do_a_job_says_why() {
    let (minio, keyless) = (Minio::start(), Workspace::new());
    let driver = minio.workspace("s3://bucket");
    driver.ok(&["crawl", "--demo", "--delay", "0s", "--max-pages", "3"]);
    let (scheduler, address) = scheduler(&keyless);
    let extract = || driver.run(&["extract", "--cluster", &address]).exits(1);
    extract().says("has no executor");

    let without_keys = executor(&keyless, &address);
    extract().says("the executor at 127.0.0.1:").says("cannot reach the store at s3://bucket").says("missing S3 keys");
    drop((without_keys, scheduler));
    extract().says("no scheduler answers");

    let other = crate::support::Site::new([("/wordloom", crate::support::Answer::text(r#"{"build": "0.0.1+abc"}"#))]);
    let address = other.url("").replace("http://", "");
    driver.run(&["extract", "--cluster", &address]).exits(1).says("version mismatch").says("0.0.1+abc");
    keyless.run(&["cluster", "executor", "--scheduler", &address]).exits(1).says("version mismatch");
}
