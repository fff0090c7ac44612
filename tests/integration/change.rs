//! `diff` and `timeline`.

use scraper::{Html, Selector};
use serde_json::json;

use crate::support::{Workspace, with_months};

#[test]
fn a_relation_planted_in_one_month_appears_and_then_vanishes() {
    let workspace = with_months();
    workspace
        .ok(&["graph", "--per", "month"])
        .says("Building 3 months, from 2026-01 to 2026-03; 5 documents had no date");
    let first = |arguments: &[&str]| workspace.rows(&[&["diff"], arguments].concat()).remove(0);
    assert!(first(&["2026-01", "2026-02"]).starts_with("appeared sailor violin 0 15 0.0 37.5 null "));
    assert!(first(&[]).starts_with("vanished sailor violin 15 0 "));
    let around = workspace.rows(&["diff", "2026-01", "2026-02", "--around", "Violins", "--min-significance", "2"]);
    assert!(around.len() > 1 && around.iter().all(|row| row.contains(" violin ")), "{around:?}");
    // March is three times as large, and says the same. The threshold lets chance through now and then.
    assert!(workspace.rows(&["diff", "2026-01", "2026-03"]).len() <= 1);

    let timeline = workspace.rows(&["timeline", "violins", "sailor", "-o", "plot.svg"]);
    let starts = ["2026-01 2026-01-01T00:00:00Z 40 0 0.0 ", "2026-02 2026-02-01T00:00:00Z 40 15 37.5 15 ", "2026-03 "];
    assert!(
        timeline.len() == 3 && timeline.iter().zip(starts).all(|(row, start)| row.starts_with(start)),
        "{timeline:?}"
    );
    assert!(workspace.read("plot.svg").contains("2026-02: 15 of 40 documents"));
    let table = workspace.ok(&["timeline", "violin", "sailor"]).stdout;
    assert_eq!(table.lines().filter(|line| line.contains('█')).count(), 1);

    workspace.ok(&["draw", "--since", "2026-01", "--snapshot", "2026-02"]);
    assert!(workspace.read("graph.html").contains("sailor – violin: appeared: from 0 to 15 pages"));
    workspace.run(&["timeline", "violin", "sailr"]).exits(1).says("Did you mean `sailor`?");
    workspace.run(&["timeline", "violin", "sailor", "--series", "mnth"]).exits(2).says("Did you mean `month`?");
    workspace.run(&["diff", "2026-01", "2026-01"]).exits(2).says("both are the snapshot");
}

#[test]
fn two_random_halves_show_no_change() {
    let workspace = with_months();
    for (name, half) in [("even", 0), ("odd", 1)] {
        workspace.ok(&["graph", "--name", name, "--where", &format!("hash_of(url) & 1 = {half}")]);
    }
    workspace.ok(&["diff", "even", "odd"]).says("No change is larger than chance");
    // The halves do differ, as any two samples do.
    assert!(workspace.rows(&["diff", "even", "odd", "--min-significance", "1"]).len() > 20);
}

#[test]
fn in_a_growing_store_the_new_pages_are_held_against_the_old() {
    let workspace = with_months();
    workspace.ok(&["graph"]);
    workspace.run(&["diff"]).exits(1).says("takes two snapshots, and the store has 1");
    let words = ["rope", "gull", "net", "pier", "wave", "cargo"];
    let record = |(number, word)| json!({"url": format!("new {number}"), "text": format!("The baker is by a comet from the {word}.")});
    workspace.import(&words.into_iter().enumerate().map(record).collect::<Vec<_>>());
    workspace.ok(&["graph"]);
    let changes = workspace.rows(&["diff"]);
    assert!(changes[0].starts_with("appeared baker comet 0 6 "), "{changes:?}");
    assert!(workspace.rows(&["diff", "main", "previous"])[0].starts_with("vanished baker comet 6 0 "));
    assert_eq!(workspace.rows(&["timeline", "baker", "comet"]).len(), 2);
}

#[test]
fn one_event_does_not_hide_another() {
    let workspace = with_months();
    workspace.ok(&["graph"]);
    let others = ["rope", "gull", "net", "pier", "wave", "cargo", "oven", "tray", "lens", "drum", "tune", "star"];
    let story = |name: &str, text: &str, copies: usize| -> Vec<_> {
        others[..copies]
            .iter()
            .map(|own| json!({"url": format!("{name} {own}"), "text": format!("{text} {own}.")}))
            .collect()
    };
    let pirates = story("pirates", "In the gulf, pirates and a navy, a tanker, a ransom, a frigate, and a", 12);
    workspace.import(&[pirates, story("floods", "A flood is at the dyke, by the", 5)].concat());
    workspace.ok(&["graph"]);
    let changes = workspace.rows(&["diff", "--per-theme", "2"]);
    assert!(changes[..2].iter().all(|row| row.contains(" 0 12 ")), "{changes:?}");
    assert!(changes[2].starts_with("appeared dyke flood 0 5 ") && changes[2].ends_with(" dyke, flood"), "{changes:?}");
}

#[test]
fn one_long_document_is_no_change() {
    let workspace = with_months();
    workspace.ok(&["graph"]);
    let harping: Vec<String> =
        (1..60).map(|times| format!("The baker saw a comet{}.", " and a gull".repeat(times % 20))).collect();
    workspace.import(&[json!({"url": "long", "text": harping.join("\n\n")})]);
    workspace.ok(&["graph"]);
    assert_eq!(workspace.sql("SELECT passage_count FROM edges WHERE source = 'baker' AND target = 'comet'"), ["59"]);
    assert_eq!(workspace.rows(&["diff"]), [""; 0]);
}

