//! `news build` and `news top`.

use serde_json::{Value, json};

use crate::support::{Answer, Explorer, Site, Workspace};

pub(crate) const FERRY: [&str; 3] = [
    "The ferry Maren ran aground off Skarvik harbour on Monday in thick fog, and the coastguard took all 212 passengers ashore \
     in lifeboats. Captain Ulla Brandt said that the radar had failed minutes before the ferry struck the reef near the lighthouse.",
    "Coastguard lifeboats rescued 212 passengers from the Maren after the ferry hit a reef outside Skarvik in fog. \
     Its captain, Ulla Brandt, blamed the radar, and an inquiry has begun.",
    "Tugs have pulled the ferry Maren off the reef at Skarvik. Divers will inspect the hull, while the inquiry hears Captain Brandt on the radar.",
];
pub(crate) const BAKERY: [&str; 2] = [
    "Bakers at Holm Mills went on strike over night wages, and the union said that Torvald bread would be scarce by Friday.",
    "Bread is scarce in Torvald as the strike of Holm Mills bakers goes on. The union wants higher wages for night work.",
];

fn record(url: &str, hour: u32, text: &str) -> Value {
    let published = format!("2026-03-{:02}T{:02}:00:00Z", 1 + hour / 24, hour % 24);
    json!({"url": format!("https://{url}"), "published": published, "language": "en", "text": text})
}

const STORY_OF_EACH: &str = "SELECT replace(url, 'https://', ''), story_id FROM articles ORDER BY url";

#[test]
fn each_event_is_told_once_and_keeps_its_id_as_articles_arrive() {
    let workspace = Workspace::new();
    workspace.import(&[record("wire.test/ferry", 10, FERRY[0]), record("a.test/bakery", 11, BAKERY[0])]);
    workspace.run(&["news", "top"]).exits(1).says("Run `wordloom news build`");
    workspace.ok(&["news", "build"]).says("2 stories (2 new) from 2 articles");
    assert_eq!(workspace.sql(STORY_OF_EACH), ["a.test/bakery 2", "wire.test/ferry 1"]);

    // One is older than all that came before, and one is the wire's report with a line added.
    let later = [
        record("b.test/bakery", 1, BAKERY[1]),
        record("www.b.test/ferry", 12, FERRY[1]),
        record("b.test/tugs", 30, FERRY[2]),
        record("a.test/copy", 13, &format!("{} (Wire)", FERRY[0])),
        record("c.test/chess", 2, "Ines Okoro, who is nine, won the chess cup of the Northern League."),
    ];
    workspace.import(&later);
    workspace.ok(&["news", "build"]).says("Extracted 5 new pages").says("3 stories (1 new) from 7 articles");
    let expected = [
        "a.test/bakery 2",
        "a.test/copy 1",
        "b.test/bakery 2",
        "b.test/tugs 1",
        "c.test/chess 3",
        "wire.test/ferry 1",
        "www.b.test/ferry 1",
    ];
    assert_eq!(workspace.sql(STORY_OF_EACH), expected);
    assert_eq!(
        workspace.sql("SELECT url, duplicate_of FROM articles WHERE duplicate_of IS NOT NULL"),
        ["https://a.test/copy https://wire.test/ferry"]
    );
    let ranking = "SELECT story_id, articles, sources FROM stories ORDER BY importance DESC";
    assert_eq!(workspace.sql(ranking), ["1 4 3", "2 2 2", "3 1 1"]);
    assert!(workspace.rows(&["news", "top", "-n", "1"])[0].starts_with("1 1 "));

    workspace.write("job.toml", "[news]\nweights = { 'www.c.test' = 500 }");
    workspace.ok(&["--job", "job.toml", "news", "build"]).says("(0 new)");
    assert_eq!((workspace.sql(ranking)[0].as_str(), workspace.list("store/news").len()), ("3 1 1", 2));
    workspace.ok(&["forget", "--host", "c.test"]);
    assert_eq!(
        workspace
            .sql("SELECT url FROM articles WHERE story_id = 3 UNION ALL SELECT url FROM stories WHERE story_id = 3"),
        [""; 0]
    );
}

