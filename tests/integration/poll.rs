//! `news poll`, against a server that notes every request.

use crate::support::{Answer, Outcome, Site, Workspace, page, stderr_until, wait_until};

/// Each item is an id, a link and a title.
fn rss(items: &[[&str; 3]]) -> Answer {
    let item = |[id, link, title]: &[&str; 3]| {
        format!(
            "<item><guid isPermaLink='false'>{id}</guid><link>{link}</link><title>{title}</title><description>On {title}.</description></item>"
        )
    };
    let items: String = items.iter().map(item).collect();
    Answer::of("application/rss+xml", format!("<rss><channel><title>The Harbour</title>{items}</channel></rss>"))
}

fn with_articles(site: Site) -> Site {
    site.with_rule(|request| {
        let is_unchanged = request.headers.get("if-none-match").is_some_and(|tag| tag == "\"1\"");
        let article =
            request.path.strip_prefix("/a/").map(|name| page(&format!("The story of the {name}."), &["/elsewhere"]));
        is_unchanged.then(|| Answer::status(304)).or(article)
    })
}

/// The outcome, and the paths that were asked for besides robots.txt.
fn poll(workspace: &Workspace, site: &Site, arguments: &[&str]) -> (Outcome, Vec<String>) {
    let before = site.paths().len();
    let outcome = workspace.run(&[&["news", "poll", "--delay=0s", "--retries=0"], arguments].concat());
    let mut paths: Vec<String> = site.paths().into_iter().skip(before).filter(|path| path != "/robots.txt").collect();
    paths.sort();
    (outcome, paths)
}

#[test]
fn a_second_poll_fetches_no_article_again() {
    let (site, workspace) = (with_articles(Site::new([])), Workspace::new());
    site.set("/old-feed", Answer::redirect("/feed"));
    site.set("/moved", Answer::redirect("/a/gale"));
    site.set("/feed", rss(&[["1", "a/tide", "Tide"], ["2", "/moved", "Gale"]]).with("etag", "\"0\""));
    let (outcome, paths) = poll(&workspace, &site, &[&site.url("/old-feed")]);
    outcome.exits(0).says("2 new items, 2 pages fetched");
    assert_eq!(paths, ["/a/gale", "/a/tide", "/feed", "/moved", "/old-feed"]);

    // An edited headline has moved the first article, and a third has come.
    let items = [["3", "/a/fog", "Fog"], ["1", "/a/high-tide", "High tide"], ["2", "/moved", "Gale"]];
    site.set("/feed", rss(&items).with("etag", "\"1\""));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/a/fog", "/feed", "/old-feed"]);
    site.set("/feed", Answer::status(500));
    let (outcome, paths) = poll(&workspace, &site, &[]);
    outcome.exits(0).says("0 new items");
    assert_eq!(paths, ["/feed", "/old-feed"]);
    assert!(poll(&workspace, &site, &["--due"]).1.is_empty());

    workspace.ok(&["prune", "--keep=0s"]);
    let items = workspace.sql("SELECT url, id, title, text FROM items ORDER BY id");
    assert_eq!(site.relative(items), ["/a/tide 1 Tide On Tide.", "/moved 2 Gale On Gale.", "/a/fog 3 Fog On Fog."]);
    workspace.ok(&["graph"]).says("of 3 documents");
    assert_eq!(workspace.sql("SELECT name, kind, health, items FROM sources"), ["The Harbour feed ok 3"]);
    workspace.ok(&["forget", "--host", "127.0.0.1"]);
    assert_eq!(
        workspace.sql("SELECT url FROM items UNION ALL SELECT url FROM feeds UNION ALL SELECT url FROM sources"),
        [""; 0]
    );
}

