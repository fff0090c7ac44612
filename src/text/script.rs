//! Which language's rules apply to a word. Pages mix scripts, so that is not always the page's language.

const CYRILLIC: &[&str] = &["ru", "uk", "bg", "be", "sr", "mk", "kk", "mn", "ky", "tg"];
const ARABIC: &[&str] = &["fa", "ar", "ur", "ps", "ug", "sd"];
#[rustfmt::skip]
const OTHER_SCRIPTS: &[&str] = &[
    "zh", "ja", "ko", "el", "he", "yi", "hy", "ka", "am", "th", "km", "my", "lo", "hi", "mr", "ne", "bn", "gu", "pa", "or",
    "ta", "te", "kn", "ml", "si",
];

/// Chinese characters and Japanese kana.
pub(super) fn is_han_or_kana(c: char) -> bool {
    matches!(c, '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// Those, and Thai, Lao, Burmese and Khmer.
pub(super) fn is_unspaced(c: char) -> bool {
    is_han_or_kana(c) || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

pub(super) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{309f}')
}

/// English stands in for an unknown language: short texts that defy detection are mostly English.
pub(super) fn language_of<'a>(word: &str, page: Option<&'a str>) -> &'a str {
    let among = |languages: &[&str]| page.filter(|page| languages.contains(page));
    match word.chars().find(|c| c.is_alphabetic()).unwrap_or('a') {
        ..='\u{2ff}' | '\u{1e00}'..='\u{1eff}' => match among(CYRILLIC).or(among(ARABIC)).or(among(OTHER_SCRIPTS)) {
            Some(_) => "en",
            None => page.unwrap_or("en"),
        },
        '\u{400}'..='\u{52f}' => among(CYRILLIC).unwrap_or("ru"),
        '\u{600}'..='\u{6ff}' => among(ARABIC).unwrap_or("fa"),
        '\u{3040}'..='\u{30ff}' => "ja",
        c if is_han_or_kana(c) => among(&["ja"]).unwrap_or("zh"),
        _ => among(OTHER_SCRIPTS).unwrap_or("und"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_in_another_script_has_that_scripts_language() {
        let on_page = |page| ["packages", "пакеты", "بسته", "软件"].map(|word| language_of(word, page));
        assert_eq!(on_page(None), ["en", "ru", "fa", "zh"]);
        assert_eq!(on_page(Some("de")), ["de", "ru", "fa", "zh"]);
        assert_eq!(on_page(Some("uk")), ["en", "uk", "fa", "zh"]);
    }
}