#[test]
fn the_ids_in_the_atom_feed_last_and_are_no_other_stores() {
    let ids = |workspace: &Workspace| {
        workspace.import(&[record("wire.test/ferry", 10, FERRY[0])]);
        workspace.ok(&["news", "build"]);
        let feed = Explorer::start(workspace).get("/news.atom", 200);
        feed.lines().filter(|line| line.starts_with("<id>")).map(str::to_owned).collect::<Vec<_>>()
    };
    let workspace = Workspace::new();
    let first = ids(&workspace);
    assert_eq!((first.len(), ids(&workspace)), (2, first.clone()));
    assert!(ids(&Workspace::new()).iter().all(|id| !first.contains(id)));
}

#[test]
fn the_same_words_a_month_later_are_another_story() {
    let workspace = Workspace::new();
    workspace.import(&[record("a.test/1", 1, BAKERY[0]), record("a.test/2", 30 * 24, BAKERY[1])]);
    workspace.ok(&["news", "build"]).says("2 stories");
}

#[test]
fn an_item_is_an_article_whatever_became_of_its_page_and_a_listing_is_none() {
    let item = |path: &str| {
        format!(
            "<item><title>On {path}</title><link>/{path}</link><description>Summary of {path}.</description><pubDate>1 Mar 2024 10:00 GMT</pubDate></item>"
        )
    };
    let feed = format!("<rss><channel>{}</channel></rss>", ["moved", "gone", "stub", "hidden"].map(item).concat());
    let teaser =
        |text: &&str| format!("<h2><a href=/own>A headline that leads elsewhere</a></h2><p>{}</p>", &text[..100]);
    let site = Site::new([
        ("/feed", Answer::text(feed)),
        ("/moved", Answer::redirect("/whole")),
        (
            "/whole",
            Answer::html(format!(
                "<meta name=author content=Ada><h1>Ferry</h1><p>{}<figure><figcaption>A photo.",
                FERRY[0]
            )),
        ),
        ("/stub", Answer::html("<p>Subscribe today to read this and all of our other stories.")),
        ("/hidden", Answer::html(format!("<meta name=robots content=noindex><p>{}", FERRY[1]))),
        ("/", Answer::html("<a href=/section>Section</a> <a href=/own>Own</a>")),
        ("/section", Answer::html(FERRY.iter().chain(&BAKERY).map(teaser).collect::<String>())),
        ("/own", Answer::html(format!("<h1>Strike</h1><div>2 March 2024</div><p>{}<p>{}", BAKERY[0], BAKERY[1]))),
    ]);
    let workspace = Workspace::new();
    workspace.ok(&["news", "poll", &site.url("/feed"), &site.url("/"), "--delay=0s"]);
    workspace.ok(&["news", "build"]);
    let query = "SELECT url, title, author, CAST(published AS DATE), right(text, 14) FROM articles ORDER BY url";
    let expected = [
        "/gone On gone null 2024-03-01 mmary of gone.",
        "/hidden On hidden null 2024-03-01 ary of hidden.",
        "/own Strike null 2024-03-02 or night work.",
        "/stub On stub null 2024-03-01 mmary of stub.",
        "/whole On moved Ada 2024-03-01 he lighthouse.",
    ];
    assert_eq!(site.relative(workspace.sql(query)), expected);
    let of_items = "SELECT url, CAST(published AS DATE) FROM documents WHERE text LIKE '%Summary of%' ORDER BY url";
    assert_eq!(site.relative(workspace.sql(of_items)), ["/gone 2024-03-01", "/hidden 2024-03-01"]);
}

#[test]
fn a_feed_without_pages_gives_stories_a_graph_and_topics() {
    let items: String = BAKERY.iter().map(|text| format!("<item><description>{text}</description></item>")).collect();
    let (site, workspace) =
        (Site::new([("/feed", Answer::text(format!("<rss><channel>{items}</channel></rss>")))]), Workspace::new());
    workspace.ok(&["news", "poll", &site.url("/feed"), "--delay=0s"]);
    workspace.ok(&["news", "build"]).says("1 story (1 new) from 2 articles");
    workspace.ok(&["graph"]).says("of 2 documents");
    assert_eq!(workspace.sql("SELECT count(*) FROM keywords WHERE keyword = 'bread'"), ["2"]);
    let examples = [("work", BAKERY[0]), ("work", BAKERY[1]), ("sea", FERRY[0]), ("sea", FERRY[1])];
    workspace.write(
        "examples.jsonl",
        examples.map(|(label, text)| json!({"label": label, "text": text}).to_string()).join("\n"),
    );
    workspace.ok(&["classify", "train", "examples.jsonl", "--method=linear"]);
    workspace.ok(&["classify", "run"]);
    assert_eq!(workspace.sql("SELECT topic FROM topics"), ["work"; 2]);
    workspace.ok(&["classify", "explain", &workspace.sql("SELECT url FROM topics")[0]]);
    assert!(!workspace.ok(&["status"]).stderr.contains("no pages"));
    workspace.ok(&["prune", "--keep=0s"]);
    workspace.ok(&["check"]);
}

