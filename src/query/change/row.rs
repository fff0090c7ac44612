//! One row of `diff`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Appeared,
    Grew,
    Faded,
    Vanished,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::Appeared, Self::Grew, Self::Faded, Self::Vanished];

    pub(crate) fn name(self) -> &'static str {
        ["appeared", "grew", "faded", "vanished"][self as usize]
    }

    pub(crate) fn is_gain(self) -> bool {
        self <= Self::Grew
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Change {
    pub(crate) change: Kind,
    pub(crate) source: String,
    pub(crate) target: String,
    pub(crate) old_pages: u64,
    pub(crate) new_pages: u64,
    #[serde(default)]
    pub(crate) old_percent: f64,
    #[serde(default)]
    pub(crate) new_percent: f64,
    pub(crate) old_score: Option<f64>,
    pub(crate) new_score: Option<f64>,
    pub(crate) significance: f64,
    /// It has a word of the calendar, or is mostly in reports of figures. Such changes come last.
    pub(crate) is_routine: bool,
    #[serde(default)]
    pub(crate) theme: String,
}
