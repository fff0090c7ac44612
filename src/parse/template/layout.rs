//! A page's tree of boxes, in which like siblings are one node, and the lines of text that hang on it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::algo::varint;

/// The same for nodes of two pages that have the same labels from the root down.
pub(super) type Path = u64;

/// What the reading of the page alone made of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Headline,
    Kept,
    /// Left out, but a template may bring it back.
    Spare,
    Boilerplate,
}

#[derive(Debug)]
pub(crate) struct Node {
    /// It comes earlier. The root is its own.
    pub(crate) parent: usize,
    pub(crate) label: String,
    /// One box that groups others, unlike a paragraph or a series of boxes.
    pub(crate) is_frame: bool,
    /// The start of its first line.
    pub(crate) opening: String,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) node: usize,
    pub(crate) verdict: Verdict,
    pub(crate) letters: usize,
    pub(crate) text_hash: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Layout {
    pub(crate) nodes: Vec<Node>,
    pub(crate) lines: Vec<Line>,
}

impl Layout {
    /// The length of its numbers, the numbers, and then its texts.
    pub(crate) fn pack(&self) -> Vec<u8> {
        let nodes = self
            .nodes
            .iter()
            .flat_map(|own| [own.parent << 1 | usize::from(own.is_frame), own.label.len(), own.opening.len()]);
        let lines = self
            .lines
            .iter()
            .flat_map(|own| [own.node << 2 | own.verdict as usize, own.letters, own.text_hash as usize]);
        let mut numbers = Vec::new();
        [self.nodes.len()].into_iter().chain(nodes).chain(lines).for_each(|own| varint::push(&mut numbers, own as u64));
        let mut bytes = [&(numbers.len() as u32).to_le_bytes()[..], &numbers].concat();
        bytes.extend(self.nodes.iter().flat_map(|own| own.label.bytes().chain(own.opening.bytes())));
        bytes
    }

    /// None for bytes that `pack` did not write.
    pub(crate) fn unpack(bytes: &[u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (numbers, texts) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let (mut numbers, mut texts) = (varint::read(numbers).map(|own| own as usize), str::from_utf8(texts).ok()?);
        let mut text = |length: usize| {
            let own;
            (own, texts) = texts.split_at_checked(length)?;
            Some(own.to_owned())
        };
        let mut layout = Self::default();
        for place in 0..numbers.next().filter(|nodes| *nodes > 0)? {
            let first = numbers.next().filter(|first| first >> 1 < place.max(1))?;
            let (label, opening) = (text(numbers.next()?)?, text(numbers.next()?)?);
            layout.nodes.push(Node { parent: first >> 1, label, is_frame: first & 1 == 1, opening });
        }
        while let Some(first) = numbers.next() {
            let node = Some(first >> 2).filter(|node| *node < layout.nodes.len())?;
            let verdict = [Verdict::Headline, Verdict::Kept, Verdict::Spare, Verdict::Boilerplate][first & 3];
            let [letters, text_hash] = [numbers.next()? as u32, numbers.next()? as u32];
            layout.lines.push(Line { node, verdict, letters: letters as usize, text_hash });
        }
        Some(layout)
    }

    /// For each node. The lowest byte is its depth, from 1.
    pub(super) fn paths(&self) -> Vec<Path> {
        let mut paths: Vec<Path> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let above = paths.get(node.parent).copied().unwrap_or(0);
            paths.push(
                xxh3_64_with_seed(node.label.as_bytes(), above) << 8 | u64::from((above as u8).saturating_add(1)),
            );
        }
        paths
    }
}

impl Line {
    /// Its text in its place.
    pub(super) fn mark(&self, paths: &[Path]) -> u64 {
        paths[self.node] ^ u64::from(self.text_hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
