use serde_json::json;

use crate::support::{Answer, Outcome, Site, Workspace, wait_until};

const ALL_EDGES: &str = "SELECT * FROM edges ORDER BY source, target";

fn two_languages() -> Workspace {
    let workspace = Workspace::new();
    workspace.import(&[
        json!({"url": "a", "language": "en", "keywords": ["moon", "tide"]}),
        json!({"url": "b", "language": "de", "keywords": ["mond", "flut"]}),
    ]);
    workspace
}

#[test]
fn the_demo_relates_the_words_of_a_topic() {
    let workspace = Workspace::with_demo_graph();
    for (word, neighbour) in [("dough", "flour"), ("orbit", "sun"), ("goal", "ball")] {
        let rows = workspace.rows(&["related", word]);
        assert!(rows.iter().any(|row| row.split(' ').nth(2) == Some(neighbour)), "{rows:?}");
    }
}

#[test]
fn a_named_snapshot_stands_beside_the_main_one_until_its_name_is_used_again() {
    let workspace = two_languages();
    workspace.ok(&["graph"]);
    let words = |snapshot: &[&str]| workspace.rows(&[&["sql", "SELECT word FROM words ORDER BY 1"], snapshot].concat());
    workspace.ok(&["graph", "--name", "part", "--where", "language = 'de'"]);
    assert_eq!(words(&["--snapshot", "part"]), ["flut", "mond"]);
    workspace.ok(&["graph", "--name", "part", "--where", "language = 'en'"]);
    assert_eq!(words(&["--snapshot", "part"]), ["moon", "tide"]);
    assert_eq!(words(&[]).len(), 4);
    workspace.run(&["related", "moon", "--snapshot", "prat"]).exits(2).says("Did you mean `part`?");
}

#[test]
fn a_wrong_filter_is_explained_and_leaves_nothing_behind() {
    let workspace = two_languages();
    workspace.run(&["graph", "--where", "true"]).exits(2).says("needs --name");
    workspace.run(&["graph", "--name", "x", "--where", "langauge = 'de'"]).exits(2).says("Did you mean `language`?");
    workspace.run(&["graph", "--name", "x", "--where", "language = 'fr'"]).exits(1).says("leaves no document");
    assert!(workspace.list("store/graphs").is_empty());
}

#[test]
fn a_graph_pruned_to_nothing_is_an_empty_table_with_a_warning() {
    let workspace = two_languages();
    workspace.ok(&["graph", "--min-pages", "5"]).says("no edges");
    assert!(workspace.sql(ALL_EDGES).is_empty());
}

#[test]
fn a_store_without_documents_says_why() {
    let (site, workspace) = (Site::new([("/", Answer::html("<script>draw()</script>"))]), Workspace::new());
    workspace.crawl(&site.url("/"), &[]);
    workspace.run(&["graph"]).exits(1).says("no stored page is a document (no main content without JavaScript");
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn a_killed_graph_leaves_the_last_snapshot_and_blocks_nothing() {
    let workspace = Workspace::with_demo_graph();
    let before = workspace.csv(ALL_EDGES);
    let count_files = || walkdir::WalkDir::new(workspace.path("store")).into_iter().count();
    // Other settings make it write everything anew. Each round lets it get further, until one ends by itself.
    let mut kills = 0;
    for new_files in (1..).step_by(5) {
        let enough = count_files() + new_files;
        let mut graph = workspace.start(&["graph", "--keywords", "20"]);
        wait_until(|| count_files() >= enough || graph.try_wait().unwrap().is_some());
        graph.kill().unwrap();
        assert!(graph.wait().unwrap().code().is_none_or(|status| status == 0));
        let graphs = workspace.list("store/graphs");
        if graphs[1..].iter().any(|id| workspace.path(format!("store/graphs/{id}/manifest.json")).exists()) {
            break;
        }
        kills += 1;
        assert!(workspace.csv(ALL_EDGES) == before);
    }
    assert!(kills > 0);

    let undisturbed = Workspace::new();
    undisturbed.ok(&["crawl", "--demo"]);
    undisturbed.ok(&["graph", "--keywords", "20"]);
    assert!(workspace.csv(ALL_EDGES) == undisturbed.csv(ALL_EDGES));
}

#[test]
fn two_graphs_at_once_both_finish() {
    let workspace = two_languages();
    for graph in [workspace.start(&["graph"]), workspace.start(&["graph"])] {
        Outcome::from(graph.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(workspace.sql("SELECT source, target FROM edges ORDER BY 1"), ["flut mond", "moon tide"]);
}
