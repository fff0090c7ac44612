//! A request's parameters, as pages and the API both read them, and what can be wrong with them.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::str::FromStr;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use url::form_urlencoded;

use super::neighbour_index::NeighbourIndex;
use super::state::ServerState;
use crate::base::error::{NotFound, WrongCall, describe};
use crate::base::report;
use crate::query::absence::complaint;
use crate::query::communities::Community;
use crate::query::search::LONGEST_QUERY;
use crate::store::manifest::Snapshot;

const LONGEST_TEXT: usize = 1_000;
const CONDITIONS: [&str; 2] = ["where", "against"];

pub(super) struct Problem {
    pub(super) status: StatusCode,
    pub(super) message: String,
}

pub(super) type Answer<T> = Result<T, Problem>;

impl Problem {
    pub(super) fn missing(message: impl ToString) -> Self {
        Self { status: StatusCode::NOT_FOUND, message: message.to_string() }
    }

    pub(super) fn forbidden(message: &str) -> Self {
        Self { status: StatusCode::FORBIDDEN, message: message.to_owned() }
    }

    fn wrong(message: String) -> Self {
        Self { status: StatusCode::BAD_REQUEST, message }
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        if error.is::<WrongCall>() {
            return Self::wrong(describe(&error));
        }
        if error.is::<NotFound>() {
            return Self::missing(error);
        }
        report::warn(format!("a request failed: {}", describe(&error)));
        Self { status: StatusCode::INTERNAL_SERVER_ERROR, message: describe(&error) }
    }
}

pub(super) struct Asked {
    pub(super) state: Arc<ServerState>,
    /// Newest first.
    pub(super) snapshots: Arc<[Snapshot]>,
    pub(super) path: String,
    /// Without the empty ones, which forms send.
    pub(super) parameters: BTreeMap<String, String>,
    pub(super) is_from_another_site: bool,
}

impl FromRequestParts<Arc<ServerState>> for Asked {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, state: &Arc<ServerState>) -> Result<Self, Infallible> {
        let pairs = form_urlencoded::parse(request.uri.query().unwrap_or("").as_bytes()).into_owned();
        let mut parameters = BTreeMap::<String, String>::new();
        for (name, value) in pairs.filter(|(_, value)| !value.trim().is_empty()) {
            let is_list = name == "word" && request.uri.path().ends_with("/frequency");
            let earlier = parameters.remove(&name).filter(|_| is_list);
            parameters.insert(name, earlier.map_or(value.clone(), |earlier| format!("{earlier}, {value}")));
        }
        let (state, path) = (Arc::clone(state), request.uri.path().to_owned());
        let is_from_another_site = request.headers.get("sec-fetch-site").is_some_and(|site| site == "cross-site");
        Ok(Self { snapshots: state.snapshots().await, state, path, parameters, is_from_another_site })
    }
}

impl Asked {
    pub(super) fn given(&self, name: &str) -> Option<&str> {
        self.parameters.get(name).map(String::as_str)
    }

    /// For a form's box.
    pub(super) fn value(&self, name: &str) -> &str {
        self.given(name).unwrap_or("")
    }

    /// For a switch.
    pub(super) fn is_on(&self, name: &str) -> bool {
        matches!(self.value(name).to_lowercase().as_str(), "true" | "1")
    }

    pub(super) fn refuse_others_than(&self, known: &[&str]) -> Answer<()> {
        let problem = |name| format!("there is no parameter `{name}`. This route takes: {}", known.join(", "));
        self.parameters
            .keys()
            .find(|name| !known.contains(&name.as_str()))
            .map_or(Ok(()), |name| Err(Problem::wrong(problem(name))))
    }

    /// By the time that a condition takes, another site's page could learn what the store holds.
    pub(super) fn refuse_foreign_conditions(&self) -> Answer<()> {
        match self.is_from_another_site && CONDITIONS.iter().any(|name| self.given(name).is_some()) {
            true => {
                Err(Problem::forbidden("a link from another site may not run a condition. Send the form to run it."))
            }
            false => Ok(()),
        }
    }

    pub(super) fn text(&self, name: &str) -> Answer<&str> {
        self.text_within(name, LONGEST_TEXT)
    }

    /// `q`, which for a search may be some paragraphs.
    pub(super) fn query_text(&self) -> Answer<&str> {
        self.text_within("q", LONGEST_QUERY)
    }

    fn text_within(&self, name: &str, longest: usize) -> Answer<&str> {
        match self.given(name) {
            None => Err(Problem::wrong(format!("the parameter `{name}` is missing; add ?{name}=…"))),
            Some(text) if text.len() > longest => {
                Err(Problem::wrong(format!("`{name}` is longer than {longest} bytes; shorten it")))
            }
            Some(text) => Ok(text),
        }
    }

    pub(super) fn number<T: FromStr + PartialOrd + Default>(&self, name: &str, usual: T) -> Answer<T> {
        let number = self.given(name).map_or(Some(usual), |text| text.trim().parse().ok());
        number
            .filter(|own| *own >= T::default())
            .ok_or_else(|| Problem::wrong(format!("`{name}` takes a number from 0 up")))
    }

    /// `n`.
    pub(super) fn limit(&self, usual: usize, most: usize) -> Answer<usize> {
        let limit = self.number("n", usual).ok().filter(|limit| *limit <= most);
        limit.ok_or_else(|| Problem::wrong(format!("`n` takes a whole number from 0 to {most}")))
    }

    pub(super) fn snapshot(&self, wanted: Option<&str>) -> Answer<&Snapshot> {
        self.state.choose(&self.snapshots, wanted).map_err(Problem::missing)
    }

    pub(super) async fn index(&self) -> Answer<Arc<NeighbourIndex>> {
        Ok(self.state.index(self.snapshot(self.given("snapshot"))?).await?)
    }

    pub(super) fn word(&self, index: &NeighbourIndex, name: &str) -> Answer<usize> {
        let typed = self.text(name)?;
        index.find(typed).ok_or_else(|| {
            let reason = index.speller.why_no_word(typed).unwrap_or("It is a keyword of too few pages, or of none.");
            Problem::missing(complaint(
                typed,
                reason,
                &index.speller,
                index.search(typed, 20).iter().map(|own| &own.word),
            ))
        })
    }

    /// `id`.
    pub(super) fn community<'a>(&self, index: &'a NeighbourIndex) -> Answer<&'a Community> {
        let (id, total) = (self.text("id")?, index.communities.len());
        index
            .community(id.parse().ok())
            .ok_or_else(|| Problem::missing(format!("there is no community {id}; this graph has {total}")))
    }
}
