use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::{Workspace, wait_until};

const KEY_ID: &str = "wordloom-test";
const SECRET: &str = "not-for-any-log";

struct Minio {
    endpoint: String,
    process: Child,
    _data: TempDir,
}

impl Minio {
    /// A server with the empty bucket `bucket`.
    fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let data = TempDir::new().unwrap();
        std::fs::create_dir_all(data.path().join("disk/bucket")).unwrap();
        let process = Command::new("minio")
            .args(["server", "disk", "--quiet", "--address", &address])
            .current_dir(data.path())
            .env("HOME", data.path())
            .envs([("MINIO_ROOT_USER", KEY_ID), ("MINIO_ROOT_PASSWORD", SECRET)])
            .envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("`minio` is not on PATH; run these tests with `make test-services`");
        let minio = Self { endpoint: format!("http://{address}"), process, _data: data };
        wait_until(|| minio.workspace("s3://bucket").run(&["status"]).stderr.contains("there is no store"));
        minio
    }

    fn workspace(&self, store: &str) -> Workspace {
        let mut workspace = Workspace::new();
        workspace.set("WORDLOOM_STORE", store);
        workspace.set("AWS_ENDPOINT_URL", &self.endpoint);
        workspace.set("AWS_ACCESS_KEY_ID", KEY_ID);
        workspace.set("AWS_SECRET_ACCESS_KEY", SECRET);
        workspace
    }
}

impl Drop for Minio {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn a_bucket_and_a_folder_give_the_same_edges() {
    let minio = Minio::start();
    let workspace = minio.workspace("s3://bucket/a prefix/demo");
    workspace.ok(&["crawl", "--demo", "--max-pages", "25"]).says("Created a store at s3://bucket/a prefix/demo");
    workspace.ok(&["graph"]);
    workspace.ok(&["crawl", "--demo"]).says("Crawled 35 pages");
    workspace.ok(&["graph"]).says("35 new pages");
    let query = "SELECT * FROM edges ORDER BY source, target";
    assert_eq!(workspace.sql(query), Workspace::with_demo_graph().sql(query));
    assert!(workspace.list(".").is_empty());
}

#[test]
fn a_missing_bucket_and_wrong_keys_are_told_apart() {
    let minio = Minio::start();
    minio.workspace("s3://other").run(&["crawl", "--demo"]).exits(1).says("the bucket `other` does not exist");
    let mut workspace = minio.workspace("s3://bucket");
    workspace.set("AWS_SECRET_ACCESS_KEY", "mistyped-secret");
    let outcome = workspace.run(&["crawl", "--demo"]).exits(1).says("rejected the S3 keys");
    assert!(!outcome.stderr.contains("mistyped-secret") && !outcome.stderr.contains(KEY_ID));
}

#[test]
fn keys_come_from_an_aws_profile() {
    let minio = Minio::start();
    let mut workspace = Workspace::new();
    workspace.set("AWS_PROFILE", "lab");
    workspace.write(".aws/credentials", format!("[lab]\naws_access_key_id={KEY_ID}\naws_secret_access_key={SECRET}"));
    workspace.set("AWS_ENDPOINT_URL", &minio.endpoint);
    workspace.ok(&["--store", "s3://bucket", "crawl", "--demo"]).says("Crawled 60 pages");
}
