//! The explorer's API and its guards. `tests/browser/` tries its pages in Chromium.

use reqwest::Method;
use scraper::{ElementRef, Html, Selector};
use serde_json::{Value, json};

use crate::support::{Explorer, Workspace, wait_until, with_hostile_graph, with_months};

fn column(rows: &Value, name: &str) -> Vec<String> {
    let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
    rows.as_array().unwrap().iter().map(|row| text(&row[name])).collect()
}

#[test]
fn the_api_says_what_the_commands_say() {
    let workspace = Workspace::with_demo_graph();
    let explorer = Explorer::start(&workspace);
    let printed = |arguments: &[&str]| -> Value {
        serde_json::from_str(&workspace.ok(&[arguments, &["--format", "json"]].concat()).stdout).unwrap()
    };
    let (neighbours, related) =
        (explorer.json("/api/neighbours?word=Orbits&n=50"), printed(&["related", "orbit", "-n", "50"]));
    assert_eq!(column(&neighbours["neighbours"], "word"), column(&related, "related"));
    assert_eq!(column(&neighbours["neighbours"], "score"), column(&related, "score"));

    let (evidence, why) = (explorer.json("/api/evidence?a=flour&b=dough"), printed(&["why", "flour", "dough"]));
    assert_eq!(column(&evidence["passages"], "passage"), column(&why, "passage"));
    assert_eq!(evidence["edge"]["passage_count"], why[0]["passage_count"]);
    let first = &evidence["passages"][0];
    assert_eq!(column(&first["parts"], "text").concat(), first["passage"]);
    assert!(["dough", "flour"].iter().all(|word| column(&first["parts"], "word").contains(&word.to_string())));

    assert_eq!(
        column(&explorer.json("/api/communities")["communities"], "label"),
        column(&printed(&["communities"]), "label")
    );
    let members = workspace.sql("SELECT word FROM words WHERE community = 2 ORDER BY pages DESC, word LIMIT 3");
    assert_eq!(column(&explorer.json("/api/community?id=2&n=3")["words"], "word"), members);
    assert_eq!(column(&explorer.json("/api/words?q=goal&n=2")["words"], "word"), ["goal", "goalkeeper"]);

    let expanded = explorer.json("/api/expand?q=Goals%27s+OR+zz:qq+ball&n=1")["expanded"].clone();
    let pattern = regex::Regex::new(r#"^\(Goals OR \w+\^0\.\d+\) "OR" "zz:qq" \(ball OR \w+\^0\.\d+\)$"#).unwrap();
    assert!(pattern.is_match(expanded.as_str().unwrap()), "{expanded}");

    let docs = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/api.md")).unwrap();
    let listed = explorer.get("/api/none", 404);
    for route in listed.split("are ").nth(1).unwrap().split([' ', '/', '"', '}']).filter(|word| word.len() > 3) {
        assert!(docs.contains(&format!("`/api/{route}")), "docs/api.md lacks {route}");
    }
}

#[test]
fn a_wrong_request_gets_its_reason_and_nothing_can_be_changed() {
    let workspace = with_hostile_graph();
    let files = || walkdir::WalkDir::new(workspace.path("store")).into_iter().count();
    let (before, explorer) = (files(), Explorer::start(&workspace));
    let wrong = [
        ("/api/neighbours", 400, "`word` is missing"),
        ("/api/neighbours?word=moon&n=-1", 400, "from 0 to 50"),
        ("/api/neighbours?word=moom", 404, "Did you mean `moon`?"),
        ("/api/neighbours?word=moon&snapshot=x", 404, "no snapshot `x`"),
        ("/api/evidence?a=moon&b=moons", 400, "two different words"),
        ("/api/evidence?a=moon&b=%27%20OR%201%3D1%20--", 404, "not in the graph"),
        ("/api/expand?q=moon&min_score=NaN", 400, "takes a number"),
        ("/api/community?id=x", 404, "no community"),
        ("/api/diff", 404, "takes two snapshots"),
        ("/api/sql?q=SELECT+1", 404, "no such route"),
        ("/assets/..%2F..%2Fwordloom.json", 404, "no such page"),
        ("/word?word=%3Cimg%20src%3E%ff", 404, "&#60;img"),
    ];
    for (path, status, words) in wrong {
        assert!(explorer.get(path, status).contains(words), "{path}");
    }
    for method in [Method::POST, Method::PUT, Method::DELETE] {
        assert_eq!(explorer.send(explorer.request(method, "/api/words")).0, 405);
    }
    for (host, status) in [("example.org", 403), ("localhost.example.org:80", 403), ("localhost:1", 200)] {
        assert_eq!(explorer.send(explorer.request(Method::GET, "/api/words").header("host", host)).0, status);
    }
    explorer.get("/edge?a=moon&b=tide", 200);
    assert_eq!(files(), before);
    workspace.run(&["serve", "--port", &explorer.port.to_string()]).exits(1).says("--port 0");
}

#[test]
fn new_snapshots_show_without_a_restart() {
    let workspace = with_months();
    workspace.run(&["serve", "--port", "0"]).exits(1).says("Run `wordloom graph`");
    workspace.ok(&["graph", "--counts-only"]);
    let explorer = Explorer::start(&workspace);
    for path in ["/", "/communities", "/word?word=violin", "/edge?a=violin&b=sailor"] {
        assert!(explorer.get(path, 200).contains("<h1>"));
    }
    workspace.ok(&["graph", "--per", "month"]);
    wait_until(|| explorer.json("/api/snapshots")["snapshots"].as_array().unwrap().len() == 4);
    assert_eq!(column(&explorer.json("/api/timeline?a=violin&b=sailor")["points"], "pages"), ["0", "15", "0"]);
    let change = &explorer.json("/api/diff?old=2026-01&new=2026-02&n=1")["changes"][0];
    assert_eq!(json!([change["change"], change["source"], change["target"]]), json!(["appeared", "sailor", "violin"]));
    explorer.get("/api/timeline?a=violin&b=zebra", 404);
    assert_eq!(explorer.json("/api/evidence?a=violin&b=sailor&snapshot=2026-02&n=0")["pages"], 15);
}

/// The texts of a page's elements, or one attribute of each.
fn select(page: &str, selector: &str, attribute: Option<&str>) -> Vec<String> {
    let own = |element: ElementRef| match attribute {
        Some(name) => element.attr(name).unwrap().to_owned(),
        None => String::from_iter(element.text()).trim().to_owned(),
    };
    Html::parse_document(page).select(&Selector::parse(selector).unwrap()).map(own).collect()
}

#[test]
fn a_page_says_what_it_is_made_from_and_how_long_its_list_is() {
    let workspace = with_months();
    workspace.ok(&["graph", "--name", "all"]);
    let explorer = Explorer::start(&workspace);
    let texts = |path: &str, selector: &str| select(&explorer.get(path, 200), selector, None);
    assert_eq!(texts("/edge?a=moon&b=star", "p.scope"), ["Snapshot all (205 documents)"]);
    let communities = workspace.rows(&["sql", "--snapshot", "all", "SELECT count(*) FROM communities"]).remove(0);
    assert_eq!(texts("/communities", ".pager span"), [format!("{communities} communities")]);
    assert_eq!(texts("/communities?n=1&page=2", ".pager span"), [format!("2 to 2 of {communities} communities")]);
    assert_eq!(texts("/search?q=ne&n=2", ".pager span"), ["1 to 2 of 4 words"]);
    assert_eq!(texts("/search?q=telezco", ".words a"), ["telescope"]);

    workspace.ok(&["graph", "--per", "month"]);
    wait_until(|| explorer.json("/api/snapshots")["snapshots"].as_array().unwrap().len() == 4);
    let switch = |path: &str| select(&explorer.get(path, 200), "form.scope", Some("action"));
    assert_eq!(switch("/community?id=1"), ["/communities"]);
    assert_eq!(switch("/documents?q=moon"), ["/documents"]);
    for path in ["/documents?q=moon&plain=true", "/frequency", "/timeline?a=moon&b=star", "/changes"] {
        assert!(switch(path).is_empty(), "{path}");
    }
    assert_eq!(texts("/frequency?snapshot=2026-01", ".scope"), ["The whole store, whatever the snapshot"]);
}

#[test]
fn an_error_page_leads_on() {
    let workspace = with_months();
    workspace.ok(&["graph", "--per", "month"]);
    let explorer = Explorer::start(&workspace);
    let page = explorer.get("/word?word=moon&snapshot=2026-11", 404);
    assert_eq!(select(&page, "[role=alert]", None), ["There is no snapshot 2026-11. Did you mean 2026-01?"]);
    assert_eq!(select(&page, "[role=alert] a", Some("href")), ["/word?word=moon&snapshot=2026-01"]);
    assert_eq!(select(&page, "#search", Some("value")), ["moon"]);
    assert_eq!(select(&page, "option[selected]", None), ["Choose one"]);
    assert!(select(&page, "[href*='2026-11'], [value='2026-11']", None).is_empty());

    let page = explorer.get("/timeline?a=violin&b=sailr", 404);
    assert_eq!(select(&page, "main input", Some("value")), ["violin", "sailr"]);
    assert_eq!(select(&page, "[role=alert] a", Some("href")), ["/timeline?a=violin&b=sailor"]);
}
