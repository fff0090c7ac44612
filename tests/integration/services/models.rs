//! The real sentence model and the real vision models, which are downloaded once.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use parquet::file::reader::SerializedFileReader;
use parquet::record::RowAccessor;
use serde_json::json;

use crate::archives::record;
use crate::support::{Answer, Explorer, Site, Workspace, stderr_until};

fn online() -> Workspace {
    let mut workspace = Workspace::new();
    workspace.set("WORDLOOM_MODELS", concat!(env!("CARGO_MANIFEST_DIR"), "/target/models"));
    let is_passed = |name: &str| {
        ["HF_", "SSL_CERT", "WORDLOOM_MODELS"].iter().any(|own| name.starts_with(own))
            || name.to_lowercase().ends_with("_proxy")
    };
    std::env::vars().filter(|(name, _)| is_passed(name)).for_each(|(name, value)| workspace.set(&name, &value));
    workspace
}

/// An analogue clock with hour marks, which shows ten past ten.
fn clock() -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let (x, y) = (x as f32 - 112.0, y as f32 - 112.0);
        let on_ray = |hour: f32, from: f32, to: f32, width: f32| {
            let (sine, cosine) = (hour * std::f32::consts::TAU / 12.0).sin_cos();
            (from..to).contains(&(x * sine - y * cosine)) && (x * cosine + y * sine).abs() < width
        };
        let is_mark = (0..12_u8).any(|hour| on_ray(hour.into(), 72.0, 88.0, 2.5));
        let is_ink = (92.0..100.0).contains(&x.hypot(y))
            || is_mark
            || on_ray(10.1, -8.0, 48.0, 4.0)
            || on_ray(2.0, -8.0, 68.0, 2.5);
        Rgb(if is_ink {
            [20; 3]
        } else if x.hypot(y) < 100.0 {
            [250; 3]
        } else {
            [190, 170, 140]
        })
    };
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_fn(224, 224, pixel).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

#[test]
fn a_picture_alone_gives_a_topic_and_a_broken_one_costs_only_itself() {
    let site = Site::new([
        ("/", Answer::html("<img src=/1.png><img src=/2.png>")),
        ("/1.png", Answer::of("image/png", &clock()[..200])),
        ("/2.png", Answer::of("image/png", clock())),
    ]);
    let workspace = online();
    workspace.crawl(&site.url("/"), &["--images"]);
    workspace.write("topics.txt", "animals\nfood\ntimekeeping: watches, hours and minutes\nsport");
    workspace.ok(&["classify", "train", "topics.txt"]);
    workspace.ok(&["classify", "run"]).says("looked at 2 new pictures").says("left out 1: a damaged picture");
    assert_eq!(workspace.sql("SELECT topic, confident FROM topics"), ["timekeeping true"]);
    let votes = workspace.rows(&["classify", "explain", &site.url("/")]);
    assert!(votes[0].starts_with("seen") && votes[0].ends_with("clock"), "{votes:?}");

    assert!(!workspace.ok(&["classify", "run", "--text-weight", "1"]).stderr.contains("looked at"));
    workspace.ok(&["classify", "run", "--picture-weight", "0"]);
    assert_eq!(workspace.sql("SELECT score, confident FROM topics"), ["0.25 false"]);
}

