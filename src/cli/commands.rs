//! Gives each command its settings, runs it, and prints what it returns.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{Classify, Command, JobName, News, Place};
use super::options::{JobFile, PASSAGES_FOR_A_DRAWN_EDGE};
use super::setup::Setup;
use super::{check, corpus, demo, metasearch, print, scheduled_run, search, sql};
use crate::base::error::wrong_call;
use crate::base::report;
use crate::crawler::settings::CrawlSettings;
use crate::parse::{pair_file, user_file};
use crate::query;
use crate::query::change::{diff, timeline};
use crate::render::output::Output;
use crate::render::{draw, export, serve};
use crate::stages::retention::prune::PruneSettings;
use crate::stages::{classify, crawl, extract, graph, import, news, retention};
use crate::tables::jobs;

pub(super) async fn execute(command: Command, mut job: JobFile, setup: &Setup) -> Result<()> {
    let (location, resources) = (setup.location.clone(), &setup.resources);
    let usual_cluster = job.cluster.take().map(|address| address.0);
    let cluster = |place: Place| place.cluster.or(usual_cluster);
    match command {
        Command::Crawl { format, options } => {
            let mut settings = CrawlSettings { memory: resources.budget.memory, ..options.over(job.crawl)? };
            let _demo = demo::serve(&mut settings).await?;
            let show = |rows: &_| format.map_or(Ok(()), |format| Output::standard(Some(format)).print(rows));
            crawl::run(location, &settings, &show).await.map(drop)
        }
        Command::ConvertDocument => crate::parse::office::convert_standard_input(),
        Command::BlockFeatures => crate::parse::page::print_block_features(),
        Command::Import { paths, options } => {
            import::run(location, &paths, &options.over(job.import, job.s3)?, resources).await
        }
        Command::Extract { options, place } => {
            let settings = options.over(job.extract)?;
            setup.work_on(cluster(place).as_ref(), async |engine| extract::run(engine, &settings).await).await
        }
        Command::Graph { options, extract, place } => {
            let (settings, reading) = (options.over(job.graph)?, extract.over(job.extract)?);
            setup.work_on(cluster(place).as_ref(), async |engine| graph::run(engine, &reading, &settings).await).await
        }
        Command::Run { options, place } => {
            scheduled_run::run(setup, options.over(job, cluster(place), resources)?).await
        }
        Command::Prune { options, snapshots, dry_run } => {
            let keep = (snapshots.is_empty() || options.is_given()).then(|| options.over(job.prune));
            retention::prune::run(&setup.store().await?, &PruneSettings { keep, snapshots, is_dry: dry_run }).await
        }
        Command::Forget { hosts, no_rebuild, dry_run } => {
            let weights = job.news.weights()?;
            retention::forget::run(&setup.store().await?, &hosts, dry_run).await?;
            if no_rebuild && !dry_run {
                report::say("Snapshots and stories still count it, until the next `forget` or `check --repair`.");
            }
            if dry_run || no_rebuild { Ok(()) } else { check::after_forget(setup, &weights).await }
        }
        Command::Check { repair, format } => {
            check::run(setup, repair, &job.news.weights()?, &Output::standard(format)).await
        }
        Command::News(command) => news(command, job, setup).await,
        Command::Classify(command) => classify(command, job, setup).await,
        Command::Cluster(role) => super::cluster::run(role, resources, job.s3).await,
        Command::Sql { query, file, output, view, place } => {
            let (script, output) = (sql::script(query, file)?, Output::new(view.format, output)?);
            let run = async |engine: &_| sql::run(engine, view.snapshot(), script.as_deref(), &output).await;
            setup.work_on(cluster(place).as_ref(), run).await
        }
        Command::Explain { name, counts_only, format } => {
            let job = match (name, counts_only) {
                (JobName::Graph, true) => &jobs::COUNT_GRAPH,
                (_, true) => return Err(wrong_call("only `graph` has --counts-only")),
                (JobName::Extract, _) => &jobs::EXTRACT,
                (JobName::Graph, _) => &jobs::GRAPH,
                (JobName::News, _) => &jobs::NEWS,
                (JobName::Classify, _) => &jobs::CLASSIFY,
            };
            Output::standard(format).print(&query::explain::steps(job)?)
        }
        Command::Search(options) => search::run(setup, *options).await,
        Command::Metasearch(options) => metasearch::run(setup, *options, job).await,
        Command::Frequency(options) => corpus::run(setup, options.question()).await,
        Command::Concordance(options) => corpus::run(setup, options.question()).await,
        Command::Collocates(options) => corpus::run(setup, options.question()).await,
        Command::Keyness(options) => corpus::run(setup, options.question()).await,
        Command::Related { words, words_file, limit, senses, view } => {
            let words = word_list(words, words_file)?;
            let list = async |engine: &_| {
                let rows = match senses {
                    true => query::senses::listing(engine, view.snapshot(), words, limit.get()).await?,
                    false => query::related::neighbours(engine, view.snapshot(), words, limit.get()).await?,
                };
                view.output().write(rows).await.map(drop)
            };
            setup.work(list).await
        }
        Command::Relate { file, view } => {
            let (pairs, output) = (pair_file::read(&file, "pair file")?, view.output());
            setup
                .work(async |engine| output.print(&query::pair_scores::scores(engine, view.snapshot(), pairs).await?))
                .await
        }
        Command::Why { a, b, limit, view } => {
            let (output, snapshot) = (view.output(), view.snapshot());
            let tell = async |engine: &_| {
                output.print_all(&query::why::tables(engine, snapshot, [&a, &b], limit, output.is_table()).await?)
            };
            setup.work(tell).await
        }
        Command::Communities(view) => {
            let list = async |engine: &_| {
                view.output().write(query::communities::listing(engine, view.snapshot()).await?).await.map(drop)
            };
            setup.work(list).await
        }
        Command::Diff { old, new, options, output, format } => {
            let drawing =
                output.as_deref().filter(|path| draw::is_picture(path)).map(draw::File::create).transpose()?;
            let (output, settings) = (Output::new(format, output.filter(|_| drawing.is_none()))?, options.settings());
            let compare = async |engine: &_| {
                let (snapshots, comparison) = diff::between(engine, old.as_deref(), &new, &settings).await?;
                output.write_batch(engine, diff::rows(&comparison)?).await?;
                let Some(file) = drawing else { return Ok(()) };
                draw::changes(engine, file, snapshots.each_ref(), &comparison, PASSAGES_FOR_A_DRAWN_EDGE).await
            };
            setup.work(compare).await
        }
        Command::Timeline { a, b, series, snapshots, output: plot, format } => {
            let follow = async |engine: &_| {
                let (output, plot) = (Output::standard(format), plot.as_deref().map(draw::File::create).transpose()?);
                let (pair, points) = timeline::follow(engine, [&a, &b], series.as_deref(), &snapshots).await?;
                plot.map_or(Ok(()), |file| file.write_plot(&draw::Plot::new(&pair, &points)))?;
                output.print(&timeline::rows(&points, output.is_table())?)
            };
            setup.work(follow).await
        }
        Command::Similar { url, limit, format } => {
            let list = async |engine: &_| {
                let rows = query::similar::pages(engine, &url, limit.get()).await?;
                print::rows_or(rows, "No other page shares a keyword or a topic with it.", &Output::standard(format))
                    .await
            };
            setup.work(list).await
        }
        Command::Status { format } => {
            setup.work(async |engine| print::status(engine, &Output::standard(format)).await).await
        }
        Command::Templates { host, view } => {
            let list = async |engine: &_| {
                print::templates(
                    query::templates::patterns(engine, view.snapshot(), host.as_deref()).await?,
                    &view.output(),
                )
                .await
            };
            setup.work(list).await
        }
        Command::Inspect { url, view } => {
            let (output, url) = (view.output(), url.trim());
            setup.work(async |engine| output.print(&query::inspect::facts(engine, view.snapshot(), url).await?)).await
        }
        Command::Draw { options, graph } => {
            setup.work(async |engine| draw::run(engine, graph.snapshot.as_deref(), &options.settings()).await).await
        }
        Command::Serve { port, sentence_model, graph } => {
            let explore = async |engine: &_| {
                let model = search::sentence_model(engine, sentence_model.as_ref()).await?;
                serve::run(engine, graph.snapshot, model, port).await
            };
            setup.work(explore).await
        }
        Command::Export { options, graph } => {
            let settings = options.settings()?;
            let destination = export::Destination::create(&options.output, job.s3, resources).await?;
            setup
                .work(async |engine| export::run(engine, graph.snapshot.as_deref(), &settings, destination).await)
                .await
        }
    }
}

