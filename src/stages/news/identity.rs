//! Whether an item is one that an earlier poll stored. Feeds give old ids and old links to new articles, and new links to edited ones.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::items::{self, Words};
use crate::web::fetch::Fetch;
use crate::web::url_hash;

/// Dates this far apart are those of two articles, unless their words hardly differ.
const ANOTHER_DAY_MICROS: u64 = 12 * 3_600_000_000;
const ALIKE: f32 = 0.5;
const HARDLY_DIFFERENT: f32 = 0.8;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Novelty {
    Known,
    New,
    /// Its URL is another article's.
    NewAtAnOldUrl,
}

#[derive(Clone)]
struct Version {
    link: u64,
    published: Option<i64>,
    has_a_time: bool,
    /// Of its title and its text. Items of format 1 have none.
    words: Option<[Words; 2]>,
}

impl Version {
    fn of(row: &Fetch) -> Self {
        Self {
            link: url_hash(items::link(row)),
            published: items::published(row),
            has_a_time: items::has_a_time(row),
            words: items::words(row),
        }
    }

    fn is_edited_into(&self, later: &Self) -> bool {
        let apart = self.published.zip(later.published).map(|(one, other)| one.abs_diff(other));
        let is_of_another_day = apart.is_some_and(|apart| apart >= ANOTHER_DAY_MICROS);
        let pairs = self.words.iter().flatten().zip(later.words.iter().flatten());
        let overlaps = Vec::from_iter(pairs.filter_map(|(one, other)| one.overlap(other)));
        match () {
            () if self.link == later.link && apart == Some(0) && later.has_a_time => true,
            () if overlaps.is_empty() => apart == Some(0) || (self.link == later.link && !is_of_another_day),
            // A column keeps its title from day to day.
            () if is_of_another_day && self.link != later.link && overlaps.len() < 2 => false,
            () if is_of_another_day => overlaps.iter().all(|own| *own >= HARDLY_DIFFERENT),
            () => overlaps.iter().any(|own| *own > ALIKE),
        }
    }
}

#[derive(Default)]
pub(super) struct KnownItems {
    urls: HashSet<u64>,
    /// By a source and an id, and by a source and a link.
    versions: HashMap<u64, Vec<Version>>,
}

fn names(row: &Fetch) -> impl Iterator<Item = u64> {
    let (source, link) = (row.headers.get(items::SOURCE).unwrap_or(""), url_hash(items::link(row)));
    let names = row.headers.get(items::ID).map(|id| format!("id {id}")).into_iter().chain([format!("link {link}")]);
    names.map(move |name| xxh3_64(format!("{source}\n{name}").as_bytes()))
}

impl KnownItems {
    pub(super) fn add(&mut self, row: &Fetch) {
        let version = Version::of(row);
        names(row)
            .for_each(|name| self.versions.entry(name).or_insert_with(|| Vec::with_capacity(1)).push(version.clone()));
        self.urls.insert(url_hash(&row.url));
    }

    pub(super) fn has(&self, url: &str) -> bool {
        self.urls.contains(&url_hash(url))
    }

    pub(super) fn novelty(&self, row: &Fetch) -> Novelty {
        let (version, earlier) =
            (Version::of(row), || names(row).filter_map(|name| self.versions.get(&name)).flatten());
        match self.urls.contains(&url_hash(&row.url)) {
            _ if earlier().any(|own| own.is_edited_into(&version)) => Novelty::Known,
            false => Novelty::New,
            true if earlier().any(|own| own.link == version.link) => Novelty::NewAtAnOldUrl,
            // Another source lists it, perhaps in words of its own.
            true => Novelty::Known,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Novelty::*;
    use super::*;
    use crate::parse::feed;

    fn row(source: &str, [id, path, title, text, day]: [&str; 5]) -> Fetch {
        let body = format!(
            "<rss><channel><item><guid isPermaLink='false'>{id}</guid><link>/{path}</link><title>{title}</title>\
             <description>{text}</description><pubDate>{day} Mar 2026 10:00 GMT</pubDate></item></channel></rss>"
        );
        let url = "http://a.test/feed".parse().unwrap();
        items::rows(source, &url, &feed::parse(&url, None, body.as_bytes()).unwrap(), false).remove(0)
    }

    #[test]
    fn an_edit_is_known_and_an_old_id_or_link_hides_no_article() {
        let (mut known, text) = (KnownItems::default(), "The ferry Maren struck a reef off Skarvik.");
        known.add(&row("own", ["1", "ferry", "Ferry aground", text, "1"]));
        known.add(&row("own", ["5", "comet", "Comet seen", "Comments", "1"]));
        known.add(&row("own", ["6", "fog", "渡轮在浓雾中搁浅", "", "1"]));
        let cases = [
            ("own", ["1", "moved", "Passengers rescued", text, "1"], Known),
            ("own", ["2", "ferry", "Ferry aground", "All passengers are ashore.", "1"], Known),
            ("own", ["1", "ferry", "Ferry aground", text, "9"], Known),
            ("own", ["1", "ferry", "Passengers rescued", "", "1"], Known),
            ("own", ["5", "chess", "Chess cup won", "Comments", "1"], New),
            ("own", ["6", "moved", "渡轮在浓雾中搁浅乘客获救", "", "1"], Known),
            ("other", ["9", "ferry", "Look at this", "Comments", "2"], Known),
            ("own", ["1", "bakers", "Bakers strike", "Bread is scarce.", "1"], New),
            ("own", ["1", "again", "Ferry aground", "Another ship hit the same reef.", "9"], New),
            ("own", ["1", "ferry", "Bakers strike", "Bread is scarce.", "2"], NewAtAnOldUrl),
        ];
        for (source, item, expected) in cases {
            assert_eq!(known.novelty(&row(source, item)), expected, "{item:?}");
        }
    }
}
