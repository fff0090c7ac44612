//! Tells a text's language, as an ISO 639-1 code.

use whatlang::{Lang, Script};

const SAMPLE_BYTES: usize = 2_000;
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
    let Some(guess) = whatlang::detect(&sample) else { return declared };
    let is_latin = guess.script() == Script::Latin;
    if is_latin && has_markers(&sample, &ENGLISH_MARKERS) {
        Some("en".to_owned())
    } else if guess.script() == Script::Arabic && has_markers(&sample, &PERSIAN_MARKERS) {
        Some("fa".to_owned())
    } else if guess.is_reliable() && (declared.is_none() || !is_latin || sample.len() > SAMPLE_BYTES / 4) {
        code_of(guess.lang())
    } else if is_latin {
        declared
    } else {
        declared.filter(|code| code != "en").or_else(|| code_of(guess.lang()))
    }
}

/// Pieces from all over the text, because a page may open with a quotation or a list of names.
fn sample(text: &str) -> String {
    if text.len() <= SAMPLE_BYTES {
        return text.to_owned();
    }
    let piece = |part: usize| {
        let start = text.floor_char_boundary(part * text.len() / 4);
        &text[start..text.floor_char_boundary(start + SAMPLE_BYTES / 4)]
    };
    [0, 1, 2, 3].map(piece).join(" ")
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
    fn unclear_text_keeps_the_declaration_or_has_none() {
        assert_eq!(detect_language("Porto Alegre", Some("pt-BR")).as_deref(), Some("pt"));
        assert_eq!(detect_language("1234", Some("default")), None);
    }
}
