//! Tells a text's language, as an ISO 639-1 code.

use whatlang::{Lang, Script};

use super::script::{is_han_or_kana, is_latin};

const SAMPLE_PIECES: usize = 12;
const PIECE_BYTES: usize = 250;
// Trigrams misjudge short and technical English, and Persian in Arabic letters. No other language has these words.
const ENGLISH_MARKERS: [&str; 12] =
    ["the", "and", "with", "that", "this", "from", "are", "which", "its", "you", "have", "it"];
const PERSIAN_MARKERS: [&str; 10] = ["از", "در", "را", "است", "که", "كه", "این", "اين", "برای", "براي"];

/// The text has the last word when it is clear, since templates often declare the wrong language.
pub(crate) fn detect_language(text: &str, declared: Option<&str>) -> Option<String> {
    let declared = declared
        .and_then(|tag| tag.trim().split(['-', '_']).next())
        .map(str::to_ascii_lowercase)
        .filter(|code| isolang::Language::from_639_1(code).is_some());
    let sample = sample(text);
    if let Some(own) = in_other_scripts(&sample) {
        let guess = whatlang::detect(&own)?;
        return match guess.script() == Script::Arabic && has_markers(&own, &PERSIAN_MARKERS) {
            true => Some("fa".to_owned()),
            false => declared.filter(|code| !guess.is_reliable() && code != "en").or_else(|| code_of(guess.lang())),
        };
    }
    if has_markers(&sample, &ENGLISH_MARKERS) {
        return Some("en".to_owned());
    }
    let is_clear =
        |guess: &whatlang::Info| guess.is_reliable() && (declared.is_none() || sample.len() > 2 * PIECE_BYTES);
    whatlang::detect(&sample).filter(is_clear).and_then(|guess| code_of(guess.lang())).or(declared)
}

/// From `de`, `DE`, `deu` or `de_DE`.
pub(crate) fn language_code(typed: &str) -> Option<&'static str> {
    let code = typed.trim().split(['-', '_']).next()?.to_ascii_lowercase();
    let code = isolang::Language::from_639_1(&code).or_else(|| isolang::Language::from_639_3(&code))?.to_639_1()?;
    Some(if code == "nb" { "no" } else { code })
}

/// In English, if it is one that we detect.
pub(crate) fn language_name(code: &str) -> &str {
    Lang::all().iter().find(|own| code_of(**own).is_some_and(|own| own == code)).map_or(code, |own| own.eng_name())
}

/// Pieces from all over the text, because a page may open with a quotation or a list of names.
fn sample(text: &str) -> String {
    if text.len() <= SAMPLE_PIECES * PIECE_BYTES {
        return text.to_owned();
    }
    let piece = |part: usize| {
        let start = text.floor_char_boundary(part * text.len() / SAMPLE_PIECES);
        &text[start..text.floor_char_boundary(start + PIECE_BYTES)]
    };
    (0..SAMPLE_PIECES).map(piece).collect::<Vec<_>>().join(" ")
}

/// The text without its Latin letters, if a fifth of it is left: commands and names are Latin in every language.
fn in_other_scripts(text: &str) -> Option<String> {
    let size = |c: char| if is_han_or_kana(c) { 3 } else { 1 };
    let letters = || text.chars().filter(|c| c.is_alphabetic());
    let other: usize = letters().filter(|c| !is_latin(*c)).map(size).sum();
    (other * 5 > letters().map(size).sum()).then(|| text.replace(|c: char| c.is_alphabetic() && is_latin(c), ""))
}

fn has_markers(text: &str, markers: &[&str]) -> bool {
    let (mut words, mut found) = (0, 0);
    for word in text.split_whitespace() {
        words += 1;
        found += usize::from(markers.iter().any(|marker| word.eq_ignore_ascii_case(marker)));
    }
    found > 0 && found * 16 >= words
}

fn code_of(language: Lang) -> Option<String> {
    let code = match language {
        Lang::Cmn => "zh",
        Lang::Pes => "fa",
        Lang::Nob => "no",
        _ => isolang::Language::from_639_3(language.code())?.to_639_1()?,
    };
    Some(code.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_text_beats_the_declaration() {
        let russian =
            "Волга впадает в Каспийское море, и это самая длинная река во всей Европе, которая течёт по России.";
        assert_eq!(detect_language(russian, Some("en")).as_deref(), Some("ru"));
        assert_eq!(detect_language("The socket and the port.", Some("de")).as_deref(), Some("en"));
    }

    #[test]
    fn latin_words_and_arabic_letters_do_not_hide_a_language() {
        let persian = "Run apt-get install with the name of the package. اين دستور براي نصب بسته است";
        assert_eq!(detect_language(persian, Some("en")).as_deref(), Some("fa"));
        assert_eq!(detect_language("Debian GNU/Linux 是一个自由的操作系统", None).as_deref(), Some("zh"));
    }

    #[test]
    fn unclear_text_keeps_the_declaration_or_has_none() {
        assert_eq!(detect_language("Porto Alegre", Some("pt-BR")).as_deref(), Some("pt"));
        assert_eq!(detect_language("1234", Some("default")), None);
    }
}
