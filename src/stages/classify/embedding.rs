//! A page's parts, or a topic's description, as one vector of a sentence model.

use anyhow::Result;

use super::page::Part;
use crate::algo::dense::{add_scaled, unit};
use crate::models::SentenceModel;
use crate::store::manifest::{PartKind, Scheme, Weighting};

/// Such models learn from short texts, and do better on the mean of short pieces than on one long one.
const PIECE_BYTES: usize = 480;
const BODY_PIECES: usize = 4;
/// By position, each piece of the body counts this much of the one before.
const DECAY: f32 = 0.85;

pub(super) fn add(sum: &mut Vec<f32>, vector: &[f32], weight: f32) {
    sum.resize(vector.len().max(sum.len()), 0.0);
    add_scaled(sum, weight, vector);
}

/// Cut at spaces where there are any.
fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.floor_char_boundary(PIECE_BYTES);
        let space = text[..end].rfind(' ').filter(|space| end < text.len() && *space > end / 2);
        let piece;
        (piece, text) = text.split_at(space.unwrap_or(end));
        (!piece.is_empty()).then_some(piece)
    })
}

/// Empty for no parts.
pub(super) fn of_parts(model: &SentenceModel, parts: &[Part], weighting: &Weighting) -> Result<Vec<f32>> {
    let (mut sum, decay) = (Vec::new(), if weighting.has(Scheme::Position) { DECAY } else { 1.0 });
    for part in parts {
        let most = if part.kind == PartKind::Body { BODY_PIECES } else { 1 };
        for (piece, before) in pieces(&part.text).take(most).zip(0..) {
            // A weight is for each word, and a name or a description that the vision model gives counts as one.
            let length = if part.kind == PartKind::Pictures { PIECE_BYTES / 8 } else { piece.len() };
            add(&mut sum, &model.embed(piece.trim())?, part.weight * length as f32 * decay.powi(before));
        }
    }
    Ok(unit(sum))
}

/// The whole description, and as much again for the things that it lists.
pub(super) fn of_topic(model: &SentenceModel, name: &str, description: Option<&str>) -> Result<Vec<f32>> {
    let name = name.replace('_', " ");
    let Some(description) = description else { return Ok(model.embed(&format!("An article about {name}"))?.to_vec()) };
    let mut sum = model.embed(&format!("{name}: {description}"))?.to_vec();
    let items = description.split([',', ';']).flat_map(|item| item.split(" and ")).map(str::trim);
    let items: Vec<&str> = items.filter(|item| !item.is_empty()).collect();
    for item in &items {
        add(&mut sum, &model.embed(item)?, 1.0 / items.len() as f32);
    }
    Ok(unit(sum))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_the_whole_text() {
        for text in ["tide ".repeat(300), "潮".repeat(500), String::new()] {
            assert_eq!(pieces(&text).collect::<String>(), text);
            assert!(pieces(&text).all(|piece| piece.len() <= PIECE_BYTES && !piece.ends_with("tid")));
        }
    }
}
