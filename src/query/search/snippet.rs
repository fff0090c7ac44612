//! The stretch of a document that has the most of a query, written again from its tokens.

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::collection::Collection;
use super::segment::{Key, OpenSegment};
use crate::text::Code;

const WORDS: usize = 28;
/// A match that is far into its sentence gets so many words before it.
const WORDS_BEFORE: usize = 8;
const MOST_TOKENS_READ: u32 = 200_000;
/// An address or a rule may stand between two words.
const LONGEST_GAP: usize = 40;
/// A model wrote what follows, and not the page's author.
const PICTURE_LABEL: &str = "[Picture] ";

#[derive(Debug, Serialize)]
pub(crate) struct Part {
    pub(crate) text: String,
    pub(crate) is_match: bool,
}

/// A word to mark, and what it is worth to show it.
pub(super) struct Wanted<'a> {
    pub(super) keys: &'a [Key],
    pub(super) worth: f32,
    pub(super) is_added: bool,
}

impl Collection {
    pub(super) async fn snippets(&self, documents: &[u32], wanted: &[Wanted<'_>]) -> Result<Vec<Vec<Part>>> {
        let mut snippets = Vec::from_iter(documents.iter().map(|_| Vec::new()));
        for (segment, locations) in self.by_segment(documents) {
            let types =
                |(place, own): (usize, &Wanted)| segment.types_of(own.keys).into_iter().map(move |one| (one, place));
            let marked = FxHashMap::from_iter(wanted.iter().enumerate().rev().flat_map(types));
            let ranges =
                locations.iter().map(|(_, own)| own.first..own.text.end.min(own.text.start + MOST_TOKENS_READ));
            let ranges = Vec::from_iter(ranges);
            let codes = segment.segment.codes(&self.store, &ranges).await?;
            let gaps = segment.segment.gaps(&self.store, &ranges).await?;
            for ((place, location), range) in locations.into_iter().zip(ranges) {
                let (codes, gaps) = (codes.at(range.clone()), gaps.at(range));
                let [title, text] = [location.title, location.text.start].map(|own| (own - location.first) as usize);
                let start = title + after_title(codes.get(title..).unwrap_or_default(), text - title);
                let [descriptions, text] = [0..title, start..codes.len()].map(|range| {
                    let codes = codes.get(range.clone()).unwrap_or_default();
                    let matches = matches_in(codes, &marked, wanted);
                    Text { segment, codes, gaps: gaps.get(range).unwrap_or_default(), matches }
                });
                snippets[place] = match descriptions.merit(wanted) > text.merit(wanted) {
                    true => descriptions.parts(PICTURE_LABEL, descriptions.best_start(wanted)),
                    false => text.parts("", text.best_start(wanted)),
                };
            }
        }
        Ok(snippets)
    }
}

/// For each token, the wanted word that it is.
fn matches_in(codes: &[Code], marked: &FxHashMap<u32, usize>, wanted: &[Wanted]) -> Vec<Option<usize>> {
    let mut matches = Vec::from_iter(codes.iter().map(|code| marked.get(&(code.of_type() as u32)).copied()));
    // Added words are many, and would hide those that the reader looks for.
    if matches.iter().flatten().any(|own| !wanted[*own].is_added) {
        matches.iter_mut().for_each(|own| *own = own.filter(|own| !wanted[*own].is_added));
    }
    matches
}

/// A page's text opens with its title, and often again with a heading. The result shows that anyway.
fn after_title(codes: &[Code], title_tokens: usize) -> usize {
    let (mut start, title) = (title_tokens, codes.get(..title_tokens).unwrap_or_default());
    while title_tokens > 1
        && codes
            .get(start..)
            .is_some_and(|rest| rest.starts_with(title) && rest.get(title_tokens) == Some(&Code::BREAK))
    {
        start += title_tokens;
    }
    start
}

struct Text<'a> {
    segment: &'a OpenSegment,
    codes: &'a [Code],
    gaps: &'a [u32],
    matches: Vec<Option<usize>>,
}

impl Text<'_> {
    /// Whether it has a word of the query, an added word, and any word.
    fn merit(&self, wanted: &[Wanted]) -> [bool; 3] {
        let has = |is_added| self.matches.iter().flatten().any(|own| wanted[*own].is_added == is_added);
        [has(false), has(true), self.codes.iter().any(|code| *code != Code::BREAK)]
    }

    fn gap(&self, token: usize) -> &str {
        self.segment.written.value(self.gaps[token] as usize)
    }

    fn ends_sentence(&self, token: usize) -> bool {
        let (gap, is_last) = (self.gap(token), self.codes.get(token + 1).is_none_or(|next| *next == Code::BREAK));
        gap.contains(['。', '！', '？']) || (gap.contains(['.', '!', '?']) && (is_last || gap.contains(' ')))
    }

    fn opens_sentence(&self, token: usize) -> bool {
        token == 0 || self.codes[token - 1] == Code::BREAK || self.ends_sentence(token - 1)
    }

    /// The first of those from which the most is seen.
    fn best_start(&self, wanted: &[Wanted]) -> usize {
        let mut best = (0, 0.0);
        for token in (0..self.codes.len()).filter(|token| self.matches[*token].is_some()) {
            let opening = (token.saturating_sub(WORDS / 2)..=token).rfind(|own| self.opens_sentence(*own));
            let start = opening.unwrap_or(token.saturating_sub(WORDS_BEFORE));
            let mut seen = Vec::from_iter(self.matches[start..].iter().take(WORDS).flatten());
            seen.sort_unstable();
            seen.dedup();
            let worth: f32 = seen.into_iter().map(|own| wanted[*own].worth).sum();
            best = if worth > best.1 { (start, worth) } else { best };
        }
        best.0
    }

    fn parts(&self, label: &str, start: usize) -> Vec<Part> {
        let mut parts = Vec::<Part>::new();
        let mut add = |text: &str, is_match: bool| match parts.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.is_match == is_match => last.text.push_str(text),
            _ => parts.push(Part { text: text.to_owned(), is_match }),
        };
        add(label, false);
        let limit = self.codes.len().min(start + WORDS);
        let is_end = |token: usize| token == self.codes.len() || self.ends_sentence(token - 1);
        let last_match = (start..limit).rfind(|token| self.matches[*token].is_some()).unwrap_or(start);
        let end = ((last_match + 1).max(start + WORDS / 2)..=limit).rfind(|token| is_end(*token)).unwrap_or(limit);
        let words = Vec::from_iter((start..end).filter(|token| self.codes[*token] != Code::BREAK));
        for (place, token) in words.iter().copied().enumerate() {
            let opens_paragraph = token > 0 && self.codes[token - 1] == Code::BREAK;
            if opens_paragraph {
                add(if place > 0 { " " } else { "" }, false);
                add(short(self.gap(token - 1)), false);
            } else if place == 0 && !self.opens_sentence(token) {
                add("… ", false);
            }
            add(self.segment.written.value(self.codes[token].of_type()), self.matches[token].is_some());
            match short(self.gap(token)) {
                gap if place + 1 < words.len() => add(gap, false),
                gap if is_end(token + 1) => {
                    add(gap.rsplit_once(' ').filter(|_| end < self.codes.len()).map_or(gap, |own| own.0), false)
                }
                _ => add(" …", false),
            }
        }
        parts
    }
}

fn short(gap: &str) -> &str {
    if gap.len() > LONGEST_GAP { " … " } else { gap }
}
