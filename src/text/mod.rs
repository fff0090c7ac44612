//! Words and strings: spelling, language, keywords, and the text files that users write.

mod inflection;
mod keywords;
mod language;
pub(crate) mod minhash;
pub(crate) mod pair_file;
mod passages;
mod phrases;
mod scan;
mod script;
mod spelling;
mod stop_words;
mod tokens;
pub(crate) mod user_file;
mod word_rules;
mod yake;

pub(crate) use keywords::{candidates, given_candidates};
pub(crate) use language::detect_language;
pub(crate) use passages::{Lexicon, PassageReader, Sentence};
pub(crate) use phrases::parts_of;
pub(crate) use scan::form_and_key;
pub(crate) use spelling::{clean, fold};
pub(crate) use word_rules::{Rules, WordRules};

/// The words of one of our lists in `data/`.
fn data_words(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// Text that a terminal shows and does not obey.
pub(crate) fn printable(text: &str) -> String {
    let reorders_the_line = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        _ if c.is_control() || reorders_the_line(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

pub(crate) fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// " Did you mean `x`?" for up to three close names, or nothing. Ties keep the order given.
pub(crate) fn did_you_mean(wrong: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let wrong = wrong.to_lowercase();
    let tolerance = (wrong.chars().count() / 3).clamp(1, 3);
    let mut close: Vec<(usize, String)> = Vec::new();
    for name in names {
        let lower = name.as_ref().to_lowercase();
        let distance = strsim::osa_distance(&wrong, &lower);
        if distance <= tolerance || (wrong.len() >= 4 && lower.contains(&wrong)) {
            close.push((distance, format!("`{}`", name.as_ref())));
        }
    }
    close.sort_by_key(|(distance, _)| *distance);
    close.dedup();
    let Some(&(best, _)) = close.first() else { return String::new() };
    let names: Vec<String> =
        close.into_iter().take(3).filter(|(distance, _)| *distance == best).map(|(_, name)| name).collect();
    format!(" Did you mean {}?", names.join(" or "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_close_names_are_suggested() {
        assert_eq!(did_you_mean("egdes", ["words", "edges"]), " Did you mean `edges`?");
        assert_eq!(did_you_mean("count", ["page_count", "link_count"]), " Did you mean `page_count` or `link_count`?");
        assert_eq!(did_you_mean("zebra", ["words", "edges"]), "");
    }

    #[test]
    fn escape_sequences_are_defused() {
        assert_eq!(printable("a\x1b[2Jb\nc"), "a\u{fffd}[2Jb c");
    }
}
