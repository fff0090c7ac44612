//! Whether a page is one piece of writing, or a list of others.

use super::outline::Run;
use crate::read::BlockKind;

const LEAST_PROSE_LETTERS: usize = 150;
/// A link this long, alone on its line, is another page's headline.
const HEADLINE_LETTERS: usize = 15;
const LEAST_TEASERS: usize = 3;
/// A listing has less prose than this for each headline.
const TEASER_LETTERS: usize = 300;

pub(super) fn is_article<'a>(kept: impl Iterator<Item = &'a Run>) -> bool {
    let (mut prose, mut teasers, mut unbroken, mut longest) = (0, 0, 0, 0);
    for run in kept {
        if run.letters >= HEADLINE_LETTERS && run.linked_letters * 10 >= run.letters * 9 {
            (teasers, unbroken) = (teasers + 1, 0);
        } else if run.kind != BlockKind::Heading {
            let letters = run.letters - run.linked_letters;
            (prose, unbroken) = (prose + letters, unbroken + letters);
            longest = longest.max(unbroken);
        }
    }
    // An article may end in any number of links, but somewhere it goes on for longer than a teaser.
    let is_listing = teasers >= LEAST_TEASERS && prose < teasers * TEASER_LETTERS && longest < 2 * TEASER_LETTERS;
    prose >= LEAST_PROSE_LETTERS && !is_listing
}
