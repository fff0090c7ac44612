//! `classify` with a linear model, and what uses its topics. `services/models.rs` has the pretrained models.

use serde_json::{Value, json};

use crate::support::{Explorer, Workspace, gzip};

const WORDS: [(&str, [&str; 6]); 3] = [
    ("food", ["flour", "oven", "butter", "dough", "recipe", "sauce"]),
    ("space", ["planet", "orbit", "comet", "rocket", "galaxy", "telescope"]),
    ("sport", ["goal", "referee", "striker", "league", "penalty", "stadium"]),
];

/// Four of the topic's words, and one of the text's own.
fn text(topic: usize, number: usize) -> String {
    let words = [0, 1, 2, 4].map(|step| WORDS[topic].1[(number + step) % 6]);
    format!("The {} and the {} had a {} with the {} of place{number}.", words[0], words[1], words[2], words[3])
}

fn examples() -> impl Iterator<Item = (&'static str, String)> {
    (0..60).map(|number| (WORDS[number % 3].0, text(number % 3, number / 3)))
}

fn trained() -> Workspace {
    let workspace = Workspace::new();
    let lines: String =
        examples().map(|(label, text)| format!("{}\n", json!({"label": label, "text": text}))).collect();
    workspace.write("train.jsonl.gz", gzip(lines));
    workspace.ok(&["classify", "train", "train.jsonl.gz"]).says("a linear model").says("as model 1");
    workspace
}

fn record(name: &str, text: String) -> Value {
    json!({"url": format!("http://a.test/{name}"), "title": name, "text": text, "language": "en"})
}

const TOPICS: &str = "SELECT substr(url, 15), topic, confident FROM topics ORDER BY url, rank";

#[test]
fn each_kind_of_file_trains_a_version_and_eval_shows_the_confusion() {
    let workspace = trained();
    workspace.write(
        "train.csv",
        examples().fold("text,label\r\n".to_owned(), |all, (label, text)| format!("{all}\"{text}\",{label}\r\n")),
    );
    examples().zip(0..).for_each(|((label, text), number)| {
        workspace.write(&format!("folder/{label}/{number}.html"), format!("<p>{text}"))
    });
    workspace.ok(&["classify", "train", "train.csv", "--weighting", "bm25"]).says("as model 2");
    workspace.ok(&["classify", "train", "folder"]).says("3 topics and 60 examples");

    workspace
        .write("test.csv", format!("label,text\nfood,{}\nfood,{}\nsport,{}", text(0, 99), text(2, 98), text(2, 97)));
    for version in ["1", "2", "3"] {
        let expected = ["food 2 1.0 0.5 null 1 0 1", "sport 1 0.5 1.0 null 0 0 1", "(all) 3 null null 0.6667 1 0 2"];
        let rows = workspace.rows(&["classify", "eval", "test.csv", "--model", version]);
        assert_eq!(rows, expected.map(|row| format!("{version} {row}")));
    }
    workspace.run(&["classify", "eval", "test.csv", "--model", "4"]).exits(2).says("the newest is 3");
}

#[test]
fn bad_examples_are_explained() {
    let workspace = Workspace::new();
    let train = |text: &str| {
        workspace.write("file", text);
        workspace.run(&["classify", "train", "file"])
    };
    train("label,text\nsport,a goal\nsport,a match").exits(2).says("only one class, `sport`");
    train("{\"label\": \" \", \"text\": \"a goal\"}").exits(2).says("file, line 1: the label is empty");
    assert!(!workspace.path("store").exists());
}

#[test]
#[cfg(not(feature = "models"))]
fn a_build_without_the_models_says_how_to_get_them() {
    let workspace = Workspace::new();
    workspace.write("file", "sport\nfood");
    workspace.run(&["classify", "train", "file"]).exits(1).says("leaves out the feature `models`").says("FEATURES=all");
}

#[test]
#[cfg(feature = "models")]
fn a_missing_model_is_explained() {
    use crate::support::{Answer, Site};

    let (mut workspace, hub) = (Workspace::new(), Site::new([]));
    workspace.set("HF_ENDPOINT", &hub.url("/"));
    let train = |text: &str| {
        workspace.write("file", text);
        workspace.run(&["classify", "train", "file"])
    };
    train("sport\nfood").exits(1).says("cannot be downloaded: HTTP 404").says("--sentence-model FOLDER");
    let _hub = hub.with_rule(|_| Some(Answer::text("{}")));
    train("sport\nfood").exits(1).says("came with the wrong checksum");
    assert!(!workspace.path("store").exists());

    workspace.set("HF_HUB_OFFLINE", "1");
    workspace.import(&[record("a", text(0, 0))]);
    workspace.run(&["classify", "run"]).exits(1).says("all-MiniLM-L6-v2 is not in").says("Run again online");
    workspace.run(&["sql", "SELECT * FROM topics"]).exits(1).says("Run `wordloom classify run`");
    workspace.run(&["classify", "run", "--text-weight=0", "--picture-weight=0"]).exits(2).says("both weights are 0");
}

