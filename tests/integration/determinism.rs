//! The same pages give the same rows, however they came in.

use serde_json::{Value, json};

use crate::support::{Workspace, all_tables};

const NOTICE: &str = "Our editors check each almanac entry against printed tables before it appears.";

#[test]
#[ignore = "slow: `make test-slow` runs it"]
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
    assert!(all_tables(&usual) == all_tables(&other));
}

/// Later steps change what earlier pages mean: a block becomes a repeat, a run a phrase, a page a near copy.
#[test]
#[ignore = "slow: `make test-slow` runs it"]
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
    assert_eq!(at_once.sql(telling), ["glacier", "new york"]);

    let expected = all_tables(&at_once);
    for order in [[0, 1, 2], [2, 1, 0]] {
        let stepwise = Workspace::new();
        for step in order {
            stepwise.import(&steps[step]);
            stepwise.ok(&["extract"]);
        }
        stepwise.ok(&["graph"]);
        assert!(all_tables(&stepwise) == expected, "{order:?}");
    }
}
