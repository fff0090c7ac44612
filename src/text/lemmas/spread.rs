//! Whether two forms are spread over pages as those of one word are.
//!
//! A page that comes back to a word tends to use several of its forms. A page on rice says `Reis` again and again, and never `Reise`.

use super::Entry;

/// With fewer pages that could show both forms, their absence says nothing.
const LEAST_EXPECTED: f64 = 5.0;
/// Of those pages, the forms of one word share more than this.
const LEAST_SHARE: f64 = 0.2;

pub(super) fn are_different_words(one: &Entry, other: &Entry) -> bool {
    let [ones, others] = [one, other].map(|entry| entry.total.pages.as_deref().unwrap_or_default());
    if ((ones.len() + others.len()) as f64) < LEAST_EXPECTED {
        return false;
    }
    let uses = |pages: &[i64]| pages.iter().map(|page| page & 255).sum::<i64>() as f64;
    let share = uses(ones) / (uses(ones) + uses(others));
    let mut both =
        Vec::from_iter(ones.iter().map(|page| (*page, true)).chain(others.iter().map(|page| (*page, false))));
    both.sort_unstable();
    let (mut expected, mut found) = (0.0, 0.0);
    for page in both.chunk_by(|a, b| a.0 >> 8 == b.0 >> 8) {
        let uses = page.iter().map(|(own, _)| (own & 255) as i32).sum();
        // The chance that the page has both, if each use took its form by lot.
        expected += 1.0 - share.powi(uses) - (1.0 - share).powi(uses);
        found += f64::from(page.iter().any(|(_, is_one)| *is_one != page[0].1));
    }
    expected >= LEAST_EXPECTED && found < LEAST_SHARE * expected
}
