//! Persian plurals and enclitics, whether they are written joined or after a half-space.

use crate::text::spelling::{HALF_SPACE, skeleton};

const PLURALS: [&str; 9] = ["هایمان", "هایتان", "هایشان", "هایی", "هایم", "هایت", "هایش", "های", "ها"];
/// Joined to the word, these cannot be told from its own last letters.
const AFTER_SILENT_H: [&str; 6] = ["ی", "ای", "ام", "اش", "ات", "اند"];
const ONLY_LOOK_PLURAL: [&str; 6] = ["تنها", "تنهایی", "انتها", "انتهای", "اشتها", "اژدها"];

pub(super) fn base(form: &str) -> String {
    let word = match form.rsplit_once(HALF_SPACE) {
        Some((word, ending)) if word.ends_with('ه') && AFTER_SILENT_H.contains(&ending) => word,
        _ => form,
    };
    let bare = skeleton(word);
    let singular = PLURALS.iter().find_map(|ending| bare.strip_suffix(ending));
    let singular = singular.filter(|stem| stem.chars().count() >= 2 && !ONLY_LOOK_PLURAL.contains(&&*bare));
    singular.unwrap_or(&bare).to_owned()
}
