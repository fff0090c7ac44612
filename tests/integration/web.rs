//! The open web's oddities, and where a crawl may go.

use std::time::Duration;

use serde_json::Value;

use crate::support::{Answer, Site, Workspace, gzip, page};

const TREES: [&str; 8] = ["ash", "elm", "fir", "oak", "yew", "box", "bay", "fig"];

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort();
    paths
}

#[test]
fn sitemaps_and_their_indexes_are_read_once_however_they_are_packed() {
    let site = Site::new(["/", "/a", "/b", "/c"].map(|path| (path, page("A page.", &[]))));
    let list = |path: &str| {
        format!("<urlset><url><loc>{}</loc></url><url><loc>http://far.test/</loc></url></urlset>", site.url(path))
    };
    let entries: String = ["/1.xml.gz", "/2.xml.gz", "/3.txt", "/index.xml"]
        .map(|path| format!("<sitemap><loc>{path}</loc></sitemap>"))
        .concat();
    site.set("/robots.txt", Answer::text("Sitemap: /index.xml"));
    site.set("/index.xml", Answer::of("text/xml", format!("<sitemapindex>{entries}</sitemapindex>")));
    site.set("/1.xml.gz", Answer::of("application/gzip", gzip(gzip(list("/a")))).with("content-encoding", "gzip"));
    site.set("/2.xml.gz", Answer::of("application/gzip", list("/b")));
    site.set("/3.txt", Answer::text(site.url("/c")));
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &["--max-pages", "2"]);
    workspace.crawl(&site.url("/"), &[]).says("out of scope");
    workspace.crawl(&site.url("/"), &[]).says("Nothing new");
    assert_eq!(site.relative(workspace.sql("SELECT url FROM pages ORDER BY 1")), ["/", "/a", "/b", "/c"]);
    assert_eq!(site.paths().len(), 8);

    Workspace::new().crawl(&site.url("/1.xml.gz"), &["--no-sitemaps"]).says("Crawled 1 page");
    assert_eq!(site.paths()[8..], ["/1.xml.gz", "/a"]);
}

#[test]
fn patterns_and_a_hosts_budget_narrow_a_crawl_and_its_resumption() {
    let site = Site::new([("/", page("Start.", &["/docs/a", "/docs/b", "/docs/old/c", "/shop"]))]);
    let workspace = Workspace::new();
    let flags = ["--include", "/docs/", "--exclude", "/old/"];
    let outcome = workspace.crawl(&site.url("/"), &[&flags[..], &["--max-pages-per-host", "2"]].concat());
    outcome.says("1: matches --exclude").says("1: matches no --include").says("1: past --max-pages-per-host");
    workspace.crawl(&site.url("/"), &flags);
    assert_eq!(site.paths(), ["/", "/docs/a", "/docs/b"]);
    workspace.run(&["crawl", &site.url("/"), "--include", "*.html"]).exits(2).says("not a regular expression");
}

#[test]
fn traps_end_and_the_real_pages_are_all_there() {
    let site = Site::new([]).with_rule(|request| {
        let (path, query) = request.path.split_once('?').unwrap_or((&request.path, ""));
        let random = format!("{:x}", xxhash_rust::xxh3::xxh3_64(format!("{:?}", request.arrived).as_bytes()));
        let next = |number: &str| number.parse::<usize>().unwrap() + 1;
        Some(match path[1..].split_once('/').unwrap_or((&path[1..], "")) {
            ("robots.txt", _) => return None,
            ("", _) => page("Start.", &["/cal?y=1", "/year/1", "/deep/", "/shop/ash", "/real/0", "/lost/a", "/lost/b"]),
            ("cal", _) => page(&format!("No events in {}.", &query[2..]), &[&format!("?y={}", next(&query[2..]))]),
            ("year", year) => page(&format!("The year {year}."), &[&next(year).to_string()]),
            ("deep", _) => page(&format!("You are at {path}."), &[&format!("a{random}/"), &format!("b{random}/")]),
            ("shop", tree) => {
                let links = TREES[..3].iter().map(|tree| format!("{tree}?visit=s{random}")).collect::<Vec<_>>();
                page(&format!("We sell {tree} wood."), &links.iter().map(String::as_str).collect::<Vec<_>>())
            }
            ("real", number) => {
                let (number, link) = (next(number) - 1, (next(number) % 200).to_string());
                page(&[number % 8, number / 8 % 8, number / 64].map(|digit| TREES[digit]).join(" "), &[&link])
            }
            _ => page("We could not find that.", &[]),
        })
    });
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]).says("a trap: URLs count on or grow").says("ever new session ids");
    let fetched = |start: &str| site.paths().iter().filter(|path| path.starts_with(start)).count();
    assert_eq!(fetched("/real/"), 200);
    assert!(["/cal", "/year", "/deep"].map(fetched).iter().all(|count| *count < 250) && fetched("/shop") < 20);
    workspace.crawl(&site.url("/"), &[]).says("Nothing new");
    workspace.ok(&["extract"]);
    let originals = |part: &str| {
        workspace.sql(&format!("SELECT url FROM documents WHERE duplicate_of IS NULL AND url LIKE '%{part}%'")).len()
    };
    assert_eq!((originals("/shop/"), originals("/lost/")), (3, 1));
}

