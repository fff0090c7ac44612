//! What every page of the explorer has round its own content: the search, the choice of snapshot, and links.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::message::Message;
use super::request::{Answer, Asked, Problem};
use crate::base::display::printable;
use crate::base::report::count;
use crate::render::draw::Picture;

/// A page's own part.
pub(super) struct Content {
    title: String,
    html: String,
}

impl Content {
    pub(super) fn new(title: &str, template: &impl Template) -> Answer<Self> {
        Ok(Self { title: printable(title), html: template.render().map_err(anyhow::Error::from)? })
    }
}

pub(super) struct Choice {
    pub(super) value: String,
    pub(super) label: String,
}

impl Choice {
    pub(super) fn is(&self, value: &str) -> bool {
        self.value == value
    }
}

#[derive(Template)]
#[template(path = "explorer/frame.html")]
struct Frame<'a> {
    asked: &'a Asked,
    /// With an error comes the form that caused it.
    content: Result<Content, (Option<String>, Message)>,
    current: &'a str,
}

impl Asked {
    pub(super) fn respond(&self, content: Answer<Content>) -> Response {
        self.respond_with(content, || None)
    }

    /// For a page that has a form, which an error keeps.
    pub(super) fn respond_with(&self, content: Answer<Content>, form: impl FnOnce() -> Option<String>) -> Response {
        let status = content.as_ref().map_or_else(|problem| problem.status, |_| StatusCode::OK);
        let content = content.map_err(|Problem { message, .. }| (form(), self.message(&message)));
        let current = self.snapshot(self.given("snapshot")).map_or("", |snapshot| snapshot.label());
        match (Frame { asked: self, content, current }).render() {
            Ok(page) => (status, Html(page)).into_response(),
            Err(error) => Problem::from(anyhow::Error::from(error)).into_response(),
        }
    }

    /// The main graphs newest first, and then the named ones by time.
    pub(super) fn choices(&self) -> Vec<Choice> {
        let (mut named, unnamed): (Vec<_>, Vec<_>) = self.snapshots.iter().partition(|own| own.name.is_some());
        named.sort_by_key(|own| (own.period.as_ref().map(|period| &period.series), own.time()));
        let choice = |own: &crate::store::manifest::Snapshot| Choice {
            value: own.label().to_owned(),
            label: printable(&format!("{} ({})", own.title(), count(own.documents, "document"))),
        };
        unnamed.into_iter().chain(named).map(choice).collect()
    }

    /// Whether the page shows one snapshot, so that it makes sense to choose another.
    fn shows_a_snapshot(&self) -> bool {
        ["/", "/search", "/word", "/edge", "/communities", "/community", "/timeline"].contains(&self.path.as_str())
    }

    pub(super) fn with_links(&self, mut picture: Picture) -> Picture {
        picture.dots.iter_mut().for_each(|dot| dot.link = Some(self.word_link(&dot.word)));
        for line in &mut picture.lines {
            line.link = Some(self.pair_link("/edge", &line.pair[0], &line.pair[1]));
        }
        picture
    }
}
