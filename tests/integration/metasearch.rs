//! `metasearch`, against made-up engines on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::support::{Answer, Outcome, Site, Workspace, page};

const FORM: &str = "<form action=/find><input name=q><input type=hidden name=in value=all></form>";

/// Its menu looks like results, and has the words of the queries.
fn framed(content: &str) -> Answer {
    let teaser =
        |name| format!("<li><a href=/{name}>All about {name}</a><p>Read on tides and the moon in our {name}.</li>");
    let menu = ["shop", "blog", "forum", "archive"].map(teaser).concat();
    Answer::html(format!("<title>Harbour</title>{FORM}<ul>{menu}</ul><div class=page>{content}</div>"))
}

fn results(query: &str, is_redesigned: bool) -> Answer {
    let names: &[&str] = match query {
        "tides" => &["Neap", "Spring", "Ebb"],
        "moon" => &["Spring"],
        _ => {
            return framed(&format!(
                "<p><a href='/new?name={query}'>Write about {query}</a>, since no page has that word so far."
            ));
        }
    };
    let result = |name: &&str| {
        let (link, text) = (
            format!("<a href='/{name}?mark={query}'>{name}</a>"),
            format!("{name} has much to do with the {query}, as sailors know."),
        );
        if is_redesigned {
            format!("<dt>{link}<dd>{text}")
        } else {
            format!("<div class=hit><h3>{link}</h3><p>{text}</div>")
        }
    };
    framed(&format!(
        "<dl>{}</dl><a href='/find?q={query}&in=all&page=2'>More {query}</a>",
        String::from_iter(names.iter().map(result))
    ))
}

/// With the switch that redesigns it.
fn engine() -> (Site, Arc<AtomicBool>) {
    let switch = Arc::new(AtomicBool::new(false));
    let is_redesigned = Arc::clone(&switch);
    let site = Site::new([("/", framed("<p>The harbour has berths for forty boats."))]).with_rule(move |request| {
        if let Some((name, _)) = request.path.split_once("?mark=") {
            return Some(page(&format!("This is the harbour's page {name}."), &[]));
        }
        let query = request.path.strip_prefix("/find?q=")?.split('&').next()?;
        Some(results(query, is_redesigned.load(Ordering::Relaxed)))
    });
    (site, switch)
}

fn template(site: &Site) -> String {
    format!("--engine={}", site.url("/find?q={searchTerms}&in=all"))
}

fn ask(workspace: &Workspace, arguments: &[&str]) -> Outcome {
    workspace.run(&[&["metasearch", "--delay=0s", "--format=json"], arguments].concat())
}

fn column(outcome: &Outcome, name: &str) -> Vec<String> {
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    let rows: Vec<serde_json::Value> = serde_json::from_str(&outcome.stdout).unwrap();
    rows.iter().map(|row| row[name].as_str().map_or_else(|| row[name].to_string(), str::to_owned)).collect()
}

#[test]
fn a_pattern_serves_one_result_and_none_and_is_learnt_again_after_a_redesign() {
    let (workspace, (site, is_redesigned)) = (Workspace::new(), engine());
    let answer = |query| ask(&workspace, &[query, &template(&site)]);
    assert_eq!(column(&answer("moon"), "title"), ["Spring"]);
    assert_eq!(column(&answer("tides"), "title"), ["Neap", "Spring", "Ebb"]);
    let before = site.paths().len();
    assert_eq!(column(&answer("moon"), "snippet"), ["Spring has much to do with the moon, as sailors know."]);
    assert_eq!(site.paths()[before..], ["/find?q=moon&in=all"]);
    assert_eq!(column(&answer("volcano"), "title"), [""; 0]);

    is_redesigned.store(true, Ordering::Relaxed);
    assert_eq!(column(&answer("tides").says("learnt again"), "title"), ["Neap", "Spring", "Ebb"]);
    let before = site.paths().len();
    assert_eq!(site.relative(column(&answer("moon"), "url")), ["/Spring?mark=moon"]);
    assert_eq!(site.paths().len(), before + 1);
    assert_eq!(workspace.sql("SELECT count(*) FROM pages"), ["0"]);
}