#[test]
fn a_timeline_needs_two_snapshots() {
    let workspace = Workspace::new();
    workspace.import(&[json!({"url": "a", "keywords": ["moon", "tide"]})]);
    workspace.ok(&["graph"]);
    workspace.run(&["timeline", "moon", "tide"]).exits(1).says("graph --per week");
}

#[test]
fn weekdays_and_reports_of_figures_do_not_lead() {
    let record = |number: u32| {
        let (is_late, own) = (number >= 60, number % 60);
        let (text, keywords) = match own {
            0..25 => (
                format!("Net {number}1,407 vs 9{number},112 for the shr."),
                ["net", if is_late { "mths" } else { "shr" }],
            ),
            25..48 => (
                format!("The ferry sailed from the pier called {number}."),
                ["ferry", if is_late { "monday" } else { "friday" }],
            ),
            _ => (
                format!("The harbour has a quay that is called {number}."),
                ["harbour", if is_late { "storm" } else { "calm" }],
            ),
        };
        let text = if own < 25 { text } else { format!("{text} {}", "It is so, as it was. ".repeat(2)) };
        let published = if is_late { "2026-02-01" } else { "2026-01-01" };
        serde_json::json!({"id": format!("r{number}"), "language": "en", "published": published, "text": text, "keywords": keywords})
    };
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter((0..120).map(record)));
    workspace.ok(&["graph", "--per", "month", "--counts-only"]);
    let changes = workspace.rows(&["diff"]);
    assert!(changes[..2].iter().all(|row| row.contains(" harbour ")), "{changes:#?}");
    assert!(
        ["mths net", "ferry monday"].iter().all(|pair| changes[2..].iter().any(|row| row.contains(pair))),
        "{changes:#?}"
    );
}

#[test]
fn a_timeline_counts_the_pages_of_a_word_that_a_snapshot_pruned() {
    let workspace = with_months();
    let record = |(day, text): (&str, &str)| json!({"url": day, "language": "en", "published": day, "text": text});
    let texts = [
        ("2026-01-05", "Two walruses swam by the boat."),
        ("2026-01-06", "The boat left the pier.\n\nA comet came."),
        ("2026-02-05", "A walrus lay on the boat."),
        ("2026-02-06", "The boat and its anchor woke a walrus."),
        ("2026-02-07", "A walrus ate the bread."),
    ];
    workspace.import(&texts.map(record));
    let pages = || {
        let rows = workspace.rows(&["timeline", "walrus", "boats"]);
        Vec::from_iter(rows.iter().map(|row| row.split(' ').nth(3).unwrap().to_owned()))
    };
    workspace.ok(&["graph", "--per", "month", "--min-pages", "3"]);
    assert_eq!(workspace.rows(&["sql", "--snapshot", "2026-01", "SELECT 1 FROM words WHERE word = 'walrus'"]), [""; 0]);
    assert_eq!(pages(), ["1", "2", "0"]);
    // Now only the main graph knows the word.
    workspace.ok(&["graph", "--per", "month", "--min-pages", "4"]);
    workspace.ok(&["graph", "--min-pages", "4"]);
    assert_eq!(pages(), ["1", "2", "0"]);
    workspace.run(&["timeline", "walrus", "walruses"]).exits(2).says("two different words");
}

#[test]
fn no_significant_change_is_drawn_grey() {
    let workspace = with_months();
    workspace.ok(&["graph"]);
    let others = ["rope", "gull", "net", "pier", "wave", "cargo", "oven", "tray", "lens", "drum", "tune", "star"];
    let text = "In the gulf, pirates and a navy, a tanker, a ransom, a frigate, and a";
    workspace.import(&others.map(|own| json!({"url": own, "text": format!("{text} {own}.")})));
    workspace.ok(&["graph"]);
    let changed = workspace.rows(&["diff", "--per-theme", "1000", "-n", "1000"]);
    let changed = Vec::from_iter(changed.iter().map(|row| Vec::from_iter(row.split(' ').skip(1).take(2)).join(" – ")));
    let listed = workspace.rows(&["diff", "--per-theme", "2", "-o", "changes.svg"]).len();
    let drawing = Html::parse_document(&workspace.read("changes.svg"));
    let titles = Selector::parse(".line title").unwrap();
    let lines = Vec::from_iter(drawing.select(&titles).map(|title| String::from_iter(title.text())));
    let (coloured, grey): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.contains("appeared"));
    assert!(coloured.len() > listed, "{lines:#?}");
    assert!(grey.iter().all(|line| changed.iter().all(|pair| !line.starts_with(&format!("{pair}:")))), "{grey:#?}");
}

#[test]
fn a_timeline_takes_no_other_word_for_a_pruned_one() {
    let record = |((month, word), number): ((u32, &str), u32)| {
        let text = format!("The {word} of the bank was number {number}.");
        json!({"url": format!("r{number}"), "language": "en", "published": format!("2026-0{month}-01"), "text": text})
    };
    let uses = [[(1, "offerings"); 3], [(2, "offer"); 3], [(2, "offered"), (2, "offering"), (2, "offerings")]];
    let workspace = Workspace::new();
    workspace.import(&Vec::from_iter(uses.concat().into_iter().zip(0..).map(record)));
    workspace.ok(&["graph", "--per", "month", "--min-pages", "2"]);
    let rows = workspace.rows(&["timeline", "offerings", "bank"]);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row.split(' ').nth(3).unwrap())), ["3", "1"]);
}
