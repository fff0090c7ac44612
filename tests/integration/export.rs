//! The graph's exports. `services::readers` gives them to networkx and Solr.

use std::io::Read;

use serde_json::Value;

use crate::support::{HOSTILE_WORDS, Workspace, with_hostile_graph};

fn csv_rows(text: &str) -> Vec<Vec<String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_options_cut_the_graph_as_sql_would() {
    let workspace = Workspace::with_demo_graph();
    let exported = |options: &[&str]| {
        workspace.ok(&[&["export", "-o", "x.csv"], options].concat());
        csv_rows(&workspace.read("x.csv")).iter().map(|row| row.join(" ")).collect::<Vec<_>>()
    };
    let edges = |condition: &str| workspace.sql(&format!("SELECT * FROM edges WHERE {condition} ORDER BY 1, 2"));
    workspace.write("block.txt", "# inflected\nOrbits\nunknown\n");
    let cut = exported(&["--min-score", "0.8", "--block", "block.txt"]);
    assert!(!cut.is_empty() && cut == edges("score >= 0.8 AND 'orbit' NOT IN (source, target)"));
    let best = "SELECT least(word, related) || ' ' || greatest(word, related) FROM related WHERE rank <= 2";
    assert_eq!(exported(&["--per-word", "2"]), edges(&format!("source || ' ' || target IN ({best})")));
    let members = "(SELECT word FROM words WHERE community = 7)";
    assert_eq!(exported(&["--community", "7"]), edges(&format!("source IN {members} AND target IN {members}")));

    workspace.ok(&["export", "-o", "x.json.gz", "--around", "orbit", "--top", "3"]).says("3 words and 3 edges");
    let mut json = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(workspace.path("x.json.gz")).unwrap())
        .read_to_string(&mut json)
        .unwrap();
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["nodes"].as_array().unwrap().len(), 3);

    workspace.run(&["export", "-o", "x.warc", "--top", "3"]).exits(2).says("leave out");
    workspace.run(&["export", "-o", "none/x.csv"]).exits(1).says("check that its folder exists");
    workspace.run(&["export", "-o", "x.csv", "--around", "orbti"]).exits(1);
    assert!(workspace.read("x.csv").lines().count() > 100);
}

#[test]
fn rules_lead_one_way_from_every_word_to_its_best_neighbours() {
    let workspace = Workspace::with_demo_graph();
    let rules = |options: &[&str]| {
        workspace.ok(&[&["export", "-o", "rules.txt"], options].concat());
        workspace.read("rules.txt").lines().filter(|line| !line.starts_with('#')).map(str::to_owned).collect::<Vec<_>>()
    };
    let expected = |least: &str| {
        workspace.sql(&format!(
            "SELECT word || ' => ' || word || ', ' || string_agg(related, ', ' ORDER BY rank) FROM related \
             WHERE rank <= 5 AND score >= {least} GROUP BY word ORDER BY word"
        ))
    };
    assert_eq!(rules(&[]), expected("0.5"));
    let all = rules(&["--min-score", "0"]);
    assert!(all == expected("0") && [all.len().to_string()][..] == workspace.sql("SELECT count(*) FROM words"));
    workspace.write("block.txt", "bread\n");
    let blocked = rules(&["--block", "block.txt", "--inflections"]);
    assert!(!blocked.iter().any(|rule| rule.split([' ', ',']).any(|word| word == "bread")));
    assert!(blocked.iter().any(|rule| rule.starts_with("goals => goals, goal, ball, ")));
    workspace.run(&["export", "-o", "rules.txt", "--min-score", "9"]).exits(1).says("Lower --min-score");
}

#[test]
fn text_from_pages_is_no_formula_in_csv_and_no_rule_in_rules() {
    let workspace = with_hostile_graph();
    workspace.ok(&["export", "-o", "x.csv"]);
    let passages = workspace.ok(&["why", "moon", "tide", "--format", "csv"]).stdout;
    for (text, defused) in [(workspace.read("x.csv"), format!("'{}", HOSTILE_WORDS[2])), (passages, "'=1+1".to_owned())]
    {
        let cells = csv_rows(&text).concat();
        assert!(cells.iter().any(|cell| cell.starts_with(&defused)));
        assert!(!cells.iter().any(|cell| cell.starts_with(['=', '+', '-', '@'])));
    }

    let export = workspace.ok(&["export", "-o", "rules.txt", "--min-score", "0", "--per-word", "20"]);
    HOSTILE_WORDS
        .iter()
        .fold(export.says("whose marks the standard tokeniser drops"), |export, word| export.says(word));
    let rules = workspace.read("rules.txt");
    assert_eq!(
        Vec::from_iter(rules.lines().skip(1)),
        [
            "moon => moon, tide, ماه, 潮汐",
            "tide => tide, moon, ماه, 潮汐",
            "ماه => ماه, moon, tide, 潮汐",
            "潮汐 => 潮汐, moon, tide, ماه"
        ]
    );
}
