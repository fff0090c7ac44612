//! The comment that a SQL file opens with: what one row is, and then lines of `-- @key value`.

use anyhow::{Result, bail};

use crate::base::suggest::did_you_mean;
use crate::engine::tuning::Tuning;
use crate::store::Access;

const KEYS: [&str; 11] = [
    "materialize",
    "stored_as",
    "access",
    "plan",
    "sets",
    "reads",
    "after",
    "skip_if_empty",
    "instead",
    "rust",
    "takes",
];

/// What becomes of a step's rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Materialize {
    /// They are worked out inside each step that reads them.
    View,
    /// They are kept until their last reader has run.
    Temp,
    /// They are kept for the job's Rust to read.
    Result,
    /// They go to the store, for users to query.
    Table,
    /// They go to the store, for later jobs and commands.
    Internal,
}

impl Materialize {
    const NAMED: [(&str, Self); 5] = [
        ("view", Self::View),
        ("temp", Self::Temp),
        ("result", Self::Result),
        ("table", Self::Table),
        ("internal", Self::Internal),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

#[derive(Debug)]
pub(crate) struct Header {
    /// The first sentence, which says what one row is.
    pub(crate) summary: String,
    pub(crate) materialize: Materialize,
    pub(crate) access: Access,
    /// None leaves it to the job.
    pub(crate) plan: Option<Tuning>,
    /// The parameters that its one row gives to later steps.
    pub(crate) sets: Vec<&'static str>,
    /// Inputs that its SQL does not name.
    pub(crate) reads: Vec<&'static str>,
    pub(crate) after: Vec<&'static str>,
    pub(crate) skip_if_empty: Vec<&'static str>,
    /// The table that takes its place if it is skipped.
    pub(crate) instead: Option<&'static str>,
    /// The source file that runs it.
    pub(crate) rust: Option<&'static str>,
    /// A macro's arguments.
    pub(super) takes: Vec<&'static str>,
}

fn comment(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().map_while(|line| Some(line.strip_prefix("--")?.trim()))
}

fn settings(text: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    comment(text).filter_map(|line| line.strip_prefix('@')).map(|line| line.split_once(' ').unwrap_or((line, "")))
}

pub(super) fn words(text: &'static str, key: &'static str) -> impl Iterator<Item = &'static str> {
    let values = settings(text).filter(move |(own, _)| *own == key);
    values.flat_map(|(_, value)| value.split([' ', ','])).filter(|word| !word.is_empty())
}

fn choice<T: Copy>(text: &'static str, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
    let Some(word) = words(text, key).next() else { return Ok(None) };
    match choices.iter().find(|(name, _)| *name == word) {
        Some((_, chosen)) => Ok(Some(*chosen)),
        None => {
            let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
            bail!("@{key} cannot be `{word}`. It is one of: {}", names.join(", "))
        }
    }
}

impl Header {
    pub(super) fn parse(text: &'static str) -> Result<Self> {
        for (key, value) in settings(text) {
            if !KEYS.contains(&key) {
                bail!("there is no key @{key}.{} sql/README.md lists them", did_you_mean(key, KEYS));
            } else if value.is_empty() {
                bail!("@{key} needs a value");
            }
        }
        let has = |key| words(text, key).next().is_some();
        if has("instead") && !has("skip_if_empty") {
            bail!("@instead needs @skip_if_empty");
        } else if has("rust") && has("skip_if_empty") {
            bail!("a step with @rust cannot have @skip_if_empty");
        }
        let prose =
            comment(text).take_while(|line| !line.is_empty() && !line.starts_with('@')).collect::<Vec<_>>().join(" ");
        let summary = prose.split(". ").next().unwrap_or("").trim_end_matches(['.', ':']);
        let accesses =
            [("scan", Access::Scan), ("lookup", Access::Lookup), ("index", Access::Index), ("edges", Access::Edges)];
        let plans = [
            ("usual", Tuning::Usual),
            ("as_written", Tuning::AsWritten),
            ("streaming", Tuning::Streaming),
            ("pages", Tuning::Pages),
        ];
        let list = |key| words(text, key).collect();
        Ok(Self {
            summary: format!("{summary}."),
            materialize: choice(text, "materialize", &Materialize::NAMED)?.unwrap_or(Materialize::Temp),
            access: choice(text, "access", &accesses)?.unwrap_or(Access::Scan),
            plan: choice(text, "plan", &plans)?,
            sets: list("sets"),
            reads: list("reads"),
            after: list("after"),
            skip_if_empty: list("skip_if_empty"),
            instead: words(text, "instead").next(),
            rust: words(text, "rust").next(),
            takes: list("takes"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_ends_where_the_sql_begins() {
        let text = "-- One row is\n-- a word. More.\n-- @materialize table\n-- @reads a, b\nSELECT 1\n-- @plan pages";
        let header = Header::parse(text).unwrap();
        assert_eq!((header.summary.as_str(), header.materialize), ("One row is a word.", Materialize::Table));
        assert_eq!((header.reads, header.plan), (vec!["a", "b"], None));
    }

    #[test]
    fn a_mistake_is_named() {
        let problem = |text| Header::parse(text).unwrap_err().to_string();
        assert_eq!(problem("-- @instead a"), "@instead needs @skip_if_empty");
        assert!(problem("-- @rust a.rs\n-- @skip_if_empty a").contains("cannot have @skip_if_empty"));
        assert!(problem("-- @materialise table").contains("materialize"));
        assert!(problem("-- @materialize tabel").contains("view, temp, result, table, internal"));
        assert_eq!(problem("-- @plan"), "@plan needs a value");
    }
}
