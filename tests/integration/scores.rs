//! What makes a relation, and the commands that show one.

use serde_json::{Value, json};

use crate::support::Workspace;

/// Forty pages on twenty hosts that have nothing in common, so that chance has a meaning.
fn background() -> Vec<Value> {
    let page = |page: usize| {
        let text: String =
            (0..4).map(|line| format!("The own{page}x{line} is by the also{page}x{line}.\n\n")).collect();
        json!({"url": format!("http://host{}/{page}", page % 20), "text": text})
    };
    (0..40).map(page).collect()
}

fn graph_with(pages: impl Iterator<Item = Value>, flags: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.import(&background().into_iter().chain(pages).collect::<Vec<_>>());
    workspace.ok(&[&["graph", "--without", "similarity"], flags].concat());
    workspace
}

/// The passages and the score.
fn edge(workspace: &Workspace, source: &str, target: &str) -> (u64, f64) {
    let query = format!("SELECT passage_count, score FROM edges WHERE source = '{source}' AND target = '{target}'");
    let row = workspace.sql(&query).remove(0);
    let (passages, score) = row.split_once(' ').unwrap();
    (passages.parse().unwrap(), score.parse().unwrap())
}

#[test]
fn a_repeated_sentence_is_counted_but_says_no_more_than_one() {
    let page = |page: usize| {
        let once = if page == 0 { "The lark is by the wren." } else { "" };
        let text = format!("The casino is by the pills.\n\nThe moon is by the tide in bay{page}.\n\n{once}");
        json!({"url": format!("http://host{page}/extra"), "text": text})
    };
    let workspace = graph_with((0..10).map(page), &["--min-pages", "1", "--min-count", "1"]);
    let [repeated, varied, once] =
        [("casino", "pills"), ("moon", "tide"), ("lark", "wren")].map(|(a, b)| edge(&workspace, a, b));
    assert_eq!((repeated.0, varied.0, once.0), (10, 10, 1));
    assert!(repeated.1 == once.1 && varied.1 > once.1, "{repeated:?} {varied:?} {once:?}");
}

#[test]
fn one_prolific_host_says_less_than_many_hosts_but_a_lone_host_is_not_damped() {
    let pages = || {
        let page = |url: String, text: String| json!({"url": url, "text": text});
        let prolific = (0..30).map(move |n| page(format!("http://spam/{n}"), format!("A casino by pills in s{n}x.")));
        prolific.chain((0..10).map(move |n| page(format!("http://host{n}/x"), format!("A moon by tide in b{n}x."))))
    };
    let workspace = graph_with(pages(), &[]);
    assert!(edge(&workspace, "casino", "pills").1 < edge(&workspace, "moon", "tide").1);
    workspace.ok(&["graph", "--without", "similarity,host-damping"]);
    assert!(edge(&workspace, "casino", "pills").1 > edge(&workspace, "moon", "tide").1);

    let alone = |name: &str, flags: &[&str]| {
        workspace.ok(&[&["graph", "--name", name, "--where", "host IN ('spam')"], flags].concat());
        workspace.rows(&["sql", "SELECT * FROM edges ORDER BY 1, 2", "--snapshot", name])
    };
    assert_eq!(alone("usual", &[]), alone("undamped", &["--without", "host-damping"]));
}

#[test]
fn relate_keeps_its_rows_and_scores_an_unknown_word_zero() {
    let workspace = Workspace::with_demo_graph();
    workspace.write("pairs.csv", "word1,word2,score\nOrbits,sun,9\nzebra,sun,1\norbit,flour,2\n");
    let rows = workspace.rows(&["relate", "pairs.csv"]);
    let cells: Vec<(&str, &str)> = rows.iter().map(|row| row.rsplit_once(' ').unwrap()).collect();
    let (given, scores): (Vec<&str>, Vec<f64>) =
        cells.into_iter().map(|(given, score)| (given, score.parse::<f64>().unwrap())).unzip();
    assert_eq!(given, ["Orbits sun 9", "zebra sun 1", "orbit flour 2"]);
    assert!(scores[1] == 0.0 && scores[0] > scores[2], "{scores:?}");
    let related = workspace.rows(&["related", "orbit", "-n", "50"]);
    assert!(related.iter().any(|row| row.ends_with(&format!(" sun {}", scores[0]))), "{related:?}");
}

