//! English noun phrases, from lists of verbs and vague words and from each word's neighbours.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::data_words;
use crate::text::inflection::stem_of;
use crate::text::term::{Case, Role, Term, Token};
use crate::text::tokens::Gap;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Noun,
    NounOrVerb,
    Verb,
    Adjective,
    /// A name may come next: `President`.
    Title,
    /// It may end a title: `Secretary General`.
    EndOfTitle,
    /// It qualifies any noun, as `different` does.
    Vague,
    Adverb,
    Determiner,
    /// A verb comes next: `to`, `can`, `we`.
    BeforeVerb,
    /// A participle may come next: `is`, `have`.
    Auxiliary,
    Of,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ending {
    None,
    S,
    Ed,
    Ing,
}

/// What a term is, whatever its neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag(Class, Ending);

static CLASSES: LazyLock<FxHashMap<&str, Class>> = LazyLock::new(|| {
    let lists = [
        (include_str!("../../../data/word-classes/en-ly.txt"), Class::Noun),
        (include_str!("../../../data/word-classes/en-verbs.txt"), Class::Verb),
        (include_str!("../../../data/word-classes/en-adjectives.txt"), Class::Adjective),
        (include_str!("../../../data/word-classes/en-nouns-or-verbs.txt"), Class::NounOrVerb),
        (include_str!("../../../data/word-classes/en-vague.txt"), Class::Vague),
        (include_str!("../../../data/word-classes/en-titles.txt"), Class::Title),
        ("a an the this these those its their his her our your my each every any some no it them", Class::Determiner),
        (
            "to can cannot could may might must shall should will would do does did not also we you they i he she who which that",
            Class::BeforeVerb,
        ),
        ("be is are was were been being has have had", Class::Auxiliary),
        ("of", Class::Of),
        ("general designate", Class::EndOfTitle),
    ];
    lists.into_iter().flat_map(|(list, class)| data_words(list).map(move |word| (word, class))).collect()
});

impl Tag {
    pub(super) fn may_be_bare_verb(self) -> bool {
        matches!(self, Self(Class::NounOrVerb, Ending::None))
    }

    pub(super) fn of(term: &Term) -> Self {
        let (form, listed) = (term.form.as_str(), CLASSES.get(term.form.as_str()).copied());
        if term.role != Role::Content || term.chosen.is_some() {
            let is_grammar =
                |class: &Class| matches!(class, Class::Determiner | Class::BeforeVerb | Class::Auxiliary | Class::Of);
            return Self(listed.filter(is_grammar).unwrap_or(Class::Other), Ending::None);
        }
        // The key may be unfolded.
        let base = stem_of(form, "en");
        let ending = match form {
            _ if form.contains('-') && form.ends_with("ed") => return Self(Class::Adjective, Ending::None),
            _ if base == form || form.contains(['-', '_', '.']) => Ending::None,
            _ if form.ends_with('s') => Ending::S,
            _ if form.ends_with("ing") => Ending::Ing,
            _ if form.ends_with("ed") || CLASSES.contains_key(base.as_str()) => Ending::Ed,
            _ => Ending::S,
        };
        let of_base = CLASSES.get(base.as_str()).copied().filter(|own| matches!(own, Class::Verb | Class::NounOrVerb));
        let is_adjective =
            form.len() > 6 && ["ous", "ible", "ical", "ful", "less"].iter().any(|end| form.ends_with(end));
        let by_ending = match form {
            _ if form.ends_with("ly") && form.len() > 4 => Class::Adverb,
            _ if is_adjective => Class::Adjective,
            _ => Class::Noun,
        };
        Self(listed.or(of_base).unwrap_or(by_ending), ending)
    }
}

/// With `of`, it only measures or picks from what follows.
pub(super) fn is_measure(term: &Term) -> bool {
    #[rustfmt::skip]
    const MEASURES: &[&str] = &[
        "number", "amount", "list", "set", "kind", "type", "sort", "part", "series", "range", "piece", "couple", "variety",
        "version", "sequence", "total", "group", "example", "pair", "array", "collection", "majority", "percent", "form",
    ];
    MEASURES.contains(&term.key.as_str())
}

