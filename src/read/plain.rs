//! Plain text: a blank line ends a paragraph.

use super::{Block, BlockKind, Content};
use crate::text::clean;

pub(super) fn read(text: &str) -> Content {
    let lines: Vec<&str> = text.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).map(|lines| clean(&lines.join(" ")));
    let blocks = paragraphs.filter(|text| !text.is_empty()).map(|text| Block::new(BlockKind::Paragraph, text));
    Content { blocks: blocks.collect(), ..Content::default() }
}