#[test]
fn counted_links_are_unwrapped_and_suggestions_and_a_404_are_no_results() {
    let list = |names: [&str; 3], word: &str| {
        let hit = |name| {
            format!(
                "<div class=hit><h3><a href='/out?to=http%3A%2F%2Fb.test%2F{name}'>{name}</a></h3><p>{name} is all about the {word}, we hear.</div>"
            )
        };
        Answer::html(names.map(hit).concat())
    };
    let site =
        Site::new([]).with_rule(move |request| match request.path.strip_prefix("/find?q=")?.split('&').next()? {
            "tides" => Some(list(["Neap", "Spring", "Ebb"], "tides")),
            "lost" => Some(Answer::status(404)),
            _ => Some(list(["Knots", "Anchors", "Lights"], "harbour")),
        });
    let workspace = Workspace::new();
    let urls = |query| column(&ask(&workspace, &[query, &template(&site)]), "url");
    assert_eq!(urls("tides"), ["http://b.test/Neap", "http://b.test/Spring", "http://b.test/Ebb"]);
    assert_eq!([urls("harbour zebra"), urls("lost")], [[""; 0]; 2]);
}

#[test]
fn an_engine_that_fails_costs_only_itself_and_is_named() {
    let (workspace, (good, _), (forbidden, _)) = (Workspace::new(), engine(), engine());
    forbidden.set("/robots.txt", Answer::text("User-agent: *\nDisallow: /find"));
    let always =
        |answer: Answer| Site::new([]).with_rule(move |own| own.path.starts_with("/find").then(|| answer.clone()));
    let slow = always(results("tides", false).after(Duration::from_secs(600)));
    let (unreadable, busy) =
        (always(Answer::of("image/png", [0; 9])), always(Answer::status(429).with("retry-after", "7200")));
    // Each is a host of its own, so that none waits for another's turn.
    let sites =
        [("good", &good), ("forbidden", &forbidden), ("slow", &slow), ("unreadable", &unreadable), ("busy", &busy)];
    let flags = sites.map(|(name, site)| {
        [
            format!("--engine=http://{name}.test/find?q={{searchTerms}}&in=all"),
            format!("--resolve={name}.test={}", site.address),
        ]
    });
    let flags = Vec::from_iter(flags.iter().flatten().map(String::as_str));
    let outcome = ask(&workspace, &[&["tides", "--timeout=2s"], &flags[..]].concat())
        .says("forbidden.test: disallowed by robots.txt")
        .says("slow.test: timed out")
        .says("unreadable.test: its answer is neither")
        .says("busy.test: HTTP 429")
        .says("1 of 5 engines answered");
    assert_eq!(column(&outcome, "engines"), [r#"["good.test"]"#; 3]);
    assert_eq!(forbidden.paths(), [""; 0]);
    let outcome = ask(&workspace, &[&["tides", "--max-time=1s"], &flags[4..]].concat()).exits(1);
    outcome.says("slow.test: no answer in 1.0 s").says("busy.test: it asked for a pause").says("no engine answered");
    assert_eq!(busy.paths().len(), 1);
}

#[test]
fn engines_are_found_merged_with_the_store_kept_current_and_forgotten() {
    let (workspace, (site, _)) = (Workspace::new(), engine());
    site.set("/Ebb", page("The ebb is the falling of the tides.", &[]));
    let item = |link: String| {
        format!("<item><title>By feed</title><link>{link}</link><description>Tides.</description></item>")
    };
    let items = [site.url("/Ebb"), "javascript:alert(1)".to_owned()].map(item).concat();
    let other = Site::new([
        (
            "/",
            Answer::html(
                "<link rel=search type=application/opensearchdescription+xml href=/o.xml><p>A library of charts.",
            ),
        ),
        (
            "/o.xml",
            Answer::text(
                "<OpenSearchDescription><Url type='application/rss+xml' template='/rss/{searchTerms}'/></OpenSearchDescription>",
            ),
        ),
        ("/rss/tides", Answer::text(format!("<rss><channel>{items}</channel></rss>"))),
    ]);
    workspace.crawl(&site.url("/"), &[&site.url("/Ebb"), &other.url_at_localhost("/"), "--max-depth=0"]);

    let outcome = ask(&workspace, &["tides", "--fetch"]).says("Fetched 2 pages");
    assert_eq!(site.relative(column(&outcome, "url"))[0], "/Ebb");
    assert_eq!(
        column(&outcome, "engines")[0],
        format!(r#"["store","{}","localhost:{}"]"#, site.address, other.address.port())
    );
    assert!(!outcome.stdout.contains("javascript"));
    let fetched = site.relative(workspace.sql("SELECT url FROM pages WHERE depth = 1 ORDER BY url"));
    assert_eq!(fetched, ["/Neap?mark=tides", "/Spring?mark=tides"]);
    let engines = || site.relative(workspace.sql("SELECT found_by, template FROM engines ORDER BY 1"));
    let described = format!("opensearch {}", other.url_at_localhost("/rss/{searchTerms}"));
    assert_eq!(engines(), ["form /find?q={searchTerms}&in=all", &described]);
    assert!(workspace.rows(&["status"]).iter().any(|row| row.contains("result patterns")));

    site.set("/", Answer::html("<form action=/search><input name=s></form><p>The harbour has a new search."));
    workspace.crawl(&site.url("/"), &["--max-depth=0", "--refresh"]);
    workspace.ok(&["extract"]);
    assert_eq!(engines()[0], "form /search?s={searchTerms}");

    workspace.ok(&["forget", "--host=localhost"]);
    assert_eq!(engines().len(), 1);
    for file in ["store/engines.json", "store/receipts/engines.json"] {
        assert!(workspace.read(file).contains("127.0.0.1") && !workspace.read(file).contains("localhost"));
        workspace.write(file, "{");
    }
    workspace.run(&["check"]).exits(1);
    workspace.ok(&["check", "--repair"]);
    assert_eq!(engines().len(), 1);
}

#[test]
fn no_page_sends_us_to_a_private_address() {
    let (workspace, (site, _), inside) = (Workspace::new(), engine(), Site::new([]));
    let every_host = site.as_every_host();
    site.set("/", framed(&format!("<form action={}><input name=q></form><p>The harbour has berths.", inside.url("/"))));
    workspace.crawl("http://harbour.test/", &[&every_host, "--max-depth=0"]);
    ask(&workspace, &["tides", &every_host]).says("harbour.test: a private address, which needs --allow-host");
    assert_eq!(site.paths(), ["/"]);

    let feed = format!("<rss><channel><item><title>In</title><link>{}</link></item></channel></rss>", inside.url("/"));
    site.set("/rss?q=tides", Answer::text(feed));
    site.set("/away?q=tides", Answer::redirect(&inside.url("/")));
    let engines = ["rss", "away"].map(|path| format!("'http://harbour.test/{path}?q={{searchTerms}}'")).join(", ");
    workspace.write("job.toml", format!("[metasearch]\nengines = [{engines}]"));
    let outcome = ask(&workspace, &["tides", &every_host, "--job=job.toml", "--fetch"]);
    outcome.says("harbour.test/away: a private address").says("left out 1: a private address");
    assert!(inside.requests().is_empty());
}

#[test]
fn an_engine_may_go_straight_to_a_page() {
    let site = Site::new([
        ("/go?q=tides", Answer::redirect("/Tides")),
        ("/Tides", Answer::html("<title>Tides</title><p>The sea rises and falls twice a day.")),
        ("/go?q=moon", Answer::redirect("/")),
        ("/", Answer::html("<title>Sign up for our letter</title>")),
    ])
    .with_rule(|own| (own.path.starts_with("/go?q=z")).then(|| framed("")));
    let (workspace, engine) = (Workspace::new(), format!("--engine={}", site.url("/go?q={searchTerms}")));
    ask(&workspace, &["moon", &engine]).exits(1).says("redirects to a page that is no answer");
    assert_eq!(column(&ask(&workspace, &["tides", &engine, "--fetch"]), "title"), ["Tides"]);
    assert_eq!(site.relative(workspace.sql("SELECT url FROM pages")), ["/Tides"]);
}

#[test]
fn a_wrong_call_says_what_to_do_and_no_key_is_kept_or_shown() {
    let (workspace, (site, _)) = (Workspace::new(), engine());
    let keyed = format!("{}&key=sesame", template(&site));
    let wrong = ask(&workspace, &["tides", &keyed.replace("{searchTerms}", "")]).exits(2).says("needs {searchTerms}");
    ask(&workspace, &["?", &keyed]).exits(2).says("the query has no word");
    let right = ask(&workspace, &["tides", &keyed]).exits(0);
    assert!(
        ![wrong.stderr, right.stderr, right.stdout, workspace.read("store/engines.json")].concat().contains("sesame")
    );
    ask(&workspace, &["tides"]).exits(2).says("no engine is known");
}

#[test]
fn a_menu_at_the_path_of_the_results_is_left_out() {
    let site = Site::new([]).with_rule(|request| {
        let names = match request.path.strip_prefix("/find?q=")?.split('&').next()? {
            "tides" => "Home Help Neap Spring Legal",
            "moon" => "Home Help Spring Legal",
            _ => "Home Help Legal",
        };
        let item = |name| format!("<li><a href=/{name}>{name}</a> says much of the moon and the tides</li>");
        Some(Answer::html(format!("<ul>{}</ul>", String::from_iter(names.split(' ').map(item)))))
    });
    let workspace = Workspace::new();
    for (query, titles) in [("tides", "Neap Spring"), ("moon", "Spring"), ("volcano", "")] {
        assert_eq!(column(&ask(&workspace, &[query, &template(&site)]), "title").join(" "), titles);
    }
}
