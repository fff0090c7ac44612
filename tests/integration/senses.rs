//! A homonym's neighbours are grouped by sense, and another word's are not.

use serde_json::{Value, json};

use crate::support::{Explorer, Workspace};

const ANIMAL: [&str; 6] = ["cave", "insect", "mammal", "moth", "roost", "wing"];
const CRICKET: [&str; 6] = ["bowler", "helmet", "pitch", "umpire", "wicket", "willow"];

/// `bat` is with every four of the animal's words twice, and with every four of cricket's once.
fn with_bats() -> Workspace {
    let mut records = Vec::new();
    for (words, opening) in [(ANIMAL, "There is"), (ANIMAL, "Here was"), (CRICKET, "There is")] {
        for chosen in (0..64_u32).filter(|chosen| chosen.count_ones() == 4) {
            let own: Vec<&str> = (0..6).filter(|place| chosen >> place & 1 == 1).map(|place| words[place]).collect();
            let text = format!("{opening} a bat with the {}.", own.join(" and the "));
            records.push(json!({ "id": records.len(), "language": "en", "text": text }));
        }
    }
    let workspace = Workspace::new();
    workspace.import(&records);
    workspace.ok(&["graph"]);
    workspace
}

fn groups(workspace: &Workspace, word: &str) -> Vec<String> {
    let members = "string_agg(related, ' ' ORDER BY related)";
    workspace.sql(&format!("SELECT {members} FROM senses WHERE word = '{word}' GROUP BY sense ORDER BY sense"))
}

#[test]
fn a_homonym_is_split_and_its_neighbours_are_not() {
    let workspace = with_bats();
    assert_eq!(groups(&workspace, "bat"), [ANIMAL.join(" "), CRICKET.join(" ")]);
    assert_eq!(workspace.sql("SELECT count(*) FROM words WHERE word = 'bat'"), ["1"]);
    assert_eq!(
        workspace.sql("SELECT * FROM senses WHERE word <> 'bat' ORDER BY word, rank"),
        workspace.sql("SELECT word, 1, rank, related, score FROM related WHERE word <> 'bat' ORDER BY word, rank")
    );
    let expected = workspace.sql(
        "SELECT 'Bats', sense, row_number() OVER (PARTITION BY sense ORDER BY r.rank) AS place, r.related, r.score \
         FROM senses s JOIN related r ON r.word = s.word AND r.related = s.related \
         WHERE s.word = 'bat' QUALIFY place <= 2 ORDER BY sense, place",
    );
    assert_eq!((expected.len(), workspace.rows(&["related", "Bats", "--senses", "-n", "2"])), (4, expected));
}

#[test]
fn a_banned_pair_is_in_no_sense() {
    let workspace = with_bats();
    workspace.write("bans.csv", "bat,bowler\n");
    workspace.ok(&["graph", "--ban-pairs", "bans.csv"]);
    assert_eq!(groups(&workspace, "bat"), [ANIMAL.join(" "), CRICKET[1..].join(" ")]);
}

#[test]
fn the_explorer_shows_the_senses_that_the_command_lists() {
    let workspace = with_bats();
    let explorer = Explorer::start(&workspace);
    let rows = |sense: &Value| -> Vec<String> {
        let row = |own: &Value| {
            format!("bat {} {} {} {}", sense["sense"], own["rank"], own["word"].as_str().unwrap(), own["score"])
        };
        sense["neighbours"].as_array().unwrap().iter().map(row).collect()
    };
    let answer = explorer.json("/api/neighbours?word=bats&n=3&senses=true");
    let listed: Vec<String> = answer["senses"].as_array().unwrap().iter().flat_map(rows).collect();
    assert_eq!(listed, workspace.rows(&["related", "bat", "--senses", "-n", "3"]));
    assert_eq!(explorer.json("/api/neighbours?word=bat").get("senses"), None);

    let page = explorer.get("/word?word=bat", 200);
    let tables: Vec<&str> = page.split("<caption").skip(1).map(|own| own.split("</table>").next().unwrap()).collect();
    assert!(tables[0].contains("Sense 1 of 2") && tables[0].contains(">cave<") && !tables[0].contains(">wicket<"));
    assert!(tables[1].contains("Sense 2 of 2") && tables[1].contains(">wicket<") && !tables[1].contains(">cave<"));
    assert!(!explorer.get("/word?word=cave", 200).contains("Sense 1"));
}

#[test]
fn a_graph_without_senses_says_so_and_keeps_its_word_page() {
    let workspace = with_bats();
    workspace.ok(&["graph", "--counts-only"]);
    workspace.run(&["related", "bat", "--senses"]).exits(1).says("no `senses`, since it is --counts-only");
    let explorer = Explorer::start(&workspace);
    assert!(explorer.get("/word?word=bat", 200).contains("Its best 12 neighbours"));
    assert!(explorer.get("/api/neighbours?word=bat&senses=true", 404).contains("Run `wordloom graph`"));
}
