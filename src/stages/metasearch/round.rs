//! Asks every engine once, and reads each answer as it comes.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{TimeDelta, Utc};
use url::Url;

use super::fusion::Hit;
use super::patterns::{self, CONTROL_QUERY, Words};
use super::requests::{Reply, Requests, content};
use crate::base::display::shorten_between_words;
use crate::base::time::Moment;
use crate::parse::engines::Template;
use crate::parse::feed;
use crate::parse::page::{ResultPage, SearchResult, Series, read_results};
use crate::store::EngineState;
use crate::web::fetch::Fetch;
use crate::web::{self, url_key};

const LONGEST_TEXT: usize = 300;
const LONGEST_PAUSE: TimeDelta = TimeDelta::days(1);

/// A fetch, its URL, and what was read of it.
type Answer = (Fetch, Url, ResultPage);

/// One engine's part in a query.
pub(super) struct Inquiry {
    pub(super) name: String,
    template: Template,
    pub(super) state: EngineState,
    /// While the control is on its way.
    undecided: Option<Answer>,
    pub(super) outcome: Result<Vec<Hit>, String>,
    pub(super) note: Option<&'static str>,
    /// The page that the engine went straight to.
    pub(super) landing: Option<Fetch>,
}

pub(super) async fn ask_all(mut requests: Requests<'_, '_>, inquiries: &mut [Inquiry], query: &str) -> Result<()> {
    for (place, own) in inquiries.iter_mut().enumerate() {
        match own.state.paused_until.filter(|until| *until > Utc::now()) {
            Some(until) => own.outcome = Err(format!("it asked for a pause until {}", Moment(until))),
            None => requests.ask(place, own.template.fill(query)),
        }
    }
    let words = Words::of(query);
    while let Some((place, reply)) = requests.next().await? {
        let own = &mut inquiries[place];
        own.state.last_asked = Utc::now();
        let pause = reply.as_ref().ok().and_then(Fetch::retry_after);
        let pause = pause.map(|pause| TimeDelta::from_std(pause).unwrap_or(LONGEST_PAUSE).min(LONGEST_PAUSE));
        own.state.paused_until = pause.map(|pause| Utc::now() + pause);
        own.outcome = match own.undecided.take() {
            Some(answer) => own.decide(answer, reply, query, &words),
            None => reply.and_then(|row| own.read(row, query, &words)),
        };
        if own.undecided.is_some() {
            requests.ask(place, own.template.fill(CONTROL_QUERY));
        }
    }
    Ok(())
}

impl Inquiry {
    pub(super) fn new(name: String, template: Template, known: &[EngineState]) -> Self {
        let digest = web::fetch::digest(template.text().as_bytes());
        let state = known.iter().find(|own| own.digest == digest).cloned().unwrap_or_else(|| EngineState {
            digest,
            origin: template.url().origin().ascii_serialization(),
            pattern: None,
            last_asked: Default::default(),
            paused_until: None,
        });
        Self { name, template, state, undecided: None, outcome: Ok(Vec::new()), note: None, landing: None }
    }

    fn read(&mut self, row: Fetch, query: &str, words: &Words) -> Result<Vec<Hit>, String> {
        // An engine may say "nothing found" with status 404. One that has never had results may well be gone.
        if row.status == Some(404) && self.state.pattern.is_some() {
            self.note = Some("it answered 404, so it has no results or has moved");
            return Ok(Vec::new());
        }
        let (url, body) = content(&row)?;
        if let Some(feed) = feed::parse(&url, row.headers.get("content-type"), body) {
            let result = |item: feed::Item| {
                let (url, snippet) = (web::web_link(item.url.as_ref()?)?, item.summary());
                Some(SearchResult { url, title: item.title.unwrap_or_default(), snippet })
            };
            return Ok(self.hits(&Vec::from_iter(feed.items.into_iter().filter_map(result))));
        }
        let page = self.page(&url, &row).ok_or("its answer is neither a feed nor HTML that can be read")?;
        let is_redirected = url.as_str() != self.template.fill(query);
        if self
            .state
            .pattern
            .as_ref()
            .is_some_and(|own| !own.suggestions.is_empty() && own.suggestions == patterns::links_at(&page, &own.path))
        {
            return Ok(Vec::new());
        }
        let known = self.state.pattern.as_ref().map(|own| patterns::apply(own, &page)).unwrap_or_default();
        if words.are_mentioned_by(&known) {
            return Ok(self.hits(&known));
        }
        if is_redirected || !known.is_empty() || page.series.iter().any(|own| patterns::may_be_results(own, words)) {
            self.undecided = Some((row, url, page));
            return Ok(Vec::new());
        }
        Ok(self.nothing())
    }

