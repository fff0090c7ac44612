//! What a store holds: one row for each table, and for each snapshot's.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::{DataType, Field};
use object_store::path::Path;
use serde::Serialize;

use crate::engine::{self, Engine};
use crate::store::manifest::{ExtractSettings, Snapshot};
use crate::store::{Corrections, HOW_TO_COLLECT, Store, layout};
use crate::tables::{Catalog, Table, descriptions};
use crate::text::Keys;

#[derive(Serialize)]
struct Row {
    table: &'static str,
    snapshot: Option<String>,
    rows: u64,
    files: usize,
    bytes: u64,
    settings: Option<String>,
    location: String,
}

pub(crate) struct Status {
    pub(crate) tables: RecordBatch,
    pub(crate) has_sources: bool,
    /// What the user may want to run next.
    pub(crate) advice: Option<String>,
}

pub(crate) async fn of(engine: &Engine) -> Result<Status> {
    let store = engine.store();
    let mut rows = Vec::new();
    for (table, folder) in
        [(Table::Pages, layout::pages()), (Table::Robots, layout::robots()), (Table::Sitemaps, layout::sitemaps())]
    {
        Catalog::new(engine, None).add(table).await?;
        let count = engine.context().table(table.name()).await?.count().await?;
        rows.push(describe(store, table, &folder, count as u64).await?);
    }
    let has_sources = !store.sources().await?.is_empty();
    for (table, folder) in
        [(Table::Feeds, layout::feeds()), (Table::Items, layout::items())].into_iter().filter(|_| has_sources)
    {
        engine.add_fetch_table("stored", &folder).await?;
        let row =
            describe(store, table, &folder, engine.context().table("stored").await?.count().await? as u64).await?;
        rows.push(if table == Table::Items {
            Row { location: format!("a view over {}", row.location), ..row }
        } else {
            row
        });
    }
    let (page_files, items) =
        (store.fetch_file_names(&layout::pages()).await?, store.fetch_file_names(&layout::items()).await?);
    let is_empty = rows[0].rows == 0 && items.is_empty();

    let extraction = store.newest_extraction().await?;
    if let Some(extraction) = &extraction {
        let sizes = [
            (Table::Documents, extraction.sizes.documents),
            (Table::Keywords, extraction.sizes.keywords),
            (Table::Keyphrases, extraction.sizes.keyphrases),
            (Table::Links, extraction.sizes.links),
        ];
        for (table, count) in
            sizes.into_iter().filter(|(table, _)| *table != Table::Keyphrases || !extraction.is_of_format_1())
        {
            let (folder, kind) = match table {
                Table::Keywords | Table::Keyphrases => (extraction.table(table.name()), ""),
                _ => (layout::readings(extraction.version), "a view over "),
            };
            let row = describe(store, table, &folder, count).await?;
            let settings = Some(word_settings(&extraction.settings));
            rows.push(Row { settings, location: format!("{kind}{}", row.location), ..row });
        }
    }
    rows.extend(remembered(store).await?);
    rows.extend(result_patterns(store).await?);
    if let Some(build) = store.newest_news_build().await? {
        for (table, count) in [(Table::Articles, build.articles), (Table::Stories, build.stories)] {
            rows.push(describe(store, table, &build.table(table.name()), count).await?);
        }
    }
    if !store.fetch_files(&layout::images()).await?.is_empty() {
        Catalog::new(engine, None).add(Table::Images).await?;
        let count = engine.context().table(Table::Images.name()).await?.count().await?;
        rows.push(describe(store, Table::Images, &layout::images(), count as u64).await?);
    }
    if let Some(run) = store.newest_classification().await? {
        let [text, pictures] = [run.balance.text_weight, run.balance.picture_weight];
        let settings = Some(format!("model={} text_weight={text} picture_weight={pictures}", run.model));
        rows.push(Row {
            settings,
            ..describe(store, Table::Topics, &run.table(Table::Topics.name()), run.rows).await?
        });
        if let Some(folder) = descriptions::folder(&run) {
            rows.push(describe(store, Table::Descriptions, &folder, run.descriptions).await?);
        }
    }
    let snapshots = store.snapshots().await?;
    for snapshot in &snapshots {
        let words = store.extraction(&snapshot.extraction).await.map(|own| word_settings(&own.settings));
        let settings = format!("{} {}", words.unwrap_or_default(), settings_of(snapshot));
        for (table, count) in
            Table::all().iter().copied().filter_map(|table| Some((table, *snapshot.rows.get(table.name())?)))
        {
            let row = describe(store, table, &snapshot.table(table.name()), count).await?;
            rows.push(Row { snapshot: Some(snapshot.label().to_owned()), settings: Some(settings.clone()), ..row });
        }
    }

    let (text, number) = (DataType::Utf8, DataType::Int64);
    let columns = [
        ("table", &text),
        ("snapshot", &text),
        ("rows", &number),
        ("files", &number),
        ("bytes", &number),
        ("settings", &text),
        ("location", &text),
    ];
    let tables = engine::from_rows(columns.map(|(name, kind)| Field::new(name, kind.clone(), true)).to_vec(), &rows)?;

    let newest = snapshots.iter().find(|snapshot| snapshot.name.is_none());
    let is_current = extraction
        .zip(newest)
        .is_some_and(|(read, graph)| read.files == page_files && read.items == items && graph.extraction == read.id);
    let advice = match is_empty {
        true => Some(format!("The store holds no pages. {HOW_TO_COLLECT}")),
        false => (!is_current).then(|| "Some pages are not in the graph yet. Run `wordloom graph`.".to_owned()),
    };
    Ok(Status { tables, has_sources, advice })
}

