//! Servers as they are, and the pages that they send in place of the real ones.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::{Answer, Site, Workspace, page};

/// Answers every request with this head, which no library would write.
fn raw_server(head: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            let _ = write!(stream, "HTTP/1.1 200 OK\r\n{head}\r\nConnection: close\r\n\r\n<p>The harbour is open.");
        }
    });
    url
}

#[test]
fn a_sloppy_header_loses_no_page() {
    for head in ["X-Policy: a;\r\n  b", "Content-Type : text/html", "this is no header", "Content-Encoding: br"] {
        let workspace = Workspace::new();
        workspace.crawl(&raw_server(head), &["--retries=0"]);
        assert_eq!(workspace.sql("SELECT CAST(body AS TEXT), error FROM pages"), ["<p>The harbour is open. null"]);
    }
}

#[test]
fn a_socks_proxy_matters_only_where_it_would_be_used() {
    let (site, mut workspace) = (Site::new([("/", page("The harbour is open.", &[]))]), Workspace::new());
    workspace.set("ALL_PROXY", &format!("socks5://{}", site.address));
    workspace.crawl(&site.url("/"), &[]).says("Crawled 1 page");
    workspace.run(&["crawl", "http://a.test/", &site.as_every_host()]).exits(2).says("SOCKS");
}

#[test]
fn a_seed_may_be_a_sitemap_of_text_or_one_over_the_limit_of_a_page() {
    let site = Site::new([("/last", page("The harbour is open.", &[]))]);
    site.set("/map.txt", Answer::text(format!("{}\r\n", site.url("/last"))));
    site.set("/map.xml", Answer::text(format!("<urlset>{}<url><loc>/last</loc></url></urlset>", " ".repeat(90_000))));
    for seed in ["/map.txt", "/map.xml"] {
        Workspace::new().crawl(&site.url(seed), &["--max-body=10KB"]).says("Crawled 1 page").says("1 sitemap");
    }
}

#[test]
fn a_scripted_home_page_leads_to_the_usual_sitemap_and_to_its_own_frames() {
    let home = "<p>A script draws the menu of this page, and a frame shows the handbook that the harbour office has written.\
        <script src=menu.js></script><iframe src=/frame></iframe><iframe src=//other.test/ad></iframe>";
    let site =
        Site::new([("/", Answer::html(home)), ("/frame", page("A handbook.", &[])), ("/a", page("A berth.", &[]))]);
    Workspace::new().crawl(&site.url("/"), &[]).says("Crawled 2 pages").says("0 failures");
    site.set("/sitemap.xml", Answer::text("<urlset><url><loc>/a</loc></url></urlset>"));
    Workspace::new().crawl(&site.url("/"), &[]).says("Crawled 3 pages");
}

#[test]
fn a_links_query_is_in_its_pages_charset() {
    let html = encoding_rs::WINDOWS_1251.encode("<p>Это река. <a href='/да?q=да'>Волга</a>").0;
    let site = Site::new([("/", Answer::of("text/html; charset=windows-1251", html))]);
    Workspace::new().crawl(&site.url("/"), &[]);
    assert_eq!(site.paths(), ["/", "/%D0%B4%D0%B0?q=%E4%E0"]);
}

#[test]
fn a_download_waits_as_long_as_the_server_asks() {
    let site = Site::new([("/a.jsonl", Answer::text("{\"text\": \"Tides.\"}"))])
        .with_rule(|request| (request.repeats == 0).then(|| Answer::status(503).with("retry-after", "2")));
    Workspace::new().ok(&["import", &site.url("/a.jsonl")]).says("Imported 1 page");
    assert!(site.shortest_gap("").as_secs() >= 2);
}

#[test]
fn a_placeholder_is_no_document_and_never_replaces_one() {
    let titled = |title: &str, rest: &str| Answer::html(format!("<title>{title}</title><h1>{title}</h1>{rest}"));
    let check = format!("<script src=a.js></script>{}", "<p>Your browser solves a small puzzle by itself.".repeat(20));
    let placeholders = [
        ("/gone", titled("Page not found | The Post", "<p>Sorry, it may have moved.")),
        ("/members", titled("Sign in", "<p>Please give your name.<form><input type=password></form>")),
        ("/check", titled("Making sure you're not a bot!", &check)),
        ("/private", Answer::redirect("/account/login?next=/private")),
        ("/app", Answer::html("<div id=root></div><script src=a.js></script>")),
    ];
    let paths = placeholders.each_ref().map(|own| own.0);
    let site = Site::new([("/", page("These are the pages.", &paths))]);
    paths.iter().for_each(|path| site.set(path, page(&format!("The page {path} tells of the harbour."), &[])));
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);
    placeholders.into_iter().for_each(|(path, answer)| site.set(path, answer));
    workspace.crawl(&site.url("/"), &["--refresh"]).says("--render auto");
    workspace.ok(&["prune", "--keep=0s"]);
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT count(*) FROM documents WHERE text LIKE '%harbour%'"), ["5"]);

    let fresh = Workspace::new();
    fresh.crawl(&site.url("/"), &[]);
    fresh.ok(&["extract"]).says("1 document").says("a sign-in page").says("says that the page is not found");
}
