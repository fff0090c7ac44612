//! `noindex` and `nofollow`, from `X-Robots-Tag` or a robots `<meta>` tag.

use crate::web::{Headers, PRODUCT_TOKEN};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Directives {
    pub(super) noindex: bool,
    pub(super) nofollow: bool,
}

impl Directives {
    pub(super) fn of(headers: &Headers) -> Self {
        let mut directives = Self::default();
        headers.all("x-robots-tag").for_each(|value| directives.add(value));
        directives
    }

    /// In a header, `somebot: noindex` addresses that robot alone.
    pub(super) fn add(&mut self, list: &str) {
        let mut is_for_us = true;
        for item in list.to_ascii_lowercase().split(',') {
            let rules = match item.split_once(':').map(|(name, rest)| (name.trim(), rest)) {
                Some((name, _)) if name.starts_with("max-") || name == "unavailable_after" || name.contains(' ') => {
                    continue;
                }
                Some((agent, rules)) => {
                    is_for_us = matches!(agent, PRODUCT_TOKEN | "*");
                    rules
                }
                None => item,
            };
            for rule in rules.split([' ', ';']).filter(|_| is_for_us) {
                self.noindex |= matches!(rule, "noindex" | "none");
                self.nofollow |= matches!(rule, "nofollow" | "none");
            }
        }
    }
}
