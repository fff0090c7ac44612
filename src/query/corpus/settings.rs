//! What each question is told.

use anyhow::Result;

use crate::base::error::wrong_call;
use crate::base::paging::Paging;
use crate::tables::By;

pub(crate) const ROWS_LISTED: usize = 50;
pub(crate) const USUAL_WINDOW: u32 = 5;
pub(crate) const USUAL_WIDTH: u32 = 40;
const WIDEST_WINDOW: u32 = 50;
const WIDEST_CONTEXT: u32 = 1_000;
const MOST_WORDS: usize = 1_000;

#[derive(Clone, Debug)]
pub(crate) enum Question {
    Frequency(FrequencySettings),
    Concordance(ConcordanceSettings),
    Collocates(CollocateSettings),
    Keyness(KeynessSettings),
}

#[derive(Clone, Debug)]
pub(crate) struct FrequencySettings {
    /// With none, it is the word list.
    pub(crate) words: Vec<String>,
    pub(crate) matching: Matching,
    pub(crate) filter: Option<String>,
    pub(crate) by: Option<By>,
    pub(crate) content_words: bool,
    pub(crate) paging: Paging,
}

#[derive(Clone, Debug)]
pub(crate) struct ConcordanceSettings {
    pub(crate) word: String,
    pub(crate) matching: Matching,
    pub(crate) filter: Option<String>,
    pub(crate) near: Option<String>,
    pub(crate) window: Window,
    pub(crate) sort: LineOrder,
    pub(crate) sample: Option<usize>,
    pub(crate) seed: u64,
    /// Characters on each side.
    pub(crate) width: u32,
    pub(crate) paging: Paging,
}

#[derive(Clone, Debug)]
pub(crate) struct CollocateSettings {
    pub(crate) word: String,
    pub(crate) matching: Matching,
    pub(crate) filter: Option<String>,
    pub(crate) window: Window,
    pub(crate) min_count: u32,
    pub(crate) sort: Association,
    pub(crate) content_words: bool,
    pub(crate) paging: Paging,
}

#[derive(Clone, Debug)]
pub(crate) struct KeynessSettings {
    pub(crate) filter: String,
    pub(crate) against: Option<String>,
    pub(crate) min_significance: Option<f64>,
    pub(crate) sort: KeyOrder,
    pub(crate) content_words: bool,
    pub(crate) paging: Paging,
}

/// What counts as a use of a typed word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Matching {
    AnyForm,
    /// That form, in any letter case.
    Form,
    AsWritten,
}

impl Matching {
    pub(crate) fn new(is_exact: bool, matches_case: bool) -> Self {
        match (is_exact, matches_case) {
            (_, true) => Self::AsWritten,
            (true, _) => Self::Form,
            _ => Self::AnyForm,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) words: u32,
    pub(crate) side: Side,
}

impl Window {
    /// How many words it has to the left, and to the right.
    pub(super) fn reach(self) -> [u32; 2] {
        [Side::Right, Side::Left].map(|other| if self.side == other { 0 } else { self.words })
    }
}

/// One of a few words. The first is the default.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;
}

macro_rules! choice {
    ($kind:ident: $($variant:ident $name:literal),+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $kind {
            $($variant),+
        }

        impl Choice for $kind {
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }
        }
    };
}

choice!(Side: Both "both", Left "left", Right "right");
choice!(LineOrder: Date "date", Left "left", Match "match", Right "right");
choice!(Association: LogDice "log-dice", Mi "mi", LogLikelihood "log-likelihood", Count "count");
choice!(KeyOrder: LogLikelihood "log-likelihood", LogRatio "log-ratio", Significance "significance");

impl Question {
    pub(crate) fn paging(&self) -> Paging {
        match self {
            Self::Frequency(FrequencySettings { paging, .. })
            | Self::Concordance(ConcordanceSettings { paging, .. })
            | Self::Collocates(CollocateSettings { paging, .. })
            | Self::Keyness(KeynessSettings { paging, .. }) => *paging,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let problem = match self {
            Self::Frequency(own) if own.words.len() > MOST_WORDS => {
                format!("one call counts {MOST_WORDS} words at most. Take the whole word list instead")
            }
            Self::Concordance(own) if own.width > WIDEST_CONTEXT => {
                format!("--width takes {WIDEST_CONTEXT} characters at most")
            }
            Self::Concordance(ConcordanceSettings { window, .. })
            | Self::Collocates(CollocateSettings { window, .. })
                if !(1..=WIDEST_WINDOW).contains(&window.words) =>
            {
                format!("--window takes from 1 to {WIDEST_WINDOW} words")
            }
            _ => return Ok(()),
        };
        Err(wrong_call(problem))
    }
}
