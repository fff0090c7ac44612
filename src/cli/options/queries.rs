//! The options of the commands that show a graph, compare two, or take one away.

use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Result;

use super::word_lists::Words;
use crate::base::error::wrong_call;
use crate::query::change::settings::{CHANGES_LISTED, CHANGES_PER_THEME, DiffSettings};
use crate::query::selection::{Focus, Measure};
use crate::render::draw::DrawSettings;
use crate::render::export::settings::{ExportFormat, ExportSettings};

pub(crate) const PASSAGES_FOR_A_DRAWN_EDGE: u32 = 2;
pub(crate) const EXPLORER_PORT: u16 = 7878;

/// Which words to show.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct FocusOptions {
    /// This word and its nearest
    #[arg(long, value_name = "WORD")]
    pub(crate) around: Option<String>,
    /// One community, by its number or by any of its words
    #[arg(long, value_name = "N|WORD", conflicts_with = "around")]
    pub(crate) community: Option<String>,
    /// How many words [default in a drawing: 100, 70 of a community, 40 around a word]
    #[arg(long, value_name = "N")]
    pub(crate) top: Option<NonZeroU32>,
    /// What chooses words and edges; `weight` is the classic count
    #[arg(long, value_name = "MEASURE", default_value = "score")]
    pub(crate) by: Measure,
}

#[derive(Debug, clap::Args)]
pub(crate) struct DrawOptions {
    /// An .html or .svg file
    #[arg(short, long, value_name = "FILE", default_value = "graph.html")]
    pub(crate) output: PathBuf,
    #[command(flatten)]
    pub(crate) focus: FocusOptions,
    /// Colour the edges by how they have changed since this snapshot
    #[arg(long, value_name = "SNAPSHOT", conflicts_with_all = ["community", "by"])]
    pub(crate) since: Option<String>,
    /// Passages that the HTML holds for each edge
    #[arg(long, value_name = "N", default_value_t = PASSAGES_FOR_A_DRAWN_EDGE, value_parser = clap::value_parser!(u32).range(0..=20))]
    pub(crate) passages: u32,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct DiffOptions {
    /// Only this word's relations
    #[arg(long, value_name = "WORD")]
    pub(crate) around: Option<String>,
    /// Changes to list
    #[arg(short = 'n', long, value_name = "N", default_value_t = CHANGES_LISTED)]
    pub(crate) limit: usize,
    /// Changes to list of one theme, since one event changes dozens of relations
    #[arg(long, value_name = "N", default_value_t = CHANGES_PER_THEME)]
    pub(crate) per_theme: usize,
    /// List changes from this G statistic on [default: what chance seldom gives any relation]
    #[arg(long, value_name = "G", value_parser = finite)]
    pub(crate) min_significance: Option<f64>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ExportOptions {
    /// A file, an s3:// address or -: .graphml, .gexf, .csv, .json, .txt for rules, or .warc; each may end in .gz
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: String,
    /// What to write, if the name does not say
    #[arg(long)]
    pub(crate) format: Option<ExportFormat>,
    /// Write rules for abbreviations, spellings and aliases, and not for related words
    #[arg(long)]
    synonyms: bool,
    #[command(flatten)]
    pub(crate) focus: FocusOptions,
    /// Leave out the edges with a lower score [default for rules: 0.5]
    #[arg(long, value_name = "SCORE", value_parser = finite)]
    pub(crate) min_score: Option<f64>,
    /// Keep only each word's N best edges [default for rules: 5]
    #[arg(short = 'n', long, value_name = "N")]
    pub(crate) per_word: Option<NonZeroU32>,
    /// Words to leave out, one per line
    #[arg(long, value_name = "FILE")]
    block: Option<Words>,
    /// In GraphML and GEXF, put the score in `weight`, which Gephi's layouts use
    #[arg(long)]
    pub(crate) score_as_weight: bool,
    /// In rules, give each inflection of a word its own rule
    #[arg(long)]
    pub(crate) inflections: bool,
}

impl FocusOptions {
    fn settings(&self) -> Focus {
        let Self { around, community, top, by } = self.clone();
        Focus { around, community, top, by }
    }
}

impl DrawOptions {
    pub(crate) fn settings(self) -> DrawSettings {
        DrawSettings { focus: self.focus.settings(), output: self.output, since: self.since, passages: self.passages }
    }
}

impl DiffOptions {
    pub(crate) fn settings(self) -> DiffSettings {
        let Self { around, limit, per_theme, min_significance } = self;
        DiffSettings { around, limit, per_theme, min_significance }
    }
}

impl ExportOptions {
    pub(crate) fn settings(&self) -> Result<ExportSettings> {
        Ok(ExportSettings {
            format: self.format()?,
            focus: self.focus.settings(),
            min_score: self.min_score,
            per_word: self.per_word,
            blocked: self.block.clone().map(Words::load).transpose()?.into_iter().flatten().collect(),
            score_as_weight: self.score_as_weight,
            inflections: self.inflections,
            synonyms: self.synonyms,
        })
    }

    /// An option that the format would ignore is a mistake.
    fn format(&self) -> Result<ExportFormat> {
        use ExportFormat::*;
        let name = self.output.to_lowercase();
        let format = self.format.or(match name.trim_end_matches(".gz").rsplit('.').next() {
            Some("graphml") => Some(Graphml),
            Some("gexf") => Some(Gexf),
            Some("csv") => Some(Csv),
            Some("json") => Some(Json),
            Some("txt") => Some(Rules),
            Some("warc") => Some(Warc),
            _ => self.synonyms.then_some(Rules),
        });
        let is_cut = self.focus.settings().is_given()
            || self.min_score.is_some()
            || self.per_word.is_some()
            || self.block.is_some();
        match format {
            None => Err(wrong_call(
                "cannot tell what to export from that name. End it in .graphml, .gexf, .csv, .json, .txt or .warc.gz, \
                 or pass --format. For a table, use `wordloom sql -o FILE`",
            )),
            Some(format) if self.synonyms && format != Rules => {
                Err(wrong_call("--synonyms writes rules; write a .txt file. For the table, use `wordloom sql -o FILE`"))
            }
            Some(Warc) if is_cut => {
                Err(wrong_call("WARC holds all of `pages`; leave out the options that cut a graph"))
            }
            Some(format) if self.inflections && format != Rules => {
                Err(wrong_call("--inflections is for rules; write a .txt file, or leave it out"))
            }
            Some(format) if self.score_as_weight && !matches!(format, Graphml | Gexf) => {
                Err(wrong_call("--score-as-weight is for .graphml and .gexf; leave it out"))
            }
            Some(format) => Ok(format),
        }
    }
}

pub(super) fn finite(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| "write a number, like 1.5".to_owned())
}
