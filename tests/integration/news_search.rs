//! `news search`.

use serde_json::json;

use crate::support::{Explorer, Workspace};

fn found(workspace: &Workspace, arguments: &[&str]) -> Vec<String> {
    let rows = workspace.rows(&[&["news", "search"], arguments].concat());
    rows.iter().map(|row| row.split("https://").nth(1).unwrap().split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn words_rank_and_phrases_and_filters_select() {
    let wire = "A ferry struck a reef in thick fog off Skarvik on Monday, and the coastguard took all of its passengers ashore in two lifeboats";
    let articles = [
        ("a.test/wire", 1, "en", "Ferry aground", wire.to_owned()),
        ("www.b.test/copy", 2, "en", "Ship aground", format!("{wire} before dawn.")),
        ("b.test/fog", 3, "en", "Weather", "The fog was thick, and more fogs are on the way.".to_owned()),
        ("c.test/fares", 4, "en", "Ferries to cost more", "Ferry fares rise.".to_owned()),
        ("c.test/ru", 5, "ru", "Паромы", "Движение паромов остановлено.".to_owned()),
    ];
    let workspace = Workspace::new();
    workspace.import(&articles.map(|(url, day, language, title, text)| {
        let (url, published) = (format!("https://{url}"), format!("2026-03-0{day}T12:00:00Z"));
        json!({"url": url, "published": published, "language": language, "title": title, "text": text})
    }));
    workspace.run(&["news", "search", "ferry"]).exits(1).says("Run `wordloom news build`");
    workspace.ok(&["news", "build"]);

    assert_eq!(found(&workspace, &["FERRIES"]), ["c.test/fares", "a.test/wire"]);
    assert_eq!(found(&workspace, &["thick", "fog"]), ["b.test/fog", "a.test/wire"]);
    assert_eq!(found(&workspace, &["fares \"in thick fog\""]), ["a.test/wire"]);
    assert_eq!(found(&workspace, &["reef", "--source", "b.test"]), ["www.b.test/copy"]);
    assert_eq!(found(&workspace, &["ferry fog", "--since", "2026-03-03", "--until", "2026-03-03"]), ["b.test/fog"]);
    assert_eq!(found(&workspace, &["парому"]), ["c.test/ru"]);
    assert_eq!(found(&workspace, &["reef", "--source", "https://WWW.b.test:8080/feed"]), ["www.b.test/copy"]);
    workspace.ok(&["news", "search", "reef", "--source", "b.tset"]).says("no article is from `b.tset`");
    workspace.run(&["news", "search", "reef", "--since", "2026-03-04", "--until", "2026-03-03"]).exits(2).says("swap");
    workspace.ok(&["news", "search", "ferry -fares"]).says("There are no operators");
    workspace.ok(&["news", "search", "zeppelin"]).says("No article matches");
    workspace.run(&["news", "search", "\"?\""]).exits(2).says("the query has no word");
    workspace.run(&["news", "search", "reef", "--expand"]).exits(1).says("Run `wordloom graph`");
}

#[test]
fn the_graph_finds_articles_that_lack_the_word() {
    let workspace = Workspace::with_demo_graph();
    workspace.ok(&["news", "build"]);
    let count = |flags: &[&str]| workspace.rows(&[&["news", "search", "goalkeeper", "-n", "60"], flags].concat()).len();
    assert!(0 < count(&[]) && count(&[]) < count(&["--expand"]));
}

#[test]
fn a_running_explorer_shows_nothing_of_a_forgotten_site() {
    let workspace = Workspace::new();
    let articles = [("a.test/1", "Quaxley wins"), ("a.test/2", "Quaxley retires at last"), ("b.test/1", "Fog lifts")];
    workspace
        .import(&articles.map(|(url, text)| json!({"url": format!("https://{url}"), "title": text, "text": text})));
    workspace.ok(&["news", "build"]);
    let explorer = Explorer::start(&workspace);
    let found = || explorer.json("/api/articles?q=quaxley")["articles"].as_array().unwrap().len();
    assert_eq!(found(), 2);
    workspace.ok(&["news", "search", "quaxly"]).says("Did you mean `quaxley`?");

    workspace.ok(&["forget", "--host", "a.test", "--no-rebuild"]);
    assert_eq!(found(), 0);
    assert!(!workspace.ok(&["news", "search", "quaxly"]).stderr.contains("quaxley"));
}

#[test]
fn a_later_build_indexes_only_what_changed() {
    let article = |id: usize, text: &str| json!({"url": format!("https://a.test/{id}"), "title": format!("No. {id}"), "text": text});
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter(
        (0..9).map(|id| article(id, &format!("Berth {id} is {}.", ["foggy", "free"][id.min(1)]))),
    ));
    workspace.ok(&["news", "build"]);
    workspace.import(&[article(0, "The sun is out."), article(9, "Fog is back, and it is foggy.")]);
    workspace.ok(&["news", "build"]);
    let newest = workspace.list("store/news").pop().unwrap();
    assert_eq!(workspace.list(&format!("store/news/{newest}/segments")), ["0000", "0001"]);
    workspace.ok(&["news", "build"]);
    assert_eq!([found(&workspace, &["foggy"]), found(&workspace, &["\"berth 4\""])], [["a.test/9"], ["a.test/4"]]);
    workspace.ok(&["check"]);
}
