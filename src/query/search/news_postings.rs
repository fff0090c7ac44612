//! `news search` over the `postings` of an earlier release's build. It is frozen, and the next `news build` ends the need for it.

use std::collections::BTreeSet;

use anyhow::Result;
use arrow::datatypes::DataType::{Boolean, Float64, Int64};
use datafusion::prelude::{DataFrame, col, lit};
use serde::{Deserialize, Serialize};

use super::NewsQuery;
use crate::base::error::wrong_call;
use crate::base::report;
use crate::base::suggest::did_you_mean;
use crate::base::time::Moment;
use crate::engine::{self, Engine, Tuning, fields, sql_file};
use crate::query::lookup::Lookup;
use crate::store::manifest::NewsBuild;
use crate::tables::Table;
use crate::text::search_terms::terms_of;
use crate::web::typed_host;

const ADDED_PER_WORD: u32 = 3;
/// Of the user's own words.
const ADDED_WEIGHT: f64 = 0.3;

/// One way in which a word of the query may be indexed. Each language has its own.
#[derive(Serialize)]
struct Asked {
    word: i64,
    term: i64,
    boost: f64,
    is_required: bool,
}

/// The engine is tuned for pages.
pub(super) async fn query(engine: &Engine, settings: &NewsQuery) -> Result<DataFrame> {
    let (build, text) = (engine.store().news_build().await?, settings.text.replace('\n', " "));
    // Every other piece is in quotes.
    let pieces: Vec<&str> = text.split(['"', '„', '“', '”', '«', '»']).collect();
    let mut parts: Vec<(String, f64, bool)> =
        pieces.iter().zip(0..).map(|(piece, place)| (piece.to_string(), 1.0, place % 2 == 1)).collect();
    if terms_of(&text, None, build.keys()).is_empty() {
        return Err(wrong_call("the query has no word. Give some, as in: wordloom news search 'ferry \"thick fog\"'"));
    }
    let mut unquoted = pieces.iter().step_by(2).flat_map(|piece| piece.split_whitespace());
    if let Some(word) = unquoted.find(|word| ["AND", "OR", "NOT"].contains(word) || word.starts_with(['-', '+'])) {
        report::warn(format!(
            "`{word}` is searched for as a word. There are no operators; to require a word, quote it"
        ));
    }
    if settings.expand {
        parts.extend(related(engine, &text).await?.into_iter().map(|word| (word, ADDED_WEIGHT, false)));
    }
    let finder = engine.fresh(Tuning::AsWritten);
    add_asked(&finder, &build, &parts).await?;
    let micros = |moment: Option<Moment>| moment.map(|own| own.0.timestamp_micros());
    let sources = known_sources(&finder, &settings.filter.hosts).await?;
    let phrases: Vec<&str> = pieces.iter().copied().skip(1).step_by(2).collect();
    let parameters = [
        ("since", micros(settings.filter.since.map(Moment::at_its_start)).into()),
        ("until", micros(settings.filter.until).into()),
        ("sources", sources.join(" ").into()),
        ("phrases", phrases.join("\n").into()),
        ("words", parts.iter().map(|part| part.0.as_str()).collect::<Vec<_>>().join(" ").into()),
        ("limit", (settings.limit as i64).into()),
    ];
    finder.add_step(sql_file!("queries/matches"), &parameters).await?;
    engine.share(&finder, &["matches"]).await?;
    engine.add_files(Table::Articles.name(), &[build.table(Table::Articles.name())]).await?;
    engine.query(sql_file!("queries/hits"), &parameters).await
}

/// As `search_documents` spells them. Each may be typed as a URL.
async fn known_sources(engine: &Engine, typed: &[String]) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Row {
        source: String,
    }
    if typed.is_empty() {
        return Ok(Vec::new());
    }
    let known: Vec<Row> =
        engine::rows(engine.context().table("search_documents").await?.select_columns(&["source"])?.distinct()?)
            .await?;
    let known: BTreeSet<String> = known.into_iter().map(|row| row.source).collect();
    let source = |typed: &String| {
        let host = typed_host(typed);
        if !known.contains(&host) {
            report::warn(format!("no article is from `{host}`.{}", did_you_mean(&host, &known)));
        }
        host
    };
    Ok(typed.iter().map(source).collect())
}

/// Adds `asked`, `found` with its rows of the index, and `search_documents`.
async fn add_asked(engine: &Engine, build: &NewsBuild, parts: &[(String, f64, bool)]) -> Result<()> {
    let (mut asked, mut first) = (Vec::new(), 0);
    for (text, boost, is_required) in parts {
        let words = terms_of(text, None, build.keys()).len();
        let languages = build.languages.iter().map(|language| Some(language.as_str())).chain([None]);
        let readings: Vec<Vec<Vec<i64>>> = languages.map(|language| terms_of(text, language, build.keys())).collect();
        // Languages without spaces may cut the text otherwise. Then only the phrase's own check can tell.
        let is_required = *is_required && readings.iter().all(|terms| terms.len() == words);
        let numbered = readings.iter().flat_map(|words| (first..).zip(words));
        let terms: BTreeSet<(i64, i64)> =
            numbered.flat_map(|(word, terms)| terms.iter().map(move |term| (word, *term))).collect();
        first = terms.last().map_or(first, |(word, _)| word + 1);
        asked.extend(terms.into_iter().map(|(word, term)| Asked { word, term, boost: *boost, is_required }));
    }
    let columns = fields([("word", Int64), ("term", Int64), ("boost", Float64), ("is_required", Boolean)]);
    engine.add_batch("asked", engine::from_rows(columns, &asked)?)?;
    for (name, folder) in [("postings", "postings"), ("search_documents", "indexed")] {
        engine.add_files(name, &[build.table(folder)]).await?;
    }
    // As literals, they let row groups be skipped.
    let is_asked = col("term").in_list(asked.iter().map(|own| lit(own.term)).collect(), false);
    engine.add("found", engine.context().table("postings").await?.filter(is_asked)?.into_view())
}

/// The nearest neighbours of the query's words in the main graph.
async fn related(job: &Engine, text: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Neighbour {
        word: String,
        rank: u32,
        related: String,
    }
    let engine = job.fresh(Tuning::Usual);
    let mut lookup = Lookup::open(&engine, None).await?;
    let typed: Vec<&str> = text.split(|c: char| c.is_whitespace() || "\",;".contains(c)).collect();
    let words: Vec<String> = lookup.words(&typed).await?.into_iter().flatten().collect();
    lookup.add_rows(Table::Related, "word", words.iter(), "nearest").await?;
    let mut near: Vec<Neighbour> = engine::rows(engine.context().table("nearest").await?).await?;
    near.sort_by(|a, b| (&a.word, a.rank).cmp(&(&b.word, b.rank)));
    // The parts of a phrase would match apart from each other.
    near.retain(|own| !own.related.contains(' ') && !words.contains(&own.related));
    let best = near.chunk_by(|a, b| a.word == b.word).flat_map(|own| own.iter().take(ADDED_PER_WORD as usize));
    let added = Vec::from_iter(best.map(|own| own.related.clone()).collect::<BTreeSet<_>>());
    report::say(match added.is_empty() {
        true => "The graph has no neighbour of these words.".to_owned(),
        false => format!("Also searching for: {}", added.join(", ")),
    });
    Ok(added)
}
