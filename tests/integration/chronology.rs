//! Who ran a story first, with timed, day-only and undated articles.

use serde_json::Value;

use crate::stories::{BAKERY, FERRY};
use crate::support::{Answer, Explorer, Site, Workspace};

/// Each item is a title, a date and a text. Its page has no date.
fn publish(site: &Site, items: &[[&str; 3]]) {
    let item = |[title, date, text]: &[&str; 3]| {
        site.set(&format!("/{title}"), Answer::html(format!("<article><h1>{title}</h1><p>{text}</article>")));
        format!("<item><title>{title}</title><link>/{title}</link><pubDate>{date}</pubDate></item>")
    };
    site.set(
        "/feed",
        Answer::text(format!("<rss><channel>{}</channel></rss>", String::from_iter(items.iter().map(item)))),
    );
}

fn poll_and_build(workspace: &Workspace, site: &Site) {
    workspace.ok(&["news", "poll", &site.url("/feed"), "--delay=0s"]);
    workspace.ok(&["news", "build"]);
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in its place in {text}")).1;
    }
}

fn top(workspace: &Workspace) -> Vec<Value> {
    serde_json::from_str(&workspace.ok(&["news", "top", "--format=json"]).stdout).unwrap()
}

#[test]
fn only_what_can_be_ordered_is_and_a_copy_never_beats_its_original() {
    let (site, workspace) = (Site::new([]), Workspace::new());
    let mut items = vec![
        ["Undated", "", FERRY[2]],
        ["Copy", "2026-03-02", FERRY[0]],
        ["Wire", "Mon, 02 Mar 2026 06:00:00 GMT", FERRY[0]],
        ["Evening", "2026-03-02T19:00:00-05:00", FERRY[1]],
        ["Strike", "Sun, 01 Mar 2026", BAKERY[0]],
        ["Bread", "2026-03-02T08:30:00Z", BAKERY[1]],
        ["Chess", "", "Ines Okoro, who is nine, won the chess cup of the Northern League."],
    ];
    publish(&site, &items);
    poll_and_build(&workspace, &site);
    let query = "SELECT title, precision, may_be_first, duplicate_of FROM articles ORDER BY story_id, published_by";
    let expected = [
        "Strike day true null",
        "Bread time false null",
        "Wire time true null",
        "Copy day true /Wire",
        "Evening time false null",
        "Undated null true null",
        "Chess null true null",
    ];
    assert_eq!(site.relative(workspace.sql(query)), expected);
    let ranked = top(&workspace);
    assert_eq!(Vec::from_iter(ranked.iter().map(|row| row["story_id"].as_i64().unwrap())), [2, 1, 3]);
    assert!(ranked[2]["last_seen"].is_null());

    let explorer = Explorer::start(&workspace);
    let ferry = explorer.get("/story?id=2", 200);
    let first = ["cannot be told", "06:00 UTC) or 127.0.0.1 (2 March 2026)", "1 article without a date may be earlier"];
    let reports = [
        ">Wire<",
        "06:00 UTC",
        ">Copy<",
        "2 March 2026 · its place",
        ">Evening<",
        "3 March 2026, 00:00 UTC",
        ">Undated<",
        "no date",
    ];
    assert_in_order(&ferry, &[&first[..], &reports].concat());
    let bakery = explorer.get("/story?id=1", 200);
    assert_in_order(&bakery, &["First: 127.0.0.1 (1 March 2026).", ">Strike<", ">Bread<"]);
    assert!(!bakery.contains("00:00") && !bakery.contains("not known"));
    let entries = ["id=2", "cannot be told", "id=1", "First: 127.0.0.1 (1 March 2026)", "id=3"];
    assert_in_order(&explorer.get("/news.atom", 200), &entries);
    let hits = explorer.get("/news?q=union+wages", 200);
    let anchor = hits.split_once("/story?id=1#").unwrap().1.split_once('"').unwrap().0;
    assert!(bakery.contains(&format!("id=\"{anchor}\"")) && hits.contains("· 1 March 2026<"));

    // The first poll may have found old items. A later one finds news.
    items.push(["Comet", "", "A comet will be visible from Torvik observatory tonight, said astronomer Lena Voss."]);
    publish(&site, &items);
    poll_and_build(&workspace, &site);
    assert_eq!(top(&workspace)[0]["title"], "Comet");
}
