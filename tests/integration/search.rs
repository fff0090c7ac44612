//! `search`, `search eval`, and their routes.

use serde_json::{Value, json};

use crate::support::{Explorer, Workspace};

fn hits(workspace: &Workspace, arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&workspace.ok(&[&["search", "--format", "json"], arguments].concat()).stdout).unwrap()
}

/// The last parts of their URLs.
fn found(workspace: &Workspace, arguments: &[&str]) -> Vec<String> {
    let name = |hit: &Value| hit["url"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    hits(workspace, arguments).iter().map(name).collect()
}

fn harbour() -> Workspace {
    let documents = [
        ("a.test/aground", 1, "en", "Ferry aground", "It struck a reef in thick fog. Nobody was hurt."),
        ("www.b.test/weather", 2, "en", "Weather", "The fog was thick, and more fogs are on the way."),
        (
            "news.b.test/fares",
            3,
            "en",
            "Fares rise",
            "Tickets for the ferries cost more, but Wi-Fi is free in the café.",
        ),
        ("c.test/virus", 4, "en", "Vitamin D", "It was tried against COVID-19 by the Bank of England's staff."),
        ("c.test/ru", 5, "ru", "Паромы", "Движение паромов остановлено."),
        ("c.test/de", 7, "de", "Hafen", "Herr Müller wartet auf das Schiff."),
        ("c.test/zh", 6, "zh", "天气", "今天北京大学有大雾，渡轮停航。"),
    ];
    let workspace = Workspace::new();
    workspace.import(&documents.map(|(url, day, language, title, text)| {
        let (url, published) = (format!("https://{url}"), format!("2026-03-0{day}T12:00:00Z"));
        json!({"url": url, "published": published, "language": language, "title": title, "text": text, "desk": day % 2})
    }));
    workspace.run(&["search", "ferry"]).exits(1).says("Run `wordloom extract`");
    workspace.ok(&["extract"]);
    workspace
}

#[test]
fn words_rank_in_any_spelling_and_phrases_must_match() {
    let workspace = harbour();
    for (query, expected) in [
        ("FERRIES", "aground fares"),
        ("thick fog", "weather aground"),
        ("fares \"in thick fog\"", "aground"),
        ("“thick fogs” \"a reef\"", "aground"),
        ("\"fog thick\"", ""),
        ("\"aground it\"", ""),
        ("what is the weather", "weather"),
        ("nobody", "aground"),
        ("wifi cafe", "fares"),
        ("\"wi fi is free\"", "fares"),
        ("\"against covid 19 by\"", "virus"),
        ("\"against covid-19\"", "virus"),
        ("\"against 19\"", ""),
        ("d", "virus"),
        ("a staff", "virus"),
        ("zeppelin more", "weather fares"),
        ("Muller", "de"),
        ("парому", "ru"),
        ("大雾", "zh"),
        ("北京", "zh"),
        ("in-the-fog", "weather aground"),
        ("D.A.", ""),
    ] {
        assert_eq!(found(&workspace, &["--plain", query]).join(" "), expected, "{query}");
    }
    let pasted = format!("\"no such phrase\" {}", "reef ".repeat(21));
    assert_eq!(found(&workspace, &["--plain", &pasted]), ["aground"]);
    let snippet = |query| hits(&workspace, &["--plain", query])[0]["snippet"].clone();
    assert_eq!(snippet("hurt"), "Nobody was **hurt**.");
    assert_eq!(snippet("covid england"), "It was tried against **COVID-19** by the Bank of **England**'s staff.");

    workspace.ok(&["search", "fog"]).says("Run `wordloom graph`");
    workspace.ok(&["search", "ferry -fares"]).says("There are no operators");
    workspace.ok(&["search", "thikc"]).says("Did you mean `thick`?").says("No document matches");
    workspace.run(&["search", "\"?\""]).exits(2).says("the query has no word");
    workspace.run(&["search", &"fog ".repeat(6_000)]).exits(2).says("20,000 bytes at most");
    // Only a search reads titles.
    assert_eq!(workspace.rows(&["frequency", "ferry"])[0].split(' ').nth(1), Some("1"));
}

#[test]
fn a_plain_score_is_bm25_with_the_title_three_times() {
    let workspace = Workspace::new();
    let record = |id, title: Option<&str>, text| json!({"id": id, "title": title, "text": text});
    workspace.import(&[
        record("a", Some("Tide"), "tide moon"),
        record("b", None, "sun"),
        record("c", None, "tide sun star"),
    ]);
    workspace.ok(&["extract"]);
    let bm25 =
        |uses: f64, length: f64| (1.0_f64 + 1.5 / 2.5).ln() * uses * 2.2 / (uses + 1.2 * (0.25 + 0.75 * length / 3.0));
    let scores =
        Vec::from_iter(hits(&workspace, &["--plain", "tide"]).iter().map(|hit| hit["score"].as_f64().unwrap()));
    assert_eq!(scores, [bm25(4.0, 5.0), bm25(1.0, 3.0)].map(|score| (score * 1e4).round() / 1e4));
}

#[test]
fn filters_select_and_pages_follow_one_another() {
    let workspace = harbour();
    for (flags, expected) in [
        (&["--host", "https://B.test/x"][..], "weather"),
        (&["--host", "*.b.test"], "fares weather"),
        (&["--host", "a.test,c.test", "--language", "RU"], "ru"),
        (&["--since", "2026-03-02", "--until", "2026-03-02"], "weather"),
        (&["--where", "desk = '1' AND day < '2026-03-04'"], "aground fares"),
    ] {
        let mut names = found(&workspace, &[&["ferry fog паром"], flags].concat());
        names.sort();
        assert_eq!(names.join(" "), expected, "{flags:?}");
    }
    let page = |number| found(&workspace, &["ferry fog паром", "-n", "3", "--page", number]);
    assert_eq!([page("1"), page("2"), page("3")].concat(), found(&workspace, &["ferry fog паром"]));
    assert_eq!(hits(&workspace, &["ferry fog паром", "-n", "3", "--page", "2"])[0]["rank"], 4);
    workspace.ok(&["search", "fog", "--host", "b.tset"]).says("No document is from `b.tset`. Did you mean `b.test`?");
    workspace.run(&["search", "fog", "--language", "klingon"]).exits(2).says("no language's code");
    workspace.run(&["search", "fog", "--where", "dsk = 1"]).exits(2).says("The fields are: desk");
    workspace.run(&["search", "fog", "--topic", "sport"]).exits(1).says("Run `wordloom classify run`");

    workspace.write(
        "labels.csv",
        "label,text\nsea,ferry reef struck\nsea,ferries tickets fares\nsky,weather fogs way\nsky,more fogs weather",
    );
    workspace.ok(&["classify", "train", "labels.csv", "--method", "linear"]);
    workspace.ok(&["classify", "run"]);
    assert_eq!(found(&workspace, &["--plain", "fog", "--topic", "Sky"]), ["weather"]);
}

#[test]
fn the_graph_finds_documents_that_lack_the_word_and_says_why() {
    let workspace = Workspace::with_demo_graph();
    let (plain, all) = (found(&workspace, &["goalkeeper", "--plain"]), hits(&workspace, &["goalkeeper", "--explain"]));
    assert!(
        plain.len() < all.len() && all.iter().all(|hit| hit["url"].as_str().unwrap().contains("football")),
        "{all:?}"
    );
    for hit in &all {
        let parts = ["own_words", "added_words", "word_vectors"].map(|name| hit[name].as_f64().unwrap());
        assert!((parts.iter().sum::<f64>() - hit["score"].as_f64().unwrap()).abs() < 1e-3 && parts[2] > 0.0, "{hit}");
    }
    assert!(all[0]["matches"].as_str().unwrap().starts_with("goalkeeper 0."), "{}", all[0]);
    let listed = workspace
        .ok(&["search", "the goalkeeper", "--explain"])
        .says("as function words: the")
        .says("Added from the graph");
    assert!(listed.stdout.contains("**goalkeeper**") && listed.stdout.contains(" own words + "), "{}", listed.stdout);
}

#[test]
fn a_series_of_updates_ranks_as_one_run_does() {
    let record = |id: usize, edition: usize| {
        let words = ["tide", "moon", "reef", "gull", "fog", "sail", "rope", "mast", "keel"];
        let text = Vec::from_iter((0..8 + id % 5).map(|place| words[(id * place + place * place + edition) % 9]));
        json!({"id": id, "title": words[id % 9], "text": format!("{} {id}", text.join(" "))})
    };
    let (updated, whole) = (Workspace::new(), Workspace::new());
    updated.import(&Vec::from_iter((0..30).map(|id| record(id, 0))));
    updated.ok(&["extract"]);
    let first = updated.list("store/segments");
    updated.import(&Vec::from_iter((26..33).map(|id| record(id, 1))));
    whole.import(&Vec::from_iter((0..33).map(|id| record(id, usize::from(id >= 26)))));
    let [one, other] = [&updated, &whole].map(|workspace| {
        workspace.ok(&["graph"]);
        hits(workspace, &["tide \"gull\"", "--explain", "-n", "40"])
    });
    assert!(one.len() > 10 && one == other, "{one:?}\n{other:?}");
    assert_eq!(updated.list("store/segments")[..1], first);
}

#[test]
fn a_file_of_queries_is_answered_and_judged() {
    let workspace = harbour();
    workspace.write("queries.csv", "ID;Text\nq1;ferry\nq2;thick fog\nq3;?\n");
    let rows = workspace.rows(&["search", "--queries", "queries.csv", "-n", "1", "--plain"]);
    let beginnings = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.split(' ').take(3)).join(" ")));
    assert_eq!(beginnings, ["q1 1 https://a.test/aground", "q2 1 https://www.b.test/weather"]);

    workspace.write("qrels", "q1 0 fares 1\nq2 0 https://www.b.test/weather 2\nq2 0 lost 2\nq9 0 fares 1\n");
    let (second, arguments) = (1.0 / 3_f64.log2(), ["search", "eval", "queries.csv", "qrels"]);
    let ndcg = (second + 1.0 / (1.0 + second)) / 2.0;
    assert_eq!(workspace.rows(&arguments)[0], format!("plain 2 {ndcg:.3} 0.75 null null null null"));
    workspace.ok(&arguments).says("1 of the 3 judgements").says("lacks 1 judged query").says("no clear difference");
    workspace.run(&["search", "--plain", "eval", "queries.csv", "qrels"]).exits(2).says("right after `search`");
    workspace.write("qrels", "1 0 fares 1");
    workspace.run(&arguments).exits(2).says("ids like `q1`, and the judgements like `1`");
    workspace.write("qrels", "q1 0 D7 1");
    workspace.run(&arguments).exits(2).says("none of the judged documents");
}

