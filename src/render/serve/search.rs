//! The search of all documents; as HTML and as JSON.

use askama::Template;
use axum::Json;
use axum::response::Response;
use serde_json::{Value, json};

use super::frame::Content;
use super::paging::Pager;
use super::request::{Answer, Asked};
use super::searchers::Help;
use crate::base::display::{capitalised, direction, printable};
use crate::base::error::wrong_call;
use crate::base::paging::Paging;
use crate::query::search::{Filter, Results};
use crate::web;

const HITS_LISTED: usize = 10;
const MOST_HITS: usize = 1_000;
const PARAMETERS: [&str; 12] =
    ["q", "n", "page", "plain", "explain", "host", "since", "until", "language", "topic", "where", "snapshot"];

#[derive(Template)]
#[template(path = "explorer/documents_form.html")]
struct Form<'a> {
    asked: &'a Asked,
}

impl Form<'_> {
    fn has_filter(&self) -> bool {
        ["host", "since", "until", "language", "topic", "where"].iter().any(|name| self.asked.given(name).is_some())
    }
}

impl Asked {
    /// By time, and by the hosts in this parameter.
    pub(super) fn filter(&self, hosts: &str) -> Answer<Filter> {
        let moment = |name| self.given(name).map(str::parse).transpose().map_err(wrong_call);
        Ok(Filter { hosts: self.list(hosts), since: moment("since")?, until: moment("until")?, ..Filter::default() })
    }

    fn list(&self, name: &str) -> Vec<String> {
        self.value(name).split(',').map(str::trim).filter(|own| !own.is_empty()).map(str::to_owned).collect()
    }
}

async fn answer(asked: &Asked) -> Answer<(Results, Paging)> {
    let (text, paging) = (asked.query_text()?.to_owned(), asked.paging(HITS_LISTED, MOST_HITS)?);
    for name in asked.parameters.keys().filter(|name| *name != "q") {
        asked.text(name)?;
    }
    asked.refuse_foreign_conditions()?;
    let condition = asked.given("where").map(str::to_owned);
    let filter =
        Filter { languages: asked.list("language"), topics: asked.list("topic"), condition, ..asked.filter("host")? };
    let snapshot = match asked.given("snapshot") {
        None if asked.snapshots.is_empty() => None,
        wanted => Some(asked.snapshot(wanted)?),
    };
    let searcher =
        asked.state.searchers.of_documents(snapshot, if asked.is_on("plain") { Help::None } else { Help::All }).await?;
    let search = async move |job: &_| {
        let passing = filter.apply(job, &searcher.collection).await?;
        let mut results = searcher.search(&text, &passing, paging).await?.require_words()?;
        results.notes.extend(searcher.notes().iter().chain(&passing.notes).map(|note| capitalised(note)));
        Ok(results)
    };
    Ok((asked.state.query(search).await?, paging))
}

pub(super) async fn as_html(asked: Asked) -> Response {
    asked.respond_with(page(&asked).await, || Form { asked: &asked }.render().ok())
}

async fn page(asked: &Asked) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/documents.html")]
    struct Page<'a> {
        asked: &'a Asked,
        form: Form<'a>,
        results: &'a Results,
        pager: Pager,
    }
    let Some(query) = asked.given("q") else { return Content::new("Documents", &Form { asked }) };
    let (results, paging) = answer(asked).await?;
    let pager = asked.pager(paging, results.total, "documents");
    Content::new(query, &Page { asked, form: Form { asked }, results: &results, pager })
}

pub(super) async fn as_json(asked: Asked) -> Answer<Json<Value>> {
    asked.refuse_others_than(&PARAMETERS)?;
    let (Results { hits, total, added, ignored, notes, .. }, _) = answer(&asked).await?;
    let hits = hits.iter().map(|hit| {
        let mut own = json!(hit);
        own["snippet"] = json!(hit.snippet(""));
        own.as_object_mut().filter(|_| !asked.is_on("explain")).map(|fields| fields.shift_remove("explanation"));
        own
    });
    let hits = Vec::from_iter(hits);
    Ok(Json(json!({ "total": total, "hits": hits, "added": added, "ignored": ignored, "notes": notes })))
}

fn web_link(url: &str) -> Option<String> {
    web::web_link(url).map(String::from)
}
