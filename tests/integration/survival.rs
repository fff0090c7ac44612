//! Kills, outages, and jobs that meet.

use std::time::Duration;

use crate::support::{Answer, Outcome, Workspace, chain, page, stderr_until, wait_until};

const NEVER: Duration = Duration::from_secs(3_600);

#[test]
fn a_second_crawl_exits_and_a_killed_one_has_saved_its_work_and_blocks_nobody() {
    let (site, workspace) = (chain(5), Workspace::new());
    site.set("/3", Answer::status(200).after(NEVER));
    let crawl = ["crawl", &site.url("/0"), "--delay=0s", "--timeout=1h"];
    let mut first = workspace.start(&crawl);
    wait_until(|| workspace.run(&["sql", "SELECT count(*) FROM pages", "--format=csv"]).stdout.ends_with("\n3\n"));
    workspace.run(&crawl).exits(1).says("another crawl or poll is running");
    workspace.run(&[&crawl[..], &["--shard=1/2"]].concat()).exits(1).says("another crawl or poll is running");
    workspace.run(&["forget", "--host", "127.0.0.1"]).exits(1).says("another crawl or poll is running");
    workspace.ok(&["graph"]);
    workspace.ok(&["prune", "--keep=0s"]);
    first.kill().unwrap();
    first.wait().unwrap();

    site.set("/3", page("Open again.", &["/4"]));
    workspace.ok(&crawl);
    assert_eq!(site.paths(), ["/0", "/1", "/2", "/3", "/3", "/4"]);
    assert!(workspace.list("store/leases").is_empty());
}

#[test]
fn a_crawl_on_another_machine_is_known_by_its_heartbeat() {
    let (site, mut workspace) = (chain(2), Workspace::new());
    site.set("/1", Answer::status(200).after(NEVER));
    let crawl = ["crawl", &site.url("/0"), "--delay=0s", "--timeout=1h"];
    let mut first = workspace.start(&crawl);
    wait_until(|| site.paths().len() == 2);
    // Another machine has other temporary files.
    workspace.set("TMPDIR", workspace.path("").to_str().unwrap());
    workspace.run(&crawl).exits(1).says("another crawl or poll is running");
    first.kill().unwrap();
    first.wait().unwrap();
    site.set("/1", page("Open again.", &[]));
    workspace.ok(&crawl);
}

#[test]
fn when_every_host_fails_the_crawl_waits_and_spends_no_url() {
    let links: Vec<String> = (0..30).map(|number| format!("/{number}")).collect();
    let mut site = chain(30);
    site.set("/", page("Start.", &links.iter().map(String::as_str).collect::<Vec<_>>()));
    let workspace = Workspace::new();
    let mut crawl =
        workspace.start(&["crawl", "http://one.test/", "http://two.test/", "--delay=100ms", &site.as_every_host()]);
    wait_until(|| site.paths().len() >= 6);
    site.stop();
    stderr_until(&mut crawl, "no host answers");
    site.start();
    Outcome::from(crawl.wait_with_output().unwrap()).exits(0).says("Crawled 62 pages");
    assert_eq!(workspace.sql("SELECT count(*) <= 8 FROM pages WHERE status IS NULL"), ["true"]);
}

#[test]
fn one_host_that_goes_down_is_no_outage() {
    let (mut ailing, sound) = (chain(1_000), chain(2));
    let workspace = Workspace::new();
    let crawl = workspace.start(&["crawl", &ailing.url("/0"), &sound.url_at_localhost("/0"), "--delay=100ms"]);
    wait_until(|| ailing.paths().len() >= 5 && sound.paths().len() == 2);
    ailing.stop();
    Outcome::from(crawl.wait_with_output().unwrap()).exits(0).says("left for the next run");
}

#[test]
fn a_store_that_cannot_be_written_pauses_the_crawl_and_loses_nothing() {
    let (site, workspace) = (chain(1_000), Workspace::new());
    workspace.write("store/wordloom.json", "{\"format\": 1}");
    let mut crawl = workspace.start(&["crawl", &site.url("/0"), "--delay=200ms", "--max-pages=20"]);
    wait_until(|| !site.requests().is_empty());
    // A file in the folder's place fails every write, even root's.
    wait_until(|| {
        let _ = std::fs::rename(workspace.path("store/pages"), workspace.path("aside"));
        std::fs::write(workspace.path("store/pages"), "").is_ok()
    });
    stderr_until(&mut crawl, "The crawl waits for the store");
    std::fs::remove_file(workspace.path("store/pages")).unwrap();
    let _ = std::fs::rename(workspace.path("aside"), workspace.path("store/pages"));
    Outcome::from(crawl.wait_with_output().unwrap()).exits(0).says("The store is back");
    assert_eq!(workspace.sql("SELECT count(*), count(DISTINCT url) FROM pages"), ["20 20"]);
}

#[test]
fn small_files_are_merged_and_their_pages_are_not_read_again() {
    let (site, workspace) = (chain(9), Workspace::new());
    for _ in 0..7 {
        workspace.crawl(&site.url("/0"), &["--max-pages=1"]);
    }
    workspace.ok(&["extract"]);
    let small = workspace.list("store/pages");
    let contents = std::fs::read(workspace.path(format!("store/pages/{}", small[1]))).unwrap();
    workspace.crawl(&site.url("/0"), &["--max-pages=1"]);
    let merged = workspace.list("store/pages");
    assert_eq!((small.len(), merged.len()), (7, 1));

    // As a kill would leave it, between writing the new file and deleting the old ones.
    workspace.write(&format!("store/pages/{}", small[1]), contents);
    workspace
        .write(&format!("store/pages/{}", merged[0].replace(".parquet", ".replaces")), format!("pages/{}", small[1]));
    assert_eq!(workspace.sql("SELECT count(*) FROM pages"), ["8"]);
    workspace.ok(&["extract"]).says("Extracted 1 new page").says("8 documents");
    assert_eq!(workspace.sql("SELECT count(DISTINCT url) FROM keywords"), ["8"]);
    workspace.crawl(&site.url("/0"), &[]);
    assert_eq!(workspace.list("store/pages").len(), 2);
}
