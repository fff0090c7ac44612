//! The same pages give the same rows, however they came in.

use serde_json::{Value, json};

use crate::support::Workspace;

const NOTICE: &str = "Our editors check each almanac entry against printed tables before it appears.";

fn tables(workspace: &Workspace) -> Vec<Vec<String>> {
    let documents = "SELECT url, title, language, text, blocks, duplicate_of FROM documents ORDER BY url";
    let others = ["keywords", "links", "words", "edges", "related", "communities", "spellings", "vectors"];
    let queries = others.map(|table| format!("SELECT * FROM {table} ORDER BY 1, 2"));
    let tables: Vec<_> = queries.iter().map(String::as_str).chain([documents]).map(|sql| workspace.sql(sql)).collect();
    assert!(tables.iter().all(|rows| !rows.is_empty()));
    tables
}

#[test]
fn another_order_of_fetching_gives_the_same_rows() {
    let usual = Workspace::with_demo_graph();
    let other = Workspace::new();
    for limit in ["7", "20", "1000"] {
        other.ok(&["crawl", "--demo", "--delay", "0s", "--concurrency", "1", "--max-pages", limit]);
        other.ok(&["extract"]);
    }
    other.ok(&["graph"]);
    let order = "SELECT url FROM pages ORDER BY fetch_time";
    assert_ne!(usual.sql(order), other.sql(order));
    assert!(tables(&usual) == tables(&other));
}

/// Later steps change what earlier pages mean: a block becomes a repeat, a run a phrase, a page a near copy.
#[test]
fn extracts_in_steps_and_in_reverse_equal_one_extract() {
    let story: String = (0..80).map(|number| format!("The reef{number} is by the tide. ")).collect();
    let page = |name: &str, text: &str| json!({"url": format!("http://h/{name}"), "text": format!("{text}\n\n{NOTICE}"), "links": ["http://h/a"]});
    let steps: [Vec<Value>; 3] = [
        vec![page("z", &format!("{story}By Alpha.")), page("b", "A glacier is in New York.")],
        vec![page("c", "Glaciers and more glaciers are by the tide.")],
        vec![page("a", &format!("{story}By Beta.")), page("d", "The tide is in New York.")],
    ];
    let at_once = Workspace::new();
    at_once.import(&steps.concat());
    at_once.ok(&["graph"]).says("that their sites repeat");
    let telling =
        "SELECT word FROM words WHERE word IN ('almanac', 'glacier', 'glaciers', 'new york', 'alpha') ORDER BY 1";
    assert_eq!(at_once.sql(telling), ["glaciers", "new york"]);

    let expected = tables(&at_once);
    for order in [[0, 1, 2], [2, 1, 0]] {
        let stepwise = Workspace::new();
        for step in order {
            stepwise.import(&steps[step]);
            stepwise.ok(&["extract"]);
        }
        stepwise.ok(&["graph"]);
        assert!(tables(&stepwise) == expected, "{order:?}");
    }
}

#[test]
fn many_ranges_of_words_give_the_rows_of_one() {
    let mut other = Workspace::new();
    other.set("WORDLOOM_PAIRS_PER_RANGE", "20000");
    other.ok(&["crawl", "--demo", "--delay", "0s"]);
    other.ok(&["graph"]);
    assert!(tables(&Workspace::with_demo_graph()) == tables(&other));
}
