//! Which language's rules apply to a word. Pages mix scripts, so that is not always the page's language.

use super::language::latin_language;
use super::script::{is_han_or_kana, is_hiragana, is_latin};

const CYRILLIC: &[&str] = &["ru", "uk", "bg", "be", "sr", "mk", "kk", "mn", "ky", "tg"];
const ARABIC: &[&str] = &["fa", "ar", "ur", "ps", "ug", "sd"];
#[rustfmt::skip]
const OTHER_SCRIPTS: &[&str] = &[
    "zh", "ja", "ko", "el", "he", "yi", "hy", "ka", "am", "th", "km", "my", "lo", "hi", "mr", "ne", "bn", "gu", "pa", "or",
    "ta", "te", "kn", "ml", "si",
];

/// The language for each script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Languages<'a> {
    latin: &'a str,
    cyrillic: &'a str,
    pub(super) arabic: &'a str,
    pub(super) han: &'a str,
    other: &'a str,
}

impl<'a> Languages<'a> {
    /// English stands in for an unknown language: short texts that defy detection are mostly English.
    pub(super) fn of_page(page: Option<&'a str>) -> Self {
        let among = |languages: &[&str]| page.filter(|page| languages.contains(page));
        let is_latin = among(CYRILLIC).or(among(ARABIC)).or(among(OTHER_SCRIPTS)).is_none();
        Self {
            latin: page.filter(|_| is_latin).unwrap_or("en"),
            cyrillic: among(CYRILLIC).unwrap_or("ru"),
            arabic: among(ARABIC).unwrap_or("fa"),
            han: among(&["ja"]).unwrap_or("zh"),
            other: among(OTHER_SCRIPTS).unwrap_or("und"),
        }
    }

    /// Trigrams confuse close languages, so a block overrules its page only to or from English.
    pub(super) fn of_block(self, block: &str) -> Self {
        let latin = latin_language(block).filter(|own| *own == "en" || self.latin == "en").unwrap_or(self.latin);
        Self { latin, han: if !block.is_ascii() && block.contains(is_hiragana) { "ja" } else { self.han }, ..self }
    }

    pub(super) fn of_word(self, word: &str) -> &'a str {
        match word.chars().find(|c| c.is_alphabetic()).unwrap_or('a') {
            c if is_latin(c) => self.latin,
            '\u{400}'..='\u{52f}' => self.cyrillic,
            '\u{600}'..='\u{6ff}' => self.arabic,
            c if is_han_or_kana(c) => self.han,
            _ => self.other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_in_another_script_has_that_scripts_language() {
        let on_page = |page| ["packages", "пакеты", "بسته", "软件"].map(|word| Languages::of_page(page).of_word(word));
        assert_eq!(on_page(None), ["en", "ru", "fa", "zh"]);
        assert_eq!(on_page(Some("de")), ["de", "ru", "fa", "zh"]);
        assert_eq!(on_page(Some("uk")), ["en", "uk", "fa", "zh"]);
    }
}