#[test]
fn a_dead_or_broken_source_costs_only_itself() {
    let site = with_articles(Site::new([
        ("/robots.txt", Answer::text("User-agent: *\nDisallow: /private")),
        (
            "/good",
            rss(&[
                ["1", "/a/tide", "Tide"],
                ["2", "/private/x", "Closed"],
                ["3", "/flaky", "Flaky"],
                ["4", "/paid", "Paid"],
            ]),
        ),
        ("/cut", Answer::text("<rss><channel><item><title>Whole</title></item><item><title>Ha")),
        ("/garbage", Answer::text("Fatal error")),
        ("/busy", Answer::status(503)),
        ("/loop", Answer::redirect("/loop2")),
        ("/loop2", Answer::redirect("/loop")),
        ("/flaky", Answer::status(500)),
        ("/paid", Answer::status(402)),
    ]));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut urls =
        ["/good", "/cut", "/garbage", "/busy", "/loop", "/gone", "/private/feed"].map(|path| site.url(path)).to_vec();
    urls.push(format!("http://{closed}/feed"));
    let outlines: String = urls.iter().map(|url| format!("<outline text='A &amp; B' xmlUrl='{url}'/>")).collect();
    let workspace = Workspace::new();
    workspace.write("mine.opml", format!("<opml><body><outline text='All'>{outlines}</outline></body></opml>"));
    let (outcome, paths) = poll(&workspace, &site, &["mine.opml"]);
    outcome.exits(0).says("5 new items, 1 page fetched").says("/busy: HTTP 503").says("ends early");
    assert!(!paths.iter().any(|path| path.starts_with("/private")));

    let health = site.relative(workspace.sql("SELECT url, health, left(error, 14) FROM sources ORDER BY url"));
    let own: Vec<&String> = health.iter().filter(|row| row.starts_with('/')).collect();
    let expected = [
        "/busy failing HTTP 503",
        "/cut ok null",
        "/garbage failing it is not RSS,",
        "/gone failing HTTP 404",
        "/good ok null",
        "/loop failing it was not fet",
        "/private/feed failing it was not fet",
    ];
    assert_eq!(own.len() + 1, health.len());
    assert_eq!(own, expected);
    assert!(workspace.ok(&["status"]).stdout.contains("HTTP 404"));

    site.set("/flaky", page("It is back.", &[]));
    let (outcome, paths) = poll(&workspace, &site, &[&site.url("/good")]);
    outcome.says("7 sources will not be polled any more");
    assert_eq!(paths, ["/flaky", "/good"]);
    assert_eq!(workspace.rows(&["news", "sources"]).len(), 1);
    poll(&workspace, &site, &[&site.url("/lost"), "--add", "--due"])
        .0
        .exits(0)
        .says("Polled 1 source")
        .says("HTTP 404");
    assert_eq!(workspace.rows(&["news", "sources"]).len(), 2);
    poll(&workspace, &site, &[&site.url("/gone")]).0.exits(1).says("no source could be read");
    assert_eq!(workspace.rows(&["news", "sources"]).len(), 3);
    Workspace::new().run(&["news", "poll"]).exits(2).says("OPML");
    workspace.run(&["news", "poll", "feeds.opml"]).exits(2).says("cannot read the list of sources");
}

#[test]
fn a_home_page_leads_to_its_feed_even_after_that_moves() {
    let home = |feed: &str| {
        Answer::html(format!("<link rel=alternate type=application/rss+xml href={feed}><a href=/about>About</a>"))
    };
    let site = with_articles(Site::new([("/", home("/feed")), ("/feed", rss(&[["1", "/a/tide", "Tide"]]))]));
    let workspace = Workspace::new();
    assert_eq!(poll(&workspace, &site, &[&site.url("/"), &site.url("/feed")]).1, ["/", "/a/tide", "/feed"]);
    assert_eq!(poll(&workspace, &site, &[&site.url("/")]).1, ["/feed"]);
    site.set("/feed", Answer::status(500));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/feed"]);

    site.set("/feed", Answer::status(404));
    site.set("/", home("/atom"));
    site.set("/atom", rss(&[["other", "/a/tide", "Tide"], ["2", "/a/fog", "Fog"]]));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/", "/a/fog", "/atom", "/feed"]);
    assert_eq!(
        site.relative(workspace.sql("SELECT feed, health FROM sources WHERE health <> 'unlisted'")),
        ["/atom ok"]
    );
}

#[test]
fn a_site_without_a_feed_is_asked_for_its_new_links() {
    let site = with_articles(Site::new([(
        "/",
        page("Today.", &["/a/tide", "/a/fog", "/a/ice", "/map.png", "http://other.test/"]),
    )]));
    let workspace = Workspace::new();
    assert_eq!(poll(&workspace, &site, &[&site.url("/"), "--max-items=2"]).1, ["/", "/a/fog", "/a/tide"]);
    site.set("/", page("Today.", &["/a/gale", "/a/tide", "/a/ice"]));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/", "/a/gale", "/a/ice"]);
    assert_eq!(workspace.sql("SELECT kind, items FROM sources"), ["site 4"]);
}

