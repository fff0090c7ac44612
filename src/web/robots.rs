//! robots.txt, by RFC 9309.

use std::borrow::Cow;
use std::time::Duration;

use url::{Position, Url};

use super::normalise_escapes;

/// The RFC asks that at least 500 KiB be read.
pub(crate) const MAX_BYTES: usize = 512 << 10;

/// What one robots.txt says to one robot. By default everything is allowed.
#[derive(Debug, Default)]
pub(crate) struct Rules {
    /// Each pattern and whether it allows. The first that matches decides.
    patterns: Vec<(Box<str>, bool)>,
    pub(crate) delay: Duration,
    /// As written, so perhaps relative.
    pub(crate) sitemaps: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Agent,
    Allow,
    Disallow,
    Delay,
    Sitemap,
}

impl Rules {
    pub(crate) fn parse(body: &[u8], agent: &str) -> Self {
        // The groups that name the agent, and those for every agent.
        let (mut groups, mut applies) = ([Self::default(), Self::default()], [false; 2]);
        let (mut is_named, mut had_rule, mut sitemaps) = (false, false, Vec::new());
        // A delay does not end a group of rules, but it is only for the agents right above it.
        let (mut is_delayed, mut had_delay) = ([false; 2], false);
        for (key, value) in text_of(body).split(['\n', '\r']).filter_map(record) {
            if key == Key::Agent && std::mem::take(&mut had_rule) {
                applies = [false; 2];
            }
            if key == Key::Agent && (std::mem::take(&mut had_delay) || applies == [false; 2]) {
                is_delayed = [false; 2];
            }
            had_delay |= key == Key::Delay;
            had_rule |= matches!(key, Key::Allow | Key::Disallow);
            let concerned = groups.iter_mut().zip(if key == Key::Delay { is_delayed } else { applies });
            let concerned = concerned.filter(|(_, applies)| *applies).map(|(group, _)| group);
            match key {
                Key::Agent => {
                    let token = value.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_').next();
                    let names_us = token.is_some_and(|token| token.eq_ignore_ascii_case(agent));
                    for (group, is_meant) in
                        [names_us, value.split_whitespace().next() == Some("*")].into_iter().enumerate()
                    {
                        applies[group] |= is_meant;
                        is_delayed[group] |= is_meant;
                    }
                    is_named |= applies[0];
                }
                Key::Delay => concerned.for_each(|group| group.delay = group.delay.max(delay_of(value))),
                Key::Sitemap => sitemaps.push(value.to_owned()),
                _ if value.is_empty() => {}
                _ => concerned.for_each(|group| group.patterns.push((pattern_of(value), key == Key::Allow))),
            }
        }
        let mut rules = std::mem::take(&mut groups[usize::from(!is_named)]);
        rules.patterns.sort_by_key(|(pattern, allows)| std::cmp::Reverse((pattern.len(), *allows)));
        Self { sitemaps, ..rules }
    }

    pub(crate) fn allow(&self, url: &Url) -> bool {
        let path = comparable(&url[Position::BeforePath..Position::AfterQuery]).replace('*', "%2A").replace('$', "%24");
        let rule = self.patterns.iter().find(|(pattern, _)| matches(pattern, &path));
        path == "/robots.txt" || rule.is_none_or(|(_, allows)| *allows)
    }
}

fn text_of(body: &[u8]) -> Cow<'_, str> {
    // A line that the limit cuts would say more than its author meant.
    let end = match body.get(..MAX_BYTES) {
        Some(head) => head.iter().rposition(|byte| b"\r\n".contains(byte)).unwrap_or(0),
        None => body.len(),
    };
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(body) {
        return encoding.decode(&body[..end]).0;
    }
    let damaged_mark = body[..end].iter().zip([0xef, 0xbb]).take_while(|(byte, mark)| *byte == mark).count();
    let escaped = |chunk: std::str::Utf8Chunk| {
        chunk.invalid().iter().fold(chunk.valid().to_owned(), |text, byte| format!("{text}%{byte:02X}"))
    };
    body[damaged_mark..end].utf8_chunks().map(escaped).collect()
}

/// Common slips are read as they were meant.
fn record(line: &str) -> Option<(Key, &str)> {
    let line = line.split('#').next()?.trim();
    let key_of = |name: &str| match name.to_ascii_lowercase().replace(['-', '_', ' ', '\t'], "").as_str() {
        "useragent" | "usegagent" => Some(Key::Agent),
        "allow" => Some(Key::Allow),
        "disallow" | "dissallow" | "dissalow" | "disalow" | "diasllow" | "disallaw" | "desallow" => Some(Key::Disallow),
        "crawldelay" => Some(Key::Delay),
        "sitemap" => Some(Key::Sitemap),
        _ => None,
    };
    let splits = [line.split_once(':'), line.split_once([' ', '\t'])];
    splits.into_iter().flatten().find_map(|(name, value)| Some((key_of(name)?, value.trim())))
}