    fn decide(
        &mut self,
        (row, url, mut page): Answer,
        control: Reply,
        query: &str,
        words: &Words,
    ) -> Result<Vec<Hit>, String> {
        // An engine may say "nothing found" with status 404.
        let control = control.and_then(|row| {
            let url = row.url.parse::<Url>().ok().filter(|_| row.succeeded() || row.status == Some(404));
            url.and_then(|url| Some((self.page(&url, &row)?, url))).ok_or_else(|| row.problem())
        });
        let (mut control, control_url) =
            control.map_err(|problem| format!("its results could not be told from its menus: {problem}"))?;
        // Some engines go straight to the page that the query names.
        let is_a_search =
            url.as_str() == self.template.fill(query) || patterns::repeats_the_query(&url, &control_url, words);
        if !is_a_search && !patterns::is_like_the_control(&url, &control_url) {
            if !words.are_in(&page.title) && !words.are_in(&page.opening) {
                return Err("it redirects to a page that is no answer".to_owned());
            }
            self.landing = Some(row);
            return Ok(self.hits(&[SearchResult { url, title: page.title, snippet: page.opening }]));
        }
        let links = |own: &Series| (own.path.clone(), patterns::links_at(&control, &own.path));
        let mut suggestions: HashMap<_, _> = control.series.iter().map(links).collect();
        let mut menus = patterns::remove_menus(&mut page, &mut control);
        let Some(series) = patterns::choose(&page, &control, words, self.known_path()) else {
            return Ok(self.nothing());
        };
        let [menu, suggestions] =
            [&mut menus, &mut suggestions].map(|own| own.remove(&series.path).unwrap_or_default());
        let pattern = patterns::learn(series, words, menu, suggestions);
        if let Some(pattern) = pattern {
            let has_changed = self.known_path().is_some_and(|known| known != pattern.path);
            self.note = has_changed.then_some("its pages have changed, and were learnt again");
            self.state.pattern = Some(pattern);
        }
        Ok(self.hits(&series.entries))
    }

    fn nothing(&mut self) -> Vec<Hit> {
        let doubt = "no result was recognised. It has none, or its pages cannot be read; try a common word";
        self.note = self.state.pattern.is_none().then_some(doubt);
        Vec::new()
    }

    fn known_path(&self) -> Option<&str> {
        self.state.pattern.as_ref().map(|own| own.path.as_str())
    }

    /// Without the links to other searches, and with each result's own address.
    fn page(&self, url: &Url, row: &Fetch) -> Option<ResultPage> {
        let mut page = read_results(url, &row.headers, row.body.as_deref()?)?;
        page.series.iter_mut().flat_map(|own| &mut own.entries).for_each(|own| unwrap_redirect(&mut own.url, url));
        page.series.iter_mut().for_each(|own| own.entries.retain(|entry| !self.template.is_a_search(&entry.url)));
        page.series.retain(|own| !own.entries.is_empty());
        Some(page)
    }

    fn hits(&self, results: &[SearchResult]) -> Vec<Hit> {
        let echoes = self.state.pattern.as_ref().map_or(&[][..], |own| &own.echoes);
        let hit = |own: &SearchResult| Hit {
            key: url_key(patterns::without(&own.url, echoes).as_str()),
            url: own.url.to_string(),
            title: shorten_between_words(&own.title, LONGEST_TEXT),
            snippet: shorten_between_words(&own.snippet, LONGEST_TEXT),
        };
        results.iter().map(hit).collect()
    }
}

/// An engine that counts clicks links to itself, with the result's address as a parameter.
fn unwrap_redirect(link: &mut Url, engine: &Url) {
    let target = link.query_pairs().find_map(|(_, value)| value.parse().ok().filter(web::is_http));
    if let Some(target) = target.filter(|_| link.host() == engine.host()) {
        *link = target;
    }
}