#[test]
fn bodies_that_drip_swell_or_break_are_cut_and_recorded() {
    let site = Site::new([
        ("/", page("Start.", &["/drip", "/bomb", "/cut", "/odd", "/app", "/file", "/a.zip", "/loop"])),
        ("/drip", Answer::html("x").endless(Duration::from_millis(100))),
        ("/bomb", Answer::html(gzip(vec![b' '; 1 << 20])).with("content-encoding", "x-gzip").endless(Duration::ZERO)),
        ("/cut", Answer::html("<p>Half a").cut()),
        ("/odd", Answer::status(200).with("content-type", b"text/html; note=\xe9").with("set-cookie", b"a=\xff")),
        ("/app", Answer::html("<div id=root></div><script src=app.js></script>")),
        ("/file", Answer::of("video/mp4", vec![0; 100_000]).endless(Duration::ZERO)),
        ("/loop", Answer::redirect("/back")),
        ("/back", Answer::redirect("/loop")),
    ]);
    let workspace = Workspace::new();
    let json =
        workspace.crawl(&site.url("/"), &["--timeout=3s", "--max-body=100KB", "--retries=0", "--format=json"]).stdout;
    let rows = workspace
        .sql("SELECT url, error, length(encode(body, 'hex')) > 100000 FROM pages WHERE truncated ORDER BY url");
    let expected = [
        "/bomb null true",
        "/cut connection cut in the body false",
        "/drip timed out in the body false",
        "/file null true",
    ];
    assert_eq!(site.relative(rows), expected);
    let summary: Vec<Value> = serde_json::from_str(&json).unwrap();
    for (outcome, reason, count) in [
        ("fetched", "page", 7),
        ("fetched", "redirect", 2),
        ("flawed", "needs JavaScript", 1),
        ("flawed", "not HTML or text", 1),
        ("skipped", "not HTML, by its extension", 1),
    ] {
        assert!(
            summary.iter().any(|row| row["outcome"] == outcome && row["reason"] == reason && row["count"] == count),
            "{reason}: {json}"
        );
    }
}

#[test]
fn a_canonical_is_fetched_and_kept_and_a_seed_may_move_to_www() {
    let site = Site::new([
        ("/", page("Start.", &["/print", "/mobile"])),
        ("/print", Answer::html("<link rel=canonical href=/story><p>The story, for printing.")),
        (
            "/mobile",
            page("The story, in short.", &[]).with("link", "</a.css>; rel=preload, </story>; rel=\"canonical\""),
        ),
        ("/story", page("The story.", &[])),
    ]);
    let site = site.with_rule(|request| {
        (request.host == "one.test").then(|| Answer::redirect(&format!("http://www.one.test{}", request.path)))
    });
    let workspace = Workspace::new();
    workspace.crawl("http://one.test/", &[&site.as_every_host()]);
    workspace.ok(&["extract"]);
    let query = "SELECT duplicate_of, count(*) FROM documents GROUP BY 1 ORDER BY 1";
    assert_eq!(workspace.sql(query), ["http://www.one.test/story 2", "null 2"]);
}

