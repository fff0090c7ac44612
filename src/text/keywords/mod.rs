//! A page's candidates for keywords, from that page alone. `sql/1_extract/` chooses among them over the corpus.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::lemmas::gains_from_a_dictionary;
use super::phrases::{Finder, MAX_PHRASE_WORDS, Phrase, PhraseId, in_sentence_case};
use super::rules::Rules;
use super::scan::{Scanner, join};
use super::stop_words::lists_of;
use super::term::{Case, Role, Term, Token};
use super::tokens::Gap;
use super::{keyphrases, yake};

/// YAKE favours what comes early, so a longer text is scored in parts. This is about 100 KB of English.
const PART_TOKENS: usize = 16_000;
/// Scores differ in their last bits from run to run, so they are rounded before they are ranked.
const SCORE_SCALE: f64 = 1e9;
/// A word that the page sets apart scores as if it were used this many times as often.
const MARK_BOOST: f64 = 4.0;
/// Prose has far more function words than this, so with fewer the stop list is not the text's.
const LEAST_FUNCTION_SHARE: f64 = 0.1;
/// Without a list, function words take places, and are found by how they are spread over pages.
const UNLISTED_SPARE: usize = 400;

/// One spelling of a word or phrase on a page.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Candidate {
    pub(crate) form: String,
    pub(crate) key: String,
    pub(crate) language: &'static str,
    /// The spelling that the user chose for it.
    pub(crate) chosen: Option<String>,
    /// Of its word among the page's, if that may be a keyword.
    pub(crate) place: Option<u32>,
    /// YAKE's for its word, so lower is better. Keywords that came with an imported record have none.
    pub(crate) score: Option<f64>,
    /// Its part of its word's uses on the page.
    pub(crate) share: f64,
    pub(crate) uses: u32,
    /// The uses with a capital that no sentence's start explains.
    pub(crate) capitals: u32,
    /// Those without any.
    pub(crate) lowers: u32,
    /// For a phrase, those in which it is not inside a longer one. For a word, those outside names.
    pub(crate) whole: u32,
    /// And those that are in sentences.
    pub(crate) in_prose: u32,
    /// How many of the text's sections use the phrase. Only a long text has more than one.
    pub(crate) sections: u32,
    /// Those that use it again.
    pub(crate) repeating_sections: u32,
    /// Whether the page has it as a heading, a link, a term that it defines, in code or in emphasis.
    pub(crate) is_marked: bool,
    /// How well it says what the page is about, if it may be a keyphrase.
    pub(crate) salience: Option<f64>,
    /// For a phrase that has yet to prove itself, the keys of its ends.
    pub(crate) first_key: Option<String>,
    pub(crate) last_key: Option<String>,
    /// Whether the page's function words may be among its candidates.
    pub(crate) lacks_stop_list: bool,
    /// How many keywords the page gets.
    pub(crate) quota: u32,
}

impl Candidate {
    fn of(term: &Term) -> Self {
        let (form, key, chosen) = (term.form.clone(), term.stem().to_owned(), term.chosen.clone());
        Self { form, key, chosen, language: term.language, share: 1.0, sections: 1, ..Self::default() }
    }
}

/// Enough candidates for `limit` keywords, and more for a long text. Each of `marks` is a text that the page sets apart.
pub(crate) fn candidates<'a>(
    blocks: impl Iterator<Item = &'a str>,
    marks: impl Iterator<Item = &'a str>,
    limit: usize,
    rules: &Rules,
) -> Vec<Candidate> {
    let mut scanner = Scanner::new(rules);
    let tokens: Vec<Token> = blocks.flat_map(|block| scanner.scan(block).1).collect();
    let marks: Vec<Vec<Token>> = marks.map(|mark| scanner.scan(mark).1).collect();
    let page = Page::new(&scanner.terms, &tokens, &marks);

    let functions = tokens.iter().filter(|token| scanner.terms[token.term].role == Role::Function).count();
    let lacks_stop_list =
        lists_of(rules.languages.page) == 0 || (functions as f64) < LEAST_FUNCTION_SHARE * tokens.len() as f64;
    // By the root, a page's pairs of keywords grow no faster than its text.
    let limit = (limit as f64 * (tokens.len() as f64 / PART_TOKENS as f64).sqrt().max(1.0)) as usize;
    // The corpus-wide steps merge some candidates and drop others.
    let spare = limit / 10 + 5 + if lacks_stop_list { UNLISTED_SPARE } else { 0 };
    let (mut groups, mut others) = page.best_words(limit.saturating_add(spare));
    let (phrases, other_phrases) = page.best_phrases(limit.saturating_add(5));
    groups.extend(phrases);
    others.extend(other_phrases);

    groups.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1[0].form.cmp(&b.1[0].form)));
    let placed = groups.into_iter().zip(0..).flat_map(|((score, forms), place)| {
        forms.into_iter().map(move |form| Candidate { place: Some(place), score: Some(score), ..form })
    });
    let quota = u32::try_from(limit).unwrap_or(u32::MAX);
    placed.chain(others).map(|candidate| Candidate { lacks_stop_list, quota, ..candidate }).collect()
}