#[test]
fn a_site_without_a_feed_is_followed_into_its_sections() {
    let listing = |paths: [&str; 3]| {
        Answer::html(paths.map(|path| format!("<h2><a href={path}>The whole story is at {path}</a></h2>")).concat())
    };
    let site = with_articles(Site::new([
        ("/", page("Today.", &["/sea", "/a/tide"])),
        ("/sea", Answer::redirect("/sea/")),
        ("/sea/", listing(["/a/tide", "/a/fog", "/sea/older"])),
        ("/sea/older", listing(["/a/ark", "/a/raft", "/a/log"])),
    ]));
    let workspace = Workspace::new();
    assert_eq!(poll(&workspace, &site, &[&site.url("/")]).1, ["/", "/a/fog", "/a/tide", "/sea", "/sea/", "/sea/older"]);
    site.set("/sea/", listing(["/a/gale", "/a/fog", "/sea/older"]).with("etag", "\"1\""));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/", "/a/gale", "/sea/"]);

    // It is unchanged, and then the home page drops it.
    site.set("/", page("Today.", &["/a/tide"]));
    poll(&workspace, &site, &[]).0.exits(0).says("0 new items, 0 pages fetched");
    assert_eq!(workspace.sql("SELECT status FROM feeds WHERE url LIKE '%/sea/' ORDER BY fetch_time"), ["200", "304"]);
    assert_eq!(poll(&workspace, &site, &[]).1, ["/"]);
}

#[test]
fn a_section_may_be_thin_or_down_at_first_and_may_overflow() {
    let teasers = |names: &[&str]| -> String {
        names.iter().map(|name| format!("<h2><a href=/a/{name}>The whole story of the {name}</a></h2>")).collect()
    };
    let home = Answer::html(format!("<nav><a href=/sea>Sea</a></nav><main>{}</main>", teasers(&["sun"])));
    let site = with_articles(Site::new([("/", home.with("etag", "\"1\"")), ("/sea", Answer::status(500))]));
    let workspace = Workspace::new();
    assert_eq!(poll(&workspace, &site, &[&site.url("/")]).1, ["/", "/a/sun", "/sea"]);
    site.set("/sea", Answer::html(teasers(&["tide"])));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/", "/a/tide", "/sea"]);

    site.set("/sea", Answer::html(teasers(&["fog", "ice", "gale"]) + "<nav><a href=/sea?page=2>Older</a></nav>"));
    site.set(
        "/sea?page=2",
        Answer::html(teasers(&["ark", "tide", "sun"]) + "<nav><a href=/sea?page=3>Older</a></nav>"),
    );
    site.set("/sea?page=3", Answer::html(teasers(&["too", "old", "now"])));
    let articles = poll(&workspace, &site, &[]).1.into_iter().filter(|path| path.starts_with("/a/"));
    assert_eq!(articles.collect::<Vec<_>>(), ["/a/ark", "/a/fog", "/a/gale", "/a/ice"]);
    assert_eq!(site.relative(workspace.sql("SELECT sections[1], cardinality(sections) FROM sources")), ["/sea 1"]);
}

