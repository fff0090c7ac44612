//! The small words that are written as part of another: `l'eau`, `Earth's`, `Ankara'da`, `dit-il`.

#[rustfmt::skip]
const ELIDED: &[&str] = &[
    "l", "d", "j", "n", "s", "c", "m", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "quelqu", "un", "dell", "dall",
    "nell", "sull", "all", "coll", "quest", "quell", "nessun", "ciascun", "alcun", "qualcun", "gl", "degl", "anch",
    "dov", "com", "cos", "quand", "senz", "tutt", "tant", "mezz",
];
const ENGLISH_ENDINGS: [&str; 6] = ["s", "d", "m", "ll", "re", "ve"];
#[rustfmt::skip]
const FRENCH_PRONOUNS: &[&str] =
    &["t-il", "t-elle", "t-on", "il", "ils", "elle", "elles", "on", "je", "tu", "nous", "moi", "ce"];
const PORTUGUESE_PRONOUNS: &[&str] = &["se", "me", "te", "lhe", "lhes", "nos", "lo", "la", "los", "las", "o", "a"];

/// Where an elided word before it ends, which is 0 if there is none, and where the word itself ends.
/// "O'Neill" stays whole, and "don't" is nothing.
pub(super) fn split(word: &str, language: &str) -> (usize, usize) {
    let is_any = |part: &str, forms: &[&str]| forms.iter().any(|form| part.eq_ignore_ascii_case(form));
    let Some((head, tail)) = word.split_once('\'') else { return (0, without_pronoun(word, language)) };
    if matches!(language, "tr" | "az") && head.len() > 1 {
        return (0, head.len());
    }
    let (stem, ending) = word.rsplit_once('\'').unwrap_or((head, tail));
    let end = match ending {
        "t" | "T" => return (0, 0),
        _ if is_any(ending, &ENGLISH_ENDINGS) => stem.len(),
        _ => without_pronoun(word, language),
    };
    (if end > head.len() && is_any(head, ELIDED) { head.len() + 1 } else { 0 }, end)
}

fn without_pronoun(word: &str, language: &str) -> usize {
    let pronouns = match language {
        "fr" => FRENCH_PRONOUNS,
        "pt" => PORTUGUESE_PRONOUNS,
        _ => &[],
    };
    pronouns.iter().find_map(|pronoun| word.strip_suffix(pronoun)?.strip_suffix('-')).unwrap_or(word).len()
}
