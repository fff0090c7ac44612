//! What `sql/` declares: the definition of the counts, and the steps that `explain` and `sql/README.md` list.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Workspace;

pub(crate) const DEFINITION: &str = include_str!("../../sql/edges.sql");

#[test]
fn the_fast_plan_gives_the_edges_of_the_plain_join() {
    let workspace = Workspace::with_demo_graph();
    workspace.ok(&["graph", "--counts-only", "--min-pages", "1", "--min-count", "1"]);
    let digest = |table: &str| {
        let row = "concat_ws('|', source, target, page_count, link_count, weight)";
        workspace.sql(&format!("SELECT count(*), sum(weight), bit_xor(hash_of({row})) FROM {table}"))
    };
    let fast = digest("edges");
    assert!(fast[0].split(' ').next().unwrap().parse::<u64>().unwrap() > 100_000, "{fast:?}");
    assert_eq!(fast, digest(&format!("(\n{DEFINITION})")));
}

pub(crate) fn steps(job: &[&str]) -> Vec<Value> {
    serde_json::from_str(&Workspace::new().ok(&[&["explain", "--format", "json"], job].concat()).stdout).unwrap()
}

pub(crate) fn inputs(step: &Value) -> impl Iterator<Item = &str> {
    step["inputs"].as_str().unwrap().split(", ").filter(|name| !name.is_empty())
}

#[test]
fn explain_lists_each_step_after_its_inputs_and_needs_no_store() {
    for job in [&["extract"][..], &["graph"], &["graph", "--counts-only"], &["news"], &["classify"]] {
        let steps = steps(job);
        let mut later: BTreeSet<&str> = steps.iter().map(|step| step["name"].as_str().unwrap()).collect();
        assert!(later.len() > 10);
        for step in &steps {
            assert!(inputs(step).all(|input| !later.contains(input)), "{step}");
            later.remove(step["name"].as_str().unwrap());
        }
    }
    let edges = |job| steps(job).into_iter().find(|step| step["name"] == "edges").unwrap();
    assert_eq!(edges(&["graph"])["file"], "sql/3_score/edges.sql");
    assert_eq!(edges(&["graph", "--counts-only"])["inputs"], "pair_sums, vocabulary");
    Workspace::new().run(&["explain", "grap"]).exits(2).says("extract, graph, news, classify");
}
