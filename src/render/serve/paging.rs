//! A long list, a page at a time.

use std::ops::Range;

use askama::Template;

use super::request::{Answer, Asked};
use crate::base::paging::Paging;
use crate::base::report::number;

pub(super) const MOST_LISTED: usize = 10_000;

#[derive(Template)]
#[template(path = "explorer/pager.html")]
pub(super) struct Pager {
    text: String,
    previous: Option<String>,
    next: Option<String>,
}

impl Asked {
    /// `n` and `page`.
    pub(super) fn paging(&self, usual: usize, most: usize) -> Answer<Paging> {
        Ok(Paging { size: Some(self.limit(usual, most)?), page: self.number("page", 1_u32)?.max(1) as usize })
    }

    /// `things` says what the list has, in the plural.
    pub(super) fn pager(&self, paging: Paging, total: usize, things: &str) -> Pager {
        let all = format!("{} {things}", number(total as u64));
        let text = match paging.of(total) {
            rows if rows.len() == total && total < 2 => String::new(),
            rows if rows.len() == total => all,
            rows if rows.is_empty() => format!("This is past the last of the {all}."),
            rows => format!("{} of {all}", span(rows)),
        };
        self.pager_with(paging, total, text)
    }

    /// For a list whose length is not known, of which `found` rows were asked for with one to spare.
    pub(super) fn open_pager(&self, paging: Paging, found: usize, things: &str) -> Pager {
        match paging.of(found) {
            rows if rows.end < found => {
                self.pager_with(paging, found, format!("{}, and there are more {things}", span(rows)))
            }
            _ => self.pager(paging, found, things),
        }
    }

    fn pager_with(&self, paging: Paging, total: usize, text: String) -> Pager {
        let last = paging.size.map_or(1, |size| total.div_ceil(size.max(1)).max(1));
        let link = |page: usize| self.changed(&self.path, &[("page", &page.to_string())]);
        let previous = (paging.page > 1).then(|| link((paging.page - 1).min(last)));
        Pager { text, previous, next: (paging.page < last).then(|| link(paging.page + 1)) }
    }
}

fn span(rows: Range<usize>) -> String {
    format!("{} to {}", number(rows.start as u64 + 1), number(rows.end as u64))
}
