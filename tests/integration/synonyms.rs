//! The table `synonyms`, and its rules. `services::readers` gives those to Solr.

use serde_json::json;

use crate::support::Workspace;

fn with_synonyms() -> Workspace {
    let texts = [
        "The server keeps a write-ahead log (WAL). The colour of an e-mail is in the log. Players re-sign a form.",
        "The WAL (write-ahead log) has the color of each email. Players resign from New York.",
        "A computed axial tomography (CAT) scan shows the cat. The estrogen receptor (ER) is known in NYC.",
        "The endoplasmic reticulum (ER) folds proteins, says the World Health Organization (WHO).",
    ];
    let record = |(url, text)| json!({"url": format!("page{url}"), "language": "en", "text": text});
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter(texts.into_iter().enumerate().map(record)));
    workspace.write("aliases.csv", "NYC,New York\nbig apple,New York\nc++,cpp\n");
    workspace.ok(&["graph", "--aliases", "aliases.csv", "--remember"]);
    workspace
}

fn rules(workspace: &Workspace, options: &[&str]) -> Vec<String> {
    let export = workspace.ok(&[&["export", "--synonyms", "-o", "-"], options].concat());
    export.stdout.lines().skip(1).map(str::to_owned).collect()
}

#[test]
fn the_table_has_abbreviations_spellings_and_aliases_and_the_safe_ones_are_rules() {
    let workspace = with_synonyms();
    assert_eq!(
        workspace.sql("SELECT * FROM synonyms ORDER BY 1, 2"),
        [
            "big apple new york alias 0 null",
            "c++ cpp alias 0 null",
            "cat computed axial tomography abbreviation 1 ordinary word",
            "colour color spelling 1 null",
            "e-mail email spelling 1 null",
            "er endoplasmic reticulum abbreviation 1 ambiguous",
            "er estrogen receptor abbreviation 1 ambiguous",
            "nyc new york alias 1 null",
            "wal write-ahead log abbreviation 2 null",
            "who world health organization abbreviation 1 ordinary word",
        ]
    );
    assert_eq!(
        rules(&workspace, &[]),
        [
            "big apple => big apple, new york, nyc",
            "color => color, colour",
            "colour => colour, color",
            "e-mail => e-mail, email",
            "email => email, e-mail",
            "new york => new york, nyc, big apple",
            "nyc => nyc, new york, big apple",
            "wal => wal, write-ahead log",
            "write-ahead log => write-ahead log, wal",
        ]
    );
    workspace
        .ok(&["export", "--synonyms", "-o", "synonyms.txt"])
        .says("Wrote 9 rules")
        .says("1 term whose marks the standard tokeniser drops: c++")
        .says("ordinary word in lower case: cat, who")
        .says("er (endoplasmic reticulum), er (estrogen receptor)");
}

#[test]
fn the_options_of_export_choose_among_synonyms() {
    let workspace = with_synonyms();
    workspace.write("block.txt", "Emails\ncolour\nwrite-ahead logs\n");
    assert_eq!(
        rules(&workspace, &["--block", "block.txt"]),
        [
            "big apple => big apple, new york, nyc",
            "new york => new york, nyc, big apple",
            "nyc => nyc, new york, big apple"
        ]
    );
    assert_eq!(rules(&workspace, &["--per-word", "1"])[5], "new york => new york, nyc");
    let around = rules(&workspace, &["--around", "wal", "--top", "1"]);
    assert_eq!(around, ["wal => wal, write-ahead log", "write-ahead log => write-ahead log, wal"]);
    assert_eq!(rules(&workspace, &["--inflections"]), rules(&workspace, &[]));
    workspace.ok(&["export", "--synonyms", "-o", "-", "--min-score", "9"]).says("9 rules").says("have no score");
    workspace.run(&["export", "--synonyms", "-o", "x.csv"]).exits(2).says("write a .txt file");
}

#[test]
fn bans_and_filters_apply_and_a_count_graph_says_what_to_run() {
    let workspace = with_synonyms();
    workspace.write("bans.csv", "Write-Ahead Log,WAL\n");
    workspace.ok(&[
        "graph",
        "--clear=aliases",
        "--ban-pairs=bans.csv",
        "--where",
        "url IN ('page0', 'page3')",
        "--name=part",
    ]);
    assert_eq!(
        rules(&workspace, &["--snapshot=part"]),
        ["endoplasmic reticulum => endoplasmic reticulum, er", "er => er, endoplasmic reticulum"]
    );
    workspace.ok(&["graph", "--counts-only"]);
    workspace.run(&["export", "--synonyms", "-o", "x.txt"]).exits(1).says("--counts-only. Run `wordloom graph`");
}

#[test]
fn a_corpus_without_synonyms_gives_a_file_without_rules() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "The moon pulls the tide."})]);
    workspace.ok(&["graph"]);
    workspace.ok(&["export", "--synonyms", "-o", "x.txt"]).says("Wrote 0 rules").says("--aliases");
    assert_eq!(workspace.read("x.txt").lines().count(), 1);
}
