//! Terms as nodes, and each document's keyphrases.

use serde_json::json;

use crate::support::Workspace;

#[test]
fn terms_of_common_words_are_nodes_and_formulas_and_debris_are_not() {
    let workspace = Workspace::new();
    for (page, subject) in ["glacier", "harbour", "violin", "comet"].iter().enumerate() {
        let html = format!(
            "<main><h1>The {subject}</h1><p>The primary key of the {subject} is in a file system. \
             See section {page} for the primary keys of a {subject}. Each {subject} has a filesystem with a key. \
             A key is primary if the {subject} is, and so is the <code>lock_timeout</code> of a {subject}.</p>\
             <table><tr><td>table_name sql_identifier {subject}</td><td>relid oid ({subject})</td></tr></table></main>"
        );
        workspace.write(&format!("site/{page}.html"), html);
    }
    workspace.ok(&["import", "site", "--base-url", "https://manual.example/"]);
    workspace.ok(&["graph"]);
    let words =
        "SELECT word FROM words WHERE word LIKE '% %' OR word LIKE 'file%system' OR word LIKE 'lock%' ORDER BY 1";
    assert_eq!(workspace.sql(words), ["file system", "lock_timeout", "primary key"]);

    let of_phrase = workspace.rows(&["related", "Primary-Keys", "filesystems", "-n", "99"]).join("\n");
    assert!(of_phrase.contains("filesystems") && of_phrase.contains("comet"), "{of_phrase}");
    let with_its_part = "SELECT count(*) FROM edges WHERE source = 'key' AND target = 'primary key' UNION ALL \
        SELECT count(*) FROM related WHERE word = 'primary key' AND related IN ('primary', 'key') ORDER BY 1";
    assert_eq!(workspace.sql(with_its_part), ["0", "1"]);
}

#[test]
fn keyphrases_are_whole_phrases_or_a_records_own_keywords() {
    let workspace = Workspace::new();
    let text = "We propose a new genetic algorithm. The genetic algorithm quickly solves linear constraints.";
    workspace.import(&[json!({"url": "http://h/a", "text": text}), json!({"url": "b", "keywords": ["Z", "y y"]})]);
    workspace.ok(&["extract"]);
    assert_eq!(
        workspace.sql("SELECT phrase FROM keyphrases ORDER BY url DESC, rank"),
        ["genetic algorithm", "linear constraints", "z", "y y"]
    );
    assert!(workspace.rows(&["inspect", "http://h/a"]).contains(&"keyphrase 1 genetic algorithm".to_owned()));
}

#[test]
fn a_word_that_is_not_in_the_graph_gets_its_reason() {
    let workspace = Workspace::new();
    let texts =
        ["Glaciers are glaciers, and a comet is a comet. There is a violin, and a cat.", "Glaciers, by the harbour."];
    workspace.import(&texts.map(|text| json!({"url": text, "text": text})));
    workspace.write("stop.txt", "cat");
    workspace.ok(&["graph", "--counts-only", "--keywords", "2", "--min-pages", "2", "--stop-words", "stop.txt"]);
    for (word, reason) in [
        ("the", "It is a function word"),
        ("cats", "on your list of stop words"),
        ("comets", "It is a keyword of 1 page, and this graph needs 2"),
        ("violins", "It is in 1 document in some form, but is a keyword of none"),
        ("glacir", "No document has it. Did you mean"),
    ] {
        workspace.run(&["related", word]).exits(1).says(reason);
    }
}

#[test]
fn a_part_of_a_name_and_a_chance_phrase_get_their_reasons() {
    let workspace = Workspace::new();
    let texts = ["The warm sea is by Los Angeles.", "Their cat is in Los Angeles, and it is warm."];
    workspace.import(&texts.map(|text| json!({"url": text, "text": text})));
    workspace.ok(&["graph", "--counts-only"]);
    workspace.run(&["related", "Angeles"]).exits(1).says("mostly as a part of `los angeles`");
    workspace.run(&["related", "warm sea"]).exits(1).says("none has it as a term");
}

#[test]
fn a_footnotes_link_is_no_part_of_its_word() {
    let workspace = Workspace::new();
    workspace
        .write("a.html", "<p>It is in the forest<a href='#n'>1</a> or the bog<span class=footnote>2</span> with MP3.");
    workspace.ok(&["import", "a.html"]);
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT keyword FROM keywords ORDER BY 1"), ["bog", "forest", "mp3"]);
}
