use super::*;
use crate::text::WordRules;

fn found(text: &str, marks: &[&str], language: &str, rules: &WordRules) -> Vec<Candidate> {
    candidates(text.split("\n\n"), marks.iter().copied(), 100, &rules.for_language(Some(language)))
}

fn sorted(candidates: impl IntoIterator<Item = Candidate>, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<String> {
    let mut forms = Vec::from_iter(candidates.into_iter().filter(is_wanted).map(|own| own.chosen.unwrap_or(own.form)));
    forms.sort();
    forms.dedup();
    forms
}

fn words(text: &str, language: &str) -> Vec<String> {
    sorted(found(text, &[], language, &WordRules::default()), |own| own.first_key.is_none())
}

fn phrases(text: &str, language: &str) -> Vec<String> {
    sorted(found(text, &[], language, &WordRules::default()), |own| own.first_key.is_some())
}

#[test]
fn punctuation_numbers_and_function_words_are_no_candidates() {
    let text = "\n\n“The Earth’s tides” . . don't stop—socket.bind(80) is well-known in the 1990s, e.g. here…";
    assert_eq!(words(text, "en"), ["bind", "earth", "socket", "stop", "tides", "well-known"]);
}

#[test]
fn a_backslash_or_a_dollar_sign_in_a_manual_starts_no_formula() {
    assert_eq!(words(r"The \copy of App\Router is in $PATH:$HOME", "en"), ["app", "copy", "home", "path", "router"]);
    assert_eq!(words(r"The \emph{tide} is {\bf high} for \alpha in $x_i$", "en"), ["high", "tide"]);
}

#[test]
fn short_words_and_words_with_digits_survive() {
    assert_eq!(words("The EU on AI, COVID-19, MP3, 5G and C++.", "en"), ["5g", "ai", "c++", "covid-19", "eu", "mp3"]);
    assert_eq!(words("Tell us of the US, and of 16S in 16s.", "en"), ["16S", "US", "tell"]);
}

#[test]
fn the_subject_ranks_first_and_its_forms_share_its_score() {
    let text = "Glaciers carve valleys. A glacier moves slowly. Glaciers store water. Most glaciers shrink.";
    let best = found(text, &[], "en", &WordRules::default()).into_iter().filter(|own| own.key == "glacier");
    let best = Vec::from_iter(best.map(|own| (own.form, own.place, own.share)));
    assert_eq!(best, [("glaciers".to_owned(), Some(0), 0.75), ("glacier".to_owned(), Some(0), 0.25)]);
}

#[test]
fn phrases_are_noun_phrases_and_names_are_whole() {
    let text = "In New York City, the Bank of England uses natural language processing. See section 5 for a new index.";
    assert_eq!(phrases(text, "en"), ["bank of england", "natural language processing", "new york city"]);
    let text = "The query planner reads the different foreign keys, and quickly returns result sets.";
    assert_eq!(phrases(text, "en"), ["foreign keys", "query planner", "result sets"]);
    assert_eq!(
        phrases("C'est une base de données et un chef d'orchestre.", "fr"),
        ["base de données", "chef d'orchestre"]
    );
}

#[test]
fn a_title_and_its_holder_are_two_names() {
    let text = "It was Treasury Secretary James Baker, Secretary of State George Shultz and the Secretary General.";
    assert_eq!(
        phrases(text, "en"),
        ["george shultz", "james baker", "secretary general", "secretary of state", "treasury secretary"]
    );
}

#[test]
fn a_headlines_capitals_make_no_name() {
    for headline in ["WEST GERMANY RAISES INTEREST RATES", "West Germany Raises Interest Rates"] {
        let found = found(&format!("{headline}\n\nIt is in West Germany."), &[], "en", &WordRules::default());
        assert_eq!(sorted(found, |own| own.first_key.is_some() && own.capitals > 0), ["west germany"]);
    }
}

#[test]
fn what_may_be_the_end_of_a_name_is_no_use_in_prose() {
    let found = found("We ask the Securities and Exchange Commission in New York.", &[], "en", &WordRules::default());
    assert_eq!(sorted(found, |own| own.first_key.is_some() && own.in_prose > 0), ["new york"]);
}

#[test]
fn each_section_of_a_long_text_counts_for_its_phrases() {
    let sections = |sentences: usize| {
        let text = "It is on the coral reef again and again now. ".repeat(sentences);
        let found = found(&text, &[], "en", &WordRules::default());
        found.iter().find(|own| own.form == "coral reef").map(|own| (own.sections, own.repeating_sections))
    };
    assert_eq!([sections(1), sections(1_000), sections(2_000)], [Some((1, 0)), Some((1, 1)), Some((10, 10))]);
}

#[test]
fn what_may_be_an_order_is_no_use_in_prose() {
    let found = found("Fix overflow in the planner. It has a fix version.", &[], "en", &WordRules::default());
    assert_eq!(sorted(found, |own| own.first_key.is_some() && own.in_prose > 0), ["fix version"]);
}

#[test]
fn a_marked_word_scores_better() {
    let place = |marks: &[&str]| {
        let found = found(
            "Locks wait. Locks end. The lock_timeout is for locks that wait.",
            marks,
            "en",
            &WordRules::default(),
        );
        found.into_iter().find(|own| own.form == "lock_timeout").and_then(|own| own.score).unwrap()
    };
    assert!(place(&["lock_timeout (integer)"]) < place(&[]) && place(&["On lock_timeout"]) == place(&[]));
}

#[test]
fn a_sentence_in_another_language_is_read_in_it() {
    let text = "Das Bad\n\nLa piscine est dans la ville. Das Bad ist zu, weil wir das Wasser wechseln.";
    assert_eq!(words(text, "fr"), ["bad", "piscine", "ville", "wasser", "wechseln"]);
}

#[test]
fn arabic_letters_and_other_digits_in_persian_give_the_plain_words() {
    for text in ["اين كتاب براي كوويد-١٩ است", "این کتاب برای کووید-۱۹ است", "این کتاب برای کووید-19 است"]
    {
        assert_eq!(words(text, "fa"), ["کتاب", "کووید-19"]);
    }
}

#[test]
fn the_users_rules_stop_keep_and_rename() {
    let rules = WordRules {
        stop: ["cat".into()].into(),
        keep: ["US".into(), "The Who".into(), "window".into()].into(),
        aliases: [("big apple".into(), "New York".into())].into(),
        ..WordRules::default()
    };
    let text = "Cats tell us of the US. The Who is in the Big Apple, and who is in New York? A window, or windows.";
    let found = found(text, &[], "en", &rules);
    assert!(found.iter().any(|own| own.key == "windows"));
    assert_eq!(sorted(found, |_| true), ["new york", "tell", "the who", "us", "window", "windows"]);
}

#[test]
fn a_long_text_gets_more_keywords_and_from_all_its_parts() {
    let filler = |part: usize| (0..4_000).map(move |number| format!("The reef{part}x{} is there. ", number % 300));
    let text: String = (0..4).flat_map(filler).chain(["The Comet is a comet. ".repeat(30)]).collect();
    let found = found(&text, &[], "en", &WordRules::default());
    assert!(found.iter().any(|own| own.form == "comet" && own.place < Some(100)) && found[0].quota == 200);
}

#[test]
fn an_endless_sentence_or_no_words_is_harmless() {
    assert_eq!(words(&"harbour boat ".repeat(20_000), "en"), ["boat", "harbour"]);
    assert!(words("... !!! 123", "en").is_empty());
}
