//! Plain text: a blank line ends a paragraph.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::{Block, BlockKind, Content};
use crate::text::clean;

/// The text of a WET record: the page's title, and then a line for each block.
pub(crate) const WET_TYPE: &str = "text/plain; charset=utf-8; profile=wet";

const HYPHENS: [char; 3] = ['-', '\u{2010}', '\u{ad}'];
/// After a hyphen that stands for a word's other half: `pre- and post-war`.
const CONJUNCTIONS: [&str; 9] = ["and", "or", "und", "oder", "bzw", "en", "of", "och", "og"];
/// These start compounds far more often than they are a syllable.
const FIRST_HALVES: [&str; 9] = ["well", "self", "non", "high", "low", "long", "short", "cross", "half"];

pub(super) fn read_lines(text: &str) -> Content {
    let lines = text.lines().map(clean).filter(|line| !line.is_empty());
    let mut blocks: Vec<Block> = lines.map(|line| Block::new(BlockKind::Paragraph, line)).collect();
    let is_title = blocks.len() > 1 && blocks[0].text.len() <= 300;
    Content { title: is_title.then(|| blocks.remove(0).text), blocks, ..Content::default() }
}

pub(super) fn read(text: &str) -> Content {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let words = LazyCell::new(|| {
        let whole_lines = lines
            .iter()
            .zip([""].iter().chain(&lines))
            .flat_map(|(line, before)| line.split(|c| !is_in_word(c)).skip(usize::from(before.ends_with(HYPHENS))));
        FxHashSet::from_iter(whole_lines.map(str::to_lowercase))
    });
    let paragraphs =
        lines.split(|line| line.is_empty()).map(|lines| clean(&unwrapped(lines, |word| words.contains(word))));
    let blocks = paragraphs.filter(|text| !text.is_empty()).map(|text| Block::new(BlockKind::Paragraph, text));
    Content { blocks: blocks.collect(), ..Content::default() }
}

/// The same for blocks whose lines have been joined with spaces, as in `reser- voir`.
pub(super) fn mend_broken_words(blocks: &mut [Block]) {
    let all = blocks.iter().flat_map(|block| block.text.split("- ").enumerate());
    let whole = all.flat_map(|(place, line)| {
        line.rsplit_once(' ').map_or("", |own| own.0).split(|c| !is_in_word(c)).skip(place.min(1))
    });
    let words = FxHashSet::from_iter(whole.map(str::to_lowercase));
    for block in blocks.iter_mut().filter(|block| block.kind != BlockKind::Code && block.text.contains("- ")) {
        let lines = Vec::from_iter(block.text.split_inclusive("- ").map(str::trim));
        block.text = clean(&unwrapped(&lines, |word| words.contains(word)));
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '-'
}

/// A word that a hyphen breaks at a line's end is whole again. `is_used` tells how the text spells it elsewhere.
fn unwrapped(lines: &[&str], is_used: impl Fn(&str) -> bool) -> String {
    let mut text = String::new();
    for (line, before) in lines.iter().zip([""].iter().chain(lines)) {
        let broken = before.strip_suffix(HYPHENS).filter(|rest| rest.ends_with(char::is_alphabetic));
        let head = broken.and_then(|rest| rest.rsplit(|c| !is_in_word(c)).next()).unwrap_or("").to_lowercase();
        let tail = line.split(|c| !is_in_word(c)).next().unwrap_or("");
        if head.is_empty() || tail.is_empty() || CONJUNCTIONS.contains(&tail) && !is_used(&format!("{head}{tail}")) {
            text.push(' ');
        } else if tail.starts_with(char::is_lowercase) && !is_used(&format!("{head}-{tail}")) {
            let is_compound = FIRST_HALVES.contains(&&*head) || head.contains('-') || (is_used(&head) && is_used(tail));
            if !is_compound || is_used(&format!("{head}{tail}")) {
                text.pop();
            }
        }
        text.push_str(line);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_word_is_whole_and_a_compound_keeps_its_hyphen() {
        let text = "The reser-\nvoir is a well-\nknown pre-\nand post-war Anglo-\nSaxon by-\nproduct -\nor by-product";
        assert_eq!(
            read(text).blocks[0].text,
            "The reservoir is a well-known pre- and post-war Anglo-Saxon by-product - or by-product"
        );
        let mut blocks = [Block::new(BlockKind::Paragraph, text.replace('\n', " "))];
        mend_broken_words(&mut blocks);
        assert!(blocks[0].text.starts_with("The reservoir is a well-known pre- and post-war Anglo-Saxon"));
    }
}