/// A record's own keywords, in its order. Only the user's rules change them.
pub(crate) fn given_candidates<'a>(words: impl Iterator<Item = &'a str>, limit: u32, rules: &Rules) -> Vec<Candidate> {
    let mut scanner = Scanner::new(rules);
    let candidate = |(word, place): (&str, u32)| {
        let form = rules.fold(word);
        let language = rules.languages.of_word(&form);
        let term = scanner.ruled(word).unwrap_or_else(|| Term::new(form.clone(), form, language, Role::Content));
        let own = Candidate { place: Some(place), uses: 1, quota: limit, ..Candidate::of(&term) };
        (term.role == Role::Content && !term.form.is_empty()).then_some(own)
    };
    words.zip(0..).filter_map(candidate).collect()
}

/// A score, and the forms that have it, the commonest first.
type Group = (f64, Vec<Candidate>);

fn rounded(score: f64) -> f64 {
    ((score * SCORE_SCALE).round() / SCORE_SCALE).max(1.0 / SCORE_SCALE)
}

struct Page<'a> {
    terms: &'a [Term],
    tokens: Cow<'a, [Token]>,
    /// For each term, the number that it shares with its inflections.
    words: Vec<usize>,
    /// For each word, its best score in any part, and its uses there.
    scores: Vec<Option<(f64, u32)>>,
    phrases: FxHashMap<PhraseId, Phrase>,
    marked: FxHashSet<PhraseId>,
    marked_words: FxHashSet<usize>,
    /// Of the likeliest keyphrases.
    saliences: FxHashMap<PhraseId, f64>,
    parts: usize,
}

impl<'a> Page<'a> {
    fn new(terms: &'a [Term], tokens: &'a [Token], marks: &[Vec<Token>]) -> Self {
        let (words, roles) = words_of(terms, tokens);
        let (parts, mut scores) = (tokens.len().div_ceil(PART_TOKENS).max(1), vec![None; roles.len()]);
        for part in tokens.chunks(tokens.len().div_ceil(parts).max(1)) {
            let uses = part.iter().map(|token| yake::Use { word: words[token.term], case: token.case, gap: token.gap });
            for (word, own) in yake::scores_of_part(uses, &roles) {
                scores[word] = Some(scores[word].filter(|best: &(f64, u32)| best.0 < own.0).unwrap_or(own));
            }
        }
        let (finder, mut marked, mut marked_words) = (Finder::new(terms), FxHashSet::default(), FxHashSet::default());
        for mark in marks {
            // A word is marked only if it stands alone: `statement_timeout (integer)`, but not `Notes on locks`.
            let mut clauses = mark.chunk_by(|_, next| next.gap == Gap::Space);
            if let Some([word]) = clauses.find(|clause| clause.iter().any(|own| terms[own.term].role != Role::Number)) {
                marked_words.insert(words[word.term]);
            }
            finder.for_each_noun_phrase(mark, |phrase, _| _ = marked.insert(finder.id(&mark[phrase])));
        }
        marked_words.extend(terms.iter().zip(&words).filter(|(term, _)| term.chosen.is_some()).map(|(_, word)| word));
        // Only now, since YAKE rightly favours a headline's words.
        let tokens = in_sentence_case(tokens, terms);
        let phrases = finder.find(&tokens, parts > 1);
        let saliences = keyphrases::likeliest(&phrases, &marked, &tokens, terms, &words);
        Self { terms, tokens, words, scores, phrases, marked, marked_words, saliences, parts }
    }

