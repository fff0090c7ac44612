//! `frequency`, `concordance`, `collocates` and `keyness`, and the index that they read.

use reqwest::Method;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Explorer, Workspace};

const DISPATCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/dispatches.csv");

fn with_texts(texts: &[&str]) -> Workspace {
    let record = |(text, id): (&&str, u32)| json!({"id": format!("t{id}"), "language": "en", "text": text});
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter(texts.iter().zip(1..).map(record)));
    workspace.ok(&["extract"]);
    workspace
}

fn objects(workspace: &Workspace, arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&workspace.ok(&[arguments, &["--format", "json"]].concat()).stdout).unwrap()
}

/// Of each row, these columns.
fn cells(workspace: &Workspace, arguments: &[&str], columns: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |row: &Value| Vec::from_iter(columns.iter().map(|name| cell(&row[name]))).join("|");
    objects(workspace, arguments).iter().map(row).collect()
}

#[test]
fn any_word_or_phrase_is_counted_in_its_forms_and_never_across_a_mark() {
    let workspace = with_texts(&[
        "Oil prices rose in the US. The price of crude oil, prices said, told us 1,000 things.\n\nCrude\n\nOil is priced.",
        "Iran's oil-rich south sells crude oils.",
        "Iran's oil-rich south sells crude oils.",
    ]);
    let uses =
        |arguments: &[&str]| cells(&workspace, &[&["frequency"], arguments].concat(), &["word", "uses", "documents"]);
    assert_eq!(
        uses(&[
            "Oils",
            "crude oil",
            "oil price",
            "oil, price",
            "the",
            "US",
            "us",
            "iran",
            "oil*",
            "oil*, pric*",
            "tide"
        ])
        .join(" "),
        "oil|4|2 crude oil|2|2 oil price|1|1 oil, price|2|1 the|2|1 US|1|1 us|1|1 iran|1|1 oil*|5|2 oil*, pric*|2|1 tide|0|0"
    );
    assert_eq!(uses(&["oil", "prices", "--exact"]), ["oil|3|1", "prices|2|1"]);
    assert_eq!(uses(&["Oil", "--match-case"]), ["Oil|2|1"]);
    assert_eq!(uses(&["-n", "3", "--content-words"]), ["oil|4|2", "price|4|1", "crude|3|2"]);
    workspace.ok(&["concordance", "crdue"]).says("No document has `crdue`. Did you mean `crude`?");
    assert_eq!(
        uses(&["Iran's", "iran oil-rich", "1,000", "000"]),
        ["Iran's|1|1", "iran oil-rich|0|0", "1,000|1|1", "000|0|0"]
    );
    workspace.run(&["frequency", "oil|gas"]).exits(2).says("no alternatives");
    workspace.run(&["frequency", "?!"]).exits(2).says("has no word");
    workspace.run(&["collocates", "oil", "--window", "0"]).exits(2).says("from 1 to 50");

    let lines = |flags: &[&str]| {
        cells(&workspace, &[&["concordance", "oil", "--width", "12"], flags].concat(), &["left", "match", "right"])
    };
    let all = ["|Oil|prices rose", "of crude|oil|, prices", "Crude|Oil|is priced.", "sells crude|oils|."];
    assert_eq!(lines(&[]), all);
    assert_eq!(lines(&["--sort", "right", "-n", "2"]), [all[3], all[2]]);
    assert_eq!(lines(&["--sort", "left", "-n", "2", "--page", "2"]), [all[1], all[3]]);
    assert_eq!(lines(&["--near", "crude", "--side", "left"]), [all[1], all[3]]);
    let sample = lines(&["--sample", "2"]);
    assert!(sample.len() == 2 && sample.iter().all(|line| all.contains(&line.as_str())));
    let table = workspace.ok(&["concordance", "crude", "oil"]).stdout.to_lowercase();
    assert_eq!(Vec::from_iter(table.lines().skip(2).map(|line| line.find("crude oil"))), [table.find("match"); 2]);
}

/// Sentences of words that have no inflections, the first ones far more often.
fn random_text(seed: u64) -> String {
    const WORDS: [&str; 12] = ["the", "of", "tide", "moon", "a", "boat", "salt", "7", "gull", "reef", "kelp", "fog"];
    let random = |salt: u64, below: u64| xxh3_64(&(seed * 10_000 + salt).to_le_bytes()) % below;
    let word = |place: u64| {
        let gap = [" ", " ", " ", " ", " ", " ", ", ", ". ", ".\n\n"][random(5_000 + place, 9) as usize];
        format!("{}{gap}", WORDS[random(place, 1 + random(1_000 + place, 12)) as usize])
    };
    (0..30 + random(9_999, 300)).map(word).collect()
}

