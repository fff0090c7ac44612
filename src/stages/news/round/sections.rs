//! The listings that a home page without a feed links to. They have the articles for which it has no room.

use std::collections::HashMap;

use crate::crawler::PoliteClient;
use crate::parse::page::{self, ParsedPage};
use crate::stages::news::history::is_refusal;
use crate::store::{Section, Source};
use crate::web::fetch::Fetch;
use crate::web::url_hash;

/// Of one source. Each costs a request in every poll.
const MOST_SECTIONS: usize = 20;
/// Of one section, in one poll.
const MOST_PAGES: u32 = 5;

#[derive(Clone)]
enum Role {
    /// It may turn out to be a section.
    New {
        in_menu: bool,
    },
    Section,
    /// A later page of the section at this URL.
    Page(String, u32),
}

#[derive(Clone)]
struct Lead {
    source: usize,
    /// As the home page has it.
    link: String,
    role: Role,
}

/// The home pages' links, by the URLs that they have led to so far.
#[derive(Default)]
pub(super) struct Leads(HashMap<u64, Lead>);

impl Leads {
    pub(super) fn ask_for_sections(&mut self, client: &mut PoliteClient, sources: &[Source]) {
        for (source, own) in sources.iter().enumerate() {
            for Section { link, url, validators } in own.sections.iter().cloned() {
                client.remember(&url, validators);
                client.ask(&url, 1);
                self.0.insert(url_hash(&url), Lead { source, link, role: Role::Section });
            }
        }
    }

    /// `url` is where the link is known to lead.
    pub(super) fn add(&mut self, source: usize, link: &str, url: &str, in_menu: bool) {
        let role = Role::New { in_menu };
        self.0.entry(url_hash(url)).or_insert_with(|| Lead { source, link: link.to_owned(), role });
    }

    /// Whether it was asked for as a section, and so is no page of the corpus.
    pub(super) fn is_section(&self, row: &Fetch) -> bool {
        self.0.get(&url_hash(&row.url)).is_some_and(|lead| !matches!(lead.role, Role::New { .. }))
    }

    /// Brings the sources' sections up to date with this fetch. If it is a page of one, returns its source.
    pub(super) fn note(&mut self, row: &Fetch, sources: &mut [Source]) -> Option<usize> {
        let lead = self.0.get(&url_hash(&row.url))?.clone();
        if let Some(target) = &row.redirect_to {
            self.0.entry(url_hash(target)).or_insert(lead);
            return None;
        }
        let sections = &mut sources[lead.source].sections;
        let (place, url) = (sections.iter().position(|own| own.link == lead.link), row.url.clone());
        let section = Section { link: lead.link, url, validators: row.headers.validators() };
        match (lead.role, place) {
            (Role::Section, Some(place)) if is_refusal(row) => {
                sections.remove(place);
                return None;
            }
            _ if !row.succeeded() || !row.is_answer() => return None,
            (Role::Page(..), _) => {}
            (_, Some(place)) => sections[place] = section,
            (Role::New { in_menu }, None) if sections.len() < MOST_SECTIONS => {
                let page = reading(row);
                (page.is_listing() || (in_menu && page.has_a_few_teasers())).then(|| sections.push(section))?;
            }
            _ => return None,
        }
        Some(lead.source)
    }

    /// If most of what a section lists is new, more has probably gone by since the last poll. Returns where that would be.
    pub(super) fn next_page(&mut self, row: &Fetch, is_new: impl Fn(&str) -> bool) -> Option<String> {
        let lead = self.0.get(&url_hash(&row.url))?.clone();
        let (first, number) = match lead.role {
            Role::Section => (row.url.clone(), 2),
            Role::Page(first, number) if number < MOST_PAGES => (first, number + 1),
            _ => return None,
        };
        let next = row.outlinks.iter().find(|link| is_page_of(&first, number, link))?;
        let page = reading(row);
        if 2 * page.entries().filter(|link| is_new(link)).count() <= page.entries().count() {
            return None;
        }
        self.0.entry(url_hash(next)).or_insert(Lead { role: Role::Page(first, number), ..lead });
        Some(next.clone())
    }
}

pub(super) fn reading(row: &Fetch) -> ParsedPage {
    page::read_page(&row.url, &row.headers, row.body.as_deref().unwrap_or_default())
}

/// As `/sea/page/2/`, `/sea?page=2` and `/sea-2.html` are of `/sea`.
fn is_page_of(first: &str, number: u32, link: &str) -> bool {
    let stem = first.trim_end_matches(".html").trim_end_matches("index").trim_end_matches('/');
    let rest = link.strip_prefix(stem).filter(|rest| !rest.starts_with(char::is_alphanumeric)).unwrap_or("");
    let rest = rest.trim_end_matches(".html").replace(|c: char| !c.is_alphanumeric(), "");
    let word = rest.strip_suffix(&number.to_string());
    word.is_some_and(|word| ["", "p", "pg", "page", "paged", "index", "seite", "pagina"].contains(&word))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_later_page_is_known_by_its_url() {
        let is_second = |link: &&str| super::is_page_of("/sea/", 2, link);
        assert!(["/sea/page/2/", "/sea?page=2", "/sea-2.html", "/sea/index_2.html"].iter().all(is_second));
        assert!(!["/sea/page/12/", "/sea2", "/seal/2", "/sea/top-2", "/land/2"].iter().any(is_second));
    }
}