#[test]
fn a_picture_is_described_once_and_its_sentence_votes_and_is_found() {
    const CLOCK: &str = "A clock shows the time as 10:00.";
    const FLAG: &str = "A flag.";
    let workspace = online();
    let mut flag = Cursor::new(Vec::new());
    let stripe = |x: u32, _| Rgb([[0, 40, 150], [255; 3], [230, 30, 40]][x as usize / 50]);
    RgbImage::from_fn(150, 100, stripe).write_to(&mut flag, ImageFormat::Png).unwrap();
    let page = "<!doctype html><img src=http://cdn.test/1><img src=http://cdn.test/2>";
    let records = [("a.test/", page.as_bytes()), ("cdn.test/1", &clock()), ("cdn.test/2", &clock()[..200])];
    workspace
        .write("site.warc", records.map(|(url, body)| record("resource", &format!("http://{url}"), body)).concat());
    workspace.write("photos/1.png", flag.get_ref());
    workspace.ok(&["import", "site.warc", "photos", "--base-url", "http://b.test/"]);
    workspace.write("topics.txt", "countries: nations and their flags\ntimekeeping: watches, hours and minutes\nsport");
    workspace.ok(&["classify", "train", "topics.txt"]);

    // With one thread, it takes one picture at a time.
    let describe = ["classify", "run", "--vision-model", "smolvlm"];
    let mut killed = workspace.command(&describe).env("RAYON_NUM_THREADS", "1").spawn().unwrap();
    stderr_until(&mut killed, "A description takes");
    killed.kill().unwrap();
    killed.wait().unwrap();
    workspace.ok(&describe).says("looked at 2 new pictures").says("left out 1: a damaged picture");
    let described = || workspace.sql("SELECT url, image_url, description FROM descriptions");
    // Python's transformers writes the same.
    let sentences = [
        format!("http://a.test/ http://cdn.test/1 {CLOCK}"),
        format!("http://b.test/1.png http://b.test/1.png {FLAG}"),
    ];
    assert_eq!(described(), sentences);
    assert_eq!(workspace.sql("SELECT topic FROM topics ORDER BY url"), ["timekeeping", "countries"]);
    let votes = workspace.rows(&["classify", "explain", "http://a.test/"]);
    assert!(votes[0].starts_with("seen") && votes[0].ends_with(CLOCK), "{votes:?}");
    assert_eq!(Explorer::start(&workspace).json("/api/page?url=http://a.test/")["pictures"][0]["description"], CLOCK);

    let found = |query| workspace.rows(&["search", query, "--plain"]);
    let snippet = format!("[Picture] {}", CLOCK.replace("clock", "**clock**"));
    assert!(matches!(&found("clocks")[..], [hit] if hit.contains("a.test") && hit.ends_with(&snippet)));
    assert!(workspace.rows(&["search", "wristwatch", "--sentence-model", "english"])[0].contains("a.test"));
    assert_eq!(workspace.rows(&["frequency"]), [""; 0]);

    workspace.ok(&["classify", "run", "--picture-weight", "0"]);
    assert_eq!(described(), sentences);
    // Only the damaged one is tried again.
    workspace.ok(&describe).says("looked at 1 new picture");

    let newest = workspace.list("store/topics").pop().unwrap();
    std::fs::remove_dir_all(workspace.path(format!("store/topics/{newest}/descriptions"))).unwrap();
    workspace.ok(&["check", "--repair"]);
    workspace.ok(&["prune", "--keep", "0s"]);
    assert_eq!((described(), found("clocks").len()), (sentences.to_vec(), 1));

    workspace.ok(&["forget", "--host", "cdn.test"]);
    workspace.ok(&["check"]);
    assert_eq!((described(), found("clocks").len(), found("flags").len()), (sentences[1..].to_vec(), 0, 1));
}

#[test]
fn the_built_in_topics_need_no_training_and_an_example_teaches_a_name() {
    let workspace = online();
    let record = |id: &str, text: &str| json!({"id": id, "text": text});
    workspace.import(&[
        record("a", "Knead the dough, let it rise overnight, and bake the loaf in a hot oven."),
        record("b", "The probe entered orbit around Jupiter and photographed two of its moons."),
    ]);
    workspace.ok(&["classify", "run"]).says("the built-in topics are used");
    assert_eq!(workspace.sql("SELECT topic FROM topics ORDER BY url"), ["food", "space"]);

    workspace.write(
        "few.csv",
        "label,text\nx1,A telescope has found a distant planet.\nx2,Simmer the soup and serve it with bread.",
    );
    workspace.ok(&["classify", "train", "few.csv"]).says("by the sentence model");
    workspace.ok(&["classify", "run"]);
    assert_eq!(workspace.sql("SELECT topic FROM topics ORDER BY url"), ["x2", "x1"]);

    workspace.ok(&["classify", "train", "--built-in"]).says("25 topics");
    workspace.import(&[record("c", "Der Teig geht über Nacht auf, und dann wird das Brot im heißen Ofen gebacken.")]);
    workspace.ok(&["classify", "run"]).says("reads only English").says("`de`");
    assert_eq!(workspace.sql("SELECT topic FROM topics ORDER BY url LIMIT 2"), ["food", "space"]);
}

