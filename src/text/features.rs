//! A text as the hashes of its words' keys, quickly. A word's language goes by its script, so examples and pages agree.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::inflection::stem_of;
use super::rules::Keys;
use super::script::is_hiragana;
use super::spelling::{lower_case, solid, unify};
use super::word_language::Languages;
use super::{format1, tokens};

const FORMS_REMEMBERED: usize = 500_000;

thread_local! {
    static FEATURES: RefCell<FxHashMap<u64, i64>> = RefCell::default();
}

/// Calls `visit` with each word and its feature. Stored models hold the features, so they must not change.
pub(crate) fn for_each_feature(text: &str, keys: Keys, mut visit: impl FnMut(&str, i64)) {
    let (is_format_1, any) = (keys == Keys::Format1, Languages::of_page(None));
    let text = if is_format_1 { format1::unify(text, true) } else { unify(text, any.page) };
    let feature_of = |word: &str| match is_format_1 {
        true => format1::key_of(&word.to_lowercase(), any.of_word_in_format_1(word)),
        false => stem_of(&solid(&lower_case(word, any.page)), any.of_word(word)),
    };
    FEATURES.with_borrow_mut(|known| {
        if known.len() > FORMS_REMEMBERED {
            known.clear();
        }
        let add = |span: Range<usize>, _| {
            let word = &text[span];
            let feature = known.entry(xxh3_64(word.as_bytes()) ^ u64::from(is_format_1));
            visit(word, *feature.or_insert_with(|| xxh3_64(feature_of(word).as_bytes()) as i64));
        };
        match is_format_1 {
            true => format1::for_each_word(&text, if text.contains(is_hiragana) { "ja" } else { "zh" }, add),
            false => tokens::for_each_word(&text, any.of_block(&text), add),
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(text: &str, keys: Keys) -> Vec<i64> {
        let mut features = Vec::new();
        for_each_feature(text, keys, |_, feature| features.push(feature));
        features
    }

    #[test]
    fn the_features_are_those_that_stored_models_have() {
        for keys in [Keys::Format1, Keys::Folded] {
            assert_eq!(
                features("Ferries 1966 паромы کتاب‌ها", keys),
                [-3363399244672730325, 4085325964391521870, -7114277726541808444, 1660842627464498861]
            );
        }
        let hashes = |keys: &[&str]| Vec::from_iter(keys.iter().map(|key| xxh3_64(key.as_bytes()) as i64));
        assert_eq!(features("U.S. e-mails", Keys::Format1), hashes(&["u", "s", "e-mail"]));
        assert_eq!(features("U.S. e-mails", Keys::Folded), hashes(&["us", "email"]));
    }

    #[test]
    fn inflections_share_a_feature() {
        let features = features("Ferries, ferry’s паромы паром", Keys::Folded);
        assert!(features[0] == features[1] && features[1] != features[2] && features[2] == features[3]);
    }
}
