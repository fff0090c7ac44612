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

/// What stands in backticks is a command or the user's own text, and stays as it is.
static FLAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"`[^`]*`|(?<aside> \(--[a-z-]+\))|(?<before>^|[ (])--(?<name>[a-z][a-z-]*)").expect("valid")
});
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:`[^`]*`|.)+?(?:[.?] |$)").expect("valid"));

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
        Some(self.changed(&self.path, &[(name, &value), ("page", "")]))
    }
}

/// After the first sentence, those go that are about a flag without a box, or about what the page's own lists show.
fn for_a_browser(text: &str) -> String {
    let label = |name: &str| BOXES.iter().find(|(flag, _)| *flag == name).map(|(_, label)| *label);
    let is_useful = |sentence: &&str| {
        let mut flags = FLAG.captures_iter(sentence).filter_map(|found| found.name("name"));
        !sentence.starts_with("`wordloom status`") && flags.all(|flag| label(flag.as_str()).is_some())
    };
    let mut sentences = SENTENCE.find_iter(text).map(|sentence| sentence.as_str());
    let kept = String::from_iter(sentences.next().into_iter().chain(sentences.filter(is_useful)));
    let named = FLAG.replace_all(&kept, |found: &Captures| match found.name("name").map(|name| name.as_str()) {
        Some(name) => format!("{}“{}”", &found["before"], label(name).unwrap_or(&name.replace('-', "_"))),
        None if found.name("aside").is_some() => String::new(),
        None => found[0].to_owned(),
    });
    capitalised(named.trim_end())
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
        assert_eq!(for_a_browser("no. This graph needs 3 (--min-pages)."), "No. This graph needs 3.");
        assert_eq!(for_a_browser("--width takes 9 at most"), "“width” takes 9 at most");
        assert_eq!(for_a_browser("no `a. b --by`. `wordloom status` lists them."), "No `a. b --by`.");
    }
}