#[test]
fn a_search_finds_by_meaning_and_embeds_each_document_once() {
    let workspace = online();
    let record = |url: &str, text: &str| json!({"url": format!("http://{url}"), "text": text});
    workspace.import(&[
        record("a.test/bread", "Knead the dough, let it rise overnight, and bake the loaf in a hot oven."),
        record("b.test/probe", "The probe entered orbit around Jupiter and photographed two of its moons."),
    ]);
    workspace.ok(&["extract"]);
    let search = |query| ["search", query, "--sentence-model", "english", "-n", "1"];
    assert_eq!(workspace.rows(&["search", "spacecraft"]), [""; 0]);
    workspace
        .ok(&[&search("spacecraft")[..], &["--explain"]].concat())
        .says("Embedding 2 documents")
        .says("No word was added");
    assert!(workspace.rows(&search("spacecraft"))[0].contains("b.test/probe"));

    workspace.import(&[record("b.test/match", "The striker scored twice in the second half.")]);
    workspace.ok(&["extract"]);
    workspace.ok(&search("football")).says("Embedding 1 document ");
    let again = workspace.ok(&search("football"));
    assert!(again.stdout.contains("b.test/match") && !again.stderr.contains("Embedding"), "{}", again.stderr);

    workspace.ok(&["forget", "--host", "b.test"]);
    workspace.ok(&["check"]);
    let folder = format!("store/embeddings/{}", workspace.list("store/embeddings")[0]);
    let urls = |file: &String| {
        let reader = SerializedFileReader::try_from(workspace.path(format!("{folder}/{file}")).as_path()).unwrap();
        Vec::from_iter(reader.into_iter().map(|row| row.unwrap().get_string(0).unwrap().clone()))
    };
    let kept = Vec::from_iter(workspace.list(&folder).iter().flat_map(urls));
    assert_eq!(kept, ["http://a.test/bread"]);
}

#[test]
fn the_multilingual_model_joins_reports_across_languages_and_embeds_each_once() {
    let reports = [
        ("en", "A ferry ran aground in thick fog on Monday, and lifeboats took all of its passengers ashore."),
        (
            "ru",
            "В понедельник паром сел на мель в густом тумане. Спасательные шлюпки доставили всех пассажиров на берег.",
        ),
        ("de", "Eine Fähre ist im dichten Nebel auf Grund gelaufen. Rettungsboote brachten die Fahrgäste an Land."),
        ("en", "Bakers went on strike over night wages, and the union said that bread would be scarce."),
        ("ru", "Пекари объявили забастовку из-за оплаты ночных смен. Профсоюз предупредил о нехватке хлеба."),
        ("de", "Ein neunjähriges Mädchen hat den Schachpokal gewonnen."),
    ];
    let record =
        |(id, (language, text))| json!({"id": id, "language": language, "text": text, "published": "2026-03-02"});
    let workspace = online();
    workspace.import(&Vec::from_iter(reports.into_iter().enumerate().map(record)));
    workspace.ok(&["news", "build"]).says("6 stories");
    for embedded in ["Embedded 6 articles", "Embedded 0 articles"] {
        workspace.ok(&["news", "build", "--sentence-model=multilingual"]).says(embedded);
        let stories = workspace
            .sql("SELECT string_agg(url, '' ORDER BY url) AS urls FROM articles GROUP BY story_id ORDER BY urls");
        assert_eq!(stories, ["012", "34", "5"]);
    }
}
