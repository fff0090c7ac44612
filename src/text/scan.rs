//! A text as a sequence of terms. Keywords and passages both start from this, so they agree on what a word is.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inflection::key_of;
use super::script::{is_han_or_kana, is_hiragana, is_unspaced};
use super::spelling::{skeleton, unify};
use super::stop_words::{StopList, stop_list};
use super::tokens::{Gap, for_each_word};
use super::word_language::Languages;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Content,
    Function,
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Lower,
    Capital,
    Upper,
}

/// One spelling, in lower case.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) form: String,
    pub(super) key: String,
    pub(super) role: Role,
    /// The spelling that the user chose for it.
    pub(super) chosen: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) term: usize,
    pub(super) case: Case,
    pub(super) gap: Gap,
    /// In its block's unified text.
    pub(super) span: Range<usize>,
}

pub(super) struct Rule {
    pub(super) keys: Vec<String>,
    /// A word to keep matches only as it is written: `US` is not `us`, nor `windows` a `window`.
    pub(super) exactly: Option<String>,
    pub(super) term: Term,
}

/// The user's rules for the pages of one language, by the key of their first word.
#[derive(Default)]
pub(crate) struct Rules(FxHashMap<String, Vec<Rule>>);

impl Rules {
    pub(super) fn add(&mut self, rule: Rule) {
        self.0.entry(rule.keys[0].clone()).or_default().push(rule);
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The term for the first of these tokens, and how many it covers. Of equals, the first rule wins.
    fn longest_match(&self, text: &str, tokens: &[Token], terms: &[Term]) -> Option<(Term, usize)> {
        let matches = |rule: &&Rule| {
            let Some(words) = tokens.get(..rule.keys.len()) else { return false };
            let written = &text[words[0].span.start..words[words.len() - 1].span.end];
            let has_keys = words.iter().zip(&rule.keys).all(|(word, key)| terms[word.term].key == *key);
            has_keys
                && match &rule.exactly {
                    Some(entry) if entry.contains(char::is_uppercase) => written == entry,
                    Some(entry) => written.to_lowercase() == *entry,
                    None => words[1..].iter().all(|word| word.gap != Gap::SentenceEnd),
                }
        };
        let rules = self.0.get(&terms[tokens.first()?.term].key)?;
        let rule = rules.iter().rev().filter(matches).max_by_key(|rule| rule.keys.len())?;
        Some((rule.term.clone(), rule.keys.len()))
    }
}

pub(super) struct Scanner<'a> {
    language: Option<&'a str>,
    rules: &'a Rules,
    stop_lists: Vec<(&'a str, StopList)>,
    /// The term for each form, by the languages of the block that it is in.
    plain: Vec<(Languages<'a>, FxHashMap<String, usize>)>,
    ruled: FxHashMap<String, usize>,
    pub(super) terms: Vec<Term>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(language: Option<&'a str>, rules: &'a Rules) -> Self {
        Self {
            language,
            rules,
            stop_lists: Vec::new(),
            plain: Vec::new(),
            ruled: FxHashMap::default(),
            terms: Vec::new(),
        }
    }

    /// The block with one spelling for look-alike letters, and its tokens.
    pub(super) fn scan<'t>(&mut self, block: &'t str) -> (std::borrow::Cow<'t, str>, Vec<Token>) {
        let text = unify(block, self.language);
        let (mut tokens, mut lower) = (Vec::new(), String::new());
        let languages = Languages::of_page(self.language).of_block(&text);
        let known = self.plain.iter().position(|(own, _)| *own == languages);
        let mut places = known.map(|place| self.plain.swap_remove(place).1).unwrap_or_default();
        for_each_word(&text, languages.han, |span, gap| {
            let word = &text[span.clone()];
            lower.clear();
            if word.is_ascii() {
                lower.push_str(word);
                lower.make_ascii_lowercase();
            } else {
                lower.push_str(&word.to_lowercase());
            }
            let term = places.get(&lower).copied().unwrap_or_else(|| {
                places.insert(lower.clone(), self.terms.len());
                self.add_word(&lower, languages.of_word(&lower))
            });
            tokens.push(Token { term, case: case_of(word, &lower), gap, span });
        });
        self.plain.push((languages, places));
        let tokens = if self.rules.is_empty() { tokens } else { self.apply_rules(&text, &tokens) };
        (text, tokens)
    }

    /// The term that one of the user's rules gives this whole entry.
    pub(super) fn ruled(&mut self, entry: &str) -> Option<Term> {
        let [token] = &self.scan(entry).1[..] else { return None };
        let term = &self.terms[token.term];
        (self.ruled.get(&term.form) == Some(&token.term)).then(|| term.clone())
    }

    fn add_word(&mut self, form: &str, language: &'a str) -> usize {
        let role = self.role_of(form, language);
        let key = if role == Role::Content { key_of(form, language) } else { form.to_owned() };
        self.terms.push(Term { form: form.to_owned(), key, role, chosen: None });
        self.terms.len() - 1
    }

    fn add_ruled(&mut self, term: Term) -> usize {
        *self.ruled.entry(term.form.clone()).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() - 1
        })
    }

    fn role_of(&mut self, form: &str, language: &'a str) -> Role {
        // 3D and 5G are words; 1990s, 20th and 10km are not.
        let is_digit_and_letter = matches!(form.as_bytes(), [b'1'..=b'9', b'd' | b'g' | b'k']);
        if !form.starts_with(char::is_alphabetic) && !is_digit_and_letter {
            return Role::Number;
        }
        let is_one_letter = form.chars().nth(1).is_none() && !form.starts_with(is_han_or_kana);
        let bare = skeleton(form);
        // Pages in every language quote English.
        if is_one_letter
            || form.chars().all(is_hiragana)
            || self.is_listed(&bare, language)
            || self.is_listed(&bare, "en")
        {
            Role::Function
        } else {
            Role::Content
        }
    }

    fn is_listed(&mut self, word: &str, language: &'a str) -> bool {
        let known = self.stop_lists.iter().position(|(own, _)| *own == language).unwrap_or_else(|| {
            self.stop_lists.push((language, stop_list(language)));
            self.stop_lists.len() - 1
        });
        self.stop_lists[known].1.contains(word)
    }

    /// The words that one of the user's rules covers become one token.
    fn apply_rules(&mut self, text: &str, tokens: &[Token]) -> Vec<Token> {
        let (mut ruled, mut rest) = (Vec::with_capacity(tokens.len()), tokens);
        while let Some(first) = rest.first() {
            let (token, length) = match self.rules.longest_match(text, rest, &self.terms) {
                None => (first.clone(), 1),
                Some((term, length)) => {
                    let span = first.span.start..rest[length - 1].span.end;
                    (Token { term: self.add_ruled(term), span, ..first.clone() }, length)
                }
            };
            ruled.push(token);
            rest = &rest[length..];
        }
        ruled
    }
}

fn case_of(word: &str, lower: &str) -> Case {
    if word == lower {
        Case::Lower
    } else if word.contains(char::is_lowercase) {
        Case::Capital
    } else {
        Case::Upper
    }
}

/// Words as a phrase. Scripts that have no spaces get none.
pub(super) fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let mut phrase = String::new();
    for word in words {
        if !(phrase.is_empty() || (phrase.ends_with(is_unspaced) && word.starts_with(is_unspaced))) {
            phrase.push(' ');
        }
        phrase.push_str(word);
    }
    phrase
}

/// The form and the key of a word or phrase that somebody typed.
pub(crate) fn form_and_key(entry: &str, language: Option<&str>) -> (String, String) {
    let rules = Rules::default();
    let mut scanner = Scanner::new(language, &rules);
    let (_, tokens) = scanner.scan(entry);
    let terms = || tokens.iter().map(|token| &scanner.terms[token.term]);
    (join(terms().map(|term| term.form.as_str())), join(terms().map(|term| term.key.as_str())))
}
