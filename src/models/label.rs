//! What a vision model says of a picture.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    pub(crate) name: String,
    pub(crate) probability: f32,
}

/// A classifier gives labels, and a captioning model a description.
#[derive(Default)]
pub(crate) struct Seen {
    pub(crate) labels: Vec<Label>,
    pub(crate) description: Option<String>,
}
