//! The command line. `docs/commands.md` is generated from it.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::options::{
    ArticleFilter, ClassifyRunOptions, CollocateOptions, ConcordanceOptions, CrawlOptions, DiffOptions, DrawOptions,
    EXPLORER_PORT, ExecutorOptions, ExportOptions, ExtractOptions, FrequencyOptions, GraphOptions, ImportOptions,
    KeynessOptions, Memory, MetasearchOptions, NewsSearchOptions, PollOptions, PruneOptions, RunOptions,
    SchedulerOptions, SearchOptions, StoryOptions, TrainOptions,
};
use crate::base::model_name::ModelName;
use crate::engine::Address;
use crate::render::output::{Format, Output};
use crate::web::HostPattern;

/// Crawls sites into Parquet, and joins their keywords and links into a graph of related words
#[derive(Parser)]
#[command(name = "wordloom", version, max_term_width = 110)]
#[command(after_help = "Try it with no network: wordloom crawl --demo && wordloom graph && wordloom related")]
pub(super) struct Cli {
    /// A folder, or s3://bucket/prefix [default: store]
    #[arg(long, global = true, env = "WORDLOOM_STORE", hide_env_values = true, help_heading = "Global options")]
    pub(super) store: Option<String>,
    /// A TOML file of settings; flags and the environment beat it
    #[arg(long, global = true, value_name = "FILE", help_heading = "Global options")]
    pub(super) job: Option<PathBuf>,
    /// Past this, a job spills to disk or works in parts [default: half of the machine's or container's]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Global options")]
    pub(super) memory: Option<Memory>,
    /// Where to spill; it should be a disk [default: the system's temporary folder]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    pub(super) spill: Option<PathBuf>,
    /// Get S3 credentials from this machine's or container's role
    #[arg(long, global = true, help_heading = "Global options")]
    pub(super) s3_role: bool,
    /// Log each step's rows, time and spill; twice, each fetch too. RUST_LOG chooses more finely
    #[arg(short, long, global = true, action = clap::ArgAction::Count, help_heading = "Global options")]
    pub(super) verbose: u8,
    #[command(subcommand)]
    pub(super) command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Fetch sites into `pages`; run it again to resume
    Crawl {
        /// Also print the summary as rows, in this format
        #[arg(long)]
        format: Option<Format>,
        #[command(flatten)]
        options: Box<CrawlOptions>,
    },
    /// Add pages, documents, pictures, tables or web archives to the store
    Import {
        /// Files, folders, lists of archives, or s3:// and https:// addresses
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        options: ImportOptions,
    },
    /// Read new pages into `documents`, `keywords`, `keyphrases` and `links`
    Extract {
        #[command(flatten)]
        options: ExtractOptions,
        #[command(flatten)]
        place: Place,
    },
    /// Extract what is new, then write a snapshot of the graph
    Graph {
        #[command(flatten)]
        options: GraphOptions,
        #[command(flatten)]
        extract: ExtractOptions,
        #[command(flatten)]
        place: Place,
    },
    /// Crawl the seeds with --refresh, then build the graph
    Run {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        options: Box<RunOptions>,
    },
    /// Query the tables
    Sql {
        /// SQL, a .sql file, or - for standard input; without it, a prompt
        query: Option<String>,
        /// Read the SQL from this file
        #[arg(short, long, conflicts_with = "query")]
        file: Option<PathBuf>,
        /// Write the result to a .parquet, .csv, .json or .jsonl file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        view: View,
        #[command(flatten)]
        place: Place,
    },
    /// List a job's steps in order, with their inputs and their files in sql/
    Explain {
        #[arg(value_name = "JOB", ignore_case = true)]
        name: JobName,
        /// The steps of `graph --counts-only`
        #[arg(long)]
        counts_only: bool,
        /// How to print the rows [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Find documents by their words, the best first, with the graph's help
    Search(Box<SearchOptions>),
    /// Ask sites' own search pages and the store at once, and merge their results
    Metasearch(Box<MetasearchOptions>),
    /// Count the uses of words or phrases, in all or by month, host or any field
    Frequency(Box<FrequencyOptions>),
    /// List each use of a word or phrase, in its context
    Concordance(Box<ConcordanceOptions>),
    /// List the words that stand near a word, with logDice, MI and log-likelihood
    Collocates(Box<CollocateOptions>),
    /// List the words and terms that mark some documents against others
    Keyness(Box<KeynessOptions>),
    /// List the words most related to a word
    Related {
        /// Without any, a few from different parts of the graph
        #[arg(value_name = "WORD")]
        words: Vec<String>,
        /// A file with one word per line
        #[arg(long = "words", value_name = "FILE")]
        words_file: Option<PathBuf>,
        /// Related words for each word
        #[arg(short = 'n', long, value_name = "N", default_value = "10")]
        limit: NonZeroU32,
        /// Group them by the word's senses, with N for each sense, up to 50
        #[arg(long)]
        senses: bool,
        #[command(flatten)]
        view: View,
    },
    /// Score each pair of words in a file
    Relate {
        /// CSV with a pair like `sun,moon` on each line, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        view: View,
    },
    /// Show the counts behind an edge, and passages that use both words
    Why {
        /// A word or a phrase
        a: String,
        /// Another
        b: String,
        /// Passages to show
        #[arg(short = 'n', long, value_name = "N", default_value = "5")]
        limit: u32,
        #[command(flatten)]
        view: View,
    },
    /// List the graph's communities of words
    Communities(View),
    /// Draw the graph as one offline HTML file, or as SVG
    Draw {
        #[command(flatten)]
        options: DrawOptions,
        #[command(flatten)]
        graph: Which,
    },
    /// Explore the graph in a browser, with a JSON API; read-only, on loopback
    Serve {
        /// 0 takes any that is free
        #[arg(long, value_name = "N", default_value_t = EXPLORER_PORT)]
        port: u16,
        /// Let this model help each search, as in `search`; it embeds the documents first
        #[arg(long, value_name = "MODEL")]
        sentence_model: Option<ModelName>,
        #[command(flatten)]
        graph: Which,
    },
    /// List the relations that appeared, grew, faded and vanished
    Diff {
        /// A snapshot's name or id, or a time like "7d ago" [default: previous, or else a series's last two]
        old: Option<String>,
        /// Another
        #[arg(default_value = "main")]
        new: String,
        #[command(flatten)]
        options: DiffOptions,
        /// Write the rows to a .csv, .json, .jsonl or .parquet file, or draw them in an .html or .svg file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Follow one relation through a series of snapshots
    Timeline {
        /// A word or a phrase
        a: String,
        /// Another
        b: String,
        /// The --name or the period of a `graph --per`, or `main` [default: the newest series, or else main]
        #[arg(long, value_name = "NAME")]
        series: Option<String>,
        /// These snapshots instead, in this order
        #[arg(long, value_name = "NAME,…", value_delimiter = ',', conflicts_with = "series")]
        snapshots: Vec<String>,
        /// Also plot it, in an .svg or .html file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Write the graph as GraphML, GEXF, CSV, JSON, synonyms or expansion rules, or `pages` as WARC
    Export {
        #[command(flatten)]
        options: ExportOptions,
        #[command(flatten)]
        graph: Which,
    },
    /// Follow news from feeds and sites
    #[command(subcommand)]
    News(News),
    /// Say what each page is about
    #[command(subcommand)]
    Classify(Classify),
    /// List the pages that are most like one, by their keywords and topics
    Similar {
        /// The page's URL, or an imported record's id
        url: String,
        /// Pages to list
        #[arg(short = 'n', long, value_name = "N", default_value = "10")]
        limit: NonZeroU32,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Remove old fetches and snapshots, but no current fetch and no named snapshot
    Prune {
        #[command(flatten)]
        options: PruneOptions,
        /// Delete this snapshot, or all of a series. Then nothing goes for its age, unless you pass --keep
        #[arg(long = "snapshot", value_name = "NAME")]
        snapshots: Vec<String>,
        /// Only say what would be removed
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove a site's fetches and documents, and rebuild the snapshots and stories without them
    Forget {
        /// A host, with or without `www.`, or *.domain for all of its hosts
        #[arg(long = "host", value_name = "HOST", required = true)]
        hosts: Vec<HostPattern>,
        /// Leave the rebuilding to a later `forget` or `check --repair`
        #[arg(long)]
        no_rebuild: bool,
        /// Only say what would be removed
        #[arg(long)]
        dry_run: bool,
    },
    /// Verify every file of the store; exit status 1 means damage
    Check {
        /// Mend or rebuild what can be, and say what cannot
        #[arg(long)]
        repair: bool,
        /// Print the problems as rows, in this format
        #[arg(long)]
        format: Option<Format>,
    },
    /// Run a process of a Ballista cluster
    #[command(subcommand)]
    Cluster(ClusterRole),
    /// Show what the store holds, and where each table's files are
    Status {
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Show the templates that were learnt for each site
    Templates {
        /// Only this host's
        host: Option<String>,
        #[command(flatten)]
        view: View,
    },
    /// Show what happened to a page: its fetches, its kept text and its keywords
    Inspect {
        /// The page's URL, or an imported record's id
        url: String,
        #[command(flatten)]
        view: View,
    },
    /// What wordloom runs to read one PDF or the like, from standard input
    #[command(name = crate::parse::office::COMMAND, hide = true)]
    ConvertDocument,
    /// For `eval/train_main_text.py`: the features of each block of the pages on standard input
    #[command(hide = true)]
    BlockFeatures,
}

#[derive(Subcommand)]
pub(super) enum News {
    /// Ask feeds and home pages for what is new, and fetch it into `items` and `pages`
    Poll(Box<PollOptions>),
    /// Extract what is new, then group the articles into stories
    Build {
        #[command(flatten)]
        reading: Box<ExtractOptions>,
        #[command(flatten)]
        stories: StoryOptions,
    },
    /// List the most important stories: of now, or of a period by their reach and size
    Top {
        #[command(flatten)]
        filter: ArticleFilter,
        /// Stories to list
        #[arg(short = 'n', long, value_name = "N", default_value = "20")]
        limit: NonZeroU32,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Find articles by their words, the best first
    Search {
        #[command(flatten)]
        options: NewsSearchOptions,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Show each source's health
    Sources {
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
}

#[derive(Subcommand)]
pub(super) enum Classify {
    /// Fit a model to labelled texts or to described topics, and store it as the next version
    Train {
        /// JSON Lines or CSV with `text` and `label`, a folder with a folder for each topic, or lines of `name: description`
        #[arg(value_name = "FILE", required_unless_present = "built_in")]
        files: Vec<PathBuf>,
        /// Take the built-in topics, as with another --sentence-model
        #[arg(long, conflicts_with_all = ["files", "method"])]
        built_in: bool,
        #[command(flatten)]
        options: TrainOptions,
    },
    /// Extract what is new, then write `topics`
    Run {
        #[command(flatten)]
        options: ClassifyRunOptions,
        #[command(flatten)]
        extract: ExtractOptions,
    },
    /// Show a model's accuracy, each topic's precision and recall, and the confusion matrix
    Eval {
        /// Labelled texts, as for `train`
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// The versions to try [default: the newest]
        #[arg(long = "model", value_name = "N,…", value_delimiter = ',')]
        models: Vec<u32>,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
    /// Show each part's vote on a page, and the words behind it
    Explain {
        /// The page's URL, or an imported record's id
        url: String,
        /// How to print the result [default: table]
        #[arg(long)]
        format: Option<Format>,
    },
}

#[derive(Subcommand)]
pub(super) enum ClusterRole {
    /// Take jobs from drivers, and deal their tasks out to executors
    Scheduler(SchedulerOptions),
    /// Run a scheduler's tasks, with this process's own S3 keys
    Executor(ExecutorOptions),
}

#[derive(Args)]
pub(super) struct Place {
    /// Run on this scheduler's executors; needs a store on S3
    #[arg(long, value_name = "HOST:PORT")]
    pub(super) cluster: Option<Address>,
}

#[derive(Args)]
pub(super) struct View {
    /// How to print the result [default: table]
    #[arg(long)]
    pub(super) format: Option<Format>,
    #[command(flatten)]
    pub(super) graph: Which,
}

impl View {
    pub(super) fn output(&self) -> Output {
        Output::standard(self.format)
    }

    pub(super) fn snapshot(&self) -> Option<&str> {
        self.graph.snapshot.as_deref()
    }
}

#[derive(Args)]
pub(super) struct Which {
    /// A snapshot's name or id, `previous`, `last`, or a time like "7d ago" [default: the newest without a name]
    #[arg(long, value_name = "NAME")]
    pub(super) snapshot: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum JobName {
    Extract,
    Graph,
    News,
    #[value(alias = "topics")]
    Classify,
}
