//! The stores that releases wrote, by `scripts/keep-store.sh`. They never change, and every later release must read them.

use std::path::Path;

use serde_json::Value;

use crate::support::Workspace;

fn kept_stores() -> Vec<Workspace> {
    let folders = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stores")).unwrap();
    let copy = |folder: &Path| {
        let workspace = Workspace::new();
        for file in
            walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|own| own.file_type().is_file())
        {
            let name = file.path().strip_prefix(folder).unwrap().to_str().unwrap();
            workspace.write(name, std::fs::read(file.path()).unwrap());
        }
        workspace
    };
    let stores: Vec<Workspace> = folders.map(|folder| copy(&folder.unwrap().path())).collect();
    assert!(!stores.is_empty());
    stores
}

/// A later release may add columns and rows, and work out a score otherwise.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Array(now), Value::Array(then)) => then.iter().all(|old| now.iter().any(|new| holds(new, old))),
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, old)| now.get(name).is_some_and(|new| holds(new, old)))
        }
        _ => now == then || (now.is_f64() && then.is_f64()),
    }
}

#[test]
fn a_released_store_gives_the_answers_that_it_gave() {
    for workspace in kept_stores() {
        let answers = workspace.read("answers.txt");
        for pair in answers.lines().collect::<Vec<_>>().chunks(2) {
            let (question, then) =
                (pair[0].strip_prefix("$ ").unwrap(), serde_json::from_str::<Value>(pair[1]).unwrap());
            let now = workspace.ok(&question.split('\t').chain(["--format", "json"]).collect::<Vec<_>>()).stdout;
            assert_ne!(then, Value::Array(Vec::new()), "{question} checks nothing");
            assert!(holds(&serde_json::from_str(&now).unwrap(), &then), "{question}\nwas {then}\nis {now}");
        }
    }
}

#[test]
fn the_jobs_go_on_from_a_released_store() {
    for workspace in kept_stores() {
        // The crawl below adds to the other stories.
        let stories = "SELECT url, story_id FROM articles WHERE url LIKE '%/news/%' ORDER BY url";
        let before = workspace.sql(stories);
        workspace.ok(&["news", "poll", "--demo", "--delay=0s"]).says("0 new items, 0 pages fetched");
        workspace.ok(&["crawl", "--demo", "--delay=0s", "--max-pages=3"]);
        for job in
            [&["news", "build"][..], &["classify", "run"], &["graph"], &["draw"], &["diff"], &["prune", "--keep=0s"]]
        {
            workspace.ok(job);
        }
        assert_eq!((before.len(), workspace.sql(stories)), (14, before));
        assert_eq!(workspace.sql("SELECT url FROM pages GROUP BY url HAVING count(*) > 1"), [""; 0]);
    }
}

#[test]
fn a_new_way_to_spell_words_is_no_change_and_raises_the_format() {
    let workspace = kept_stores().into_iter().find(|own| own.read("store/wordloom.json").contains('1')).unwrap();
    workspace.run(&["sql", "SELECT * FROM keyphrases"]).exits(1).says("Run `wordloom graph`");
    workspace.run(&["related", "--senses"]).exits(1).says("older than the table `senses`. Run `wordloom graph`");
    workspace.ok(&["graph", "--min-pages=5"]).says("now has format 2");
    assert_eq!(workspace.rows(&["diff", "previous", "main", "--min-significance=0.1"]), [""; 0]);
}

#[test]
fn files_of_format_1_are_unverified_but_counted_and_not_read_twice() {
    let workspace = kept_stores().into_iter().find(|own| own.read("store/wordloom.json").contains('1')).unwrap();
    workspace.ok(&["check", "--repair"]).says("unverified").says("No damage");
    assert!(workspace.read("store/wordloom.json").contains('1'));
    let (count, pages) = (workspace.sql("SELECT count(*) FROM pages"), workspace.list("store/pages"));
    // As format 1's `prune` leaves it: some of the same rows, with no word of where they came from.
    let first = "SELECT * FROM pages ORDER BY url LIMIT 3";
    workspace.ok(&["sql", first, "-o", "part.parquet"]);
    workspace.write(
        &format!("store/pages/{}", pages[0].replace(".parquet", "_0.parquet")),
        std::fs::read(workspace.path("part.parquet")).unwrap(),
    );
    assert_eq!(workspace.sql("SELECT count(*) FROM pages"), count);

    let snapshot = workspace.list("store/graphs").remove(0);
    let edges = format!("store/graphs/{snapshot}/edges");
    std::fs::remove_file(workspace.path(format!("{edges}/{}", workspace.list(&edges)[0]))).unwrap();
    workspace
        .run(&["sql", "SELECT * FROM edges", "--snapshot", &snapshot])
        .exits(1)
        .says(&format!("{edges} is damaged"));
    workspace.run(&["check", "--repair"]).exits(1).says(&format!("prune --snapshot {snapshot}"));
    workspace.ok(&["prune", "--snapshot", &snapshot]);
    workspace.ok(&["check"]);
}

#[test]
fn a_graph_from_before_synonyms_exports_its_rules_and_says_how_to_get_those() {
    let workspace = kept_stores().into_iter().find(|own| own.read("store/wordloom.json").contains('1')).unwrap();
    workspace.ok(&["export", "-o", "rules.txt"]);
    assert!(workspace.read("rules.txt").contains(" => "));
    workspace.run(&["export", "--synonyms", "-o", "x.txt"]).exits(1).says("`synonyms`. Run `wordloom graph`");
}
