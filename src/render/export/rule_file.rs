//! The synonym format that Solr and Elasticsearch share, with only the terms that survive their standard tokeniser.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::Result;
use unicode_normalization::char::is_combining_mark;

use super::destination::Stream;
use crate::base::report::{count, number};
use crate::text::synonyms::{is_function_word, is_one_character};

const EXAMPLES: usize = 8;

/// Why a term is in no rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    LosesMarks,
    OneCharacter,
    OrdinaryWord,
    Ambiguous,
}

impl Reason {
    fn text(self) -> &'static str {
        match self {
            Self::LosesMarks => "whose marks the standard tokeniser drops",
            Self::OneCharacter => "of one character, which the standard tokeniser finds inside other words",
            Self::OrdinaryWord => "that would match an ordinary word in lower case",
            Self::Ambiguous => "with a meaning that may not be the one meant",
        }
    }
}

pub(super) struct RuleFile {
    text: String,
    language: Option<String>,
    pub(super) rules: u64,
    left_out: BTreeMap<Reason, BTreeSet<String>>,
}

impl RuleFile {
    pub(super) fn new(comment: &str, language: Option<String>) -> Self {
        Self { text: format!("# {comment}\n"), language, rules: 0, left_out: BTreeMap::new() }
    }

    /// Adds a rule if the term and one of the others are safe. The term is on both sides, or the engine would replace it.
    pub(super) fn add<'a>(&mut self, term: &str, others: impl IntoIterator<Item = &'a str>) {
        let others: Vec<&str> = others.into_iter().filter(|other| self.admits(other)).collect();
        if self.admits(term) && !others.is_empty() {
            let terms = Vec::from_iter([term].into_iter().chain(others).map(|own| own.replace(',', r"\,")));
            self.text.extend([&terms[0], " => ", &terms.join(", "), "\n"]);
            self.rules += 1;
        }
    }

    /// Notes a term that is not safe.
    pub(super) fn admits(&mut self, term: &str) -> bool {
        let reason = match term {
            _ if !keeps_its_marks(term) => Reason::LosesMarks,
            _ if is_one_character(term) => Reason::OneCharacter,
            _ if is_function_word(term, self.language.as_deref()) => Reason::OrdinaryWord,
            _ => return true,
        };
        self.leave_out(term, reason);
        false
    }

    pub(super) fn leave_out(&mut self, term: &str, reason: Reason) {
        self.left_out.entry(reason).or_default().insert(term.to_owned());
    }

    /// Returns a line on each reason for which terms were left out.
    pub(super) fn write(self, stream: &mut Stream) -> Result<Vec<String>> {
        stream.write_all(self.text.as_bytes())?;
        let note = |(reason, terms): (&Reason, &BTreeSet<String>)| {
            tracing::info!(?reason, ?terms, "left out of the rules");
            let examples = Vec::from_iter(terms.iter().take(EXAMPLES).map(String::as_str)).join(", ");
            let more = match terms.len().saturating_sub(EXAMPLES) {
                0 => String::new(),
                more => format!(" and {} more (-v lists them)", number(more as u64)),
            };
            format!("  Left out {} {}: {examples}{more}", count(terms.len() as u64, "term"), reason.text())
        };
        Ok(self.left_out.iter().map(note).collect())
    }
}

/// Whether the tokens of the term still say it. A mark between two words only parts them, as in `covid-19` and `tcp/ip`.
/// Any other is lost, and `c++` and `.net` would match `c` and `net`. So nothing that the format reads as syntax is left but a comma.
fn keeps_its_marks(term: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || is_combining_mark(c) || matches!(c, '_' | '\u{200c}');
    // `u.s.` stays one token, but `a.` would be `a`.
    let term = term.strip_suffix('.').filter(|rest| rest.contains('.')).unwrap_or(term);
    let only_parts = |marks: &str| {
        matches!(marks, "" | " " | "-" | "–" | "." | "/" | "&" | "'" | "\"" | "·" | "," | ", " | ". " | "' " | " & ")
    };
    term.contains(char::is_alphanumeric)
        && term.starts_with(is_letter)
        && term.ends_with(is_letter)
        && term.split(is_letter).all(only_parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_safe_if_its_marks_only_part_words() {
        for term in
            ["covid-19", "write-ahead log", "u.s.", "u.s. army", "node.js", "r&d", "__init__", "数据库", "हिन्दी"]
        {
            assert!(keeps_its_marks(term), "{term}");
        }
        for term in
            ["c++", "c#", ".net", "c++ compiler", "c++11", "the .net", "#tag", "x => y", "two\nlines", "a\\b", "__"]
        {
            assert!(!keeps_its_marks(term), "{term}");
        }
    }

    #[test]
    fn an_unsafe_term_is_on_neither_side() {
        let mut file = RuleFile::new("Rules", None);
        file.add("java", ["c++", "a, b", "水", "it", "jvm"]);
        file.add("c#", ["java"]);
        file.add("mono", [".net"]);
        assert_eq!(file.text, "# Rules\njava => java, a\\, b, jvm\n");
        let left_out = Vec::from_iter(file.left_out.values().flatten().map(String::as_str));
        assert_eq!(left_out, [".net", "c#", "c++", "水", "it"]);
    }
}