#[test]
fn a_private_address_is_refused_unless_it_is_seeded_or_allowed() {
    let inner = Site::new([("/", page("Internal.", &[]))]);
    let by_number = inner.url("/").replace("127.0.0.1", "2130706433");
    let outer = Site::new([
        ("/", page("Start.", &["http://inner.test/", "/door", "ftp://inner.test/"])),
        ("/door", Answer::redirect(&by_number)),
    ]);
    let resolve =
        [format!("--resolve=outer.test={}", outer.address), format!("--resolve=inner.test={}", inner.address)];
    let (workspace, flags) = (Workspace::new(), ["--scope=web", &resolve[0], &resolve[1]]);
    workspace.crawl("http://outer.test/", &flags).says("skipped 2: a private address, which needs --allow-host");
    assert!(inner.requests().is_empty());
    workspace
        .crawl("http://outer.test/", &[&flags[..], &["--allow-host=inner.test"]].concat())
        .says("skipped 1: a private");
    assert_eq!(inner.paths(), ["/"]);
}

#[test]
fn a_hosts_header_goes_to_no_other_host_and_into_no_file() {
    const SECRET: &str = "Bearer open-sesame-123";
    let other_port = Site::new([]);
    let site = Site::new([
        ("/away", Answer::redirect("http://two.test/end")),
        ("/port", Answer::redirect(&format!("http://one.test:{}/", other_port.address.port()))),
    ]);
    site.set(
        "/",
        page("Your token is open-sesame-123.", &["/away", "/port"])
            .with("set-cookie", "id=earned-cookie")
            .with("x-seen", "dummy12345")
            .with("x-echo", SECRET),
    );
    let mut workspace = Workspace::new();
    let flags = [
        "--scope=web",
        "--allow-host=*.test",
        &site.as_every_host(),
        "--header=one.test:Authorization=TOKEN",
        "--header=one.test:Cookie=JAR",
    ];
    workspace.set("JAR", "remember_user_token=dummy12345");
    workspace.run(&[&["crawl", "http://one.test/"], &flags[..]].concat()).exits(2).says("is not set");
    workspace.set("TOKEN", SECRET);
    let outcome = workspace.crawl("http://one.test/", &flags);
    assert_eq!(
        (sorted(site.paths()), other_port.paths()),
        (["/", "/away", "/end", "/port"].map(String::from).into(), vec!["/".into()])
    );
    for request in site.requests().into_iter().chain(other_port.requests()) {
        assert_eq!(
            request.headers.get("authorization").is_some_and(|value| value == SECRET),
            request.host == "one.test"
        );
    }
    let stored = workspace.sql("SELECT headers, CAST(body AS TEXT) FROM pages").concat() + &outcome.stderr;
    assert!(
        stored.contains("Your token is") && ["sesame", "earned", "dummy"].iter().all(|part| !stored.contains(part)),
        "{stored}"
    );
}

#[test]
fn a_proxy_from_the_environment_is_used_and_does_not_lift_the_guard() {
    let proxy = Site::new([("/", page("Start.", &["http://inner.test/"]))]);
    let (unreached, mut workspace) = (Site::new([]), Workspace::new());
    workspace.set("HTTP_PROXY", &proxy.url_at_localhost("").replace("://", "://me:hunter2@"));
    workspace.crawl("http://outer.test/", &["--scope=web", &unreached.as_every_host()]).says("1: a private address");
    assert!(unreached.requests().is_empty());
    assert!(
        proxy
            .requests()
            .iter()
            .all(|request| request.host == "outer.test" && request.headers.contains_key("proxy-authorization"))
    );
}

#[test]
fn a_long_list_of_real_pages_is_no_trap() {
    let site = Site::new([]).with_rule(|request| {
        let number: usize = request.path.rsplit(['=', '/']).next()?.parse().ok().filter(|number| *number < 130)?;
        Some(match request.path.starts_with("/list") {
            true => page(&format!("Report {number}"), &[&format!("/doc/{number}"), &format!("?page={}", number + 1)]),
            false => page(&[number % 8, number / 8 % 8, number / 64].map(|digit| TREES[digit]).join(" "), &[]),
        })
    });
    Workspace::new().crawl(&site.url("/list?page=0"), &[]).says("Crawled 260 pages");
}
