//! Function words, by language.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashSet;
use yake_rust::StopWords;

use super::spelling::{fold, skeleton};

static OWN_LISTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/stop");

/// Skeletons of words.
pub(super) type StopList = Arc<FxHashSet<String>>;

/// Empty for a language that has none.
pub(super) fn stop_list(language: &str) -> StopList {
    static LOADED: LazyLock<Mutex<HashMap<String, StopList>>> = LazyLock::new(Mutex::default);
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(loaded.entry(language.to_owned()).or_insert_with(|| Arc::new(load(language))))
}

fn load(language: &str) -> FxHashSet<String> {
    let own = OWN_LISTS.get_file(format!("{language}.txt")).and_then(|file| file.contents_utf8()).unwrap_or("");
    let mut words: Vec<String> = super::data_words(own).flat_map(expand).collect();
    let theirs = match language {
        // These hold words that users look for, such as `new`, `old` and `value`.
        "en" | "fa" | "ru" => None,
        "cs" => StopWords::predefined("cz"),
        "nb" | "nn" => StopWords::predefined("no"),
        code => StopWords::predefined(code),
    };
    words.extend(theirs.iter().flat_map(|list| list.iter().cloned()));
    words.iter().map(|word| skeleton(&fold(word, Some(language))).into_owned()).collect()
}

/// `a{b,c}` is `ab` and `ac`.
fn expand(pattern: &str) -> Vec<String> {
    let group = pattern.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    let Some((head, (choices, tail))) = group else { return vec![pattern.to_owned()] };
    choices.split(',').flat_map(|choice| expand(&format!("{head}{choice}{tail}"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_come_from_patterns_and_from_yake() {
        assert!(stop_list("fa").contains("نمیکنند") && stop_list("cs").contains("ale"));
        assert!(stop_list("en").contains("somebody") && !stop_list("en").contains("new"));
        assert!(stop_list("sw").is_empty());
    }
}
