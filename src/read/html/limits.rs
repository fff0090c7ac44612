//! Refuses, in linear time, the pages on which the parser would take quadratic time.

use crate::read::Problem;
use crate::web::tags::{self, Piece};

/// Browsers flatten what is deeper than 512, and a page that forgets to close its items reaches thousands.
const MAX_OPEN_TAGS: usize = 15_000;
/// A tag may cost a walk over those that are open, and an attribute one over those before it.
/// This many steps take about a second.
const MAX_STEPS: usize = 200_000_000;

/// A tag takes three bytes and an attribute two, so a shorter page cannot do much harm.
const HARMLESS_BYTES: usize = 3 * MAX_OPEN_TAGS;

#[rustfmt::skip]
const NEED_NO_END: [&[u8]; 23] = [
    b"a", b"area", b"br", b"col", b"dd", b"dt", b"embed", b"hr", b"img", b"input", b"li", b"link", b"meta", b"option",
    b"p", b"param", b"path", b"source", b"td", b"th", b"tr", b"track", b"wbr",
];
const CLOSE_THEMSELVES: [&[u8]; 8] =
    [b"circle", b"ellipse", b"line", b"polygon", b"polyline", b"rect", b"stop", b"use"];

pub(super) fn check(source: &str) -> Result<(), Problem> {
    if source.len() < HARMLESS_BYTES {
        return Ok(());
    }
    let (mut open, mut deepest, mut steps) = (Vec::<u64>::new(), 0, 0_usize);
    tags::scan(source.as_bytes(), |piece| {
        match piece {
            Piece::Open(tag) => {
                let name = tag.name.as_slice();
                if !(NEED_NO_END.contains(&name) || (tag.closes_itself && CLOSE_THEMSELVES.contains(&name))) {
                    open.push(xxhash_rust::xxh3::xxh3_64(name));
                }
                steps = steps.saturating_add(tag.attributes.saturating_pow(2) / 2);
            }
            Piece::Close(name) if steps <= MAX_STEPS => {
                let name = xxhash_rust::xxh3::xxh3_64(name);
                open.truncate(open.iter().rposition(|own| *own == name).unwrap_or(open.len()));
            }
            _ => return,
        }
        (deepest, steps) = (deepest.max(open.len()), steps.saturating_add(open.len()));
    });
    if deepest > MAX_OPEN_TAGS || steps > MAX_STEPS { Err(Problem::TooDeep) } else { Ok(()) }
}