#[test]
fn forgetting_a_feed_takes_the_text_that_it_gave_to_another_hosts_url() {
    let item = format!("<item><link>http://closed.test/a</link><description>{}</description></item>", BAKERY[0]);
    let (site, workspace) =
        (Site::new([("/feed", Answer::text(format!("<rss><channel>{item}</channel></rss>")))]), Workspace::new());
    workspace.import(&[record("wire.test/ferry", 10, FERRY[0])]);
    let resolve = format!("--resolve=closed.test={}", site.address);
    let other = format!("<rss><channel><item><description>{}</description></item></channel></rss>", BAKERY[1]);
    site.set("/other", Answer::text(other));
    let others = format!("--resolve=other.test={}", site.address);
    workspace.ok(&["news", "poll", &site.url("/feed"), "http://other.test/other", "--delay=0s", &resolve, &others]);
    workspace.ok(&["news", "build"]).says("from 3 articles");
    workspace.ok(&["graph"]);
    workspace.ok(&["forget", "--host", "127.0.0.1"]);
    assert_eq!(
        workspace.sql("SELECT host FROM documents UNION SELECT source FROM articles ORDER BY 1"),
        ["other.test", "wire.test"]
    );
    workspace.ok(&["check"]);
}

#[test]
fn reports_that_share_only_a_formula_are_no_story() {
    let firms = ["Alvik", "Borsund", "Castel", "Dorrum", "Elvey", "Farnum", "Alvik"];
    let report = |(place, firm): (usize, &&str)| {
        let title = format!("{} INC 3RD QTR NET{}", firm.to_uppercase(), if place == 6 { " CORRECTED" } else { "" });
        let text = format!(
            "Quarterly net profit of {firm} was {}1 cts a share vs {place}7 cts, on higher sales and revenues.",
            place + 2
        );
        json!({"id": place, "title": title, "text": text, "language": "en", "published": "2026-03-01"})
    };
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter(firms.iter().enumerate().map(report)));
    workspace.ok(&["news", "build"]).says("6 stories");
    assert_eq!(workspace.sql("SELECT count(DISTINCT story_id) FROM articles WHERE title LIKE 'ALVIK%'"), ["1"]);
}

#[test]
fn a_period_ranks_its_stories_by_reach_and_size_and_a_threshold_parts_them() {
    let workspace = Workspace::new();
    let ferry = [1, 2, 30].into_iter().zip(FERRY).map(|(hour, text)| record(&format!("a.test/{hour}"), hour, text));
    let others =
        [record("a.test/bakery", 9 * 24, BAKERY[0]), json!({"id": "chess", "text": "Ines Okoro won the chess cup."})];
    workspace.import(&Vec::from_iter(ferry.chain(others)));
    workspace.ok(&["news", "build"]);
    let sizes = |arguments: &[&str]| {
        let rows: Value =
            serde_json::from_str(&workspace.ok(&[&["news", "top", "--format=json"], arguments].concat()).stdout)
                .unwrap();
        Vec::from_iter(rows.as_array().unwrap().iter().map(|row| row["articles"].as_u64().unwrap()))
    };
    assert_eq!(sizes(&[]), [1, 3, 1]);
    assert_eq!(sizes(&["--since=2026-03-01"]), [3, 1]);
    assert_eq!(sizes(&["--until=2026-03-01", "--source=www.a.test"]), [2]);
    workspace.ok(&["news", "top", "--since=2027-01-01"]).says("No article passes").says("1 article without a date");
    workspace.run(&["news", "top", "--since=2026-03-02", "--until=2026-03-01"]).exits(2).says("swap them");
    let page = Explorer::start(&workspace).get("/news?since=2026-03-01&n=1", 200);
    assert!(
        page.contains("value=\"2026-03-01\"") && page.contains("1 to 1 of 2 stories") && page.contains("3 articles")
    );

    workspace.ok(&["news", "build", "--threshold=2"]).says("5 stories");
    workspace.run(&["news", "build", "--threshold=30"]).exits(2).says("from 0.1 to 2");
}
