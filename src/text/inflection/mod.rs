//! What a word shares with its inflections, as far as the word and its language alone can tell.

mod english;
mod persian;

use rust_stemmers::{Algorithm, Stemmer};

pub(super) use english::irregular_forms;

use super::spelling::skeleton;

/// Their rules here are sure enough to make nodes. The forms of other languages are folded over the corpus.
pub(super) const WITH_SURE_RULES: [&str; 2] = ["en", "fa"];

pub(super) fn has_sure_rules(language: &str) -> bool {
    WITH_SURE_RULES.contains(&language)
}

/// `Node.js` and `pg_stats` are names, and no plurals.
pub(super) fn is_inflected(form: &str) -> bool {
    !form.contains(['.', '_'])
}

pub(super) fn has_stemmer(language: &str) -> bool {
    algorithm_of(language).is_some()
}

fn algorithm_of(language: &str) -> Option<Algorithm> {
    Some(match language {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nl" => Algorithm::Dutch,
        "no" | "nb" | "nn" => Algorithm::Norwegian,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}

/// `form` is folded. The stem need not be a word, and without sure rules, other words may have it too.
pub(super) fn stem_of(form: &str, language: &str) -> String {
    let algorithm = match (language, algorithm_of(language)) {
        ("en", _) => return english::base(form),
        ("fa", _) => return persian::base(form),
        (_, Some(algorithm)) => algorithm,
        _ => return form.to_owned(),
    };
    let (stemmer, bare) = (Stemmer::create(algorithm), skeleton(form));
    let mut stem = stemmer.stem(&bare).into_owned();
    // Snowball takes the end of a Russian noun like `пакет` for a verb's, but not in `пакеты`.
    if language == "ru" {
        stem = stemmer.stem(&stem).into_owned();
    }
    // A stem this short joins unrelated words.
    if stem.chars().count() < 3 { bare.into_owned() } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_groups(language: &str, groups: &[&str]) {
        let mut keys = Vec::new();
        for group in groups {
            let own: Vec<String> = group.split(' ').map(|form| stem_of(form, language)).collect();
            assert!(own.iter().all(|key| *key == own[0]), "{group} gives {own:?}");
            assert!(!keys.contains(&own[0]), "{group} joins an earlier group");
            keys.push(own[0].clone());
        }
    }

    #[test]
    fn english_inflections_fold_and_other_words_stay_apart() {
        #[rustfmt::skip]
        assert_groups("en", &[
            "city cities", "box boxes", "church churches", "house houses", "virus viruses", "class classes",
            "child children", "movie movies", "hero heroes", "shoe shoes", "gas gases", "cache caches cached",
            "run runs running ran", "bake bakes baked baking", "carry carries carried", "stop stopped",
            "produce produced producing", "create created", "visit visited", "open opened", "call calling",
            "control controlled", "change changed", "belong belonged", "compile compiled", "add added",
            "hope hoped", "hop hopped", "news", "new", "evening evenings", "even", "building buildings", "build built",
            "university universities", "universe", "organ", "organization", "physics", "physic", "seed", "see",
            "api apis", "cpu cpus", "status", "statue", "analysis analyses", "mp3 mp3s", "aws", "aw",
        ]);
    }

    #[test]
    fn russian_cases_fold() {
        assert_groups("ru", &["пакет пакета пакеты пакетов пакетами", "система системы систему", "ёлка елки"]);
    }

    #[test]
    fn persian_spellings_and_plurals_fold() {
        #[rustfmt::skip]
        assert_groups("fa", &[
            "کتاب کتاب\u{200c}ها کتابها کتاب\u{200c}های کتابهایی", "نرم\u{200c}افزار نرمافزار نرم\u{200c}افزارها",
            "بسته بسته\u{200c}ها بسته\u{200c}ی بسته\u{200c}ای", "می\u{200c}رود میرود", "تنها", "تن", "نهایی",
        ]);
    }
}
