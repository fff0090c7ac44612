//! Finds a list of names in a text, as they are spelt. It knows no language, and so costs far less than a `Scanner`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::text::script::is_unspaced;

/// Names in lower case, by the hash of their first piece.
pub(crate) struct Names(FxHashMap<u64, Vec<String>>);

/// More capitals in a row are rather a keyword of a program than an abbreviation.
const MOST_CAPITALS: usize = 5;

/// The ways in which a text writes a name.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Use<'a> {
    pub(super) name: &'a str,
    /// As an ordinary word, with no capital after its first letter.
    pub(super) is_plain: bool,
    pub(super) has_capitals: bool,
    /// Other than as `TimeZone` or `NOTNULL`, which are names in code.
    pub(super) is_spelling: bool,
}

impl Names {
    pub(crate) fn parse(lines: &str) -> Self {
        let mut names = FxHashMap::<u64, Vec<String>>::default();
        for name in lines.lines() {
            if let Some((0, hash)) = pieces(name).next() {
                names.entry(hash).or_default().push(name.to_owned());
            }
        }
        Self(names)
    }

    /// Once for each name.
    pub(crate) fn uses<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Vec<Use<'_>> {
        let mut found = BTreeMap::<&str, Use>::new();
        for text in texts {
            for (at, hash) in pieces(text) {
                for name in self.0.get(&hash).into_iter().flatten() {
                    let Some(written) = opening(&text[at..], name) else { continue };
                    if !is_in_code(&text[..at], &text[at + written.len()..]) {
                        found.entry(name).or_insert(Use { name, ..Use::default() }).add(written);
                    }
                }
            }
        }
        found.into_values().collect()
    }
}

impl Use<'_> {
    fn add(&mut self, written: &str) {
        let pairs = || written.chars().zip(written.chars().skip(1));
        let has_capitals = pairs().any(|(_, next)| next.is_uppercase());
        let is_code = || {
            pairs().any(|(own, next)| own.is_lowercase() && next.is_uppercase())
                || written.split(|c: char| !c.is_uppercase()).any(|run| run.chars().count() > MOST_CAPITALS)
        };
        self.is_plain |= !has_capitals;
        self.has_capitals |= has_capitals;
        self.is_spelling |= !has_capitals || !is_code();
    }
}

/// Whether what stands between these is part of a flag, a call, a path or an address.
fn is_in_code(before: &str, after: &str) -> bool {
    before.ends_with(['.', '/', '\\', '$'])
        || before.ends_with("--")
        || matches!(after.as_bytes(), [b'(' | b'=', ..] | [b'.', b'a'..=b'z', ..])
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && c.is_alphanumeric() && !is_unspaced(c))
}

/// Where each run of letters and digits starts, and its hash in lower case. Without spaces, each character is a run.
fn pieces(text: &str) -> impl Iterator<Item = (usize, u64)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let (mut start, mut hash) = (at, 0_u64);
        while let Some(byte) = bytes.get(at) {
            let (lower, length) = match ASCII_LETTERS.get(usize::from(*byte)) {
                Some(lower) => (u64::from(*lower), 1),
                None => match text[at..].chars().next()? {
                    c if is_unspaced(c) && at == start => {
                        at += c.len_utf8();
                        return Some((start, u64::from(c)));
                    }
                    c => (c.to_lowercase().next().filter(|_| is_in_word(c)).map_or(0, u64::from), c.len_utf8()),
                },
            };
            match lower {
                0 if at > start => break,
                0 => start += length,
                _ => hash = hash.wrapping_mul(131).wrapping_add(lower),
            }
            at += length;
        }
        (at > start).then_some((start, hash))
    })
}

/// Each in lower case, and 0 for a mark.
const ASCII_LETTERS: [u8; 128] = {
    let (mut letters, mut byte) = ([0; 128], 0_u8);
    while byte < 128 {
        if byte.is_ascii_alphanumeric() || byte == b'_' {
            letters[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    letters
};

/// The name as the text writes it, if the text opens with it.
fn opening<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let (written, rest) = text.split_at_checked(name.len())?;
    let is_same = written.eq_ignore_ascii_case(name) || (!name.is_ascii() && written.to_lowercase() == name);
    (is_same && (written.ends_with(is_unspaced) || !rest.starts_with(is_in_word))).then_some(written)
}