#[test]
fn after_any_updates_the_counts_are_those_of_the_texts() {
    let mut workspace = Workspace::new();
    workspace.set("WORDLOOM_PART_BYTES", "20000");
    let record = |id: u64, seed: u64| json!({"url": format!("https://{}.example/{id}", ["a", "b"][id as usize % 2]), "language": "en", "text": random_text(seed), "keywords": ["sea"]});
    for (ids, shift) in [(0..100, 0), (95..105, 500)] {
        workspace.import(&Vec::from_iter(ids.map(|id| record(id, id + shift))));
        // As if another job were indexing.
        workspace.write("store/segments/unfinished/types.parquet", "");
        workspace.ok(&["extract"]);
        std::fs::remove_file(workspace.path("store/segments/unfinished/types.parquet")).unwrap();
        std::fs::remove_dir(workspace.path("store/segments/unfinished")).unwrap();
    }
    let first = &workspace.list("store/index")[0];
    let (kept, new): (Vec<_>, Vec<_>) =
        workspace.list("store/segments").into_iter().partition(|own| own.starts_with(first));
    assert!(kept.len() > 1 && new.len() == 1, "{kept:?} {new:?}");

    let condition = "host = 'a.example'";
    for filter in [&[][..], &["--where", condition]] {
        let texts = workspace.sql(&format!(
            "SELECT text FROM documents WHERE duplicate_of IS NULL AND {}",
            filter.last().unwrap_or(&"true")
        ));
        let words = |text: &'_ str| {
            Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty()).map(str::to_owned))
        };
        let paragraphs = Vec::from_iter(texts.iter().flat_map(|text| text.split("\n\n")).map(words));
        let uses = |word: &str| paragraphs.iter().flatten().filter(|own| *own == word).count();
        let total = paragraphs.iter().flatten().count() as f64;
        let list = objects(&workspace, &[&["frequency"], filter].concat());
        assert_eq!(list.len(), 12);
        for row in list {
            let word = row["word"].as_str().unwrap();
            let documents = texts.iter().filter(|text| words(text).iter().any(|own| own == word)).count();
            assert_eq!([&row["uses"], &row["documents"]], [uses(word), documents], "{word}");
            assert!((row["per_million"].as_f64().unwrap() - 1e6 * uses(word) as f64 / total).abs() < 1e-3);
        }
        let phrases = texts.iter().map(|text| text.matches("tide of").count()).sum::<usize>();
        assert_eq!(objects(&workspace, &[&["concordance", "tide of", "--all"], filter].concat()).len(), phrases);
        for row in objects(&workspace, &[&["collocates", "moon", "--window", "3"], filter].concat()) {
            let other = row["collocate"].as_str().unwrap();
            let near = |words: &Vec<String>| {
                let pairs = (0..words.len()).flat_map(|a| (0..words.len()).map(move |b| (a, b)));
                pairs
                    .filter(|&(a, b)| (1..=3).contains(&a.abs_diff(b)) && words[a] == "moon" && words[b] == other)
                    .count()
            };
            let (count, [own, others]) =
                (paragraphs.iter().map(near).sum::<usize>(), ["moon", other].map(|own| uses(own) as f64));
            assert_eq!(row["count"], count, "{other}");
            let measures = [
                14.0 + (2.0 * count as f64 / (own + others)).log2(),
                (count as f64 * total / (6.0 * own * others)).log2(),
            ];
            for (name, expected) in ["log_dice", "mi"].into_iter().zip(measures) {
                assert!((row[name].as_f64().unwrap() - expected).abs() < 1e-3, "{row}");
            }
        }
    }

    let before = workspace.rows(&["frequency", "--where", condition]);
    workspace.ok(&["forget", "--host", "b.example"]);
    assert_eq!(workspace.rows(&["frequency"]), before);
    let segment = format!("store/segments/{}/types.parquet", workspace.list("store/segments")[0]);
    std::fs::remove_file(workspace.path(&segment)).unwrap();
    workspace.run(&["frequency"]).exits(1).says(&segment);
    workspace.ok(&["check", "--repair"]).says("indexed again");
    assert_eq!(workspace.rows(&["frequency"]), before);
}