async fn describe(store: &Store, table: Table, folder: &Path, rows: u64) -> Result<Row> {
    let files = match folder.parts().count() {
        1 => store.fetch_files(folder).await?,
        2 => store.files(folder).await?,
        _ => store.table_files(folder).await?,
    };
    Ok(Row {
        table: table.name(),
        snapshot: None,
        rows,
        files: files.len(),
        bytes: files.iter().map(|file| file.size).sum(),
        settings: None,
        location: format!("{}/*.parquet", store.address(folder)),
    })
}

/// With the size of each list that is in use.
fn word_settings(settings: &ExtractSettings) -> String {
    let ExtractSettings { keywords, words, no_templates, dictionaries, ban_pairs } = settings.clone();
    let flags = [("no_templates", no_templates), ("no_folding", words.keys == Keys::Unfolded)];
    let flags = flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name.to_owned());
    let lists =
        Corrections { stop_words: words.stop, keep_words: words.keep, aliases: words.aliases, ban_pairs, dictionaries };
    Vec::from_iter([format!("keywords={keywords}")].into_iter().chain(flags).chain(lists.summary())).join(" ")
}

/// A row for the lists and dictionaries that the store remembers, if it has any.
async fn remembered(store: &Store) -> Result<Option<Row>> {
    let (lists, path) = (store.corrections().await?, layout::corrections());
    let entries = lists.stop_words.len() + lists.keep_words.len() + lists.aliases.len() + lists.ban_pairs.len();
    let mut copies = store.list(&layout::DICTIONARIES.into()).await?;
    copies.retain(|file| lists.dictionaries.values().any(|own| own.path() == file.location));
    let bytes = serde_json::to_vec_pretty(&lists)?.len() as u64 + copies.iter().map(|file| file.size).sum::<u64>();
    Ok((lists != Corrections::default()).then(|| Row {
        table: "remembered",
        snapshot: None,
        rows: (entries + lists.dictionaries.len()) as u64,
        files: 1 + copies.len(),
        bytes,
        settings: Some(lists.summary().join(" ")),
        location: store.address(&path),
    }))
}

/// A row for what `metasearch` has learnt, if it has run.
async fn result_patterns(store: &Store) -> Result<Option<Row>> {
    let known = store.known_engines().await?;
    let bytes = serde_json::to_vec_pretty(&known)?.len() as u64;
    Ok((!known.engines.is_empty()).then(|| Row {
        table: "result patterns",
        snapshot: None,
        rows: known.engines.iter().filter(|own| own.pattern.is_some()).count() as u64,
        files: 1,
        bytes,
        settings: None,
        location: store.address(&layout::engines()),
    }))
}

fn settings_of(snapshot: &Snapshot) -> String {
    let mut settings = format!("min_pages={} min_count={}", snapshot.pruning.min_pages, snapshot.pruning.min_count);
    settings.extend(snapshot.pruning.or_passages.map(|passages| format!(" or_passages={passages}")));
    settings.extend(snapshot.pruning.must_meet.then_some(" must_meet"));
    if snapshot.counts_only {
        settings.push_str(" counts_only");
    }
    for part in &snapshot.without {
        settings.push_str(&format!(" without={}", part.name()));
    }
    settings.extend((!snapshot.topics.is_empty()).then(|| format!(" topics={}", snapshot.topics.name())));
    settings.extend(snapshot.as_of.map(|moment| format!(" as_of={moment}")));
    settings.extend(snapshot.period.as_ref().map(|period| format!(" series={}", period.series)));
    if let Some(filter) = &snapshot.filter {
        settings.push_str(&format!(" where {filter}"));
    }
    settings
}