#[test]
fn the_api_searches_and_expands_as_the_command_does() {
    let workspace = Workspace::with_demo_graph();
    let explorer = Explorer::start(&workspace);
    let (answer, printed) =
        (explorer.json("/api/search?q=the+moon+tides&n=2&page=2"), hits(&workspace, &["the moon tides"]));
    assert_eq!([&answer["hits"][0]["url"], &answer["hits"][1]["score"]], [&printed[2]["url"], &printed[3]["score"]]);
    assert!(answer["hits"][0]["parts"].as_array().unwrap().iter().any(|part| part["is_match"] == true), "{answer}");
    assert_eq!(explorer.json("/api/search?q=moon&plain=true")["added"], json!([]));
    explorer.get("/api/search?q=moon&topic=sky", 404);
    assert!(explorer.get("/api/search?q=moon&hots=a", 400).contains("no parameter `hots`"));

    let expansion = explorer.json("/api/expand?q=the+moon+tides");
    assert_eq!(expansion["added"], answer["added"]);
    let expanded = expansion["expanded"].as_str().unwrap();
    for added in answer["added"].as_array().unwrap() {
        assert!(
            expanded.contains(&format!("^{}", added["boost"])) && expanded.contains(added["word"].as_str().unwrap())
        );
    }
    assert!(expanded.starts_with("the (moon OR "), "{expanded}");
    let paragraph = explorer.json(&format!("/api/expand?q={}", "The+moon+pulls+the+tides.+".repeat(100)));
    assert!(paragraph["added"].as_array().unwrap().len() >= 30);
}
