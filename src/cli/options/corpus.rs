//! The options of `frequency`, `concordance`, `collocates` and `keyness`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::queries::finite;
use crate::base::paging::Paging;
use crate::query::corpus::settings::*;
use crate::render::draw::is_picture;
use crate::render::output::Format;
use crate::tables::By;

#[derive(Debug, clap::Args)]
pub(crate) struct ListingOptions {
    /// Rows on a page [default: 50; all with -o, and for words that `frequency` is given]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// Which page to list
    #[arg(long, value_name = "N", default_value = "1")]
    page: NonZeroUsize,
    /// List all rows
    #[arg(long, conflicts_with_all = ["limit", "page"])]
    all: bool,
    /// Write the rows to a .csv, .json, .jsonl or .parquet file; `frequency` also draws an .svg or .html chart
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How to print the result [default: table]
    #[arg(long)]
    pub(crate) format: Option<Format>,
}

impl ListingOptions {
    pub(crate) fn chart(&self) -> Option<&std::path::Path> {
        self.output.as_deref().filter(|path| is_picture(path))
    }

    fn paging(&self) -> Paging {
        let wants_all = self.all || (self.output.is_some() && self.chart().is_none() && self.page.get() == 1);
        Paging {
            size: self.limit.map(NonZeroUsize::get).or((!wants_all).then_some(ROWS_LISTED)),
            page: self.page.get(),
        }
    }
}

#[derive(Debug, clap::Args)]
struct Scope {
    /// Count only the documents for which this condition holds, such as "country = 'Japan'"
    #[arg(long = "where", value_name = "SQL")]
    filter: Option<String>,
    /// Take only the form that is typed, and not its inflections
    #[arg(long)]
    exact: bool,
    /// The same, and only in that letter case
    #[arg(long)]
    match_case: bool,
}

impl Scope {
    fn matching(&self) -> Matching {
        Matching::new(self.exact, self.match_case)
    }
}

#[derive(Debug, clap::Args)]
struct WindowOptions {
    /// How many words away a collocate may be
    #[arg(long, value_name = "N", default_value_t = USUAL_WINDOW)]
    window: u32,
    /// On which side it may be
    #[arg(long, default_value = "both", ignore_case = true)]
    side: Side,
}

impl WindowOptions {
    fn settings(&self) -> Window {
        Window { words: self.window, side: self.side }
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct FrequencyOptions {
    /// Words, or phrases in quotes; * stands for any letters. Without any, the word list
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// A row for each day, week, month, quarter, year, host, language, topic or value of a field
    #[arg(long, value_name = "GROUP")]
    by: Option<By>,
    #[command(flatten)]
    scope: Scope,
    /// Leave function words and numbers out of the word list
    #[arg(long, conflicts_with = "words")]
    content_words: bool,
    #[command(flatten)]
    listing: ListingOptions,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ConcordanceOptions {
    /// A word or a phrase; * stands for any letters
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    scope: Scope,
    /// Only the lines that have this collocate
    #[arg(long, value_name = "WORD")]
    near: Option<String>,
    #[command(flatten)]
    window: WindowOptions,
    /// By the documents' dates, or by the words from the match outward
    #[arg(long, value_name = "ORDER", default_value = "date", ignore_case = true)]
    sort: LineOrder,
    /// Keep this many lines, chosen at random
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Another seed gives another sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Characters on each side
    #[arg(long, value_name = "N", default_value_t = USUAL_WIDTH)]
    width: u32,
    #[command(flatten)]
    listing: ListingOptions,
}

#[derive(Debug, clap::Args)]
pub(crate) struct CollocateOptions {
    /// A word or a phrase; * stands for any letters
    #[arg(value_name = "WORD", required = true)]
    words: Vec<String>,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    window: WindowOptions,
    /// Leave out the collocates that come less often
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_count: u32,
    /// What puts a collocate first
    #[arg(long, value_name = "MEASURE", default_value = "log-dice", ignore_case = true)]
    sort: Association,
    /// Leave out function words and numbers
    #[arg(long)]
    content_words: bool,
    #[command(flatten)]
    listing: ListingOptions,
}

#[derive(Debug, clap::Args)]
pub(crate) struct KeynessOptions {
    /// The first part: the documents for which this condition holds, such as "country = 'Japan'"
    #[arg(long = "where", value_name = "SQL")]
    filter: String,
    /// The other part [default: all other documents]
    #[arg(long, value_name = "SQL")]
    against: Option<String>,
    /// List words from this significance on [default: what chance seldom gives any word]
    #[arg(long, value_name = "G", value_parser = finite)]
    min_significance: Option<f64>,
    /// What puts a word first
    #[arg(long, value_name = "MEASURE", default_value = "log-likelihood", ignore_case = true)]
    sort: KeyOrder,
    /// Leave out function words and numbers
    #[arg(long)]
    content_words: bool,
    #[command(flatten)]
    listing: ListingOptions,
}

impl FrequencyOptions {
    pub(crate) fn question(self) -> (Question, ListingOptions) {
        let Self { words, by, scope, content_words, mut listing } = self;
        listing.all |= !words.is_empty() && listing.page.get() == 1;
        let (matching, filter, paging) = (scope.matching(), scope.filter, listing.paging());
        (Question::Frequency(FrequencySettings { words, matching, filter, by, content_words, paging }), listing)
    }
}

impl ConcordanceOptions {
    pub(crate) fn question(self) -> (Question, ListingOptions) {
        let Self { words, scope, near, window, sort, sample, seed, width, listing } = self;
        let (word, matching, filter, window) = (words.join(" "), scope.matching(), scope.filter, window.settings());
        let (sample, paging) = (sample.map(NonZeroUsize::get), listing.paging());
        let settings = ConcordanceSettings { word, matching, filter, near, window, sort, sample, seed, width, paging };
        (Question::Concordance(settings), listing)
    }
}

impl CollocateOptions {
    pub(crate) fn question(self) -> (Question, ListingOptions) {
        let Self { words, scope, window, min_count, sort, content_words, listing } = self;
        let (word, matching, filter, window) = (words.join(" "), scope.matching(), scope.filter, window.settings());
        let paging = listing.paging();
        let settings = CollocateSettings { word, matching, filter, window, min_count, sort, content_words, paging };
        (Question::Collocates(settings), listing)
    }
}

impl KeynessOptions {
    pub(crate) fn question(self) -> (Question, ListingOptions) {
        let Self { filter, against, min_significance, sort, content_words, listing } = self;
        let paging = listing.paging();
        (Question::Keyness(KeynessSettings { filter, against, min_significance, sort, content_words, paging }), listing)
    }
}
