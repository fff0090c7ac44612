//! How far a chain of redirects is followed.

use std::collections::HashMap;

use super::urls::url_hash;

/// `sql/macros/eight_hops.sql` resolves as many. robots.txt has its own limit, by RFC 9309.
pub(crate) const MAX_REDIRECTS: u8 = 8;

/// Where a URL leads by the known redirects, which are keyed by `url_hash`.
pub(crate) fn end_of_redirects<'a>(redirects: &'a HashMap<u64, String>, url: &'a str) -> &'a str {
    (0..MAX_REDIRECTS).fold(url, |url, _| redirects.get(&url_hash(url)).map_or(url, String::as_str))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_followed_for_eight_hops() {
        let url = |number: u32| format!("http://h/{number}");
        let redirects = (0..10).map(|number| (url_hash(&url(number)), url(number + 1))).collect();
        assert_eq!(end_of_redirects(&redirects, &url(0)), url(8));
        assert_eq!(end_of_redirects(&redirects, &url(7)), url(10));
    }
}