fn delay_of(value: &str) -> Duration {
    let seconds = value.trim_end_matches('s').replace(',', ".").trim().parse().ok().filter(|seconds| *seconds > 0.0);
    seconds.map_or(Duration::ZERO, |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// In a query, a slash is the same escaped or not.
fn comparable(path: &str) -> String {
    let normal = normalise_escapes(path);
    match normal.split_once('?') {
        Some((path, query)) => format!("{path}?{}", query.replace("%2F", "/")),
        None => normal,
    }
}

fn pattern_of(value: &str) -> Box<str> {
    let (inner, end) = value.strip_suffix('$').map_or((value, ""), |inner| (inner, "$"));
    (comparable(inner).replace('$', "%24") + end).into()
}

/// Each piece between stars is taken where it first fits, so the time is linear.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern, false), |pattern| (pattern, true));
    let mut pieces = pattern.split('*');
    let Some(rest) = path.strip_prefix(pieces.next().unwrap_or("")) else { return false };
    let Some(last) = pieces.next_back() else { return !is_anchored || rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| if is_anchored { rest.ends_with(last) } else { rest.contains(last) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(file: &str, path: &str) -> bool {
        Rules::parse(file.as_bytes(), "wordloom").allow(&format!("http://h{path}").parse().unwrap())
    }

    #[test]
    fn our_own_groups_and_the_longest_rule_win() {
        let file = "User-agent: *\nDisallow: /\n\nUser-agent: WordLoom/1\nDisallow: /a\nAllow: /a/open\n\
            User-agent: word\nDisallow: /b\nuseragent wordloom\nDisallow: /*.cgi$";
        assert_eq!(
            ["/", "/a/shut", "/a/open", "/b", "/x.cgi", "/x.cgi?y"].map(|path| allows(file, path)),
            [true, false, true, true, false, true]
        );
    }

    #[test]
    fn escapes_are_normalised_on_both_sides() {
        assert!(!allows("User-agent: *\nDisallow: /~me", "/%7Eme"));
        assert!(!allows("User-agent: *\nDisallow: /%7eme", "/~me"));
        assert!(!allows("\u{feff}User-agent: *\rDisallow: /café", "/caf%c3%a9"));
        assert!(!allows("User-agent: *\nDisallow: /a-%2A-$.html", "/a-*-$.html"));
        assert!(!allows("User-agent: *\nDisallow: /go?to=http://a", "/go?to=http%3A%2F%2Fa"));
    }

    #[test]
    fn any_rule_ends_a_group_and_nothing_else_does() {
        assert!(!allows("User-agent: *\nDisallow: /\nDisallow:", "/a"));
        assert!(allows("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", "/a"));
        assert!(!allows("User-agent: *\nCrawl-delay: 1\nSitemap: /s\n\nUser-agent: other\nDisallow: /", "/a"));
    }

    #[test]
    fn a_line_that_the_limit_cuts_is_dropped() {
        let start = "User-agent: *\nDisallow: /\n";
        let file = format!("{start}{}\nAllow: /public", "#".repeat(MAX_BYTES - start.len() - "\nAllow: /".len()));
        assert!(!allows(&file, "/a"));
    }

    #[test]
    fn a_delay_is_for_the_agents_right_above_it() {
        let delay = |file: &str| Rules::parse(file.as_bytes(), "wordloom").delay.as_secs();
        assert_eq!(delay("User-agent: *\nCrawl-delay: 1\n\nUser-agent: other\nCrawl-delay: 600"), 1);
        assert_eq!(delay("User-agent: *\nDisallow: /a\nUser-agent: other\nCrawl-delay: 600"), 0);
        assert_eq!(delay("User-agent: *\nUser-agent: other\nDisallow: /a\nCrawl-delay: 5"), 5);
    }

    #[test]
    fn any_crawl_delay_is_a_duration() {
        let delay = |value: &str| Rules::parse(format!("User-agent: *\nCrawl-delay: {value}").as_bytes(), "a").delay;
        assert_eq!(
            ["0.5", "inf", "-1", "soon"].map(delay),
            [Duration::from_millis(500), Duration::MAX, Duration::ZERO, Duration::ZERO]
        );
    }
}
