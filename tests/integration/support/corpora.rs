//! Corpora that several commands' tests share.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::Workspace;

/// Some of the words of `tests/fixtures/hostile.jsonl`.
pub(crate) const HOSTILE_WORDS: [&str; 4] =
    ["</script><script>alert(1)</script>", "\"><img src=x onerror=alert(2)>", "=cmd|' /c calc'!a0", "a, b => c\\"];

/// Its words, titles, texts and URLs all try to become markup, formulas, rules or escape sequences.
pub(crate) fn with_hostile_graph() -> Workspace {
    let workspace = Workspace::new();
    workspace.ok(&["import", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/hostile.jsonl")]);
    workspace.ok(&["graph"]);
    workspace
}

const TOPICS: [&str; 4] = [
    "harbour boat tide sailor anchor rope wave pier gull net cargo ferry",
    "oven flour dough bread butter yeast crust pastry baker sugar loaf tray",
    "planet orbit comet telescope moon galaxy crater rocket eclipse nebula lens star",
    "violin piano melody chord concert drum singer rhythm choir flute opera tune",
];

/// January has 40 documents, February 40 and March 120, and 5 have no date. Each harps on a few words of one topic.
/// In February alone, 15 also have `sailor` and `violin` in one passage.
pub(crate) fn with_months() -> Workspace {
    let record = |number: u64| {
        let random = |salt: u64, below: u64| (xxh3_64(&(number * 1_000 + salt).to_le_bytes()) % below) as usize;
        let topic: Vec<&str> = TOPICS[random(0, 4)].split(' ').collect();
        let own = [1, 2, 3, 4, 5].map(|salt| topic[random(salt, 12)]);
        let sentence = |line: u64| {
            let [a, b, c, d] = [0, 1, 2, 3].map(|place| own[random(10 + 4 * line + place, 5)]);
            format!("The {a} of the {b} is with a {c} and some {d}.")
        };
        let mut paragraphs: Vec<String> = (0..2 + random(6, 10) as u64).map(sentence).collect();
        if (40..55).contains(&number) {
            paragraphs.push(format!("A sailor has the {} and a violin by the {} and the {}.", own[0], own[1], own[2]));
        }
        let month = [(40, "01"), (80, "02"), (200, "03")].into_iter().find(|(end, _)| number < *end);
        let published = month.map(|(_, month)| format!("2026-{month}-{:02}", 1 + number % 28));
        let url = format!("https://example.org/{number}");
        json!({"url": url, "language": "en", "published": published, "text": paragraphs.join("\n\n")})
    };
    let workspace = Workspace::new();
    workspace.import(&(0..205).map(record).collect::<Vec<Value>>());
    workspace
}
