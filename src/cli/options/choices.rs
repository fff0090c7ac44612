//! The words that flags take for the jobs' plain enums, so that those need know nothing of clap.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::crawler::settings::{Rendering, ScopeKind};
use crate::parse::dates::DateOrder;
use crate::query::corpus::settings::{Association, Choice, KeyOrder, LineOrder, Side};
use crate::query::selection::Measure;
use crate::render::export::settings::ExportFormat;
use crate::render::output::Format;
use crate::stages::classify::settings::Method;
use crate::stages::extract::settings::Remembered;
use crate::store::manifest::{Ingredient, Scheme};

/// Each variant is typed as its name in lower case.
macro_rules! choices {
    ($kind:ty: $($variant:ident),+) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(format!("{self:?}").to_lowercase()))
            }
        }
    };
}

choices!(ExportFormat: Graphml, Gexf, Csv, Json, Rules, Warc);
choices!(Format: Table, Csv, Json, Parquet);
choices!(Measure: Score, Weight);
choices!(Method: Linear, Sentence);
choices!(Rendering: Auto, Always);
choices!(Scheme: Uniform, Appearance, Position, Bm25);
choices!(ScopeKind: Host, Domain, Web);

/// Each is typed as in SQL and in the explorer, where `log_dice` will do too.
macro_rules! named_choices {
    ($($kind:ty),+) => {$(
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                <Self as Choice>::ALL
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(PossibleValue::new(self.name()).alias(self.name().replace('-', "_")))
            }
        }
    )+};
}

named_choices!(Association, KeyOrder, LineOrder, Side);

impl ValueEnum for DateOrder {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::DayFirst, Self::MonthFirst]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(if *self == Self::DayFirst { "day-first" } else { "month-first" }))
    }
}

impl ValueEnum for Ingredient {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Remembered {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
