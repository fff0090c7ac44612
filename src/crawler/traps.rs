//! Tells when a site makes pages up without end. A trap shows in its text, which stays the same while URLs change.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use url::{Position, Url};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::parse::page::is_random;
use crate::web::domain_of;
use crate::web::fetch::Fetch;

const SAME_PAGE: &str = "a trap: the same page under ever new URLs";
const ENDLESS: &str = "a trap: URLs count on or grow while the words stay the same";
const DEEP_PATH: &str = "a trap: the path is very deep or repeats itself";
const SESSIONS: &str = "a trap: the same page under ever new session ids";

const MAX_COPIES: u32 = 10;
/// Pages of one wording, past which their links may not lead on in the same way; and past which they lead nowhere.
const MANY_CLONES: u32 = 100;
const MAX_CLONES: u32 = 2_000;
const BARREN_STEPS: u32 = 3;
const MAX_SESSIONS: u32 = 5;
const MAX_FOLDERS: usize = 30;
const MAX_SAME_FOLDER: usize = 4;

#[derive(Default)]
pub(super) struct Traps {
    is_on: bool,
    /// How many pages of a domain have each exact text.
    copies: HashMap<u64, u32>,
    /// How many have each wording, and the depth of the first.
    clones: HashMap<u64, (u32, u32)>,
    /// For each domain, the depth of the deepest page that had a wording of its own.
    deepest_news: HashMap<u64, u32>,
    /// For a URL without its random parts: the text that it gave, and how often. The count is 0 once it gave another.
    sessions: HashMap<u64, (u32, u32)>,
}

/// What one page's text says about its links.
#[derive(Default)]
pub(super) struct Suspicion {
    copies: u32,
    clones: u32,
    /// Links from the first page of its wording.
    steps: u32,
    /// The domain still has new words this deep, as it does behind a long list of reports.
    is_fruitful: bool,
}

impl Traps {
    pub(super) fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    /// A URL counts once, however often it is fetched.
    pub(super) fn observe(&mut self, url: &Url, row: &Fetch, counts: bool) -> Suspicion {
        let (Some(print), Some(depth), true) = (row.fingerprint, row.depth, self.is_on) else {
            return Suspicion::default();
        };
        let key = |hash: u32| {
            xxh3_64_with_seed(domain_of(url).as_bytes(), u64::from(hash) << 16 | u64::from(url.port().unwrap_or(0)))
        };
        if counts {
            *self.copies.entry(key(print.exact)).or_default() += 1;
            let (clones, _) = self.clones.entry(key(print.wording)).or_insert((0, depth));
            *clones += 1;
            if *clones == 1 {
                self.deepest_news.entry(key(0)).and_modify(|deepest| *deepest = depth.max(*deepest)).or_insert(depth);
            }
            match without_random_parts(url).map(|masked| self.sessions.entry(masked)) {
                Some(Entry::Vacant(unseen)) => drop(unseen.insert((print.exact, 1))),
                Some(Entry::Occupied(mut seen)) => {
                    let (text, times) = seen.get_mut();
                    *times = if *text == print.exact && *times > 0 { *times + 1 } else { 0 };
                }
                None => {}
            }
        }
        // A seed's links are always followed.
        let (clones, first_depth) =
            self.clones.get(&key(print.wording)).filter(|_| depth > 0).copied().unwrap_or((0, 0));
        let copies = self.copies.get(&key(print.exact)).filter(|_| depth > 0).copied().unwrap_or(0);
        let is_fruitful =
            self.deepest_news.get(&key(0)).is_some_and(|deepest| depth.saturating_sub(*deepest) <= BARREN_STEPS);
        Suspicion { copies, clones, steps: depth.saturating_sub(first_depth), is_fruitful }
    }

    pub(super) fn in_url(&self, url: &Url) -> Option<&'static str> {
        let folders = || url.path().split('/').filter(|folder| !folder.is_empty());
        let repeats = |folder: &str| folders().filter(|other| *other == folder).count() > MAX_SAME_FOLDER;
        (self.is_on && (folders().count() > MAX_FOLDERS || folders().any(repeats))).then_some(DEEP_PATH)
    }

    pub(super) fn in_sessions(&self, url: &Url) -> Option<&'static str> {
        self.sessions.get(&without_random_parts(url)?).filter(|(_, times)| *times >= MAX_SESSIONS).map(|_| SESSIONS)
    }
}

impl Suspicion {
    pub(super) fn cuts(&self, page: &Url, link: &str) -> Option<&'static str> {
        if self.copies > MAX_COPIES {
            return Some(SAME_PAGE);
        } else if self.clones <= MANY_CLONES {
            return None;
        }
        let (own_path, other_path) = (&page[..Position::AfterPath], link.split('?').next().unwrap_or(link));
        let folder = &own_path[..own_path.rfind('/').map_or(0, |slash| slash + 1)];
        let is_below = other_path
            .strip_prefix(own_path.trim_end_matches('/'))
            .is_some_and(|rest| rest.len() > 1 && rest.starts_with('/'));
        let has_own_name =
            other_path.strip_prefix(folder).is_some_and(|rest| rest.ends_with(&own_path[folder.len() - 1..]));
        let is_deeper = (is_below || has_own_name) && page.path() != "/";
        let shape = |url: &str| url.replace(|c: char| c.is_ascii_digit() || c == '-', "");
        // A hub may list any number of like pages. In a trap each leads to the next.
        let grows = self.steps >= 2 && (is_deeper || (own_path == other_path && !self.is_fruitful));
        let counts_on = !self.is_fruitful && self.steps > MANY_CLONES / 2 && shape(page.as_str()) == shape(link);
        (grows || counts_on || (self.steps >= 2 && self.clones > MAX_CLONES)).then_some(ENDLESS)
    }
}

fn without_random_parts(url: &Url) -> Option<u64> {
    let words = || url[Position::BeforePath..].split(|c: char| !c.is_ascii_alphanumeric());
    words().any(|word| is_random(word.as_bytes())).then(|| {
        let kept = words().filter(|word| !is_random(word.as_bytes()));
        kept.fold(xxh3_64(url[..Position::BeforePath].as_bytes()), |hash, word| {
            xxh3_64_with_seed(word.as_bytes(), hash)
        })
    })
}
