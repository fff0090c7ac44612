//! What `-v` and `RUST_LOG` say, and what they must not.

use crate::support::{Site, Workspace, page};

#[test]
fn each_step_is_logged_with_its_rows_and_its_spill() {
    let mut workspace = Workspace::with_demo_graph();
    let line = |said: &str, step: &str| {
        let line = said.lines().find(|line| line.contains(&format!("wordloom::step: {step} ")));
        line.unwrap_or_else(|| panic!("no {step} in:\n{said}")).to_owned()
    };
    let said = workspace.ok(&["graph", "--counts-only", "-v"]).stderr;
    let (corpus, words) = (line(&said, "corpus"), workspace.sql("SELECT count(*) FROM words"));
    assert!(corpus.contains("seconds=") && corpus.contains(r#"spilled="0 B""#), "{corpus}");
    assert!(line(&said, "words").contains(&format!("rows={} ", words[0])));

    workspace.set("WORDLOOM_PART_BYTES", "20000");
    workspace.set("RUST_LOG", "info");
    assert!(!line(&workspace.ok(&["graph", "--counts-only"]).stderr, "page_keywords").contains(r#"spilled="0 B""#));
    workspace.set("RUST_LOG", "wordloom=loud");
    workspace.ok(&["explain", "graph"]).says("RUST_LOG is not like");
}

#[test]
fn no_step_that_runs_is_missing_from_the_log() {
    let workspace = Workspace::new();
    workspace.import(&[serde_json::json!({"url": "http://h/", "text": "The moon and the tide."})]);
    let said = workspace.ok(&["graph", "-v"]).stderr;
    let steps = [workspace.rows(&["explain", "extract"]), workspace.rows(&["explain", "graph"])].concat();
    let run = steps.iter().map(|step| step.split(' ').collect::<Vec<_>>()).filter(|cells| cells[2] != "view");
    let missing: Vec<&str> =
        run.map(|cells| cells[1]).filter(|name| !said.contains(&format!("wordloom::step: {name} "))).collect();
    // One English page has no duplicate and needs no lemmas, so these are skipped.
    assert_eq!(missing, ["latest_fetches", "signatures", "near_duplicates", "form_pages"]);
}

#[test]
fn the_most_detailed_log_has_each_fetch_and_no_secret() {
    let (mut workspace, site) = (Workspace::new(), Site::new([("/", page("The tide.", &[]))]));
    workspace.set("RUST_LOG", "trace");
    workspace.set("TOKEN", "Bearer hunter2");
    let said = workspace
        .crawl(&site.url("/"), &["--header=127.0.0.1:Authorization=TOKEN"])
        .says(&format!("{} status=200", site.url("/")));
    assert!(site.requests().iter().any(|request| request.headers.contains_key("authorization")));
    assert!(!said.stderr.contains("hunter2") && !said.stderr.contains("hyper"), "{}", said.stderr);
}

#[test]
fn only_an_unoptimised_build_warns_of_a_real_corpus() {
    let record = |number| serde_json::json!({"url": format!("http://h/{number}"), "text": "The tide."});
    let warns = |pages: u32| {
        Workspace::new().import(&(0..pages).map(record).collect::<Vec<_>>()).stderr.matches("PROFILE=release").count()
    };
    assert_eq!([warns(60), warns(400)], [0, usize::from(env!("WORDLOOM_OPT_LEVEL") == "0")]);
}
