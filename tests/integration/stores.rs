use serde_json::json;

use crate::support::{Answer, Site, Workspace};

fn with_endpoint(endpoint: &str) -> Workspace {
    let mut workspace = Workspace::new();
    workspace.set("WORDLOOM_STORE", "s3://bucket/prefix");
    workspace.set("AWS_ENDPOINT_URL", endpoint);
    workspace.set("AWS_ACCESS_KEY_ID", "test-id");
    workspace.set("AWS_SECRET_ACCESS_KEY", "test-secret");
    workspace
}

#[test]
fn a_missing_or_empty_store_says_what_to_do_and_is_not_made() {
    let workspace = Workspace::new();
    for command in [&["graph"][..], &["extract"], &["status"], &["related", "moon"], &["sql", "SELECT 1"]] {
        workspace.run(command).exits(1).says("there is no store at").says("wordloom crawl");
    }
    assert!(!workspace.path("store").exists());
    workspace.write("store/wordloom.json", "{\"format\": 1}");
    workspace.run(&["graph"]).exits(1).says("holds no pages").says("wordloom crawl");
    workspace.run(&["related", "moon"]).exits(1).says("Run `wordloom graph`");
}

#[test]
fn a_newer_store_is_refused() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "Tides."})]);
    workspace.write("store/wordloom.json", "{\"format\": 999}");
    workspace.run(&["status"]).exits(1).says("has format 999").says("upgrade wordloom");
    workspace.run(&["crawl", "--demo"]).exits(1).says("has format 999");
}

#[test]
fn a_damaged_file_is_named() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "Tides."})]);
    workspace.write("store/pages/torn.parquet", "PAR1 and no more");
    workspace.run(&["graph"]).exits(1).says("torn.parquet").says("check --repair");
}

#[test]
fn missing_keys_are_named_before_any_request() {
    let server = Site::new([]);
    let mut workspace = with_endpoint(&server.url(""));
    workspace.set("AWS_SECRET_ACCESS_KEY", "");
    workspace.run(&["status"]).exits(1).says("missing S3 keys").says("AWS_SECRET_ACCESS_KEY");
    workspace.set("AWS_ACCESS_KEY_ID", "");
    // Were role credentials asked for, this is where the question would go.
    workspace.set("AWS_METADATA_ENDPOINT", &server.url(""));
    workspace.run(&["status"]).exits(1).says("missing S3 keys").says("--s3-role");
    assert!(server.requests().is_empty());
}

#[test]
fn an_endpoint_that_is_dead_or_no_s3_is_named() {
    let stopped = Site::new([]).url("");
    with_endpoint(&stopped).run(&["status"]).exits(1).says("cannot reach the S3 endpoint").says(&stopped);
    let website = Site::new([("/", Answer::html("Welcome"))]);
    let outcome = with_endpoint(&website.url("")).run(&["status"]).exits(1).says("not as S3 does");
    assert!(!outcome.stderr.contains("test-secret"));
}
