//! What the server's log shows of our manners.

use std::time::Duration;

use crate::support::{Answer, Outcome, Site, Workspace, page, wait_until};

const DELAY: Duration = Duration::from_millis(300);

/// On every host `/0` links to `/1` and so on, by way of a redirect, and `/2` fails once.
fn winding(pages: usize) -> Site {
    Site::new([]).with_rule(move |request| match request.path[1..].split_once('/') {
        Some(("to", number)) => Some(Answer::redirect(&format!("/{number}"))),
        _ if request.path == "/2" && request.repeats == 0 => Some(Answer::status(500)),
        _ => {
            let number: usize = request.path[1..].parse().ok()?;
            Some(page(&format!("Berth {number} of {}.", request.host), &[&format!("/to/{}", (number + 1) % pages)]))
        }
    })
}

#[test]
fn the_delay_holds_through_redirects_retries_resumes_and_kills() {
    let (site, workspace) = (winding(6), Workspace::new());
    let crawl = ["crawl", &site.url("/0"), "--delay", "1500ms"];
    workspace.ok(&[&crawl[..], &["--max-pages", "2"]].concat());
    let mut killed = workspace.start(&crawl);
    wait_until(|| site.paths().iter().filter(|path| *path == "/2").count() == 2);
    killed.kill().unwrap();
    killed.wait().unwrap();
    workspace.ok(&[&crawl[..], &["--max-pages", "1"]].concat());
    assert!(site.shortest_gap("") >= Duration::from_millis(1_500));
}

#[test]
fn a_crawl_delay_and_a_retry_after_outlast_their_run() {
    let site = winding(2);
    site.set("/robots.txt", Answer::text("User-agent: *\nCrawl-delay: 2"));
    let workspace = Workspace::new();
    for _ in 0..2 {
        workspace.crawl(&site.url("/0"), &["--max-pages", "1"]);
    }
    assert!(site.shortest_gap("") >= Duration::from_secs(2));

    let busy = Site::new([("/", page("Start.", &["/a"])), ("/a", Answer::status(429).with("retry-after", "3600"))]);
    for _ in 0..2 {
        workspace.crawl(&busy.url_at_localhost("/"), &[]).says("the host asked for a long pause");
    }
    assert_eq!(busy.paths(), ["/", "/a"]);
}

#[test]
fn failures_are_retried_with_growing_pauses_and_retry_after_is_obeyed() {
    let site = Site::new([
        ("/", page("Start.", &["/busy"])),
        ("/busy", page("Open.", &["/broken"])),
        ("/broken", Answer::status(500)),
    ]);
    let busy = |request: &crate::support::Request| request.path == "/busy" && request.repeats == 0;
    let site = site.with_rule(move |request| busy(request).then(|| Answer::status(503).with("retry-after", "3")));
    Workspace::new()
        .crawl(&site.url("/"), &[])
        .says("retried 2: HTTP 500")
        .says("failed 1: HTTP 500")
        .says("Crawled 2 pages");
    let times = |path: &str| {
        site.requests()
            .into_iter()
            .filter(|request| request.path == path)
            .map(|request| request.arrived)
            .collect::<Vec<_>>()
    };
    let (busy, broken) = (times("/busy"), times("/broken"));
    assert!(busy[1] - busy[0] >= Duration::from_secs(3));
    assert!(broken[1] - broken[0] >= Duration::from_secs(1) && broken[2] - broken[1] >= Duration::from_secs(2));
}

#[test]
fn the_hosts_of_a_domain_share_its_delay() {
    let site = winding(2);
    Workspace::new().ok(&[
        "crawl",
        "http://a.one.test/0",
        "http://b.one.test/0",
        "--delay=300ms",
        &site.as_every_host(),
    ]);
    assert_eq!(site.paths().len(), 8);
    assert!(site.shortest_gap("one.test") >= DELAY);
}

