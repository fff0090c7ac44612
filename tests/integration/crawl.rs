use std::time::Duration;

use crate::support::{Answer, Outcome, Site, Workspace, chain, gzip, page, wait_until};

const NEVER: Duration = Duration::from_secs(3_600);

#[test]
fn every_fetch_is_a_row_with_its_headers_and_body() {
    let site = Site::new([
        ("/", page("Start.", &["/packed", "/gone", "/broken", "/moved", "/slow", "/large"])),
        ("/packed", Answer::of("text/plain", gzip("unpacked")).with("content-encoding", "gzip")),
        ("/broken", Answer::status(500)),
        ("/moved", Answer::redirect("/packed")),
        ("/slow", Answer::status(200).after(NEVER)),
        ("/large", Answer::of("text/plain", "x".repeat(5_000))),
    ]);
    let workspace = Workspace::new();
    workspace
        .crawl(&site.url("/"), &["--timeout", "3s", "--max-body", "1KB", "--retries=0"])
        .says("Created a store at");
    let rows = workspace.sql("SELECT url, status, error, redirect_to, truncated, depth FROM pages ORDER BY url");
    let expected = [
        "/ 200 null null false 0",
        "/broken 500 null null false 1",
        "/gone 404 null null false 1",
        "/large 200 null null true 1",
        "/moved 301 null /packed false 1",
        "/packed 200 null null false 1",
        "/slow null timed out null false 1",
    ];
    assert_eq!(site.relative(rows), expected);
    let packed = "SELECT CAST(body AS TEXT), headers[1]['value'] FROM pages WHERE url LIKE '%packed'";
    assert_eq!(workspace.sql(packed), ["unpacked text/plain"]);
}

#[test]
fn robots_txt_is_obeyed_on_links_and_on_redirects() {
    let site = Site::new([
        ("/robots.txt", Answer::of("text/plain", "User-agent: wordloom\nDisallow: /private\nCrawl-delay: 0.3")),
        ("/", page("Start.", &["/private/a", "/door"])),
        ("/door", Answer::redirect("/private/b")),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]).says("skipped 2: disallowed by robots.txt");
    assert_eq!(site.paths(), ["/", "/door"]);
    assert!(site.shortest_gap("") >= Duration::from_millis(300));
    workspace.run(&["inspect", &site.url("/private/a")]).exits(1).says("robots.txt disallows it");
}

#[test]
fn by_default_a_host_rests_for_a_second_and_is_told_who_asks() {
    let site = chain(2);
    Workspace::new().ok(&["crawl", &site.url("/0"), "--contact", "me@example.org"]);
    assert!(site.shortest_gap("") >= Duration::from_secs(1));
    let agent = format!("wordloom/{} (+me@example.org)", env!("CARGO_PKG_VERSION"));
    assert!(site.requests().iter().all(|request| request.headers["user-agent"] == agent));
}

#[test]
fn a_slow_host_gets_no_second_request_and_holds_up_no_other() {
    let slow = Site::new([("/a", Answer::status(200).after(NEVER)), ("/b", Answer::status(200).after(NEVER))]);
    let quick = chain(5);
    let workspace = Workspace::new();
    let seeds = [slow.url("/a"), slow.url("/b"), quick.url_at_localhost("/0")];
    let mut crawl = workspace.start(&["crawl", &seeds[0], &seeds[1], &seeds[2], "--delay", "0s", "--timeout", "1h"]);
    wait_until(|| quick.paths().len() == 5 && !slow.paths().is_empty());
    crawl.kill().unwrap();
    crawl.wait().unwrap();
    assert_eq!(slow.paths(), ["/a"]);
}

