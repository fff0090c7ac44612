//! Refuses, in linear time, the pages on which the parser would take quadratic time.

use xxhash_rust::xxh3::xxh3_64;

use crate::parse::page::Problem;
use crate::web::tags::{self, Piece};

/// Browsers flatten what is deeper than 512, and a page that forgets to close its items reaches thousands.
const MAX_OPEN_TAGS: usize = 15_000;
/// A tag may cost a walk over those that are open, and an attribute one over those before it.
/// This many steps take about a second.
const MAX_STEPS: usize = 200_000_000;

/// Formatting that is left open is copied into each later block.
const MAX_COPIES: usize = 1_000_000;

const FORMATTING: [&[u8]; 13] =
    [b"b", b"big", b"code", b"em", b"font", b"i", b"nobr", b"s", b"small", b"strike", b"strong", b"tt", b"u"];
const BLOCKS: [&[u8]; 6] = [b"p", b"div", b"li", b"dd", b"dt", b"h2"];
#[rustfmt::skip]
const NEED_NO_END: [&[u8]; 23] = [
    b"a", b"area", b"br", b"col", b"dd", b"dt", b"embed", b"hr", b"img", b"input", b"li", b"link", b"meta", b"option",
    b"p", b"param", b"path", b"source", b"td", b"th", b"tr", b"track", b"wbr",
];
const CLOSE_THEMSELVES: [&[u8]; 8] =
    [b"circle", b"ellipse", b"line", b"polygon", b"polyline", b"rect", b"stop", b"use"];

/// An estimate of the parser's state. Names are hashes.
#[derive(Default)]
struct Estimate {
    open: Vec<u64>,
    /// Each with its attributes' hash. The parser keeps few that are alike.
    formatting: Vec<(u64, u64)>,
    steps: usize,
    copies: usize,
    is_over: bool,
}

pub(super) fn check(source: &str) -> Result<(), Problem> {
    let mut estimate = Estimate::default();
    tags::scan(source.as_bytes(), |piece| estimate.see(piece));
    if estimate.is_over { Err(Problem::TooDeep) } else { Ok(()) }
}

impl Estimate {
    fn see(&mut self, piece: Piece) {
        match piece {
            _ if self.is_over => return,
            Piece::Text(_) => return,
            Piece::Open(tag) => {
                let (name, hash) = (tag.name.as_slice(), xxh3_64(&tag.name));
                if !(NEED_NO_END.contains(&name) || (tag.closes_itself && CLOSE_THEMSELVES.contains(&name))) {
                    self.open.push(hash);
                }
                if FORMATTING.contains(&name) && !self.formatting.contains(&(hash, tag.values_hash)) {
                    self.formatting.push((hash, tag.values_hash));
                }
                self.copies += if BLOCKS.contains(&name) { self.formatting.len() } else { 0 };
                self.steps = self.steps.saturating_add(tag.attributes.saturating_pow(2) / 2);
            }
            Piece::Close(name) => {
                let hash = xxh3_64(name);
                self.open.truncate(self.open.iter().rposition(|own| *own == hash).unwrap_or(self.open.len()));
                self.formatting.iter().rposition(|own| own.0 == hash).map(|place| self.formatting.remove(place));
            }
        }
        self.steps = self.steps.saturating_add(self.open.len() + self.formatting.len());
        self.is_over = self.open.len() > MAX_OPEN_TAGS || self.steps > MAX_STEPS || self.copies > MAX_COPIES;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_swells_is_refused_and_a_sloppy_page_is_not() {
        let numbered =
            |count: usize, pattern: &str| (0..count).map(|n| pattern.replace('#', &n.to_string())).collect::<String>();
        let open_formatting = numbered(2_000, "<i id=#>") + &"<p>x".repeat(5_000);
        for page in ["<b>".repeat(100_000), format!("<p {}>", numbered(50_000, "a# ")), open_formatting] {
            assert_eq!(check(&page), Err(Problem::TooDeep));
        }
        assert_eq!(check(&numbered(5_000, "<p><font size=2>Item #<br><li><b>x")), Ok(()));
    }
}
