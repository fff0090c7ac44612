//! Frequency, concordance, collocates and keyness; as HTML and as JSON.

use arrow::json::WriterBuilder;
use arrow::json::writer::JsonArray;
use askama::Template;
use axum::Json;
use serde_json::{Value, json};

use super::corpus_table::{self, Cell};
use super::frame::Content;
use super::paging::Pager;
use super::request::{Answer, Asked};
use crate::base::display::capitalised;
use crate::query::corpus::settings::{Association, Choice, KeyOrder, LineOrder, Question, ROWS_LISTED, Side};
use crate::query::corpus::{self, Kind, Listing};
use crate::render::draw::Chart;
use crate::tables::By;

const COUNTS_LISTED: usize = 1_000;
const MOST_ROWS: usize = 10_000;

#[derive(Template)]
#[template(path = "explorer/corpus_form.html")]
pub(super) struct Form<'a> {
    pub(super) asked: &'a Asked,
    pub(super) kind: Kind,
}

impl Form<'_> {
    fn takes(&self, parameter: &str) -> bool {
        self.kind.parameters().contains(&parameter)
    }

    /// The values of a list to choose from, each with whether it is chosen.
    fn choices(&self, parameter: &str) -> Vec<(&'static str, bool)> {
        fn names<T: Choice>() -> Vec<&'static str> {
            T::ALL.iter().map(|own| own.name()).collect()
        }
        let names = match (parameter, self.kind) {
            ("side", _) => names::<Side>(),
            (_, Kind::Concordance) => names::<LineOrder>(),
            (_, Kind::Collocates) => names::<Association>(),
            _ => names::<KeyOrder>(),
        };
        let chosen = self.asked.value(parameter).to_lowercase().replace('_', "-");
        names.into_iter().map(|name| (name, name == chosen)).collect()
    }

    fn groupings(&self) -> Vec<String> {
        By::BUILT_IN.iter().map(|own| own.name().to_owned()).collect()
    }

    /// Each question, for the same word and the same documents.
    fn tabs(&self) -> Vec<(String, String, bool)> {
        let tab = |kind: Kind| {
            let word = words(self.asked, self.kind).into_iter().next().filter(|_| kind != Kind::Keyness);
            let kept = ["where", "exact", "match_case"].into_iter().filter(|name| kind.parameters().contains(name));
            let kept = kept.filter_map(|name| Some((name, self.asked.given(name)?)));
            let parameters = Vec::from_iter(word.iter().map(|word| ("word", word.as_str())).chain(kept));
            (title(kind), self.asked.link(&format!("/{}", kind.name()), &parameters), kind == self.kind)
        };
        Kind::ALL.map(tab).into()
    }
}

fn title(kind: Kind) -> String {
    capitalised(kind.name())
}

/// For `frequency`, commas part several. One between digits does not.
fn words(asked: &Asked, kind: Kind) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for piece in asked.value("word").split(',') {
        let is_digit = |own: char| own.is_ascii_digit();
        match words.last_mut() {
            Some(last) if kind != Kind::Frequency || (last.ends_with(is_digit) && piece.starts_with(is_digit)) => {
                last.extend([",", piece]);
            }
            _ => words.push(piece.to_owned()),
        }
    }
    words.iter().map(|own| own.trim().to_owned()).filter(|own| !own.is_empty()).collect()
}

async fn answer(asked: &Asked, kind: Kind) -> Answer<(Question, Listing)> {
    asked.limit(ROWS_LISTED, MOST_ROWS)?;
    for name in asked.parameters.keys() {
        asked.text(name)?;
    }
    asked.refuse_foreign_conditions()?;
    let words = words(asked, kind);
    let usual_rows = if kind == Kind::Frequency && !words.is_empty() { COUNTS_LISTED } else { ROWS_LISTED };
    let question = kind.question(words, &asked.parameters, Some(usual_rows))?;
    let own = question.clone();
    Ok((question, asked.state.query(async move |job| corpus::answer(job, &own).await).await?))
}

pub(super) async fn page(asked: &Asked, kind: Kind) -> Answer<Content> {
    #[derive(Template)]
    #[template(path = "explorer/corpus.html")]
    struct Page<'a> {
        asked: &'a Asked,
        form: Form<'a>,
        listing: &'a Listing,
        chart: Option<Chart>,
        header: Vec<Cell>,
        rows: Vec<Vec<Cell>>,
        pager: Pager,
    }
    let needed = [None, Some("word"), Some("word"), Some("where")][kind as usize];
    if needed.is_some_and(|name| asked.given(name).is_none()) {
        return Content::new(&title(kind), &Form { asked, kind });
    }
    let (question, listing) = answer(asked, kind).await?;
    let chart = match &question {
        Question::Frequency(own) if !own.words.is_empty() && listing.total > 1 && Chart::check(own).is_ok() => {
            Some(Chart::new(&listing)?)
        }
        _ => None,
    };
    let (header, rows) = corpus_table::cells(asked, &question, &listing)?;
    let pager = asked.pager(question.paging(), listing.total, ["rows", "lines", "words", "words"][kind as usize]);
    let heading = [asked.given("word"), Some(&title(kind))].into_iter().flatten().collect::<Vec<_>>().join(" · ");
    Content::new(&heading, &Page { asked, form: Form { asked, kind }, listing: &listing, chart, header, rows, pager })
}

pub(super) async fn as_json(asked: Asked, kind: Kind) -> Answer<Json<Value>> {
    asked.refuse_others_than(&[kind.parameters(), &["word", "n", "page", "snapshot"]].concat())?;
    let (_, Listing { rows, total, summary, notes, .. }) = answer(&asked, kind).await?;
    let as_values = || {
        let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
        writer.write(&rows)?;
        writer.finish()?;
        anyhow::Ok(serde_json::from_slice::<Value>(&writer.into_inner())?)
    };
    Ok(Json(json!({ "summary": summary, "notes": notes, "total": total, "rows": as_values()? })))
}