async fn news(command: News, job: JobFile, setup: &Setup) -> Result<()> {
    match command {
        News::Poll(options) => {
            let mut settings = options.over(job.news, job.crawl, setup.resources.budget.memory)?;
            let _demo = demo::serve(&mut settings.crawl).await?;
            news::poll::run(setup.location.clone(), &settings).await
        }
        News::Build { reading, stories } => {
            let (reading, stories) = (reading.over(job.extract)?, stories.over(job.news)?);
            setup.work(async |engine| news::build::run(engine, &reading, &stories).await).await
        }
        News::Top { filter, limit, format } => {
            let (filter, output) = (filter.into(), Output::standard(format));
            setup.work(async |engine| print::top_stories(engine, &filter, limit.get(), &output).await).await
        }
        News::Search { options, format } => {
            setup.work(async |engine| search::news(engine, &options.query(), &Output::standard(format)).await).await
        }
        News::Sources { format } => {
            setup.work(async |engine| print::sources(engine, &Output::standard(format)).await).await
        }
    }
}

async fn classify(command: Classify, job: JobFile, setup: &Setup) -> Result<()> {
    match command {
        Classify::Train { files, options, .. } => {
            classify::train::run(setup.location.clone(), &files, &options.over(&job.classify)?).await
        }
        Classify::Run { options, extract } => {
            let (settings, reading) = (options.over(&job.classify)?, extract.over(job.extract)?);
            setup.work(async |engine| classify::run::run(engine, &reading, &settings).await).await
        }
        Classify::Eval { files, models, format } => {
            let weighting = job.classify.weighting(Vec::new())?;
            Output::standard(format)
                .print(&classify::evaluate::scores(&setup.store().await?, &files, &models, &weighting).await?)
        }
        Classify::Explain { url, format } => {
            setup
                .work(async |engine| Output::standard(format).print(&classify::explain::votes(engine, &url).await?))
                .await
        }
    }
}

fn word_list(mut words: Vec<String>, file: Option<PathBuf>) -> Result<Option<Vec<String>>> {
    if let Some(path) = file {
        words.extend(user_file::words(&path)?);
    }
    Ok(Some(words).filter(|words| !words.is_empty()))
}