#[test]
fn why_quotes_every_passage_that_an_edge_counts() {
    let workspace = Workspace::with_demo_graph();
    let json = workspace.ok(&["why", "Flour", "dough", "-n", "100", "--format", "json"]).stdout;
    let rows: Vec<Value> = serde_json::from_str(&json).unwrap();
    assert_eq!(rows.len() as u64, edge(&workspace, "dough", "flour").0);
    for row in rows {
        let passage = row["passage"].as_str().unwrap().to_lowercase();
        assert!(passage.contains("flour") && passage.contains("dough"), "{passage}");
        assert!(row["url"].as_str().unwrap().contains(".demo.test"));
    }
    workspace.ok(&["why", "flour", "orbit"]).says("have no edge");
    workspace.run(&["why", "flour", "duogh"]).exits(1).says("Did you mean `dough`?");
}

#[test]
fn communities_follow_the_demos_topics() {
    let workspace = Workspace::with_demo_graph();
    let communities = |words: &str| {
        let known = format!("SELECT word FROM spellings WHERE spelling IN ({words})");
        workspace.sql(&format!("SELECT DISTINCT community FROM words WHERE word IN ({known})")).len()
    };
    assert_eq!(communities("'flour', 'dough', 'yeast'"), 1);
    assert_eq!(communities("'flour', 'orbit', 'goal'"), 3);
    let listed = workspace.rows(&["communities"]);
    assert_eq!(workspace.sql("SELECT count(DISTINCT community) FROM words"), [listed.len().to_string()]);
}

#[test]
fn a_count_graph_answers_by_weight() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "The moon is by the tide."})]);
    workspace.ok(&["graph", "--counts-only"]);
    workspace.write("pairs.csv", "moon,tide\n");
    assert_eq!(workspace.rows(&["relate", "pairs.csv"]), ["moon tide 1.0"]);
    assert_eq!(workspace.rows(&["why", "moon", "tide"]), ["moon tide 1 0 null 0.0 1.0 a The moon is by the tide."]);
    workspace.run(&["communities"]).exits(1).says("--counts-only");
}

#[test]
fn a_lookup_reads_one_row_group() {
    let page = |page: usize| {
        let keywords: Vec<String> = (0..50).map(|word| format!("w{page:02}x{word:02}")).collect();
        json!({"url": page.to_string(), "keywords": keywords})
    };
    let workspace = Workspace::new();
    workspace.import(&(0..19).map(page).collect::<Vec<_>>());
    workspace.ok(&["graph"]);
    let id = workspace.list("store/graphs").remove(0);
    let folder = format!("store/graphs/{id}/related");
    let path = workspace.path(format!("{folder}/{}", workspace.list(&folder)[0]));
    let file = std::fs::File::open(&path).unwrap();
    let reader = parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
    // With the first row group destroyed, only a lookup that skips it can answer.
    let mut bytes = std::fs::read(&path).unwrap();
    for (start, length) in reader.metadata().row_group(0).columns().iter().map(|column| column.byte_range()) {
        bytes[start as usize..(start + length) as usize].fill(0xff);
    }
    // The file is so small that one checksum covers both groups, so the checksums go too.
    let footer = bytes.len() - 8 - u32::from_le_bytes(*bytes[bytes.len() - 8..].first_chunk().unwrap()) as usize;
    bytes[footer - 32..footer].fill(0);
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(workspace.rows(&["related", "w18x49"]).len(), 10);
    workspace.run(&["related", "w00x00"]).exits(1);
}
