//! Runs `search`, `search eval` and `news search`, and prints what they find.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::options::{SearchCommand, SearchOptions, SharedSearchOptions};
use super::setup::Setup;
use crate::base::display::capitalised;
use crate::base::error::wrong_call;
use crate::base::model_name::ModelName;
use crate::base::paging::Paging;
use crate::base::report::{self, Progress, count, number};
use crate::engine::Engine;
use crate::models::SentenceModel;
use crate::parse::test_collection;
use crate::query::search::{self, Method, NewsQuery, Passing, Results, Searcher, Source, Use, evaluate, news};
use crate::render::output::{Output, print_hits};
use crate::stages::embed;

pub(super) async fn run(setup: &Setup, options: SearchOptions) -> Result<()> {
    match (&options.command, &options.queries) {
        (Some(SearchCommand::Eval { queries, qrels, shared }), _) => eval(setup, queries, qrels, shared).await,
        (None, Some(file)) => many(setup, file, &options).await,
        // After a flag, clap takes it for a word.
        _ if matches!(&options.query[..], [first, file, _] if first == "eval" && Path::new(file).is_file()) => {
            Err(wrong_call("write `eval` right after `search`, and the flags after its files"))
        }
        (None, None) => one(setup, &options).await,
    }
}

/// It has embedded all of the store's documents.
pub(super) async fn sentence_model(job: &Engine, name: Option<&ModelName>) -> Result<Option<Arc<SentenceModel>>> {
    let Some(name) = name else { return Ok(None) };
    // A store that cannot be searched is not worth a download.
    job.store().index().await?;
    let model = SentenceModel::load(name).await?;
    embed::bring_up_to_date(job, &model).await.map(|()| Some(Arc::new(model)))
}

async fn open(job: &Engine, options: &SharedSearchOptions, is_plain: bool, usage: Use) -> Result<(Searcher, Passing)> {
    let model = sentence_model(job, options.sentence_model.as_ref()).await?;
    let searcher =
        Searcher::open(job, &Method { is_plain, snapshot: options.snapshot.as_deref(), model }, usage).await?;
    let passing = options.filter().apply(job, &searcher.collection).await?;
    searcher.notes().iter().chain(&passing.notes).for_each(|note| report::say(capitalised(note)));
    Ok((searcher, passing))
}

fn output(options: &SharedSearchOptions) -> Result<Output> {
    Output::new(options.format, options.output.clone())
}

async fn one(setup: &Setup, options: &SearchOptions) -> Result<()> {
    let (output, paging) = (output(&options.shared)?, options.paging());
    let answer = async |job: &Engine| {
        let (searcher, passing) = open(job, &options.shared, options.plain, Use::OneQuery).await?;
        let mut results = searcher.search(&options.query.join(" "), &passing, paging).await?.require_words()?;
        if options.explain {
            explanation(&results).iter().for_each(report::say);
        }
        if output.is_table() && !output.is_file() {
            print_hits(&results.hits, options.explain)?;
        } else {
            let hits = Vec::from_iter(results.hits.drain(..).map(|hit| ("", hit)));
            output.write_batch(job, search::rows(&hits, false, options.explain)?).await?;
        }
        results.notes.iter().chain([&summary(&results, paging)]).for_each(report::say);
        Ok(())
    };
    setup.work(answer).await
}

async fn many(setup: &Setup, file: &Path, options: &SearchOptions) -> Result<()> {
    let (queries, output) = (test_collection::queries(file)?, output(&options.shared)?);
    let answer = async |job: &Engine| {
        let (searcher, passing) = open(job, &options.shared, options.plain, Use::ManyQueries).await?;
        let mut progress = Progress::start("search", "queries", Some(queries.len() as u64));
        let (mut hits, mut empty) = (Vec::new(), Vec::new());
        for query in &queries {
            let results = searcher.search(&query.text, &passing, options.paging()).await;
            let results = results.with_context(|| format!("query {}", query.id))?;
            if options.explain {
                explanation(&results).iter().for_each(|line| report::say(format!("{}: {line}", query.id)));
            }
            empty.extend((results.total == 0).then_some(&query.id));
            hits.extend(results.hits.into_iter().map(|hit| (query.id.as_str(), hit)));
            progress.advance(1);
        }
        drop(progress);
        output.write_batch(job, search::rows(&hits, true, options.explain)?).await?;
        let lack =
            empty.first().map(|id| format!(" Nothing matches {} of them, such as `{id}`.", number(empty.len() as u64)));
        report::say(format!("Answered {}.{}", count(queries.len() as u64, "query"), lack.unwrap_or_default()));
        Ok(())
    };
    setup.work(answer).await
}

async fn eval(setup: &Setup, queries: &Path, qrels: &Path, options: &SharedSearchOptions) -> Result<()> {
    let (queries, judgements) = (test_collection::queries(queries)?, test_collection::judgements(qrels)?);
    let output = output(options)?;
    let compare = async |job: &Engine| {
        let (searcher, passing) = open(job, options, false, Use::ManyQueries).await?;
        let evaluation = evaluate::compare(&searcher, &passing, &queries, &judgements).await?;
        evaluation.warnings.iter().for_each(report::warn);
        output.write_batch(job, evaluation.rows).await?;
        evaluation.verdicts.iter().for_each(report::say);
        Ok(())
    };
    setup.work(compare).await
}

pub(super) async fn news(job: &Engine, query: &NewsQuery, output: &Output) -> Result<()> {
    let articles = news::articles(job, &job.store().news_build().await?, Use::OneQuery).await?;
    let news::Hits { mut rows, notes, .. } = news::hits(job, articles.map(Arc::new), query).await?;
    if let Ok(place) = rows.schema().index_of(news::PRECISION) {
        rows.remove_column(place);
    }
    notes.iter().for_each(report::warn);
    output.print(&rows)?;
    if rows.num_rows() == 0 {
        report::say("No article matches. Try fewer filters, or words without quotes.");
    }
    Ok(())
}

fn summary(results: &Results, paging: Paging) -> String {
    let (places, found) = (paging.of(results.total), results.summary());
    let [first, last] = [places.start + 1, places.end].map(|own| number(own as u64));
    match () {
        () if places.is_empty() && results.total > 0 => format!("{found} Page {} is past the last.", paging.page),
        () if places.end == results.total => found,
        () => format!("{found} These are {first} to {last}; --page {} lists more.", paging.page + 1),
    }
}

fn explanation(results: &Results) -> Vec<String> {
    let added = |source: Source| {
        let own = results.added.iter().filter(|own| own.source == source);
        Vec::from_iter(own.map(|own| format!("{} {}", own.word, own.boost)))
    };
    let lists = [
        ("Left out, as function words", results.ignored.clone()),
        ("Added from the graph and the first results", added(Source::Both)),
        ("Added from the graph", added(Source::Graph)),
        ("Added from the first results", added(Source::Results)),
    ];
    let lines = lists
        .iter()
        .filter(|(_, words)| !words.is_empty())
        .map(|(what, words)| format!("{what}: {}", words.join(", ")));
    lines.chain(results.added.is_empty().then(|| "No word was added.".to_owned())).collect()
}
