//! A page as weighted parts.

use serde::Deserialize;

use crate::engine::null_as_default;
use crate::models::Label;
use crate::store::manifest::{PartKind, Weighting};

/// A row of `sql/topics/document_parts.sql`, or an example.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Page {
    pub(super) url: String,
    pub(super) digest: i64,
    #[serde(deserialize_with = "null_as_default")]
    pub(super) blocks: Vec<Block>,
    #[serde(deserialize_with = "null_as_default")]
    pub(super) cues: Cues,
    #[serde(deserialize_with = "null_as_default")]
    pub(super) pictures: Vec<Picture>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Block {
    pub(super) kind: String,
    pub(super) text: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Cues {
    #[serde(deserialize_with = "null_as_default")]
    pub(super) description: String,
    #[serde(deserialize_with = "null_as_default")]
    pub(super) keywords: String,
    #[serde(deserialize_with = "null_as_default")]
    emphasis: String,
    #[serde(deserialize_with = "null_as_default")]
    anchors: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Picture {
    pub(super) url: String,
    #[serde(deserialize_with = "null_as_default")]
    pub(super) caption: String,
    /// Both are None if it is not fetched.
    pub(super) sights: Option<Vec<Label>>,
    pub(super) description: Option<String>,
    pub(super) problem: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub(super) kind: PartKind,
    pub(super) text: String,
    /// Of each of its words.
    pub(super) weight: f32,
}

fn parts(texts: impl IntoIterator<Item = (PartKind, String, f32)>, weighting: &Weighting) -> Vec<Part> {
    let parts = texts.into_iter().map(|(kind, text, share)| Part { kind, text, weight: share * weighting.of(kind) });
    parts.filter(|part| part.weight > 0.0 && part.text.contains(char::is_alphabetic)).collect()
}

impl Page {
    pub(super) fn text_parts(&self, weighting: &Weighting) -> Vec<Part> {
        let joined = |kinds: &[&str]| {
            let own = self.blocks.iter().filter(|block| kinds.contains(&block.kind.as_str()));
            own.map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n\n")
        };
        let is_a_pictures = |text: &&str| self.pictures.iter().any(|picture| picture.caption.contains(text));
        let captions = self.blocks.iter().filter(|block| block.kind == "caption").map(|block| block.text.as_str());
        let texts = [
            (PartKind::Title, joined(&["title"])),
            (PartKind::Headings, joined(&["heading"])),
            (PartKind::Emphasis, self.cues.emphasis.clone()),
            (PartKind::Body, joined(&["paragraph", "list", "quote", "table"])),
            (PartKind::Description, self.cues.description.clone()),
            (PartKind::Keywords, self.cues.keywords.clone()),
            (PartKind::Anchors, self.cues.anchors.clone()),
            (PartKind::Captions, captions.filter(|text| !is_a_pictures(text)).collect::<Vec<_>>().join("\n\n")),
        ];
        parts(texts.map(|(kind, text)| (kind, text, 1.0)), weighting)
    }
}

impl Picture {
    pub(super) fn parts(&self, weighting: &Weighting) -> Vec<Part> {
        let seen = self.sights.iter().flatten().map(|own| (PartKind::Pictures, own.name.clone(), own.probability));
        let described = self.description.clone().map(|text| (PartKind::Pictures, text, 1.0));
        parts([(PartKind::Captions, self.caption.clone(), 1.0)].into_iter().chain(seen).chain(described), weighting)
    }
}
