//! Learns which of a page's lists is the results.
//!
//! The *control* is the same engine's page for a word that no document has. What that has too is a menu or the like.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use url::Url;

use crate::parse::page::{ResultPage, SearchResult, Series};
use crate::store::ResultPattern;

pub(super) const CONTROL_QUERY: &str = "zqxjvkwpf";
/// So many links are a list, whatever they say.
const LIST: usize = 3;
const SHORTEST_SNIPPET: usize = 20;
/// Engines find other forms of a word, which mostly begin alike.
const STEM_LETTERS: usize = 5;

pub(super) struct Words(Vec<String>);

impl Words {
    pub(super) fn of(text: &str) -> Self {
        Self(text.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty()).map(str::to_lowercase).collect())
    }

    pub(super) fn are_in(&self, text: &str) -> bool {
        let (text, has_long) = (text.to_lowercase(), self.0.iter().any(|own| own.len() > 2));
        let mut telling = self.0.iter().filter(|own| own.len() > 2 || !has_long);
        telling.any(|word| text.contains(&String::from_iter(word.chars().take(STEM_LETTERS))))
    }

    pub(super) fn are_mentioned_by(&self, results: &[SearchResult]) -> bool {
        results.iter().any(|own| self.are_in(&own.title) || self.are_in(&own.snippet))
    }

    fn are_echoed_by(&self, value: &str) -> bool {
        let own = Self::of(value).0;
        !own.is_empty() && own.iter().all(|word| self.0.contains(word))
    }
}

/// The entries that have a title of their own, and a description.
fn described(series: &Series) -> usize {
    let is_address = |own: &SearchResult| own.title.contains('/') && own.url.as_str().contains(&own.title);
    let full = series.entries.iter().filter(|own| own.snippet.chars().count() >= SHORTEST_SNIPPET && !is_address(own));
    HashSet::<&str>::from_iter(full.map(|own| own.title.as_str())).len()
}

/// Whether it is worth asking for the control.
pub(super) fn may_be_results(series: &Series, words: &Words) -> bool {
    let (described, is_mentioned) = (described(series), words.are_mentioned_by(&series.entries));
    described >= LIST || (is_mentioned && (described > 0 || series.entries.len() >= LIST))
}

/// Whether a URL differs from the control's only where the words go.
pub(super) fn is_like_the_control(url: &Url, control: &Url) -> bool {
    let [own, other] = [url, control].map(|own| Vec::from_iter(own.path().split('/')));
    let names = |url: &Url| BTreeSet::from_iter(url.query_pairs().map(|(name, _)| name.into_owned()));
    own.len() == other.len()
        && own.iter().zip(&other).all(|(own, other)| own == other || other.to_lowercase().contains(CONTROL_QUERY))
        && names(url) == names(control)
}

/// Whether a URL has the words in the parameter where the control has its own, as `/search/123?q=tides` does.
pub(super) fn repeats_the_query(url: &Url, control: &Url, words: &Words) -> bool {
    let is_for_words = |name: &str| control.query_pairs().any(|(own, value)| own == name && value == CONTROL_QUERY);
    url.query_pairs().any(|(name, value)| is_for_words(&name) && words.are_echoed_by(&value))
}

/// Takes from both pages the links that open or close a series in both, and returns them by path.
pub(super) fn remove_menus(page: &mut ResultPage, control: &mut ResultPage) -> HashMap<String, Vec<String>> {
    let mut menus = HashMap::new();
    for series in &mut page.series {
        let Some(other) = control.series.iter_mut().find(|own| own.path == series.path) else { continue };
        let is_shared = |(own, other): &(&SearchResult, &SearchResult)| own.url == other.url;
        let opening = series.entries.iter().zip(&other.entries).take_while(is_shared);
        let closing = series.entries.iter().rev().zip(other.entries.iter().rev()).take_while(is_shared);
        let menu = BTreeSet::from_iter(opening.chain(closing).map(|(own, _)| own.url.to_string()));
        for entries in [&mut series.entries, &mut other.entries] {
            entries.retain(|own| !menu.contains(own.url.as_str()));
        }
        menus.insert(series.path.clone(), Vec::from_iter(menu));
    }
    for own in [page, control] {
        own.series.retain(|own| !own.entries.is_empty());
    }
    menus
}

pub(super) fn links_at(page: &ResultPage, path: &str) -> Vec<String> {
    page.series
        .iter()
        .filter(|own| own.path == path)
        .flat_map(|own| &own.entries)
        .map(|own| own.url.to_string())
        .collect()
}

pub(super) fn apply(pattern: &ResultPattern, page: &ResultPage) -> Vec<SearchResult> {
    let entries = page.series.iter().filter(|own| own.path == pattern.path).flat_map(|own| &own.entries);
    entries.filter(|own| pattern.menu.iter().all(|link| link != own.url.as_str())).cloned().collect()
}

/// The series that is the results, if any. `known` is the path that they had before.
pub(super) fn choose<'a>(
    page: &'a ResultPage,
    control: &ResultPage,
    words: &Words,
    known: Option<&str>,
) -> Option<&'a Series> {
    let constant = HashSet::<&Url>::from_iter(control.series.iter().flat_map(|own| &own.entries).map(|own| &own.url));
    let follows_the_query = |series: &&Series| {
        let is_fresh =
            2 * series.entries.iter().filter(|own| constant.contains(&own.url)).count() < series.entries.len();
        let is_new = control.series.iter().all(|own| own.path != series.path);
        match known == Some(&series.path) {
            true => is_fresh || is_new,
            // Some engines find something for any word, so the control has their list too.
            false if !is_new => is_fresh && described(series) >= LIST && words.are_mentioned_by(&series.entries),
            false => may_be_results(series, words),
        }
    };
    let merit = |series: &&Series| {
        let titles: usize = series.entries.iter().map(|own| own.title.len()).sum();
        Reverse((words.are_mentioned_by(&series.entries), described(series), series.are_headings, titles))
    };
    page.series.iter().filter(follows_the_query).min_by_key(merit)
}

/// None for a series that is too slight to be trusted with later queries.
pub(super) fn learn(
    series: &Series,
    words: &Words,
    menu: Vec<String>,
    suggestions: Vec<String>,
) -> Option<ResultPattern> {
    let echoed = |own: &SearchResult| {
        let pairs = own.url.query_pairs().filter(|(_, value)| words.are_echoed_by(value));
        BTreeSet::from_iter(pairs.map(|(name, _)| name.into_owned()))
    };
    let echoes = series.entries.iter().map(echoed).reduce(|all, own| &all & &own)?;
    let distinct =
        |echoes: &[String]| HashSet::<Url>::from_iter(series.entries.iter().map(|own| without(&own.url, echoes))).len();
    // A parameter that tells the results apart names the page, whatever its value.
    let echoes = Vec::from_iter(echoes.into_iter().filter(|own| distinct(std::slice::from_ref(own)) == distinct(&[])));
    (described(series) > 1).then(|| ResultPattern { path: series.path.clone(), echoes, menu, suggestions })
}

pub(super) fn without(url: &Url, echoes: &[String]) -> Url {
    let is_echo =
        |pair: &&str| url::form_urlencoded::parse(pair.as_bytes()).any(|own| echoes.iter().any(|name| *name == own.0));
    let kept = Vec::from_iter(url.query().unwrap_or("").split('&').filter(|pair| !is_echo(pair))).join("&");
    let mut bare = url.clone();
    bare.set_query(Some(kept.as_str()).filter(|own| !own.is_empty()));
    bare
}