#[test]
fn a_page_without_a_date_has_its_feeds_and_an_update_is_no_publication() {
    let entry = |name| {
        format!("<entry><title>{name}</title><link href='/a/{name}'/><updated>2024-05-03T09:00:00Z</updated></entry>")
    };
    let feed =
        Answer::text(format!("<feed xmlns='http://www.w3.org/2005/Atom'>{}{}</feed>", entry("bare"), entry("old")));
    let site = Site::new([
        ("/feed", feed),
        ("/a/bare", page("The tide is high.", &[])),
        ("/a/old", Answer::html("<meta property=article:published_time content=2018-02-01><p>The fog has lifted.")),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/a/bare"), &[]);
    workspace.crawl(&site.url("/a/old"), &[]);
    workspace.ok(&["extract"]);
    poll(&workspace, &site, &[&site.url("/feed")]).0.says("2 new items, 0 pages");
    workspace.ok(&["news", "build"]);
    for table in ["documents", "articles"] {
        let dates = workspace.sql(&format!("SELECT CAST(published AS DATE) FROM {table} ORDER BY url"));
        assert_eq!(dates, ["2024-05-03", "2018-02-01"]);
    }
    assert_eq!(workspace.sql("SELECT count(*) FROM articles JOIN sources USING (source)"), ["2"]);
}

#[test]
fn items_that_share_an_id_or_a_link_are_all_kept_once() {
    let items = [["x", "/log#1", "One"], ["x", "/log#2", "Two"], ["x", "", "Three"], ["x", "/a/own", "Four"]];
    let (site, workspace) = (with_articles(Site::new([("/feed", rss(&items))])), Workspace::new());
    assert_eq!(poll(&workspace, &site, &[&site.url("/feed"), "--max-items=3"]).1, ["/feed"]);
    assert_eq!(poll(&workspace, &site, &[]).1, ["/a/own", "/feed"]);
    poll(&workspace, &site, &[]).0.says("0 new items");
    assert_eq!(
        workspace.sql("SELECT title, has_page FROM items ORDER BY 1"),
        ["Four true", "One false", "Three false", "Two false"]
    );
}

#[test]
fn an_old_id_or_an_old_link_hides_no_new_article() {
    let (site, workspace) = (with_articles(Site::new([("/feed", rss(&[["1", "/a/tide", "Tide"]]))])), Workspace::new());
    poll(&workspace, &site, &[&site.url("/feed")]);
    site.set("/feed", rss(&[["1", "/a/gale", "Gale"], ["2", "/a/tide", "Harvest"]]));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/a/gale", "/feed"]);
    poll(&workspace, &site, &[]).0.says("0 new items");
    assert_eq!(
        workspace.sql("SELECT title, has_page FROM items ORDER BY 1"),
        ["Gale true", "Harvest false", "Tide true"]
    );
}

#[test]
fn a_page_that_is_not_there_yet_is_asked_for_again_but_not_for_ever() {
    let feed = rss(&[["1", "/late", "Late"], ["2", "/never", "Never"]]).with("etag", "\"1\"");
    let (site, workspace) = (with_articles(Site::new([("/feed", feed)])), Workspace::new());
    poll(&workspace, &site, &[&site.url("/feed")]);
    workspace.ok(&["extract"]);
    site.set("/late", page("The whole story has come.", &[]));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/feed", "/late", "/never"]);
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT text LIKE '%whole story%' FROM documents ORDER BY url"), ["true", "false"]);
    (0..9).for_each(|_| drop(poll(&workspace, &site, &[])));
    assert_eq!(site.paths().iter().filter(|path| *path == "/never").count(), 9);
}

#[test]
fn a_stale_feed_does_not_hide_the_home_pages_links() {
    let home = |name: &str| {
        let teaser = format!("<h2><a href=/a/{name}>The whole story of the {name}</a></h2>");
        Answer::html(format!("<link rel=alternate type=application/rss+xml href=/feed><main>{teaser}</main>"))
    };
    let old = "<rss><channel><item><title>Ark</title><link>/a/ark</link><pubDate>1 Mar 2019 10:00 GMT</pubDate></item></channel></rss>";
    let site = with_articles(Site::new([("/", home("tide")), ("/feed", Answer::text(old))]));
    let workspace = Workspace::new();
    let (outcome, paths) = poll(&workspace, &site, &[&site.url("/")]);
    outcome.says("2 new items");
    assert_eq!(paths, ["/", "/a/ark", "/a/tide", "/feed"]);
    site.set("/", home("gale"));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/", "/a/gale", "/feed"]);

    site.set("/", Answer::status(403));
    poll(&workspace, &site, &[]).0.exits(0);

    site.set("/feed", rss(&[["2", "/a/fog", "Fog"]]));
    site.set("/", home("ice"));
    assert_eq!(poll(&workspace, &site, &[]).1, ["/a/fog", "/feed"]);
    assert_eq!(workspace.sql("SELECT kind, items FROM sources"), ["feed 4"]);
}

#[test]
fn a_feed_cannot_send_the_poll_to_a_private_address() {
    let inner = Site::new([("/", page("Internal.", &[]))]);
    let link = inner.url("/");
    let (site, workspace) = (Site::new([("/feed", rss(&[["1", &link, "Inside"]]))]), Workspace::new());
    let resolve = format!("--resolve=outer.test={}", site.address);
    poll(&workspace, &site, &["http://outer.test/feed", &resolve]).0.exits(0).says("a private address");
    assert!(inner.paths().is_empty());
}

#[cfg(unix)]
#[test]
fn a_watch_keeps_polling_until_it_is_stopped() {
    let (site, workspace) = (with_articles(Site::new([("/feed", Answer::status(404))])), Workspace::new());
    let mut watch = workspace.start(&[
        "news",
        "poll",
        &site.url("/feed"),
        "--watch",
        "--delay=0s",
        "--min-interval=1s",
        "--max-interval=1s",
    ]);
    stderr_until(&mut watch, "no source could be read");
    site.set("/feed", rss(&[["1", "/a/tide", "Tide"]]));
    stderr_until(&mut watch, "1 new item");
    let polls = site.paths().len();
    wait_until(|| site.paths().len() > polls);
    assert!(std::process::Command::new("kill").arg(watch.id().to_string()).status().unwrap().success());
    Outcome::from(watch.wait_with_output().unwrap()).exits(0);
    assert_eq!(workspace.sql("SELECT count(*) FROM pages"), ["1"]);
}
