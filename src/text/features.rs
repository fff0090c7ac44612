//! A text as the hashes of its words' keys, quickly. A word's language goes by its script, so examples and pages agree.

use std::borrow::Cow;
use std::cell::RefCell;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::inflection::key_of;
use super::script::is_hiragana;
use super::spelling::unify;
use super::tokens::for_each_word;
use super::word_language::Languages;

const FORMS_REMEMBERED: usize = 500_000;

thread_local! {
    static FEATURES: RefCell<FxHashMap<u64, i64>> = RefCell::default();
}

/// Calls `visit` with each word and its feature. Stored models hold the features, so they must not change.
pub(crate) fn for_each_feature(text: &str, mut visit: impl FnMut(&str, i64)) {
    // A pound sign or a dash is no reason to normalise a whole text.
    let is_plain = text.is_ascii() || !text.contains(|c: char| !c.is_ascii() && !"£€“”–—".contains(c));
    let text = if is_plain { Cow::from(text) } else { unify(text, None) };
    let han = if !is_plain && text.contains(is_hiragana) { "ja" } else { "zh" };
    FEATURES.with_borrow_mut(|known| {
        if known.len() > FORMS_REMEMBERED {
            known.clear();
        }
        for_each_word(&text, han, |span, _| {
            let word = &text[span];
            let feature = known.entry(xxh3_64(word.as_bytes())).or_insert_with(|| {
                let form = word.to_lowercase();
                xxh3_64(key_of(&form, Languages::of_page(None).of_word(&form)).as_bytes()) as i64
            });
            visit(word, *feature);
        });
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_features_are_those_that_stored_models_have() {
        let mut features = Vec::new();
        super::for_each_feature("Ferries 1966 паромы کتاب‌ها", |_, feature| features.push(feature));
        assert_eq!(features, [-3363399244672730325, 4085325964391521870, -7114277726541808444, 1660842627464498861]);
    }

    #[test]
    fn inflections_share_a_feature() {
        let mut features = Vec::new();
        super::for_each_feature("Ferries, ferry’s паромы паром", |_, feature| features.push(feature));
        assert!(features[0] == features[1] && features[1] != features[2] && features[2] == features[3]);
    }
}