#[test]
fn robots_txt_is_followed_over_five_redirects_and_belongs_to_its_port() {
    let open =
        Site::new([("/private", page("Open here.", &[])), ("/5", Answer::text("User-agent: *\nDisallow: /private"))]);
    let shut = Site::new([("/robots.txt", Answer::redirect("/1")), ("/4", Answer::redirect(&open.url("/5")))]);
    (1..4).for_each(|hop| shut.set(&format!("/{hop}"), Answer::redirect(&format!("/{}", hop + 1))));
    Workspace::new().crawl(&shut.url("/private"), &[&open.url("/private")]).says("skipped 1: disallowed");
    assert!(open.paths().contains(&"/private".to_owned()) && !shut.paths().contains(&"/private".to_owned()));
}

#[test]
fn a_host_is_held_while_its_robots_txt_fails_and_skipped_if_it_asks_too_much() {
    let site = Site::new([("/", page("Start.", &[]))]).with_rule(|request| {
        match (request.host.as_str(), request.path.as_str()) {
            ("slow.test", "/robots.txt") => Some(Answer::text("User-agent: *\nCrawl-delay: inf")),
            ("down.test", "/robots.txt") => Some(Answer::status(503)),
            (_, "/robots.txt") if request.repeats < 2 => Some(Answer::status(429)),
            _ => None,
        }
    });
    let outcome =
        Workspace::new().crawl("http://late.test/", &["http://slow.test/", "http://down.test/", &site.as_every_host()]);
    outcome.says("Crawl-delay above 300 s").says("left for the next run, as robots.txt answered HTTP 503");
    let visited: Vec<String> =
        site.requests().into_iter().filter(|request| request.path == "/").map(|request| request.host).collect();
    assert_eq!(visited, ["late.test"]);
}

#[test]
fn two_shards_hand_links_over_and_keep_the_delay() {
    // Each host is reached only from the one before, so the shards must take turns.
    let site = Site::new([]).with_rule(|request| {
        let number: usize = request.host.trim_start_matches("host").trim_end_matches(".test").parse().ok()?;
        let next = format!("http://host{}.test/door", (number + 1) % 6);
        match request.path.as_str() {
            "/door" => Some(Answer::redirect("/")),
            "/" => Some(page(&format!("This is {}.", ["ash", "elm", "fir", "oak", "yew", "box"][number]), &[&next])),
            _ => None,
        }
    });
    let (workspace, resolve) = (Workspace::new(), site.as_every_host());
    let start = |shard| {
        workspace.start(&[
            "crawl",
            "http://host0.test/",
            "--scope=web",
            "--delay=300ms",
            "--allow-host=*.test",
            &resolve,
            "--shard",
            shard,
        ])
    };
    for shard in [start("1/2"), start("2/2")] {
        assert!(!Outcome::from(shard.wait_with_output().unwrap()).exits(0).stderr.contains("links wait"));
    }
    assert_eq!(workspace.sql("SELECT count(*), count(DISTINCT url), count(DISTINCT crawl) FROM pages"), ["12 12 2"]);
    (0..6).for_each(|number| assert!(site.shortest_gap(&format!("host{number}.test")) >= DELAY));
}

#[test]
fn a_host_that_shuts_us_out_is_not_asked_for_every_url() {
    let links: Vec<String> = (0..200).map(|number| format!("/{number}")).collect();
    let site = Site::new([("/", page("Start.", &links.iter().map(String::as_str).collect::<Vec<_>>()))]);
    links.iter().for_each(|link| site.set(link, Answer::status(403)));
    Workspace::new()
        .crawl(&site.url("/"), &[])
        .says("skipped 100: left for the next run, as the host forbids everything");
}

#[test]
fn a_url_that_brings_its_site_down_is_given_up() {
    let is_down = std::sync::atomic::AtomicBool::new(false);
    let site = Site::new([("/", page("Start.", &["/bad"]))]).with_rule(move |request| {
        let was_down = is_down.swap(request.path == "/bad", std::sync::atomic::Ordering::Relaxed);
        (was_down || request.path == "/bad").then(|| Answer::status(500))
    });
    Workspace::new().crawl(&site.url("/"), &[]);
    assert_eq!(site.paths().len(), 1 + 2 * 3);
}
