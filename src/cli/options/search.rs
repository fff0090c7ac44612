//! The options of `search` and `search eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::base::model_name::ModelName;
use crate::base::paging::Paging;
use crate::base::time::Moment;
use crate::query::search::Filter;
use crate::render::output::Format;

#[derive(Debug, clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true, disable_help_subcommand = true)]
pub(crate) struct SearchOptions {
    #[command(subcommand)]
    pub(crate) command: Option<SearchCommand>,
    /// Words, of which any may match, and phrases in double quotes, which must: 'ferry "thick fog"'
    #[arg(required_unless_present = "queries")]
    pub(crate) query: Vec<String>,
    /// Answer each query of a file with the columns `id` and `text`
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    pub(crate) queries: Option<PathBuf>,
    /// Documents to list for each query
    #[arg(short = 'n', long, value_name = "N", default_value = "10")]
    limit: NonZeroUsize,
    /// Which page to list
    #[arg(long, value_name = "N", default_value = "1")]
    page: NonZeroUsize,
    /// Rank by BM25 alone, without the graph and without feedback
    #[arg(long)]
    pub(crate) plain: bool,
    /// Say which words were added, and what each score is made of
    #[arg(long)]
    pub(crate) explain: bool,
    #[command(flatten)]
    pub(crate) shared: SharedSearchOptions,
}

impl SearchOptions {
    pub(crate) fn paging(&self) -> Paging {
        Paging { size: Some(self.limit.get()), page: self.page.get() }
    }
}

#[derive(Debug, clap::Subcommand)]
pub(crate) enum SearchCommand {
    /// Say whether the graph helps on your own queries and judgements
    Eval {
        /// JSON Lines or a table of `id` and `text`, or TREC's topics
        queries: PathBuf,
        /// Which documents are relevant to each, as BEIR or TREC has it
        qrels: PathBuf,
        #[command(flatten)]
        shared: SharedSearchOptions,
    },
}

#[derive(Debug, clap::Args)]
pub(crate) struct SharedSearchOptions {
    /// Also rank by this model: english, multilingual, OWNER/NAME@COMMIT on Hugging Face, or a folder
    #[arg(long, value_name = "MODEL")]
    pub(crate) sentence_model: Option<ModelName>,
    /// Take the word vectors from this snapshot [default: the newest without a name]
    #[arg(long, value_name = "NAME")]
    pub(crate) snapshot: Option<String>,
    /// Write the rows to a .csv, .json, .jsonl or .parquet file
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// How to print the result [default: table]
    #[arg(long)]
    pub(crate) format: Option<Format>,
    /// Only documents from these hosts; *.example.org takes subdomains too
    #[arg(long = "host", value_name = "HOST,…", value_delimiter = ',', help_heading = "Filters")]
    hosts: Vec<String>,
    /// Only those published from this day or time on, or from "7d ago"
    #[arg(long, value_name = "TIME", help_heading = "Filters")]
    since: Option<Moment>,
    /// Only those published up to this day or time
    #[arg(long, value_name = "TIME", help_heading = "Filters")]
    until: Option<Moment>,
    /// Only those in these languages, such as en,de
    #[arg(long = "language", value_name = "CODE,…", value_delimiter = ',', help_heading = "Filters")]
    languages: Vec<String>,
    /// Only those whose best topic is one of these
    #[arg(long = "topic", value_name = "TOPIC,…", value_delimiter = ',', help_heading = "Filters")]
    topics: Vec<String>,
    /// Only those for which this condition holds, such as "country = 'Japan'"
    #[arg(long = "where", value_name = "SQL", help_heading = "Filters")]
    condition: Option<String>,
}

impl SharedSearchOptions {
    pub(crate) fn filter(&self) -> Filter {
        let (hosts, languages, topics) = (self.hosts.clone(), self.languages.clone(), self.topics.clone());
        Filter { hosts, since: self.since, until: self.until, languages, topics, condition: self.condition.clone() }
    }
}