    /// The best words, and the other forms that the corpus-wide steps need.
    fn best_words(&self, limit: usize) -> (Vec<Group>, Vec<Candidate>) {
        let (mut counts, mut totals) = (vec![[0; 4]; self.terms.len()], vec![0; self.scores.len()]);
        let is_name = |token: &Token| token.case != Case::Lower && self.terms[token.term].role == Role::Content;
        let runs = self.tokens.chunk_by(|last, next| next.gap == Gap::Space && is_name(last) && is_name(next));
        for (token, is_alone) in runs.flat_map(|run| run.iter().map(|token| (token, run.len() == 1))) {
            let is_capital =
                token.case == Case::Upper || (token.case == Case::Capital && token.gap != Gap::SentenceEnd);
            let own = [true, is_capital, token.case == Case::Lower, is_alone];
            counts[token.term].iter_mut().zip(own).for_each(|(count, own)| *count += u32::from(own));
            totals[self.words[token.term]] += 1;
        }
        let alone = self.saliences.iter().map(|(id, salience)| (&self.phrases[id].first, *salience));
        let saliences: FxHashMap<usize, f64> =
            alone.filter(|(run, _)| run.len() == 1).map(|(run, own)| (self.tokens[run.start].term, own)).collect();
        let candidate = |term: usize| {
            let ([uses, capitals, lowers, whole], word) = (counts[term], self.words[term]);
            let (share, salience) = (f64::from(uses) / f64::from(totals[word]), saliences.get(&term).copied());
            let is_marked = self.marked_words.contains(&word);
            Candidate { uses, capitals, lowers, whole, share, salience, is_marked, ..Candidate::of(&self.terms[term]) }
        };

        let mut used: Vec<usize> = (0..self.terms.len()).filter(|&term| counts[term][0] > 0).collect();
        used.sort_by_key(|&term| (self.words[term], std::cmp::Reverse(counts[term][0]), &self.terms[term].form));
        let scored = used.chunk_by(|&a, &b| self.words[a] == self.words[b]).filter_map(|forms| {
            let word = self.words[forms[0]];
            Some((boosted(self.scores[word]?.0, self.marked_words.contains(&word)), forms))
        });
        let mut scored = Vec::from_iter(scored);
        scored.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| self.terms[a.1[0]].form.cmp(&self.terms[b.1[0]].form)));
        let (best, rest) = scored.split_at(limit.min(scored.len()));
        // Where the corpus decides which forms are one word, it has to see them all.
        let is_needed =
            |term: &usize| gains_from_a_dictionary(self.terms[*term].language) || saliences.contains_key(term);
        (
            best.iter().map(|(score, forms)| (*score, forms.iter().copied().map(candidate).collect())).collect(),
            rest.iter().flat_map(|(_, forms)| forms.iter().copied()).filter(is_needed).map(candidate).collect(),
        )
    }

    /// The best that may be nodes, and the other keyphrases.
    fn best_phrases(&self, limit: usize) -> (Vec<Group>, Vec<Candidate>) {
        let score = |(id, phrase): (&'_ PhraseId, &Phrase)| {
            let scores =
                self.tokens[phrase.first.clone()].iter().filter_map(|token| self.scores[self.words[token.term]]);
            let uses = phrase.uses.div_ceil(self.parts as u32).max(phrase.uses.min(2)).max(phrase.sections.most_uses);
            (boosted(yake::phrase_score(scores, uses), self.marked.contains(id)), phrase.first.clone(), *id)
        };
        let is_run = |(_, phrase): &(&PhraseId, &Phrase)| (2..=MAX_PHRASE_WORDS).contains(&phrase.first.len());
        // Once inside a longer phrase says little, unless we cannot tell where phrases end.
        let is_pair = |phrase: &Phrase| {
            phrase.first.len() == 2 && self.terms[self.tokens[phrase.first.start].term].language != "en"
        };
        let runs = self.phrases.iter().filter(is_run).filter(|(_, own)| own.whole > 0 || own.uses > 1 || is_pair(own));
        let mut scored = Vec::from_iter(runs.map(score));
        scored.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1.start, a.1.end).cmp(&(b.1.start, b.1.end))));
        scored.truncate(limit);
        let best: FxHashSet<&PhraseId> = scored.iter().map(|(_, _, id)| id).collect();
        let others = self.saliences.keys().filter(|id| self.phrases[*id].first.len() > 1 && !best.contains(id));
        (
            scored.iter().map(|(score, _, id)| (*score, vec![self.phrase(id)])).collect(),
            others.map(|id| self.phrase(id)).collect(),
        )
    }

    fn phrase(&self, id: &PhraseId) -> Candidate {
        let Phrase { ref first, uses, capitals, whole, in_prose, sections } = self.phrases[id];
        let parts = || self.tokens[first.clone()].iter().map(|token| &self.terms[token.term]);
        let [opening, closing] = [first.start, first.end - 1].map(|place| &self.terms[self.tokens[place].term]);
        Candidate {
            form: join(parts().map(|term| term.form.to_lowercase())),
            key: join(parts().map(Term::in_phrase)),
            language: opening.language,
            first_key: Some(opening.stem().to_owned()),
            last_key: Some(closing.stem().to_owned()),
            is_marked: self.marked.contains(id),
            salience: self.saliences.get(id).copied(),
            share: 1.0,
            uses,
            capitals,
            whole,
            in_prose,
            sections: sections.using,
            repeating_sections: sections.repeating,
            ..Candidate::default()
        }
    }
}

fn boosted(score: f64, is_marked: bool) -> f64 {
    rounded(if is_marked { score / MARK_BOOST } else { score })
}

/// The number that each term shares with its inflections, and each number's role.
fn words_of(terms: &[Term], tokens: &[Token]) -> (Vec<usize>, Vec<Role>) {
    // A heading is too short to show its language. What the page mostly has as a function word is one there too.
    let mut leads = FxHashMap::<&str, i32>::default();
    if terms.iter().any(|term| term.role == Role::Function && term.language != terms[0].language) {
        for term in tokens.iter().map(|token| &terms[token.term]) {
            *leads.entry(&term.form).or_default() += if term.role == Role::Function { 1 } else { -1 };
        }
    }
    let (mut numbers, mut roles) = (FxHashMap::default(), Vec::new());
    let mut words = Vec::with_capacity(terms.len());
    for term in terms {
        let role = if leads.get(&*term.form).is_some_and(|lead| *lead >= 0) { Role::Function } else { term.role };
        words.push(*numbers.entry((term.stem(), role as u8)).or_insert_with(|| {
            roles.push(role);
            roles.len() - 1
        }));
    }
    (words, roles)
}

#[cfg(test)]
mod tests;
