//! Text as messages and tables show it.

/// Text that a terminal shows and does not obey, and that XML can hold.
pub(crate) fn printable(text: &str) -> String {
    let reorders_the_line = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let shown = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        _ if c.is_control() || reorders_the_line(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => {
            char::REPLACEMENT_CHARACTER
        }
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

/// As `shorten`, but it ends after a whole word, unless that would lose half of the text.
pub(crate) fn shorten_between_words(text: &str, characters: usize) -> String {
    let Some((end, next)) = text.char_indices().nth(characters) else { return text.to_owned() };
    let last_space = text[..end + next.len_utf8()].rfind(char::is_whitespace);
    let space = last_space.filter(|space| *space >= end / 2);
    let kept = text[..space.unwrap_or(end)].trim_end_matches(|c: char| c.is_whitespace() || ",;:،".contains(c));
    format!("{kept}…")
}

/// For HTML's `dir`. Most of the words decide, where `auto` would turn a Persian headline that opens with "BBC".
pub(crate) fn direction(text: &str) -> &'static str {
    let initials = text.split_whitespace().filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
    let vote = |c: char| match c {
        '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => 1_i64,
        _ => -1,
    };
    match initials.map(vote).sum() {
        1_i64.. => "rtl",
        0 => "auto",
        _ => "ltr",
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_defused() {
        assert_eq!(printable("a\x1b[2Jb\nc"), "a\u{fffd}[2Jb c");
    }

    #[test]
    fn text_is_cut_between_words_where_it_has_any() {
        let cut = [10, 16, 17, 22].map(|length| shorten_between_words("The tides, rising fast", length));
        assert_eq!(cut, ["The tides…", "The tides…", "The tides, rising…", "The tides, rising fast"]);
        assert_eq!(shorten_between_words("a 潮汐与月亮的关系", 6), "a 潮汐与月…");
    }

    #[test]
    fn most_words_give_the_direction() {
        let texts = ["BBC: زلزله در تهران", "سلام means peace", "1987"];
        assert_eq!(texts.map(direction), ["rtl", "ltr", "auto"]);
    }
}
