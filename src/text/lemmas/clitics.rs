//! Korean particles and Hebrew prefixes. A word may only look as if it had one, so the corpus decides.

use super::analysis::{Analysis, Kind};

#[rustfmt::skip]
const AFTER_CONSONANT: &[&str] = &["은", "이", "과", "으로", "으로는", "으로서", "으로써", "으로부터", "이나", "이다", "이며", "이라는", "이란", "과의", "과는"];
#[rustfmt::skip]
const AFTER_VOWEL: &[&str] = &["는", "가", "와", "로", "로는", "로서", "로써", "로부터", "나", "라는", "란", "와의", "와는"];
const AFTER_ANY: &[&str] = &["의", "에", "도", "만", "보다", "이다", "입니다", "들"];
/// No noun ends like one of these.
#[rustfmt::skip]
const UNMISTAKABLE: &[&str] = &["를", "에서", "에서는", "에서도", "에서의", "에는", "에도", "에게", "에게는", "까지", "부터", "처럼", "마다"];

pub(super) fn of(language: &str) -> Option<fn(&str) -> Vec<Analysis>> {
    match language {
        "ko" => Some(korean),
        "he" => Some(hebrew),
        _ => None,
    }
}

fn reading(lemma: &str, kind: Kind) -> Analysis {
    Analysis { lemma: lemma.to_owned(), paradigm: lemma.len(), kind }
}

fn korean(form: &str) -> Vec<Analysis> {
    // Of a syllable's 28 ends, the first is none, and the ninth is `l`, which takes `로` as a vowel does.
    let end_of =
        |stem: &str| stem.chars().next_back().and_then(|last| u32::from(last).checked_sub(0xac00)).map(|own| own % 28);
    let mut found = vec![reading(form, Kind::Likely)];
    for (at, _) in form.char_indices().skip(1) {
        let ((stem, particle), end) = (form.split_at(at), end_of(&form[..at]));
        let fits = AFTER_ANY.contains(&particle)
            || (AFTER_CONSONANT.contains(&particle) && end != Some(0))
            || (AFTER_VOWEL.contains(&particle)
                && (matches!(end, Some(0) | None) || (end == Some(8) && particle.starts_with('로'))));
        let is_sure = UNMISTAKABLE.contains(&particle) || (particle == "을" && end != Some(0));
        if fits || is_sure {
            let singular = stem.strip_suffix('들').filter(|rest| rest.chars().count() > 1);
            found.push(reading(
                singular.unwrap_or(stem),
                if is_sure || singular.is_some() { Kind::Sure } else { Kind::Bare },
            ));
        }
    }
    found
}

/// `and`, `that`, a preposition and `the`, in that order. What is left has three letters at least.
fn hebrew(form: &str) -> Vec<Analysis> {
    let mut rests = vec![form];
    for choices in [&["ו"][..], &["ש", "כש"], &["ב", "ל", "כ", "מ", "מה", "ה"]] {
        let shorter = rests.iter().flat_map(|rest| choices.iter().filter_map(|prefix| rest.strip_prefix(prefix)));
        rests.extend(Vec::from_iter(shorter.filter(|rest| rest.chars().count() >= 3)));
    }
    rests.into_iter().map(|rest| reading(rest, Kind::Bare)).collect()
}
