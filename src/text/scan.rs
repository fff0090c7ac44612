//! A text as a sequence of terms. Keywords and passages both start from this, so they agree on what a word is.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inflection::{has_sure_rules, stem_of};
use super::rules::{Keys, Rules};
use super::script::{is_han_or_kana, is_hangul, is_hiragana, is_unspaced};
use super::spelling::{lower_case, solid, unify};
use super::stop_words::{self, Lists};
use super::term::{Case, Role, Term, Token};
use super::tokens::{self, Gap};
use super::word_language::Languages;
use super::{format1, inflection};

/// In capitals among words in lower case, these are no pronouns.
const ABBREVIATIONS: [&str; 3] = ["US", "WHO", "IT"];

/// A form before its language is known.
struct Spelling {
    form: String,
    is_number: bool,
    lists: Lists,
    /// Its term in the languages in which it was last met.
    last: Option<(Languages, usize)>,
}

pub(super) struct Scanner<'a> {
    rules: &'a Rules,
    spellings: Vec<Spelling>,
    spelling_places: FxHashMap<String, usize>,
    term_places: FxHashMap<(usize, &'static str), usize>,
    ruled: FxHashMap<String, usize>,
    pub(super) terms: Vec<Term>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        let (spellings, spelling_places, term_places, ruled, terms) = Default::default();
        Self { rules, spellings, spelling_places, term_places, ruled, terms }
    }

    /// The block with one spelling for look-alike letters, and its tokens.
    pub(super) fn scan<'t>(&mut self, block: &'t str) -> (Cow<'t, str>, Vec<Token>) {
        let (is_format_1, page) = (self.rules.keys == Keys::Format1, self.rules.languages);
        let text = if is_format_1 { format1::unify(block, page.arabic == "fa") } else { unify(block, page.page) };
        let (languages, mut tokens, mut lower) = (page.of_block(&text), Vec::<Token>::new(), String::new());
        // Until the languages are known, a token's `term` is its spelling.
        let add = |span: Range<usize>, mut gap| {
            let word = &text[span.clone()];
            let case = self.lower(word, &text, &mut lower);
            let term = self.spelling_places.get(&lower).copied().unwrap_or_else(|| self.add_spelling(word, &lower));
            // The last dot of `U.S.` may end a sentence too.
            let is_after_dot = || tokens.last().is_some_and(|last| text[..last.span.end].ends_with('.'));
            if case == Case::Capital && gap == Gap::Space && is_after_dot() && self.spellings[term].lists != 0 {
                gap = Gap::SentenceEnd;
            }
            tokens.push(Token { term, case, gap, span });
        };
        match is_format_1 {
            true => format1::for_each_word(&text, languages.han, add),
            false => tokens::for_each_word(&text, languages, add),
        }
        let of_block = self.languages_of(&tokens, languages);
        for sentence in tokens.chunk_by_mut(|_, next| next.gap != Gap::SentenceEnd) {
            let languages = self.languages_of(sentence, of_block);
            sentence.iter_mut().for_each(|token| token.term = self.term_of(token.term, languages));
        }
        let tokens = if self.rules.is_empty() { tokens } else { self.apply_rules(&text, &tokens) };
        (text, tokens)
    }

    /// The term that one of the user's rules gives this whole entry.
    pub(super) fn ruled(&mut self, entry: &str) -> Option<Term> {
        let [token] = &self.scan(entry).1[..] else { return None };
        let term = &self.terms[token.term];
        (self.ruled.get(&term.form) == Some(&token.term)).then(|| term.clone())
    }

    /// Puts the word into `lower`, in lower case unless its capitals make it another word, as in `US` and `16S`.
    fn lower(&self, word: &str, block: &str, lower: &mut String) -> Case {
        let (keys, languages) = (self.rules.keys, self.rules.languages);
        lower.clear();
        if keys == Keys::Format1 {
            lower.push_str(&word.to_lowercase());
        } else if word.is_ascii() && !word.contains('I') {
            lower.push_str(word);
            lower.make_ascii_lowercase();
        } else {
            lower.push_str(&lower_case(word, languages.page));
        }
        if word == lower {
            return Case::Lower;
        } else if word.contains(char::is_lowercase) {
            return Case::Capital;
        }
        lower.retain(|c| c != ' ');
        let is_abbreviation = ABBREVIATIONS.contains(&word) && block.contains(char::is_lowercase);
        if keys != Keys::Format1 && (is_abbreviation || (tokens::is_number(lower) && !tokens::is_number(word))) {
            word.clone_into(lower);
        }
        Case::Upper
    }

    fn add_spelling(&mut self, word: &str, form: &str) -> usize {
        let is_number = match self.rules.keys {
            Keys::Format1 => !format1::is_word(form),
            _ => tokens::is_number(form) || !word.contains(char::is_alphabetic),
        };
        self.spelling_places.insert(form.to_owned(), self.spellings.len());
        let lists = stop_words::lists_with(form);
        self.spellings.push(Spelling { form: form.to_owned(), is_number, lists, last: None });
        self.spellings.len() - 1
    }

    /// Names and initials have no vote.
    fn languages_of(&self, tokens: &[Token], outer: Languages) -> Languages {
        let is_plain = |token: &Token| token.case == Case::Lower || token.gap == Gap::SentenceEnd;
        outer.of_passage(tokens.iter().map(|token| if is_plain(token) { self.spellings[token.term].lists } else { 0 }))
    }

    fn term_of(&mut self, spelling: usize, languages: Languages) -> usize {
        if let Some((_, term)) = self.spellings[spelling].last.filter(|(last, _)| last.is_same(&languages)) {
            return term;
        }
        let own = &self.spellings[spelling];
        let language = match self.rules.keys {
            Keys::Format1 => languages.of_word_in_format_1(&own.form),
            _ => languages.of_word(&own.form),
        };
        let term = *self.term_places.entry((spelling, language)).or_insert_with(|| {
            self.terms.push(new_term(own, language, self.rules));
            self.terms.len() - 1
        });
        self.spellings[spelling].last = Some((languages, term));
        term
    }

    /// The words that one of the user's rules covers become one token.
    fn apply_rules(&mut self, text: &str, tokens: &[Token]) -> Vec<Token> {
        let (mut ruled, mut rest) = (Vec::with_capacity(tokens.len()), tokens);
        while let Some(first) = rest.first() {
            let (token, length) = match self.rules.longest_match(text, rest, &self.terms) {
                None => (first.clone(), 1),
                Some((term, length)) => {
                    let term = *self.ruled.entry(term.form.clone()).or_insert_with(|| {
                        self.terms.push(term.clone());
                        self.terms.len() - 1
                    });
                    (Token { term, span: first.span.start..rest[length - 1].span.end, ..first.clone() }, length)
                }
            };
            ruled.push(token);
            rest = &rest[length..];
        }
        ruled
    }
}

