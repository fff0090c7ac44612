//! Where the first sentence of a model's answer ends. Asked for one, a small model often goes on.

/// None while the text may still be within it.
pub(super) fn of(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let mut spaces = text.match_indices(char::is_whitespace);
    spaces.find(|(place, space)| *space == "\n" || is_whole(&text[..*place])).map(|(place, _)| text[..place].trim_end())
}

fn is_whole(text: &str) -> bool {
    let is_in_quotes = text.matches('"').count() % 2 == 1;
    let word = text.rsplit(' ').next().unwrap_or_default();
    let is_abbreviation = word.strip_suffix('.').is_some_and(|stem| {
        let is_initial = |part: &str| part.chars().count() == 1 && part.starts_with(char::is_alphabetic);
        stem.split('.').all(is_initial) || ["Mr", "Mrs", "Ms", "Dr", "St", "Mt", "No", "vs"].contains(&stem)
    });
    !is_in_quotes && !is_abbreviation && word.trim_end_matches('"').ends_with(['.', '!', '?'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn abbreviations_numbers_and_quotes_end_no_sentence() {
        assert_eq!(of(" A dog. It"), Some("A dog."));
        assert_eq!(of("A chart titled \"Rain. By month.\" The"), Some("A chart titled \"Rain. By month.\""));
        assert_eq!(of("\nA list \n- of"), Some("A list"));
        assert_eq!(of("Dr. J. Snow of St. Louis holds a 2.5 m U.S. flag."), None);
    }
}