#[test]
fn a_table_with_a_date_and_a_country_gives_charts_key_words_and_their_lines() {
    let workspace = Workspace::new();
    workspace.ok(&["import", DISPATCHES]);
    workspace.run(&["frequency"]).exits(1).says("Run `wordloom extract`");
    workspace.ok(&["extract"]);

    let months =
        objects(&workspace, &["frequency", "drought", "harvest", "strike", "--by", "month", "-o", "chart.svg"]);
    assert_eq!((months.len(), &months[5]["month"]), (18, &json!("2026-06")));
    assert_eq!(workspace.read("chart.svg").matches("class=\"point\"").count(), 18);
    let june = "month = '2026-06'";
    assert_eq!(months[5]["uses"], objects(&workspace, &["concordance", "drought", "--where", june]).len());
    assert_eq!(
        cells(&workspace, &["frequency", "fjord", "--by", "Country"], &["country"]),
        ["Chile", "Kenya", "Norway"]
    );
    workspace.run(&["frequency", "--by", "contry"]).exits(2).says("Did you mean `country`?");
    workspace.run(&["frequency", "--where", "country = 'Peru'"]).exits(2).says("leaves no document");

    workspace.run(&["frequency", "--where", "published > '2026-06'"]).exits(2).says("write a whole date");
    let key = |flags: &[&str]| cells(&workspace, &[&["keyness", "--where"], flags].concat(), &["word"]);
    assert_eq!(key(&["published >= '2026-05-01'"])[0], "drought");
    let both = key(&["country = 'Norway'", "--against", "country = 'Kenya'", "-n", "2"]);
    assert_eq!(both, ["salmon", "tea"]);
    assert!(key(&["hash_of(url) & 1 = 0"]).is_empty());
    let rows =
        objects(&workspace, &["keyness", "--where", "url IN (SELECT url FROM keywords WHERE keyword = 'salmon')"]);
    let term = rows.iter().find(|row| row["word"] == "salmon farm").unwrap();
    assert_eq!(term["uses"], objects(&workspace, &["frequency", "salmon farm"])[0]["uses"]);

    let query = "SELECT sum(f.uses) FROM frequency('drought', by => 'month') f JOIN keyness($$published >= '2026-05-01'$$) USING (word)";
    assert_eq!(workspace.sql(query), workspace.sql("SELECT count(*) FROM concordance('drought')"));
    assert_eq!(
        workspace.sql("SELECT * FROM collocates('tea', 2, n => 5)"),
        workspace.rows(&["collocates", "tea", "--window", "2", "-n", "5"])
    );
    workspace.run(&["sql", "SELECT * FROM frequency(per => 'month')"]).exits(2).says("It takes: where, by");

    let explorer = Explorer::start(&workspace);
    assert_eq!(explorer.json("/api/frequency?word=drought,harvest&word=strike&by=month")["rows"], json!(months));
    let second = explorer.json("/api/concordance?word=drought&n=5&page=2");
    assert_eq!(second["rows"], json!(objects(&workspace, &["concordance", "drought", "-n", "10"])[5..]));
    explorer.get("/api/collocates?word=tea&side=up", 400);
    explorer.get("/api/collocates?word=tea&min-count=5", 400);
    let foreign = explorer.request(Method::GET, "/api/keyness?where=true").header("sec-fetch-site", "cross-site");
    assert_eq!(explorer.send(foreign).0, 403);
}

#[test]
fn graphs_of_a_field_are_compared_as_parts_and_keep_the_documents_that_another_table_chose() {
    let workspace = Workspace::new();
    workspace.ok(&["import", DISPATCHES]);
    workspace.ok(&["graph", "--per", "country", "--counts-only"]).says("Building 3 graphs, from Chile to Norway");
    workspace.ok(&["graph", "--per", "country", "--counts-only"]).says("Kept 3 graphs");
    let said = workspace.ok(&["diff", "Kenya", "Norway", "-o", "rows.csv"]).says("only in Norway").stderr;
    assert!(!said.contains("grew") && workspace.read("rows.csv").contains("\nappeared,"), "{said}");
    workspace.ok(&["diff", "Kenya", "Norway", "-o", "parts.svg"]);
    assert!(workspace.read("parts.svg").contains("more in Kenya"));

    workspace.ok(&["graph", "--counts-only"]);
    let chosen =
        "url IN (SELECT url FROM keywords JOIN words ON keyword = word WHERE word = 'tea') AND country = 'Kenya'";
    workspace.ok(&["graph", "--counts-only", "--name", "tea", "--where", chosen]);
    let why = ["why", "tea", "auction", "--snapshot", "tea"];
    let before = workspace.rows(&why);
    workspace.ok(&["prune", "--snapshot", "main"]);
    assert!(!before.is_empty() && workspace.rows(&why) == before);
    workspace
        .run(&["graph", "--name", "x", "--where", "url IN (SELECT url FROM topisc)"])
        .exits(2)
        .says("Did you mean `topics`?");
}