#[test]
fn limits_are_for_one_run_and_the_next_goes_on() {
    let (site, workspace) = (chain(8), Workspace::new());
    workspace.crawl(&site.url("/0"), &["--max-pages", "3"]).says("Reached --max-pages");
    assert_eq!(site.paths().len(), 3);
    workspace.crawl(&site.url("/0"), &["--max-depth", "4"]).says("beyond --max-depth");
    assert_eq!(site.paths().len(), 5);
    workspace.ok(&["crawl", &site.url("/0"), "--delay", "1h", "--max-time", "1s"]).says("Reached --max-time");
    workspace.crawl(&site.url("/0"), &[]);
    workspace.crawl(&site.url("/0"), &[]).says("Nothing new to fetch");
    assert_eq!(site.paths(), ["/0", "/1", "/2", "/3", "/4", "/5", "/6", "/7"]);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_what_was_fetched_and_the_next_run_resumes() {
    for signal in ["-INT", "-TERM"] {
        let (site, workspace) = (chain(5), Workspace::new());
        site.set("/3", Answer::status(200).after(NEVER));
        let crawl = workspace.start(&["crawl", &site.url("/0"), "--delay", "0s", "--timeout", "1h"]);
        wait_until(|| site.paths().len() == 4);
        let kill = format!("kill {signal} {}", crawl.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        Outcome::from(crawl.wait_with_output().unwrap()).exits(0).says("Crawled 3 pages");

        site.set("/3", page("Open again.", &["/4"]));
        workspace.crawl(&site.url("/0"), &[]);
        assert_eq!(site.paths(), ["/0", "/1", "/2", "/3", "/3", "/4"]);
    }
}

#[test]
fn only_what_got_no_final_answer_is_tried_again() {
    let site = Site::new([("/", page("Start.", &["/gone", "/broken"])), ("/broken", Answer::status(500))]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &["--retries=0"]);
    workspace.crawl(&site.url("/"), &["--retries=0"]);
    assert_eq!(site.paths(), ["/", "/gone", "/broken", "/broken"]);
}

#[test]
fn failing_urls_do_not_use_up_every_run() {
    let site = Site::new([("/", page("Start.", &["/a", "/b", "/good"]))]);
    ["/a", "/b"].into_iter().for_each(|path| site.set(path, Answer::status(500)));
    let workspace = Workspace::new();
    for limit in ["3", "1", "1", "1"] {
        workspace.crawl(&site.url("/"), &["--max-pages", limit, "--retries=0"]);
    }
    assert_eq!(site.paths(), ["/", "/a", "/b", "/good", "/a", "/b"]);
}

#[test]
fn other_hosts_are_fetched_only_in_a_wider_scope() {
    let other = chain(1);
    let site = Site::new([("/", page("Start.", &[&other.url_at_localhost("/0")]))]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]).says("skipped 1: out of scope");
    assert!(other.requests().is_empty());
    workspace.crawl(&site.url("/"), &["--scope", "web", "--allow-host", "localhost"]);
    assert_eq!(other.paths(), ["/0"]);
}

#[test]
fn a_crawl_that_stores_no_page_says_why() {
    let closed = Site::new([("/robots.txt", Answer::of("text/plain", "User-agent: *\nDisallow: /"))]);
    let ailing = Site::new([("/robots.txt", Answer::status(503))]);
    let (empty, stopped) = (Site::new([]), Site::new([]).url("/"));
    for (seed, cause) in [
        (closed.url("/"), "disallowed by robots.txt. Choose other seeds"),
        (ailing.url("/"), "robots.txt answered HTTP 503"),
        (empty.url("/"), "HTTP 404"),
        (stopped, "connection refused"),
    ] {
        Workspace::new()
            .run(&["crawl", &seed, "--delay", "0s", "--retries=0"])
            .exits(1)
            .says("stored no page")
            .says(cause);
    }
    assert!(closed.paths().is_empty() && ailing.paths().is_empty());
}

#[test]
fn a_job_file_gives_settings_and_a_flag_beats_them() {
    let (site, mut workspace) = (chain(5), Workspace::new());
    workspace.write("jobs/seeds.txt", format!("\u{feff}# harbours\r\n\r\n{}\r\n", site.url("/0")));
    workspace.write("jobs/a.toml", "store = 'kept'\n[crawl]\nseeds_file = 'seeds.txt'\ndelay = 0\nmax_pages = 1\n");
    workspace.ok(&["--job", "jobs/a.toml", "crawl", "--max-pages", "2"]);
    assert_eq!((site.paths().len(), workspace.list("jobs/kept/pages").len()), (2, 1));
    workspace.set("WORDLOOM_STORE", "elsewhere");
    workspace.ok(&["--job", "jobs/a.toml", "crawl"]);
    assert_eq!((site.paths().len(), workspace.list("elsewhere/pages").len()), (3, 1));
}

#[test]
fn a_wrong_call_makes_no_store() {
    let workspace = Workspace::new();
    workspace.write("a.toml", "[crawl]\ndemo = true\nmax_page = 1\n");
    workspace.run(&["--job", "a.toml", "crawl"]).exits(2).says("line 3: unknown key `max_page`");
    workspace.write("seeds.txt", "localhost\nnot a url\n");
    workspace.run(&["crawl", "--seeds", "seeds.txt"]).exits(2).says("line 2");
    workspace.run(&["crawl"]).exits(2).says("--demo");
    assert!(!workspace.path("store").exists());
}

#[test]
fn the_demo_is_fetched_once() {
    let workspace = Workspace::new();
    workspace.ok(&["crawl", "--demo"]).says("Crawled 60 pages").says("0 failures");
    workspace.ok(&["crawl", "--demo"]).says("Nothing new to fetch");
    assert_eq!(workspace.sql("SELECT count(*), count(DISTINCT host) FROM pages"), ["60 6"]);
}
