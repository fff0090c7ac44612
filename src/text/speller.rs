//! What somebody typed, as the spellings under which a graph may know it.

use super::inflection::irregular_forms;
use super::lemmas::sure_lemmas;
use super::rules::{Keys, Rules};
use super::scan::{Scanner, form_and_keys};
use super::spelling::fold;
use super::term::{Role, Token};
use super::tokens::Gap;
use super::word_rules::WordRules;

pub(crate) struct Speller {
    words: WordRules,
    language: Option<String>,
    pub(crate) rules: Rules,
    /// Without the user's lists: for the corpus's language, and for English, which every corpus has some of.
    plain: [Rules; 2],
}

impl Speller {
    /// `language` is the corpus's commonest.
    pub(crate) fn new(words: WordRules, language: Option<&str>) -> Self {
        let plain = [language, None].map(|language| Rules::plain(language, words.keys));
        Self { rules: words.for_language(language), plain, words, language: language.map(str::to_owned) }
    }

    /// The most literal first.
    pub(crate) fn spellings(&self, typed: &str) -> Vec<String> {
        let noun = self.without_article(typed);
        [typed].into_iter().chain(noun.as_deref()).flat_map(|own| self.spellings_of_whole(own)).collect()
    }

    fn spellings_of_whole(&self, typed: &str) -> Vec<String> {
        let language = self.language.as_deref();
        let mut spellings = vec![typed.trim().to_owned(), fold(typed, language)];
        spellings.extend(self.words.meaning_of(typed, language));
        for [form, key, stems] in [&self.rules, &self.plain[1]].map(|rules| form_and_keys(typed, rules)) {
            let (solid_form, solid_key) = (form.replace([' ', '-'], ""), key.replace(' ', ""));
            spellings.extend([form, key, stems, solid_form, solid_key]);
        }
        spellings.extend(self.plain.iter().map(|rules| form_and_keys(&typed.replace('-', " "), rules)[1].clone()));
        if let (Keys::Folded, Some(language)) = (self.words.keys, language) {
            spellings.extend(sure_lemmas(&fold(typed, Some(language)), language));
        }
        spellings
    }

    /// Of `l'eau` and `the tide`.
    fn without_article(&self, typed: &str) -> Option<String> {
        let (text, tokens) = Scanner::new(&self.plain[0]).scan(typed);
        let [first, second, ..] = &tokens[..] else { return None };
        let article = &text[first.span.clone()];
        (article.eq_ignore_ascii_case("the") || article.ends_with('\'')).then(|| text[second.span.start..].to_owned())
    }

    /// Why no corpus would make it a node, if that is so.
    pub(crate) fn why_no_word(&self, typed: &str) -> Option<&'static str> {
        let roles = |rules| {
            let mut scanner = Scanner::new(rules);
            let tokens = scanner.scan(typed).1;
            let is_split = tokens.iter().skip(1).any(|token: &Token| token.gap != Gap::Space);
            (Vec::from_iter(tokens.iter().map(|token| scanner.terms[token.term].role)), is_split)
        };
        let ((ruled, is_split), (plain, _)) = (roles(&self.rules), roles(&self.plain[0]));
        Some(match ruled[..] {
            [] => "It has no word: marks, addresses and formulas are none.",
            [Role::Number] => "It is a number or a quantity. --keep-words makes it a word.",
            [Role::Function] if plain == ruled => {
                "It is a function word, or a single letter. --keep-words makes it a word."
            }
            [Role::Function] => "It is on your list of stop words.",
            _ if is_split => "Its marks split it into several words. --keep-words makes it one.",
            _ => return None,
        })
    }

    /// A regular expression that any text with a form of it matches, and few others.
    pub(crate) fn pattern(&self, typed: &str) -> String {
        let [form, _, stems] = form_and_keys(typed, &self.plain[0]);
        let letters = form.replace('-', "");
        let shared = letters.chars().zip(stems.chars()).take_while(|(a, b)| a == b && a.is_ascii_alphanumeric());
        let start = String::from_iter(shared.map(|(letter, _)| letter));
        // An ending may change the last vowel, and any vowel may have an accent.
        let letter = |own: char| if "aeiou".contains(own) { format!(r"[{own}À-ž]") } else { own.to_string() };
        let start = Vec::from_iter(start.trim_end_matches(['e', 'i', 'y']).chars().map(letter)).join("[-.]?");
        let irregular = irregular_forms(stems.split(' ').next().unwrap_or("")).map(regex::escape);
        format!("(?i){}", Vec::from_iter(irregular.chain([start])).join("|"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_without_its_article_or_particle() {
        for (language, typed, word) in [
            ("fr", "L’eau", "eau"),
            ("en", "the tides", "tide"),
            ("ko", "학교에서", "학교"),
            ("de", "Städten", "stadt"),
        ] {
            assert!(
                Speller::new(WordRules::default(), Some(language)).spellings(typed).contains(&word.into()),
                "{typed}"
            );
        }
    }

    #[test]
    fn marks_that_split_a_word_are_the_reason() {
        let reason = |typed| Speller::new(WordRules::default(), None).why_no_word(typed);
        assert!(reason("TCP/IP").is_some_and(|own| own.contains("split")) && reason("primary key").is_none());
    }

    #[test]
    fn a_words_pattern_matches_its_other_forms() {
        for (language, word, other) in [("en", "city", "Cities"), ("en", "mouse", "mice"), ("de", "Haus", "Häuser")] {
            let pattern = regex::Regex::new(&Speller::new(WordRules::default(), Some(language)).pattern(word)).unwrap();
            assert!(pattern.is_match(other) && !pattern.is_match("the tide"), "{pattern}");
        }
    }
}
