//! What every page of the explorer has round its own content: the search, the choice of snapshot, and links.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};

use super::message::Message;
use super::request::{Answer, Asked, Problem};
use crate::base::display::printable;
use crate::base::report::count;
use crate::render::draw::Picture;
use crate::store::manifest::Snapshot;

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
    fn of(snapshot: &Snapshot) -> Self {
        let label = printable(&format!("{} ({})", snapshot.title(), count(snapshot.documents, "document")));
        Self { value: snapshot.label().to_owned(), label }
    }

    pub(super) fn is(&self, value: &str) -> bool {
        self.value == value
    }
}

/// What a page is made from, which its header says.
enum Scope<'a> {
    /// With what the page takes from it, and the path that shows the same of another.
    Snapshot(&'static str, &'a str),
    WholeStore,
    /// The page names its snapshots itself, or there is nothing to tell apart.
    Unsaid,
}

#[derive(Template)]
#[template(path = "explorer/frame.html")]
struct Frame<'a> {
    asked: &'a Asked,
    /// With an error comes the form that caused it.
    content: Result<Content, (Option<String>, Message)>,
    current: Option<Choice>,
}

impl Frame<'_> {
    fn is_current(&self, choice: &Choice) -> bool {
        self.current.as_ref().is_some_and(|current| current.is(&choice.value))
    }
}

impl Asked {
    pub(super) fn respond(&self, content: Answer<Content>) -> Response {
        self.respond_with(content, || None)
    }

    /// For a page that has a form, which an error keeps.
    pub(super) fn respond_with(&self, content: Answer<Content>, form: impl FnOnce() -> Option<String>) -> Response {
        let status = content.as_ref().map_or_else(|problem| problem.status, |_| StatusCode::OK);
        let content = content.map_err(|Problem { message, .. }| (form(), self.message(&message)));
        let current = self.snapshot(self.given("snapshot")).ok().map(Choice::of);
        match (Frame { asked: self, content, current }).render() {
            Ok(page) => (status, Html(page)).into_response(),
            Err(error) => Problem::from(anyhow::Error::from(error)).into_response(),
        }
    }

    /// The main graphs newest first, and then the named ones by time.
    pub(super) fn choices(&self) -> Vec<Choice> {
        let (mut named, unnamed): (Vec<_>, Vec<_>) = self.snapshots.iter().partition(|own| own.name.is_some());
        named.sort_by_key(|own| (own.period.as_ref().map(|period| &period.series), own.time()));
        unnamed.into_iter().chain(named).map(Choice::of).collect()
    }

    fn scope(&self) -> Scope<'_> {
        let path = self.path.as_str();
        match path {
            _ if self.snapshots.is_empty() => Scope::Unsaid,
            "/" | "/search" | "/word" | "/edge" | "/communities" => Scope::Snapshot("Snapshot", path),
            // In another snapshot, its number is another community's.
            "/community" => Scope::Snapshot("Snapshot", "/communities"),
            "/documents" if self.given("q").is_some() && !self.is_on("plain") => {
                Scope::Snapshot("Related words from", path)
            }
            "/changes" | "/timeline" => Scope::Unsaid,
            _ if self.snapshots.len() > 1 => Scope::WholeStore,
            _ => Scope::Unsaid,
        }
    }

    /// What the search box holds.
    fn searched(&self) -> &str {
        match self.path.as_str() {
            "/search" => self.value("q"),
            "/word" => self.value("word"),
            _ => "",
        }
    }

    pub(super) fn with_links(&self, mut picture: Picture) -> Picture {
        picture.dots.iter_mut().for_each(|dot| dot.link = Some(self.word_link(&dot.word)));
        for line in &mut picture.lines {
            line.link = Some(self.pair_link("/edge", &line.pair[0], &line.pair[1]));
        }
        picture
    }
}
