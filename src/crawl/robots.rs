//! The rules of one robots.txt.

use std::time::Duration;

use texting_robots::Robot;
use url::{Position, Url};

use crate::error::contain_panic;
use crate::web::{PRODUCT_TOKEN, normalise_escapes};

/// RFC 9309 asks that at least 500 KiB be read.
pub(super) const MAX_BYTES: usize = 512 << 10;

/// With no parser, everything is allowed.
#[derive(Default)]
pub(crate) struct Rules(Option<Robot>);

impl Rules {
    /// `None` if the file defeats the parser, in which case we cannot know what is allowed.
    pub(crate) fn parse(body: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(body);
        let lines: Vec<String> = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(prepare).collect();
        contain_panic(|| Robot::new(PRODUCT_TOKEN, lines.join("\n").as_bytes()).ok())?.map(|robot| Self(Some(robot)))
    }

    pub(crate) fn allow(&self, url: &Url) -> bool {
        let path = normalise_escapes(&url[Position::BeforePath..Position::AfterQuery]);
        self.0.as_ref().is_none_or(|robot| robot.allowed(&format!("http://host{path}")))
    }

    pub(super) fn delay(&self) -> Duration {
        let seconds = self.0.as_ref().and_then(|robot| robot.delay).filter(|seconds| *seconds > 0.0);
        seconds.map_or(Duration::ZERO, |seconds| Duration::try_from_secs_f32(seconds).unwrap_or(Duration::MAX))
    }
}

/// Works round the parser, which compares escapes as written and lets an empty `Disallow:` allow everything.
fn prepare(line: &str) -> String {
    let Some((key, value)) = line.split('#').next().unwrap_or("").split_once(':') else { return line.to_owned() };
    match (key.trim().to_ascii_lowercase().as_str(), value.trim()) {
        // The line must stay, since a rule ends the list of agents above it.
        ("allow" | "disallow", "") => "allow: /%00".to_owned(),
        (rule @ ("allow" | "disallow"), path) => format!("{rule}: {}", normalise_escapes(path)),
        ("user-agent", agent) => format!("user-agent: {}", agent.split(['/', ' ']).next().unwrap_or(agent)),
        _ => line.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allows(file: &str, path: &str) -> bool {
        Rules::parse(file.as_bytes()).unwrap().allow(&format!("http://h{path}").parse().unwrap())
    }

    #[test]
    fn our_own_group_and_the_longest_rule_win() {
        let file =
            "User-agent: *\nDisallow: /\n\nUser-agent: WordLoom/1\nDisallow: /a\nAllow: /a/open\nDisallow: /*.cgi$";
        assert_eq!(
            ["/", "/a/shut", "/a/open", "/x.cgi", "/x.cgi?y"].map(|path| allows(file, path)),
            [true, false, true, false, true]
        );
    }

    #[test]
    fn escapes_are_normalised_on_both_sides() {
        assert!(!allows("User-agent: *\nDisallow: /~me", "/%7Eme"));
        assert!(!allows("User-agent: *\nDisallow: /%7eme", "/~me"));
        assert!(!allows("\u{feff}User-agent: *\rDisallow: /café", "/caf%c3%a9"));
    }

    #[test]
    fn an_empty_rule_allows_nothing_more_and_still_ends_its_group() {
        assert!(!allows("User-agent: *\nDisallow: /\nDisallow:", "/a"));
        assert!(allows("User-agent: *\nDisallow:\nUser-agent: other\nDisallow: /", "/a"));
    }

    #[test]
    fn any_crawl_delay_is_a_duration() {
        let delay =
            |value: &str| Rules::parse(format!("User-agent: *\nCrawl-delay: {value}").as_bytes()).unwrap().delay();
        assert_eq!(
            ["0.5", "inf", "-1", "soon"].map(delay),
            [Duration::from_millis(500), Duration::MAX, Duration::ZERO, Duration::ZERO]
        );
    }
}
