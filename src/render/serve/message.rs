//! A message that was written for the command line, as a page shows it: with no flags, and with its suggestions as links.

use std::sync::LazyLock;

use askama::Template;
use regex::{Captures, Regex};

use super::request::Asked;
use crate::base::display::{capitalised, printable};

/// The flags that the explorer's forms have a box for, with its label.
const BOXES: [(&str, &str); 8] = [
    ("since", "Since"),
    ("until", "Until"),
    ("where", "Where"),
    ("against", "Against"),
    ("near", "Near"),
    ("window", "Window"),
    ("by", "By"),
    ("min-significance", "Least significance"),
];
const SUGGESTING: &str = "Did you mean ";

static FLAG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(^|[ (])--([a-z][a-z-]*)").expect("valid"));

#[derive(Template)]
#[template(path = "explorer/message.html")]
pub(super) struct Message {
    /// Each piece, whether it was in backticks, and where it leads.
    pieces: Vec<(String, bool, Option<String>)>,
}

impl Asked {
    pub(super) fn message(&self, text: &str) -> Message {
        let (text, mut pieces) = (for_a_browser(&printable(text)), Vec::new());
        let (mut mistake, mut is_suggesting) = (None, false);
        for (piece, place) in text.split('`').zip(0..) {
            let is_quoted = place % 2 == 1;
            if !is_quoted {
                is_suggesting = piece.ends_with(SUGGESTING) || (is_suggesting && piece == " or ");
            } else if !is_suggesting {
                mistake = mistake.or(Some(piece));
            }
            let link = mistake.filter(|_| is_quoted && is_suggesting).and_then(|wrong| self.corrected(wrong, piece));
            pieces.push((piece.to_owned(), is_quoted, link));
        }
        Message { pieces }
    }

    /// This page, with one word for another in the parameter that has it.
    fn corrected(&self, wrong: &str, right: &str) -> Option<String> {
        let pattern = Regex::new(&format!(r"(?i)(^|\W){}($|\W)", regex::escape(wrong))).ok()?;
        let (name, value) = self.parameters.iter().find(|(_, value)| pattern.is_match(value))?;
        let value = pattern.replace(value, |found: &Captures| format!("{}{right}{}", &found[1], &found[2]));
        Some(self.changed(&self.path, &[(name, &value)]))
    }
}

/// A sentence about a flag that has no box is left out, unless it is the first.
fn for_a_browser(text: &str) -> String {
    let labelled = FLAG.replace_all(text, |found: &Captures| match BOXES.iter().find(|(flag, _)| **flag == found[2]) {
        Some((_, label)) => format!("{}“{label}”", &found[1]),
        None => found[0].to_owned(),
    });
    let is_plain =
        |(place, sentence): &(usize, &str)| *place == 0 || sentence.contains("`wordloom ") || !FLAG.is_match(sentence);
    let kept = String::from_iter(labelled.split_inclusive(". ").enumerate().filter(is_plain).map(|own| own.1));
    capitalised(kept.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_become_the_names_of_boxes_or_go() {
        assert_eq!(
            for_a_browser("--where leaves none. Lower --min-significance."),
            "“Where” leaves none. Lower “Least significance”."
        );
        assert_eq!(for_a_browser("it is a number. --keep-words makes it a word."), "It is a number.");
        assert_eq!(for_a_browser("none. Run `wordloom graph --per week`."), "None. Run `wordloom graph --per week`.");
    }
}