/// The longest noun phrases of a clause, without their vague words. `tags` has one for each term.
pub(super) fn noun_phrases(clause: &[Token], tags: &[Tag], mut visit: impl FnMut(Range<usize>)) {
    let tag = |place: usize| clause.get(place).map_or(Tag(Class::Other, Ending::None), |token| tags[token.term]);
    let has_capital = |place: usize| clause.get(place).is_some_and(|token| token.case != Case::Lower);
    let is_name = |place: usize| match &clause[place] {
        Token { case: Case::Capital, gap: Gap::SentenceEnd, .. } => {
            has_capital(place + 1) && tag(place).0 != Class::Verb
        }
        token => token.case != Case::Lower,
    };
    // `President Reagan`, and `Secretary of State George Shultz`.
    let begins_a_holder = |place: usize| {
        let is_title = |back: usize| place >= back && tag(place - back).0 == Class::Title && has_capital(place - back);
        let is_of_an_office = || is_title(3) && tag(place - 2).0 == Class::Of && has_capital(place - 1);
        let is_full_name = || has_capital(place + 1) && !has_capital(place + 2);
        has_capital(place)
            && !matches!(tag(place).0, Class::Title | Class::EndOfTitle)
            && (is_title(1) || (is_of_an_office() && is_full_name()))
    };
    let mut close = |mut phrase: Range<usize>| {
        let is_modifier =
            |place| matches!(tag(place), Tag(Class::Adjective, _) | Tag(_, Ending::Ed)) && !is_name(place);
        while !phrase.is_empty() && is_modifier(phrase.end - 1) {
            phrase.end -= 1;
        }
        if !phrase.is_empty() {
            visit(phrase);
        }
    };
    let mut start = 0;
    for place in 0..clause.len() {
        let (Tag(class, ending), Tag(next, _)) = (tag(place), tag(place + 1));
        let Tag(before, ending_before) = tag(place.wrapping_sub(1));
        let (is_inside, has_object) = (start < place, next == Class::Determiner);
        let is_after_noun = is_inside && before != Class::Adjective;
        let is_after_plural = is_inside && ending_before == Ending::S && !is_name(place - 1);
        let is_noun = matches!(next, Class::Noun | Class::Title | Class::EndOfTitle | Class::NounOrVerb);
        let goes_on = is_noun || matches!(next, Class::Adjective | Class::Vague);
        let is_outside = match (class, ending) {
            (Class::Determiner | Class::BeforeVerb | Class::Auxiliary | Class::Of | Class::Other, _) => true,
            _ if is_name(place) => false,
            (Class::Vague | Class::Adverb, _) => true,
            (_, Ending::Ed) => is_after_noun || matches!(before, Class::Auxiliary | Class::BeforeVerb) || !goes_on,
            (Class::Verb, Ending::Ing) => has_object || is_after_plural || !(is_inside || before == Class::Determiner),
            (Class::NounOrVerb, Ending::Ing) => {
                has_object || is_after_plural || (!is_inside && before != Class::Determiner && goes_on)
            }
            (_, Ending::Ing) => has_object || is_after_plural || before == Class::Auxiliary,
            (Class::Verb, _) => before != Class::Determiner || !goes_on || ending == Ending::S,
            (Class::NounOrVerb, Ending::S) => {
                has_object || (is_after_noun && goes_on) || is_subject(before, clause, place)
            }
            (Class::NounOrVerb, _) => {
                let is_order = clause[place].gap == Gap::SentenceEnd && next == Class::Vague;
                has_object || is_after_plural || is_order || matches!(before, Class::BeforeVerb | Class::Adverb)
            }
            (_, Ending::None) => has_object && (before == Class::BeforeVerb || place == 0),
            _ => false,
        };
        if is_outside || is_after_plural || begins_a_holder(place) {
            close(start..place);
            start = place + usize::from(is_outside);
        }
    }
    close(start..clause.len());
}

/// Whether the word before is one like `which` or `it`, after which an `-s` is a verb's.
fn is_subject(before: Class, clause: &[Token], place: usize) -> bool {
    let length = || clause[place - 1].span.len();
    before == Class::Adverb || (before == Class::BeforeVerb && length() > "to".len())
}
