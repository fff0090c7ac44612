//! What becomes a node of the graph.

use serde_json::{Value, json};

use crate::support::Workspace;

fn graph_of(texts: &[&str], flags: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    let record = |(place, text)| json!({"url": format!("http://h/{place}"), "text": text});
    workspace.import(&texts.iter().enumerate().map(record).collect::<Vec<Value>>());
    workspace.ok(&[&["graph"], flags].concat());
    workspace
}

fn words(workspace: &Workspace) -> Vec<String> {
    workspace.sql("SELECT word FROM words ORDER BY word")
}

#[test]
fn inflections_are_one_node_whose_key_outlasts_its_spelling() {
    let workspace = graph_of(&["Glaciers are there. The glaciers too.", "They are glaciers."], &[]);
    assert_eq!(workspace.sql("SELECT word, key, pages FROM words"), ["glaciers glacier 2"]);
    workspace.import(&[json!({"url": "http://h/new", "text": "It is a glacier."})]);
    workspace.ok(&["graph"]);
    assert_eq!(workspace.sql("SELECT word, key, pages FROM words"), ["glacier glacier 3"]);
    assert_eq!(workspace.sql("SELECT DISTINCT keyword FROM keywords"), ["glacier"]);
}

#[test]
fn phrases_short_words_and_words_with_digits_are_nodes() {
    let workspace = graph_of(&["The EU is in New York for AI.", "It was COVID-19 and an MP3 from New York."], &[]);
    assert_eq!(words(&workspace), ["ai", "covid-19", "eu", "mp3", "new york"]);
    assert_eq!(workspace.rows(&["related", "New York"]).len(), 4);
}

#[test]
fn the_users_lists_stop_keep_and_rename() {
    let workspace = graph_of(&["The cats of the US are in the Big Apple.", "A dog is in New York."], &[]);
    workspace.write("stop.txt", "cat\n");
    workspace.write("keep.txt", "US\n");
    workspace.write("aliases.csv", "alias,word\nbig apple,New York\n");
    workspace.ok(&["graph", "--stop-words", "stop.txt", "--keep-words", "keep.txt", "--aliases", "aliases.csv"]);
    assert_eq!(workspace.sql("SELECT word, pages FROM words ORDER BY 1"), ["dog 1", "new york 2", "us 1"]);
    assert_eq!(workspace.rows(&["related", "big apple"]).len(), 2);

    workspace.write("job.toml", "[extract]\nstop_words = ['cat']\nkeep_words = 'keep.txt'\naliases = 'aliases.csv'\n");
    workspace.ok(&["--job", "job.toml", "extract"]).says("No new pages");
    workspace.write("aliases.csv", "a,b\nb,c\n");
    workspace.run(&["--job", "job.toml", "extract"]).exits(2).says("itself an alias");
}

#[test]
fn persian_spellings_and_digits_are_one_node() {
    let texts = [
        "این کتاب\u{200c}خانه برای کووید-۱۹ است",
        "آن کتابخانه از کووید-19 است",
        "اين كتابخانه در كوويد-١٩ است",
        "این را از کتابخانه\u{200c}ها و کووید-۱۹",
    ];
    let workspace = graph_of(&texts, &[]);
    assert_eq!(workspace.sql("SELECT DISTINCT language FROM documents"), ["fa"]);
    assert_eq!(workspace.sql("SELECT word, pages FROM words ORDER BY 1"), ["کتابخانه 4", "کووید-19 4"]);
    assert_eq!(workspace.rows(&["related", "كتاب\u{200c}خانه"]).len(), 1);
}

#[test]
fn russian_cases_are_one_node_and_chinese_is_segmented() {
    let texts = ["Это река, и она была для нас рекой.", "Мы были у реки, но не на ней.", "我们在系统的网络上"];
    let workspace = graph_of(&texts, &[]);
    assert_eq!(workspace.sql("SELECT word, pages FROM words ORDER BY 1"), ["река 2", "系统 1", "网络 1"]);
}

#[test]
fn a_language_without_a_stop_list_gets_one_from_the_corpus() {
    let syllables = ["ba", "ke", "li", "mo", "nu", "pa", "re", "si"];
    let record = |page: usize| {
        let own = |word: usize| [syllables[page], syllables[word % 8], syllables[word / 8], "zo"].concat();
        let text: String = (0..15).map(|word| format!("{} na {} kwa. ", own(word), own(word + 15))).collect();
        json!({"url": page.to_string(), "language": "sw", "text": text})
    };
    let workspace = Workspace::new();
    workspace.import(&(0..8).map(record).collect::<Vec<_>>());
    workspace.ok(&["graph"]);
    let words = words(&workspace);
    assert!(words.len() == 8 * 30 && words.iter().all(|word| word.ends_with("zo")), "{words:?}");
}

#[test]
fn a_near_copy_counts_once() {
    let story: String = (0..150).map(|number| format!("The reef{number} is there. ")).collect();
    let workspace = graph_of(&[&format!("{story}By Alpha."), &format!("{story}By Beta."), "A reef0 only."], &[]);
    let duplicates = workspace.sql("SELECT url, duplicate_of FROM documents WHERE duplicate_of IS NOT NULL");
    assert_eq!(duplicates, ["http://h/1 http://h/0"]);
    assert_eq!(workspace.sql("SELECT pages FROM words WHERE word = 'reef0'"), ["2"]);
}

#[test]
fn short_pages_under_one_long_notice_are_no_copies() {
    let filler = |name: &str| (0..150).map(|number| format!("The {name}{number} is there. ")).collect::<String>();
    let own = ["A violin.".to_owned(), "A cello.".to_owned(), filler("reef"), filler("dune")];
    let texts = own.map(|own| format!("{own}\n\n{}", filler("notice")));
    let workspace = graph_of(&texts.each_ref().map(String::as_str), &["--counts-only"]);
    assert_eq!(workspace.sql("SELECT count(duplicate_of) FROM documents"), ["0"]);
    assert_eq!(workspace.sql("SELECT count(*) FROM words WHERE word IN ('violin', 'cello', 'notice0')"), ["2"]);
}

#[test]
fn an_alias_in_capitals_leaves_the_plain_word_alone() {
    let workspace = graph_of(&["The CAT is by the road.", "A cat is by the fire."], &["--counts-only"]);
    workspace.write("aliases.csv", "CAT,caterpillar");
    workspace.ok(&["graph", "--aliases", "aliases.csv"]);
    assert_eq!(workspace.sql("SELECT source, target FROM edges ORDER BY 1"), ["cat fire", "caterpillar road"]);
}