fn new_term(spelling: &Spelling, language: &'static str, rules: &Rules) -> Term {
    let (form, role) = (&spelling.form, role_of(spelling, language));
    let lower = || if form.contains(|c: char| c.is_ascii_uppercase()) { form.to_lowercase() } else { form.clone() };
    let (key, stem) = match rules.keys {
        _ if role != Role::Content => (form.clone(), None),
        Keys::Format1 => (format1::key_of(form, language), None),
        Keys::Unfolded => (solid(&lower()).into_owned(), None),
        Keys::Folded => {
            let plain = solid(&lower()).into_owned();
            match inflection::is_inflected(form) {
                false => (plain, None),
                // Persian endings are told by their half-spaces.
                true if language == "fa" => (stem_of(&form.replace('-', ""), language), None),
                true if has_sure_rules(language) => {
                    (Some(stem_of(&plain, language)).filter(|key| !rules.keeps(key)).unwrap_or(plain), None)
                }
                true => {
                    let stem = stem_of(&plain, language);
                    (plain, Some(stem))
                }
            }
        }
    };
    Term { stem, ..Term::new(form.clone(), key, language, role) }
}

fn role_of(Spelling { form, is_number, lists, .. }: &Spelling, language: &str) -> Role {
    let is_one_letter = form.chars().nth(1).is_none() && !form.starts_with(|c| is_han_or_kana(c) || is_hangul(c));
    if *is_number {
        Role::Number
    } else if is_one_letter
        || form.ends_with('\'')
        || form.chars().all(is_hiragana)
        || (*lists != 0
            && (lists & stop_words::lists_of(language) != 0 || stop_words::is_function_word_everywhere(form)))
    {
        Role::Function
    } else {
        Role::Content
    }
}

/// Words as a phrase. Scripts that have no spaces get none, nor does an elided word.
pub(super) fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut phrase = String::new();
    for word in words {
        let is_unspaced = phrase.ends_with(is_unspaced) && word.as_ref().starts_with(is_unspaced);
        if !(phrase.is_empty() || phrase.ends_with('\'') || is_unspaced) {
            phrase.push(' ');
        }
        phrase.push_str(word.as_ref());
    }
    phrase
}

/// The key of these terms as a phrase, or of the only one.
pub(super) fn key_of<'a>(terms: impl ExactSizeIterator<Item = &'a Term>, keys: Keys) -> String {
    match terms.len() == 1 || keys == Keys::Format1 {
        true => join(terms.map(|term| &term.key)),
        false => join(terms.map(Term::in_phrase)),
    }
}

/// The form of a word or phrase that somebody typed, its key, and the keys of its likely inflections.
pub(super) fn form_and_keys(entry: &str, rules: &Rules) -> [String; 3] {
    let mut scanner = Scanner::new(rules);
    let (_, tokens) = scanner.scan(entry);
    let terms = || tokens.iter().map(|token| &scanner.terms[token.term]);
    let form = join(terms().map(|term| term.chosen.as_ref().unwrap_or(&term.form)));
    [form, key_of(terms(), rules.keys), join(terms().map(Term::stem))]
}
