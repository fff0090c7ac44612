//! Dictionaries and the user's lists, and how the store remembers them.

use serde_json::json;

use crate::support::Workspace;

const KEYWORDS: &str = "SELECT DISTINCT keyword FROM keywords ORDER BY 1";

fn german() -> Workspace {
    let workspace = Workspace::new();
    let text = "Der Reis ist für die Reise, und die Kakteen sind an den Tischen.";
    workspace.import(&[json!({"url": "a", "language": "de", "text": text})]);
    workspace
}

#[test]
fn a_dictionary_gives_lemmas_and_the_store_keeps_its_copy() {
    let workspace = german();
    workspace.ok(&["extract"]).says("German words would be lemmas with a dictionary");
    assert!(!workspace.ok(&["extract", "--keywords", "9"]).stderr.contains("would be lemmas"));

    workspace.write("de.aff", b"SET ISO8859-1\n# \xe4\nSFX N Y 1\nSFX N 0 en .\nSFX K Y 1\nSFX K us een us\n");
    workspace.write("de.dic", "4\nReis\nReise\nTisch/N\nKaktus/K\n");
    workspace.ok(&["extract", "--dictionary", "de=de.dic", "--remember"]).says("de.dic knows 100%");
    std::fs::remove_file(workspace.path("de.dic")).unwrap();
    workspace.ok(&["prune", "--keep=0s"]);
    workspace.ok(&["extract", "--keywords", "9"]);
    assert_eq!(workspace.sql(KEYWORDS), ["kaktus", "reis", "reise", "tisch"]);
    workspace.run(&["extract", "--dictionary", "de=de.dic"]).exits(2).says("a .dic and an .aff");
    workspace.run(&["extract", "--dictionary", "de.dic"]).exits(2).says("name the language first");
}

#[test]
fn a_table_of_lemmas_may_have_either_column_first() {
    let workspace = german();
    workspace.write("job.toml", "[extract]\ndictionary = { de = 'lemmas.csv' }");
    for table in [
        "Kakteen,Kaktus\nKaktusse,Kaktus",
        "Kaktus\tKakteen\nKaktus\tKaktusse",
        "Lemma;Form\nKaktus;Kakteen\nKaktus;Kaktusse",
    ] {
        workspace.write("lemmas.csv", table);
        workspace.ok(&["--job", "job.toml", "extract"]);
    }
    assert_eq!(workspace.list("store/dictionaries").len(), 1);
    assert_eq!(workspace.sql(KEYWORDS)[0], "kaktus");

    // A header is believed, though these would pass for two forms of one lemma.
    workspace.write("lemmas.csv", "form,lemma\nKakteen,Kaktus\nKakteen,Kaktee");
    workspace.ok(&["--job", "job.toml", "extract"]);
    assert_ne!(workspace.sql(KEYWORDS)[0], "kakteen");
}

#[test]
fn a_kept_word_absorbs_nothing_and_folding_can_be_turned_off() {
    let workspace = german();
    workspace.import(&[json!({"url": "b", "text": "The tides are a tide."})]);
    workspace.write("keep.txt", "Reis");
    workspace.ok(&["extract", "--keep-words", "keep.txt"]);
    assert_eq!(workspace.sql(KEYWORDS), ["kakteen", "reis", "reise", "tide", "tischen"]);
    workspace.ok(&["extract", "--no-folding"]).says("folding is turned off");
    assert_eq!(workspace.sql(KEYWORDS), ["kakteen", "reis", "reise", "tide", "tides", "tischen"]);
}

#[test]
fn a_listed_word_takes_its_forms_and_no_other_word_with_its_stem() {
    let workspace = german();
    let text = "Der Bär ist in der Bar, und die Bars sind mit den Städten an der Stadt.";
    workspace.import(&[json!({"url": "b", "language": "de", "text": text})]);
    workspace.write("de.csv", "form,lemma\nReis,Reis\nReise,Reise");
    workspace
        .write("job.toml", "[extract]\nstop_words = ['Bar', 'Tisch']\naliases = { Reis = 'Oryza', Stadt = 'Ort' }");
    workspace.ok(&["--job", "job.toml", "extract", "--dictionary", "de=de.csv"]);
    assert_eq!(workspace.sql(KEYWORDS), ["bär", "kakteen", "ort", "oryza", "reise"]);
}

#[test]
fn remembered_lists_hold_until_they_are_replaced_or_cleared() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "The cat, the dog and the fox are in the U.S. by the sea."})]);
    for (file, text) in [("stop", "cat"), ("other", "dog"), ("aliases", "U.S.,America"), ("bans", "Foxes,U.S.")] {
        workspace.write(file, text);
    }
    workspace.ok(&["extract", "--stop-words=stop", "--aliases=aliases", "--ban-pairs=bans", "--remember"]);
    workspace.ok(&["graph"]).says("No new pages");
    let status = workspace.rows(&["status"]);
    assert!(
        status.iter().any(|row| row.starts_with("remembered") && row.contains("stop_words=1 aliases=1 ban_pairs=1"))
    );
    for limit in ["9", "99"] {
        let related = workspace.rows(&["related", "u.s.", "-n", limit]).join(" ");
        assert!(related.contains("dog") && !related.contains("fox") && !related.contains("cat"), "{related}");
    }
    workspace.ok(&["export", "--format=rules", "--min-score=0", "-o", "rules.txt"]);
    let rules = workspace.read("rules.txt");
    assert!(rules.lines().any(|rule| rule.starts_with("fox =>") && !rule.contains("america")), "{rules}");
    assert_eq!(workspace.sql("SELECT weight FROM edges WHERE source = 'america' AND target = 'fox'"), ["1"]);

    workspace
        .ok(&["extract", "--stop-words=other", "--remember", "--clear=aliases"])
        .says("remembers stop_words=1 ban_pairs=1");
    assert_eq!(workspace.sql(KEYWORDS), ["cat", "fox", "sea", "u.s."]);
    workspace.ok(&["extract", "--clear=all"]).says("remembers no list");
    workspace.run(&["extract", "--remember"]).exits(2).says("nothing to keep");
}

#[test]
fn other_lists_do_not_extract_superseded_versions_again() {
    let workspace = Workspace::new();
    for text in ["The glacier is old.", "The harbour is new."] {
        workspace.import(&[json!({"url": "a", "text": text})]);
    }
    let log = workspace.ok(&["extract", "-v"]).stderr;
    assert!(log.contains("keyword_candidates rows=2 "), "{log}");
}