#[test]
fn only_new_documents_are_classified_and_a_misfit_is_not_confident() {
    let workspace = trained();
    let mixed = format!(
        "<meta name=keywords content='news, Sports'><p>{} {} A <b>comet</b> and a planet.",
        text(2, 1),
        text(2, 2)
    );
    workspace.import(&[record("bread", text(0, 70)), json!({"url": "http://a.test/mixed", "html": mixed})]);
    workspace.ok(&["classify", "run"]).says("Classified 2 new documents of 2");
    workspace
        .import(&[record("odd", "Quarterly zebras yodel under the sofa.".to_owned()), record("bread", text(1, 70))]);
    workspace.ok(&["classify", "run"]).says("Classified 2 new documents of 3");
    let rows = workspace.sql(TOPICS);
    assert!(rows[..2] == ["bread space true", "mixed sport true"] && rows[2].ends_with(" false"), "{rows:?}");

    workspace.ok(&["classify", "run", "--top", "3"]).says("Classified 0 new documents");
    assert_eq!(workspace.sql("SELECT DISTINCT count(*), round(sum(score), 3) FROM topics GROUP BY url"), ["3 1.0"]);
    workspace.ok(&["classify", "run", "--new"]);
    assert_eq!(workspace.sql(TOPICS)[..2], ["bread space true", "mixed space false"]);

    let votes = workspace.rows(&["classify", "explain", "a.test/mixed"]);
    let has = |start: &str, word: &str| votes.iter().any(|row| row.starts_with(start) && row.contains(word));
    assert!(
        has("emphasis 1.0 space", "comet") && has("body 1.0 sport", "striker") && has("page null sport", "confident"),
        "{votes:?}"
    );

    workspace.write("job.toml", "[classify]\nweights = { body = 0 }");
    workspace.ok(&["--job", "job.toml", "classify", "run"]).says("Classifying all documents again");
    assert!(workspace.sql(TOPICS)[1].starts_with("mixed space"));
    workspace.ok(&["forget", "--host", "a.test"]);
    assert_eq!(workspace.sql(TOPICS), [""; 0]);
}

#[test]
fn a_new_model_with_a_deleted_ones_number_judges_afresh() {
    let workspace = trained();
    workspace.import(&[record("bread", text(0, 70))]);
    workspace.ok(&["classify", "run"]);
    std::fs::remove_dir_all(workspace.path("store/models")).unwrap();
    workspace.write(
        "new.csv",
        examples().fold("text,label".to_owned(), |all, (label, text)| format!("{all}\n{text},my {label}")),
    );
    workspace.ok(&["classify", "train", "new.csv"]).says("as model 1");
    workspace.ok(&["classify", "run"]);
    assert_eq!(workspace.sql(TOPICS), ["bread my food true"]);
}

#[test]
fn topics_filter_a_graph_and_show_in_the_explorer() {
    let workspace = trained();
    let mut records: Vec<Value> =
        (0..9).map(|own| record(&format!("{}{}", WORDS[own % 3].0, own / 3), text(own % 3, own / 3))).collect();
    records[0]["title"] = "<b>bold</b>".into();
    workspace.import(&records);
    workspace.run(&["graph", "--topic", "food"]).exits(1).says("Run `wordloom classify run`");
    let similar =
        |url| workspace.rows(&["similar", url, "-n", "2"]).iter().map(|row| row[16..20].to_owned()).collect::<Vec<_>>();
    assert_eq!(similar("a.test/food1"), ["food"; 2]);
    workspace.ok(&["classify", "run"]);
    assert_eq!(similar("http://a.test/space0"), ["spac"; 2]);
    workspace.run(&["similar", "a.test/none"]).exits(1).says("is no document");

    workspace.run(&["graph", "--topic", "spot"]).exits(2).says("`sport`");
    workspace.ok(&["graph", "--topic", "Food"]).says("of 3 documents");
    workspace.ok(&["graph", "--exclude-topic", "food", "--name", "rest"]).says("of 6 documents");
    let words = |snapshot| {
        workspace.rows(&["sql", "--snapshot", snapshot, "SELECT word FROM words WHERE word IN ('oven', 'orbit')"])
    };
    assert_eq!([words("topic-food"), words("rest")], [["oven"], ["orbit"]]);
    assert!(workspace.ok(&["why", "oven", "butter", "--snapshot", "topic-food"]).stdout.contains("a.test/food"));

    let explorer = Explorer::start(&workspace);
    assert_eq!(explorer.json("/api/topics")["topics"][0], json!({"topic": "food", "documents": 3, "confident": 3}));
    assert_eq!(explorer.json("/api/page?url=a.test/food1")["topics"][0]["topic"], "food");
    for path in ["/topic?name=food", "/page?url=a.test/food0", "/page?url=a.test/food1"] {
        let page = explorer.get(path, 200);
        assert!(page.contains("bold") && !page.contains("<b>"), "{path}");
    }
    explorer.get("/page?url=a.test/none", 404);
}
