//! `graph --where`, `--as-of` and `--per`, and `run`.

use serde_json::json;

use crate::support::{Answer, Outcome, Site, Workspace, page, stderr_until, with_months};

const TABLES: [&str; 5] = ["keywords", "links", "words", "edges", "related"];

#[test]
fn a_graph_as_of_a_moment_is_the_one_that_was_built_then() {
    let site = Site::new([
        ("/", page("The moon pulls the tide.", &["/gone", "/same"])),
        ("/gone", page("A comet has a tail.", &[])),
        ("/same", page("The sun warms the harbour.", &[])),
    ]);
    let workspace = Workspace::new();
    let tables = |snapshot: &str| {
        TABLES.map(|table| {
            workspace.rows(&["sql", &format!("SELECT * FROM {table} ORDER BY 1, 2"), "--snapshot", snapshot])
        })
    };
    workspace.crawl(&site.url("/"), &[]);
    workspace.ok(&["graph"]);
    let (then, moment) = (tables("main"), chrono::Utc::now().to_rfc3339());

    site.set("/", page("The moons of Mars pull no tides.", &["/new", "/same"]));
    site.set("/new", page("Bread needs flour.", &[]));
    site.set("/gone", Answer::status(404));
    workspace.ok(&["run", &site.url("/"), "--delay=0s"]).says("Built the graph of 3 documents");
    let now = tables("main");
    workspace.ok(&["graph", "--as-of", &moment, "--name", "then"]);
    assert!(tables("then") == then && now != then && tables("previous") == then);

    // The past is no new present.
    assert_eq!(workspace.sql("SELECT count(*) FROM keywords WHERE keyword = 'bread'"), ["1"]);
    workspace.ok(&["prune", "--keep=0s"]);
    workspace.ok(&["graph"]);
    assert!(tables("main") == now && tables("then") == then);
    workspace.run(&["graph", "--as-of", &moment]).exits(1).says("`prune` has removed fetches");
    workspace.run(&["graph", "--as-of", "2001-01-01", "--force"]).exits(1).says("had no page as of 2001-01-01");
    workspace.run(&["graph", "--as-of", "last spring"]).exits(2).says("write one like 2026-03-01");
}

#[test]
fn a_condition_on_dates_says_how_many_documents_had_none() {
    let workspace = with_months();
    let built = workspace.ok(&["graph", "--name", "winter", "--where", "published < '2026-03-01'", "--counts-only"]);
    built.says("of 80 documents").says("Of 205 documents, 5 had no date: 0 in this graph, 5 left out");
}

#[test]
fn a_condition_selects_the_same_documents_whenever_its_snapshot_is_read() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "The moon pulls the tide."})]);
    workspace.ok(&["graph", "--name", "early", "--where", "fetch_time > now() - interval '7 days'"]);
    // As if it had been built years ago.
    let manifest = format!("store/graphs/{}/manifest.json", workspace.list("store/graphs")[0]);
    let mut snapshot: serde_json::Value = serde_json::from_str(&workspace.read(&manifest)).unwrap();
    (snapshot["created"], snapshot["where"]) = (json!("2020-01-01T00:00:00Z"), json!("now() < '2020-01-02'"));
    workspace.write(&manifest, snapshot.to_string());
    assert!(workspace.rows(&["why", "moon", "tide", "--snapshot", "early"])[0].ends_with("pulls the tide."));
    workspace.run(&["graph", "--name", "half", "--where", "random() < 0.5"]).exits(2).says("hash_of(url)");
}

#[test]
fn a_series_has_a_snapshot_for_each_period_with_documents() {
    let workspace = Workspace::new();
    let record = |(url, published, language)| json!({"url": url, "published": published, "language": language, "keywords": ["moon", url]});
    let records = [
        ("sunday", Some("2026-03-01T23:59:59Z"), "en"),
        ("monday", Some("2026-03-02T00:00:00Z"), "en"),
        ("montag", Some("2026-03-02"), "de"),
        ("later", Some("2026-04-01"), "en"),
        ("undated", None, "fr"),
        ("early", Some("1605-01-16"), "es"),
    ];
    workspace.import(&records.map(record));
    let graph = ["graph", "--per", "week", "--name", "news", "--where"];
    workspace.ok(&[&graph[..], &["language = 'en' OR language = 'nl'"]].concat()).says("3 weeks");
    for (name, word) in [("news-2026-W09", "sunday"), ("news-2026-W10", "monday"), ("news-2026-W14", "later")] {
        assert_eq!(workspace.rows(&["sql", "SELECT word FROM words WHERE word <> 'moon'", "--snapshot", name]), [word]);
    }
    workspace.ok(&[&graph[..], &["url <> 'later'"]].concat()).says("`news-1605-W02` of 1 document");
    assert_eq!(workspace.rows(&["timeline", "moon", "monday"]).len(), 3);
    workspace.run(&["graph", "--name", "x", "--where", "published > 2026-01-01"]).exits(2).says("in quotes");
    workspace.run(&["graph", "--name", "main"]).exits(2).says("another name");

    // The first week loses its only document, and the next is built all the same.
    workspace.import(&[("sunday", None, "en"), ("saturday", Some("2026-02-28"), "en")].map(record));
    workspace.import(&[json!({"url": "sunday", "text": "..."}), record(("tuesday", Some("2026-03-03"), "en"))]);
    workspace
        .run(&[&graph[..], &["url <> 'later'"]].concat())
        .exits(1)
        .says("W09`: this graph would lose")
        .says("Built the graph `news-2026-W10`");
    workspace.run(&[&graph[..], &["language = 'fr'"]].concat()).exits(1).says("has a date");
}

#[cfg(unix)]
#[test]
fn a_repeating_run_outlasts_a_failure_and_stops_when_told() {
    let (site, workspace) = (Site::new([("/", Answer::status(404))]), Workspace::new());
    let mut run = workspace.start(&["run", &site.url("/"), "--delay=0s", "--every=1s", "--prune=0s"]);
    stderr_until(&mut run, "error: the crawl stored no page");
    site.set("/", page("The moon pulls the tide.", &[]));
    for words in ["Built the graph", "Built the graph", "Pruned", "The next run is at"] {
        stderr_until(&mut run, words);
    }
    assert!(std::process::Command::new("kill").arg(run.id().to_string()).status().unwrap().success());
    Outcome::from(run.wait_with_output().unwrap()).exits(0);
    assert!(workspace.rows(&["related", "moon"]).iter().any(|row| row.contains("tide")));
    site.set("/", Answer::status(500));
    workspace.run(&["run", &site.url("/"), "--retries=0", "--delay=0s"]).exits(1).says("the last graph stays");
    workspace.run(&["run", "--every=1s"]).exits(2).says("seed");
}
