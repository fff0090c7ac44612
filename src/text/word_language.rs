//! Which language's rules apply to a word. Pages mix scripts and languages, so that is not always the page's.

use super::script::{ARABIC, CYRILLIC, OTHER_SCRIPTS, is_han_or_kana, is_hangul, is_hiragana, is_latin};
use super::stop_words::{self, Lists, lists_of};

/// The language for each script.
#[derive(Clone, Copy, Debug)]
pub(super) struct Languages {
    pub(super) page: &'static str,
    pub(super) latin: &'static str,
    cyrillic: &'static str,
    pub(super) arabic: &'static str,
    pub(super) han: &'static str,
    other: &'static str,
    /// The stop lists of the first two, which a passage may overrule.
    lists: Lists,
}

impl Languages {
    /// English stands in for an unknown language: short texts that defy detection are mostly English.
    pub(super) fn of_page(page: Option<&str>) -> Self {
        let page = page.map(|code| isolang::Language::from_639_1(code).and_then(|own| own.to_639_1()).unwrap_or("und"));
        let among = |languages: &[&str]| page.filter(|page| languages.contains(page));
        let is_latin = among(CYRILLIC).or(among(ARABIC)).or(among(OTHER_SCRIPTS)).is_none();
        let all = Self {
            page: page.unwrap_or("en"),
            latin: page.filter(|_| is_latin).unwrap_or("en"),
            cyrillic: among(CYRILLIC).unwrap_or("ru"),
            arabic: among(ARABIC).unwrap_or("fa"),
            han: among(&["ja"]).unwrap_or("zh"),
            other: among(OTHER_SCRIPTS).unwrap_or("und"),
            lists: 0,
        };
        all.with(all.latin)
    }

    /// With this language for its script, which is Latin or Cyrillic.
    fn with(mut self, language: &'static str) -> Self {
        *(if CYRILLIC.contains(&language) { &mut self.cyrillic } else { &mut self.latin }) = language;
        Self { lists: lists_of(self.latin) | lists_of(self.cyrillic), ..self }
    }

    /// For two of one page. It is asked for every word, and may miss a likeness.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.lists == other.lists && std::ptr::eq(self.han, other.han)
    }

    pub(super) fn of_block(self, block: &str) -> Self {
        Self { han: if !block.is_ascii() && block.contains(is_hiragana) { "ja" } else { self.han }, ..self }
    }

    /// A block or a sentence is in another language if its function words say so. `words` has each word's stop lists.
    pub(super) fn of_passage(self, words: impl Iterator<Item = Lists> + Clone) -> Self {
        let foreign = || words.clone().filter(|lists| *lists != 0 && lists & self.lists == 0);
        if foreign().count() < 2 {
            return self;
        }
        let length = words.clone().count();
        let lead = |(language, list): (&'static str, Lists)| {
            let own = if CYRILLIC.contains(&language) { self.cyrillic } else { self.latin };
            let own_list = lists_of(own);
            let votes = foreign().filter(|lists| lists & list != 0).count();
            let against = words.clone().filter(|lists| lists & own_list != 0 && lists & list == 0).count();
            // A language without a list cannot speak for itself, and its short words are on many others.
            let is_clear = if language == "en" { votes >= 2 } else { votes >= 3 && own_list != 0 };
            let is_elsewhere = ARABIC.contains(&language) || OTHER_SCRIPTS.contains(&language);
            (is_clear && !is_elsewhere && votes > 2 * against && 10 * votes >= length).then_some((votes, language))
        };
        let shared = foreign().fold((0, 0), |(once, twice), lists| (once | lists, twice | (once & lists))).1;
        stop_words::each_of(shared).filter_map(lead).max().map_or(self, |(_, language)| self.with(language))
    }

    pub(super) fn of_word(self, word: &str) -> &'static str {
        let of_script = |usual, others: &[&str]| if others.contains(&self.other) { self.other } else { usual };
        match word.chars().find(|c| c.is_alphabetic()).unwrap_or('a') {
            c if is_latin(c) => self.latin,
            '\u{400}'..='\u{52f}' => self.cyrillic,
            '\u{600}'..='\u{6ff}' => self.arabic,
            c if is_han_or_kana(c) => self.han,
            c if is_hangul(c) => "ko",
            '\u{370}'..='\u{3ff}' => "el",
            '\u{590}'..='\u{5ff}' => of_script("he", &["yi"]),
            '\u{900}'..='\u{97f}' => of_script("hi", &["mr", "ne"]),
            '\u{e00}'..='\u{e7f}' => "th",
            _ => self.other,
        }
    }

    /// Format 1 knew a word in any further script only by its page's language.
    pub(super) fn of_word_in_format_1(self, word: &str) -> &'static str {
        Some(self.of_word(word)).filter(|own| !["ko", "el", "he", "hi", "th"].contains(own)).unwrap_or(self.other)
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

    #[test]
    fn function_words_tell_a_passage_in_another_language() {
        let language = |page, text: &str| {
            Languages::of_page(Some(page)).of_passage(text.split(' ').map(stop_words::lists_with)).latin
        };
        assert_eq!(language("fr", "das bad bleibt geschlossen weil wir die filter ersetzen"), "de");
        assert_eq!(language("de", "run the command with care"), "en");
        assert_eq!(language("en", "men die in the war and a man is at the door"), "en");
        assert_eq!(language("es", "el agua de la piscina no es para beber"), "es");
    }
}
