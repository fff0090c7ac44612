use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::support::{Explorer, Outcome, Site, Workspace, chain, page, stderr_until, wait_until};

const KEY_ID: &str = "wordloom-test";
const SECRET: &str = "not-for-any-log";

pub(super) struct Minio {
    endpoint: String,
    process: Child,
    data: TempDir,
}

impl Minio {
    /// A server with the empty bucket `bucket`.
    pub(super) fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let data = TempDir::new().unwrap();
        std::fs::create_dir_all(data.path().join("disk/bucket")).unwrap();
        let endpoint = format!("http://{address}");
        let minio = Self { process: Self::serve(&endpoint, &data), endpoint, data };
        wait_until(|| minio.workspace("s3://bucket").run(&["status"]).stderr.contains("there is no store"));
        minio
    }

    fn serve(endpoint: &str, data: &TempDir) -> Child {
        Command::new("minio")
            .args(["server", "disk", "--quiet", "--address", endpoint.trim_start_matches("http://")])
            .current_dir(data.path())
            .env("HOME", data.path())
            .envs([("MINIO_ROOT_USER", KEY_ID), ("MINIO_ROOT_PASSWORD", SECRET)])
            .envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off")])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("`minio` is not on PATH; run these tests with `make test-services`")
    }

    fn stop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    pub(super) fn workspace(&self, store: &str) -> Workspace {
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
        self.stop();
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
fn an_export_goes_to_a_bucket_and_the_explorer_reads_one() {
    let minio = Minio::start();
    let workspace = minio.workspace("s3://bucket/store");
    workspace.ok(&["crawl", "--demo", "--delay", "0s", "--max-pages", "12"]);
    workspace.ok(&["graph"]);
    workspace.ok(&["export", "-o", "s3://bucket/out put/graph.gexf"]).says("to s3://bucket/out put/graph.gexf");
    workspace.ok(&["export", "-o", "s3://bucket/pages.warc.gz"]);
    workspace.ok(&["export", "-o", "graph.gexf"]);
    let fetch = Command::new("curl")
        .args(["--silent", "--fail", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3"])
        .args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD", "--user", &format!("{KEY_ID}:{SECRET}")])
        .arg(format!("{}/bucket/out%20put/graph.gexf", minio.endpoint))
        .output();
    assert!(Outcome::from(fetch.unwrap()).exits(0).stdout == workspace.read("graph.gexf"));
    workspace.ok(&["--store", "copy", "import", "s3://bucket/pages.warc.gz"]).says("12 pages");
    workspace.run(&["export", "-o", "s3://no-such/graph.csv"]).exits(1).says("no-such");

    let pair =
        workspace.sql("SELECT 'a=' || source || '&b=' || target FROM edges ORDER BY passage_count DESC, 1 LIMIT 1");
    let evidence = Explorer::start(&workspace).json(&format!("/api/evidence?{}", pair[0]));
    assert!(evidence["passages"][0]["passage"].is_string());
}

#[test]
fn two_shards_on_a_bucket_give_the_edges_of_one_crawl() {
    let (minio, site) = (Minio::start(), Site::new([]));
    let site = site.with_rule(|request| {
        let number: usize = request.host.trim_start_matches("host").trim_end_matches(".test").parse().ok()?;
        let text = format!("The {} is by the river.", ["ash", "elm", "fir", "oak", "yew", "box"][number]);
        (request.path == "/").then(|| page(&text, &[&format!("http://host{}.test/", (number + 1) % 6)]))
    });
    let (shared, alone) = (minio.workspace("s3://bucket/shards"), Workspace::new());
    let crawl =
        ["crawl", "http://host0.test/", "--scope=web", "--delay=0s", "--allow-host=*.test", &site.as_every_host()];
    for shard in ["0/2", "1/2"].map(|shard| shared.start(&[&crawl[..], &["--shard", shard]].concat())) {
        Outcome::from(shard.wait_with_output().unwrap()).exits(0);
    }
    alone.ok(&crawl);
    let edges = |workspace: &Workspace| {
        workspace.ok(&["graph"]).says("6 documents");
        workspace.sql("SELECT * FROM edges ORDER BY 1, 2")
    };
    assert_eq!(edges(&shared), edges(&alone));
    shared.ok(&["forget", "--host", "host3.test"]);
    shared.ok(&["prune", "--keep=0s"]);
    shared.ok(&["graph"]).says("5 documents");
}

#[test]
fn a_crawl_outlasts_an_outage_of_its_store() {
    let (mut minio, site) = (Minio::start(), chain(1_000));
    let workspace = minio.workspace("s3://bucket");
    let mut crawl = workspace.start(&["crawl", &site.url("/0"), "--delay=200ms", "--max-pages=30"]);
    wait_until(|| !site.paths().is_empty());
    minio.stop();
    stderr_until(&mut crawl, "The crawl waits for the store");
    minio.process = Minio::serve(&minio.endpoint, &minio.data);
    Outcome::from(crawl.wait_with_output().unwrap()).exits(0);
    assert_eq!(workspace.sql("SELECT count(*), count(DISTINCT url) FROM pages"), ["30 30"]);
}

#[test]
fn a_graph_outlasts_an_outage_of_its_store_and_check_reads_a_bucket() {
    let mut minio = Minio::start();
    let workspace = minio.workspace("s3://bucket");
    workspace.ok(&["crawl", "--demo", "--delay=0s", "--max-pages=20"]);
    let mut graph = workspace.start(&["graph"]);
    stderr_until(&mut graph, "Extracted 20");
    minio.stop();
    stderr_until(&mut graph, "Trying again");
    minio.process = Minio::serve(&minio.endpoint, &minio.data);
    Outcome::from(graph.wait_with_output().unwrap()).exits(0).says("Built the graph of 20 documents");
    workspace.ok(&["check"]).says("No damage");
}

#[test]
fn archives_come_from_a_bucket_by_name_by_prefix_or_by_list() {
    let minio = Minio::start();
    let bucket = object_store::aws::AmazonS3Builder::new().with_endpoint(&minio.endpoint).with_allow_http(true);
    let bucket =
        bucket.with_bucket_name("bucket").with_access_key_id(KEY_ID).with_secret_access_key(SECRET).build().unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let files = ["ash", "elm", "oak"].map(|name| (format!("data/{name}/a.warc"), crate::archives::response(name)));
    for (name, bytes) in files.into_iter().chain([("data/warc.paths".into(), b"data/oak/a.warc".into())]) {
        runtime.block_on(object_store::ObjectStoreExt::put(&bucket, &name.into(), bytes.into())).unwrap();
    }
    let workspace = minio.workspace("store");
    for source in ["data/ash/a.warc", "data/elm/", "data/warc.paths"] {
        workspace.ok(&["import", &format!("s3://bucket/{source}")]).says("Imported 1 page");
    }
    workspace.run(&["import", "s3://bucket/none.warc"]).exits(1).says("no such object");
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
