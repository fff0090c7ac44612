//! The date and the author that stand by the headline, for a page whose metadata has none.

use std::sync::LazyLock;

use regex::Regex;

use super::outline::Run;
use crate::parse::dates;

const RUNS_BEFORE: usize = 2;
const RUNS_AFTER: usize = 5;
/// A longer text is the article, whose dates are those of its events.
const LONGEST_BYLINE: usize = 90;
const LONGEST_STANDFIRST: usize = 250;

static LATER_CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)updated|modified|revised|edited|aktualisiert|mis à jour|actualizado|обновлен|изменен|به‌?\s?روز|ویرایش",
    )
    .expect("a valid pattern")
});
static PUBLICATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)published|posted|veröffentlicht|publié|publicado|опубликован|انتشار").expect("a valid pattern")
});
static NAMED_AUTHOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?i:by|written by|author:|автор:|نویسنده:) ((?:\p{Lu}[\pL.'’-]*|\p{Arabic}+)(?: (?:and |van |von |de )?(?:\p{Lu}[\pL.'’-]*|\p{Arabic}+)){1,4})(?:$|,| [|·•–—-]| on )")
        .expect("a valid pattern")
});

/// The short runs after the headline and up to the text, then those just above it.
fn near(runs: &[Run], headline: usize) -> impl Iterator<Item = &Run> {
    let is_label = |run: &&Run| run.text.chars().nth(LONGEST_BYLINE).is_none();
    // The first may be a standfirst.
    let after = runs[headline + 1..].iter().take(RUNS_AFTER).enumerate();
    let after = after
        .take_while(move |(place, run)| is_label(run) || (*place == 0 && run.letters < LONGEST_STANDFIRST))
        .map(|(_, run)| run);
    after.chain(runs[..headline].iter().rev().take(RUNS_BEFORE)).filter(is_label)
}

pub(super) fn date(runs: &[Run], headline: usize) -> Option<dates::Date> {
    near(runs, headline).filter(|run| run.kind != crate::parse::page::BlockKind::Heading).find_map(|run| {
        let text = LATER_CHANGE.split(&run.text).next()?;
        // A sentence with a date in it has many more letters than digits, and a full stop.
        let is_sentence = text.ends_with('.') && text.split(' ').count() > 5;
        let mentions_a_change = text.len() < run.text.len();
        if is_sentence {
            None
        } else if text.contains(char::is_numeric) {
            run.time.or_else(|| dates::find_in_text(text))
        } else {
            let after_a_change = || dates::find_in_text(PUBLICATION.split(&run.text[text.len()..]).nth(1)?);
            run.time.filter(|_| !mentions_a_change).or_else(after_a_change)
        }
    })
}

pub(super) fn author(runs: &[Run], headline: usize) -> Option<String> {
    near(runs, headline).find_map(|run| Some(NAMED_AUTHOR.captures(&run.text)?[1].to_owned()))
}
