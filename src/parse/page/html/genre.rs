//! What kind of page it is: one piece of writing, a list of others, or something for sale.

use serde::Serialize;
use url::Url;

use super::main_content::Choice;
use super::metadata::Metadata;
use super::outline::Run;
use super::records::Entry;
use crate::parse::page::{BlockKind, price};

const LEAST_PROSE_LETTERS: usize = 150;
/// A link this long, alone on its line, is another page's headline.
pub(crate) const HEADLINE_LETTERS: usize = 15;
pub(super) const LEAST_TEASERS: usize = 3;
/// A listing has less prose than this for each headline.
pub(super) const TEASER_LETTERS: usize = 300;
pub(super) const SENTENCE_LETTERS: usize = 40;
/// A longer run is text even without a full stop.
const LABEL_LETTERS: usize = 120;
/// A page whose name is made of these words tells of the site itself.
const ABOUT_THE_SITE: &str = "about accessibility advertise advertising and careers conditions contact cookie cookies datenschutz \
    disclaimer faq impressum imprint kontakt legal newsletter newsletters notice of our policy privacy service statement subscribe \
    team terms us use with";
const SEARCH_PARAMETERS: [&str; 8] = ["q", "s", "k", "query", "search", "keyword", "keywords", "text"];

/// `sql/views/sites.sql` knows these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Genre {
    Article,
    Listing,
    /// A listing with prices.
    Shelf,
    Results,
    Product,
    #[default]
    Other,
}

impl Genre {
    pub(super) fn has_records(self) -> bool {
        matches!(self, Self::Listing | Self::Shelf | Self::Results)
    }
}

pub(super) fn is_link(run: &Run) -> bool {
    run.letters > 0 && run.linked_letters * 10 >= run.letters * 9
}

pub(super) fn is_writing(run: &Run) -> bool {
    let mut ending = run.text.as_str();
    while let Some((before, _)) =
        ending.strip_suffix(']').and_then(|own| own.rsplit_once('[')).filter(|own| own.1.len() < 4)
    {
        ending = before.trim_end();
    }
    let ending = ending.trim_end_matches(['"', '\'', '”', '’', '»', ')', ']', '」']);
    let ends_a_sentence = ending.ends_with(['.', '!', '?', ':', '。', '؟', '…']) && run.letters >= SENTENCE_LETTERS;
    run.kind != BlockKind::Heading && !is_link(run) && (ends_a_sentence || run.letters > LABEL_LETTERS)
}

fn unlinked_prose(run: &Run) -> usize {
    if run.kind == BlockKind::Heading { 0 } else { run.letters - run.linked_letters }
}

fn reads_like_an_article(kept: &[&Run]) -> bool {
    let (mut prose, mut teasers, mut unbroken, mut longest) = (0, 0, 0, 0);
    for run in kept {
        if run.letters >= HEADLINE_LETTERS && is_link(run) {
            (teasers, unbroken) = (teasers + 1, 0);
        } else {
            (prose, unbroken) = (prose + unlinked_prose(run), unbroken + unlinked_prose(run));
            longest = longest.max(unbroken);
        }
    }
    // An article may end in any number of links, but somewhere it goes on for longer than a teaser.
    let is_listing = teasers >= LEAST_TEASERS && prose < teasers * TEASER_LETTERS && longest < 2 * TEASER_LETTERS;
    prose >= LEAST_PROSE_LETTERS && !is_listing
}

fn answers_a_search(url: Option<&Url>, metadata: &Metadata) -> bool {
    let title = metadata.full_title.to_lowercase();
    url.is_some_and(|url| {
        url.query_pairs().any(|(name, words)| SEARCH_PARAMETERS.contains(&&*name) && !words.is_empty())
    }) || ["search results", "results for", "suchergebnisse", "результаты поиска", "نتایج جستجو"]
        .iter()
        .any(|words| title.contains(words))
}

fn is_about_the_site(url: &Url) -> bool {
    let name = url.path().trim_end_matches('/').rsplit('/').next().and_then(|name| name.split('.').next());
    let is_usual = |word: &str| ABOUT_THE_SITE.split(' ').any(|own| own.eq_ignore_ascii_case(word));
    name.is_some_and(|name| name.split(['-', '_']).all(is_usual))
}

pub(super) fn of(runs: &[Run], choice: &Choice, entries: &[Entry], metadata: &Metadata, url: Option<&Url>) -> Genre {
    let mut is_own = choice.kept.clone();
    entries.iter().for_each(|entry| is_own[entry.runs.clone()].fill(false));
    let those =
        |chosen: &[bool]| runs.iter().zip(chosen).filter(|(_, is)| **is).map(|(run, _)| run).collect::<Vec<_>>();
    let (kept, own) = (those(&choice.kept), those(&is_own));
    let own_prose: usize = own.iter().filter(|run| is_writing(run)).map(|run| unlinked_prose(run)).sum();
    let listed: usize = entries.iter().flat_map(|entry| &runs[entry.runs.clone()]).map(|run| run.letters).sum();
    let is_dated = metadata.published.is_some();
    // A listing may have a few words of introduction, and a short report its pointers to others.
    let is_outweighed =
        own_prose < LEAST_PROSE_LETTERS || (!is_dated && own_prose < 2 * TEASER_LETTERS && listed > 2 * own_prose);
    let is_article = (is_dated && !is_outweighed && !entries.is_empty()) || reads_like_an_article(&kept);
    let is_priced = 2 * entries.iter().filter(|entry| entry.price.is_some()).count() > entries.len();
    let has_own_price = choice.headline.is_some_and(|headline| {
        let near = (headline + 1..runs.len()).take(5).filter(|run| !entries.iter().any(|own| own.runs.contains(run)));
        near.map(|run| &runs[run]).any(|run| run.letters < 20 && price::find(&run.text).is_some())
    });
    let is_listing = !entries.is_empty() && (is_outweighed || (!is_article && own_prose < 2 * TEASER_LETTERS));
    match () {
        () if is_listing && answers_a_search(url, metadata) => Genre::Results,
        () if !is_dated && has_own_price => Genre::Product,
        () if is_listing && is_priced => Genre::Shelf,
        () if metadata.sells_a_product() => Genre::Product,
        () if is_listing => Genre::Listing,
        () if is_article && (is_dated || !url.is_some_and(is_about_the_site)) => Genre::Article,
        () => Genre::Other,
    }
}
