//! Which rows of a long list are wanted.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Paging {
    /// None for all rows.
    pub(crate) size: Option<usize>,
    /// From 1.
    pub(crate) page: usize,
}

impl Paging {
    /// The rows of a list that are on the page.
    pub(crate) fn of(self, total: usize) -> Range<usize> {
        let size = self.size.unwrap_or(total);
        let start = self.page.saturating_sub(1).saturating_mul(size).min(total);
        start..start.saturating_add(size).min(total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_past_the_end_is_empty() {
        let rows = |page| Paging { size: Some(50), page }.of(120);
        assert_eq!([1, 3, 4, usize::MAX].map(rows), [0..50, 100..120, 120..120, 120..120]);
        assert_eq!(Paging { size: None, page: 1 }.of(120), 0..120);
    }
}
