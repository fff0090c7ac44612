//! Plain text: a blank line ends a paragraph.

use super::{Block, BlockKind, Content};
use crate::text::clean;

/// The text of a WET record: the page's title, and then a line for each block.
pub(crate) const WET_TYPE: &str = "text/plain; charset=utf-8; profile=wet";

pub(super) fn read_lines(text: &str) -> Content {
    let lines = text.lines().map(clean).filter(|line| !line.is_empty());
    let mut blocks: Vec<Block> = lines.map(|line| Block::new(BlockKind::Paragraph, line)).collect();
    let is_title = blocks.len() > 1 && blocks[0].text.len() <= 300;
    Content { title: is_title.then(|| blocks.remove(0).text), blocks, ..Content::default() }
}

pub(super) fn read(text: &str) -> Content {
    let lines: Vec<&str> = text.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).map(|lines| clean(&lines.join(" ")));
    let blocks = paragraphs.filter(|text| !text.is_empty()).map(|text| Block::new(BlockKind::Paragraph, text));
    Content { blocks: blocks.collect(), ..Content::default() }
}
