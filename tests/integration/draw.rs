//! What `draw` writes. `tests/browser/` tries it in Chromium.

use scraper::{Html, Selector};

use crate::support::{HOSTILE_WORDS, Workspace, with_hostile_graph};

fn select(document: &Html, selector: &str) -> Vec<String> {
    document.select(&Selector::parse(selector).unwrap()).map(|element| element.text().collect()).collect()
}

#[test]
fn the_options_choose_the_words() {
    let workspace = Workspace::with_demo_graph();
    let drawn = |options: &[&str]| {
        workspace.ok(&[&["draw", "-o", "x.svg"], options].concat()).says("x.svg");
        select(&Html::parse_document(&workspace.read("x.svg")), ".dot text")
    };
    assert_eq!(drawn(&[]).len(), 100);
    let first = workspace.read("x.svg");
    assert!(drawn(&[]).len() == 100 && workspace.read("x.svg") == first);
    let readme = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/demo.svg")).unwrap();
    assert_eq!(drawn(&[]), select(&Html::parse_document(&readme), ".dot text"), "run `make docs`");

    let nearest = workspace.sql("SELECT related FROM related WHERE word = 'orbit' AND rank < 8 ORDER BY rank");
    assert_eq!(drawn(&["--around", "Orbits", "--top", "8"])[1..], nearest);
    let heaviest = "SELECT CASE source WHEN 'orbit' THEN target ELSE source END AS word FROM edges \
        WHERE 'orbit' IN (source, target) ORDER BY weight DESC, word LIMIT 7";
    assert_eq!(drawn(&["--around", "orbit", "--top", "8", "--by", "weight"])[1..], workspace.sql(heaviest));
    let members =
        workspace.sql("SELECT word FROM words WHERE community = (SELECT community FROM words WHERE word = 'goal')");
    assert!(drawn(&["--community", "goal", "--top", "20"]).iter().filter(|word| members.contains(word)).count() == 20);

    workspace.run(&["draw", "--around", "orbti"]).exits(1).says("Did you mean `orbit`?");
    workspace.run(&["draw", "--community", "99"]).exits(2).says("`wordloom communities` lists");
    workspace.run(&["draw", "--top", "5000"]).exits(2).says("Gephi");
    workspace.run(&["draw", "-o", "x.png"]).exits(2).says(".html or .svg");
    workspace.ok(&["graph", "--counts-only"]);
    assert_eq!(drawn(&[]).len(), 100);
}

#[test]
fn text_from_pages_stays_text_in_html_and_no_script_is_linked() {
    let workspace = with_hostile_graph();
    workspace.ok(&["draw", "--passages", "4"]);
    // With a template's content in the document, a selector sees it.
    let text = workspace.read("graph.html").replace("<template", "<div").replace("</template>", "</div>");
    let page = Html::parse_document(&text);
    let labels = select(&page, ".dot text");
    assert!(HOSTILE_WORDS.iter().all(|word| labels.iter().any(|label| label == word)), "{labels:?}");
    assert!(select(&page, "blockquote").iter().any(|quote| quote.contains("<script>alert(7)</script>")));
    assert_eq!(select(&page, "script").len(), 1);
    assert!(select(&page, "img, b, [onerror], [onload], [onmouseover]").is_empty());
    assert!(select(&page, ".source").iter().any(|source| source.contains("javascript:alert(3)")));
    assert!(!select(&page, "a").is_empty() && select(&page, "a:not([href^='https://example.org/'])").is_empty());
}

#[test]
fn text_from_pages_stays_text_in_svg() {
    let workspace = with_hostile_graph();
    workspace.ok(&["graph", "--per", "month"]);
    workspace.ok(&["draw", "-o", "graph.svg", "--around", HOSTILE_WORDS[0]]);
    workspace.ok(&["timeline", HOSTILE_WORDS[0], HOSTILE_WORDS[1], "-o", "plot.svg"]);
    for text in ["graph.svg", "plot.svg"].map(|name| workspace.read(name)) {
        assert!(!text.contains(['\u{ffff}', '\u{202e}', '\x1b']));
        let mut reader = quick_xml::Reader::from_str(&text);
        loop {
            match reader.read_event().unwrap() {
                quick_xml::events::Event::Eof => break,
                quick_xml::events::Event::Start(tag) | quick_xml::events::Event::Empty(tag) => {
                    let name = String::from_utf8_lossy(tag.name().0).into_owned();
                    assert!(["svg", "title", "rect", "g", "path", "circle", "text"].contains(&name.as_str()), "{name}");
                }
                _ => {}
            }
        }
        assert!(select(&Html::parse_document(&text), "text").iter().any(|text| text.contains(HOSTILE_WORDS[0])));
    }
}

#[test]
fn text_from_pages_stays_text_on_a_terminal() {
    let workspace = with_hostile_graph();
    workspace.ok(&["graph", "--per", "month"]);
    let word = workspace.sql("SELECT word FROM words WHERE word LIKE '%clear%'").remove(0);
    assert!(word.contains('\u{202e}'));
    for command in
        [&["timeline", &word, "moon"][..], &["why", &word, "tide"], &["why", "moon", "tide"], &["related", "moon"]]
    {
        let outcome = workspace.ok(command);
        let shown = outcome.stdout + &outcome.stderr;
        assert!(shown.contains('\u{fffd}') && !shown.contains(['\u{202e}', '\x1b']), "{shown}");
    }
}
