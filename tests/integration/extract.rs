use serde_json::json;

use crate::support::{Answer, Site, Workspace, page};

fn tables(workspace: &Workspace) -> [Vec<String>; 3] {
    [
        "SELECT url, title, language, text, blocks, duplicate_of FROM documents ORDER BY url",
        "SELECT * FROM keywords ORDER BY url, rank",
        "SELECT * FROM links ORDER BY source_url, target_url",
    ]
    .map(|query| workspace.sql(query))
}

#[test]
fn a_series_of_extracts_reads_each_page_once_and_equals_a_full_one() {
    let (stepwise, at_once) = (Workspace::new(), Workspace::new());
    let steps = [
        json!({"url": "b", "text": "Glaciers carve the valleys.", "links": ["a", "c"]}),
        json!({"url": "a", "text": "Glaciers carve the valleys."}),
        json!({"url": "c", "text": "Rivers fill the lakes."}),
        json!({"url": "a", "text": "Winds shape the dunes."}),
    ];
    for step in &steps {
        stepwise.import(std::slice::from_ref(step));
        stepwise.ok(&["extract"]).says("Extracted 1 new page");
    }
    stepwise.ok(&["extract"]).says("No new pages");
    at_once.import(&steps);
    at_once.ok(&["extract"]).says("3 documents (0 duplicates)");
    assert_eq!(tables(&stepwise), tables(&at_once));
}

#[test]
fn other_settings_read_the_pages_again_and_say_why() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "text": "Glaciers carve valleys, and rivers fill lakes."})]);
    workspace.ok(&["extract"]);
    workspace.ok(&["extract", "--keywords", "2"]).says("Extracting again").says("keywords");
    assert_eq!(workspace.sql("SELECT rank FROM keywords ORDER BY rank"), ["1", "2"]);
}

#[test]
fn a_bad_page_costs_only_itself_and_is_counted_with_its_reason() {
    let site = Site::new([
        ("/", page("The harbour is open.", &["/deep", "/binary", "/empty", "/hidden", "/cyrillic"])),
        ("/deep", Answer::html("<div>".repeat(100_000))),
        ("/binary", Answer::html([0, 159, 146, 150])),
        ("/empty", Answer::html("<script>draw()</script>")),
        ("/hidden", page("A secret.", &[]).with("x-robots-tag", "noindex")),
        ("/cyrillic", Answer::of("text/html; charset=koi8-r", *b"<p>\xed\xcf\xd2\xc5</p>")),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);
    let mut outcome = workspace.ok(&["extract"]).says("2 documents");
    for reason in ["HTML nested too deeply", "neither HTML nor text", "no main content", "marked noindex"] {
        outcome = outcome.says(&format!("left out 1: {reason}"));
    }
    assert_eq!(workspace.sql("SELECT keyword FROM keywords WHERE url LIKE '%cyrillic'"), ["море"]);
}

#[test]
fn links_name_their_targets_as_documents_do() {
    let site = Site::new([
        ("/", page("Start.", &["/old1", "/old2", "/caf%c3%a9?utm_source=x", "/copy"])),
        ("/old1", Answer::redirect("/old2")),
        ("/old2", Answer::redirect("/new")),
        ("/new", page("The harbour is open.", &["/café"])),
        ("/copy", page("The harbour is open.", &["/copy"])),
        ("/caf%c3%a9?utm_source=x", page("The coffee is hot.", &[])),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);
    workspace.ok(&["extract"]);
    let query = "SELECT source_url, url, duplicate_of FROM links LEFT JOIN documents ON url = target_url \
        WHERE source_url <> target_url ORDER BY 1, 2";
    assert_eq!(
        site.relative(workspace.sql(query)),
        ["/ /caf%c3%a9?utm_source=x null", "/ /copy null", "/ /new /copy", "/new /caf%c3%a9?utm_source=x null"]
    );
}

#[test]
fn no_word_of_the_demos_menu_footer_or_cookie_notice_is_a_keyword() {
    let workspace = Workspace::with_demo_graph();
    let furniture = ["newsletter", "subscribe", "cookies", "privacy", "sitemap", "browse"];
    let keywords = workspace.sql("SELECT DISTINCT keyword FROM keywords");
    let page = workspace.sql("SELECT lower(CAST(body AS TEXT)) FROM pages LIMIT 1").remove(0);
    for word in furniture {
        assert!(page.contains(word) && !keywords.iter().any(|keyword| keyword == word), "{word}");
    }
    assert_eq!(workspace.sql("SELECT count(DISTINCT url) FROM keywords"), ["60"]);
}
