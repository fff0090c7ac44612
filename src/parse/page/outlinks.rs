//! What a crawler needs from a page: where it leads, and whether it is the page at all.

use rustc_hash::FxHashSet;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::directives::Directives;
use super::fingerprint::Fingerprinter;
use super::{Format, Problem, format_of, placeholder, read_page};
use crate::base::error::contain_panic;
use crate::web::fetch::{CHALLENGE, Fetch};
use crate::web::tags::{self, Piece, Tag, has_token};
use crate::web::{self, PRODUCT_TOKEN, sitemap};

/// Enough of a page's text to tell whether it is a challenge, a stub or a shell.
const LITTLE_TEXT: usize = 600;
const NEXT_TO_NO_TEXT: usize = 80;

/// The ids of the elements into which frameworks draw.
const MOUNT_POINTS: [&str; 10] =
    ["root", "app", "__next", "__nuxt", "___gatsby", "svelte", "q-app", "main", "content", "react-root"];

pub(crate) const NEEDS_SCRIPTS: &str = "needs JavaScript";

const CHALLENGE_TITLES: [&str; 8] = [
    "just a moment",
    "attention required",
    "access denied",
    "ddos-guard",
    "one moment, please",
    "robot check",
    "security check",
    "pardon our interruption",
];
const CHALLENGE_PHRASES: [&str; 11] = [
    "error establishing a database connection",
    "down for maintenance",
    "down for scheduled maintenance",
    "service temporarily unavailable",
    "checking your browser",
    "checking if the site connection is secure",
    "verify you are human",
    "verify you are a human",
    "verify that you are human",
    "verifying you are human",
    "enable javascript and cookies to continue",
];
/// People write these too, so they count only on a page with a script or a form.
const WEAK_PHRASES: [&str; 3] = ["are you a robot", "not a robot", "not a bot"];

/// Why a page that came whole will give no document, as far as a glance tells.
pub(crate) type Shortcoming = Option<&'static str>;

/// Fills in a row's `outlinks` and `fingerprint`, a meta refresh as `redirect_to`, and a challenge or a placeholder as `error`.
pub(crate) fn add_leads(row: &mut Fetch) -> Shortcoming {
    if row.headers.get("cf-mitigated").or(row.headers.get("x-amzn-waf-action")).is_some() {
        (row.error, row.redirect_to) = (Some(CHALLENGE.to_owned()), None);
        return None;
    }
    mark_sign_in_redirect(row);
    let url = Url::parse(&row.url).ok()?;
    let body = row.body.as_deref().filter(|_| row.succeeded())?;
    match format_of(&row.headers, body) {
        Some(Format::Html) => {}
        Some(_) => return None,
        None => return Some("not HTML or text"),
    }
    let mut page = Glance::new(&url, Directives::of(&row.headers));
    let charset = web::encoding_of_html(body, row.headers.get("content-type"));
    let html = charset.decode_with_bom_removal(body).0;
    contain_panic(|| tags::scan(html.as_bytes(), |piece| page.see(piece)))?;
    let is_bare = page.text.len() < NEXT_TO_NO_TEXT && page.targets.len() < 3;
    let is_shell = page.has_script && (is_bare || (page.has_empty_mount_point && page.own_text < LITTLE_TEXT / 2));
    // It is marked here, so that `prune` keeps the fetch before it.
    let may_be_one = is_shell || placeholder::may_be_one([&page.title, &page.headline], page.has_password_field);
    let reading = if may_be_one { read_page(&row.url, &row.headers, body) } else { Default::default() };
    // A short page with a script may be all there.
    let (problem, is_shell) =
        (reading.problem, is_shell && (page.has_empty_mount_point || reading.text_bytes() < NEXT_TO_NO_TEXT / 2));
    if page.is_challenge() || problem == Some(Problem::BotCheck) {
        row.error = Some(CHALLENGE.to_owned());
        return None;
    }
    let stand_in = problem.filter(|own| own.is_placeholder()).map(Problem::reason);

    let base = page.base.as_deref().and_then(|href| web::resolve(&url, href)).unwrap_or_else(|| url.clone());
    let resolve = |href: &str| web::resolve_in(&base, href, charset).filter(|target| *target != url).map(String::from);
    let targets = page.targets.iter().map(String::as_str).filter(|_| !page.directives.nofollow);
    let (mut written, mut found) = (FxHashSet::default(), FxHashSet::default());
    let is_new = |seen: &mut FxHashSet<u64>, link: &str| seen.insert(xxh3_64(link.as_bytes()));
    let links = targets.chain(row.headers.canonical()).filter(|href| is_new(&mut written, href)).filter_map(resolve);
    row.outlinks = links.filter(|link| is_new(&mut found, link)).take(super::MAX_LINKS).collect();
    // A script may draw the menu, and robots.txt need not name the sitemap.
    if page.has_script && row.depth == Some(0) && !page.directives.nofollow {
        let guess = url.join(sitemap::USUAL_PATH).map(String::from).ok();
        row.outlinks.extend(guess.filter(|link| is_new(&mut found, link)));
    }
    row.redirect_to = page.refresh.as_deref().filter(|_| page.text.len() < LITTLE_TEXT).and_then(resolve);
    row.error = row.error.take().or(stand_in.filter(|_| row.redirect_to.is_none()).map(str::to_owned));
    row.fingerprint = Some(page.fingerprint.finish());
    (is_shell && row.redirect_to.is_none()).then_some(NEEDS_SCRIPTS).or(stand_in)
}

pub(crate) fn mark_sign_in_redirect(row: &mut Fetch) {
    let ends = row.redirect_to.as_deref().and_then(|target| Url::parse(&row.url).ok().zip(Url::parse(target).ok()));
    if ends.is_some_and(|(from, to)| placeholder::leads_to_sign_in(&from, &to)) {
        row.error = Some(Problem::SignIn.reason().to_owned());
    }
}

/// Where the text that comes next belongs.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Body,
    Title,
    Hidden,
}

struct Glance {
    /// Its host and port.
    site: String,
    directives: Directives,
    base: Option<String>,
    targets: Vec<String>,
    refresh: Option<String>,
    has_script: bool,
    has_form: bool,
    has_password_field: bool,
    /// While the last thing seen is its start tag.
    is_at_mount_point: bool,
    has_empty_mount_point: bool,
    /// Of the open headers, menus and footers.
    frames: usize,
    /// The bytes of text outside those.
    own_text: usize,
    is_in_headline: bool,
    headline: String,
    place: Place,
    title: String,
    /// Its start, in lower case.
    text: String,
    fingerprint: Fingerprinter,
}

impl Glance {
    fn new(url: &Url, directives: Directives) -> Self {
        Self {
            site: url.authority().to_owned(),
            directives,
            base: None,
            targets: Vec::new(),
            refresh: None,
            has_script: false,
            has_form: false,
            has_password_field: false,
            is_at_mount_point: false,
            has_empty_mount_point: false,
            frames: 0,
            own_text: 0,
            is_in_headline: false,
            headline: String::new(),
            place: Place::Body,
            title: String::new(),
            text: String::new(),
            fingerprint: Fingerprinter::new(url),
        }
    }

    fn see(&mut self, piece: Piece) {
        match piece {
            Piece::Open(tag) => self.open(tag),
            Piece::Close(name) => {
                self.has_empty_mount_point |= std::mem::take(&mut self.is_at_mount_point);
                self.frames = self.frames.saturating_sub(is_frame(name).into());
                self.is_in_headline &= name != b"h1";
                self.place = Place::Body;
            }
            Piece::Text(_) if self.place == Place::Hidden => {}
            Piece::Text(text) => {
                self.fingerprint.add_text(text);
                // "Loading…" is as good as nothing.
                self.is_at_mount_point &= text.trim_ascii().len() < 20;
                self.own_text +=
                    if self.frames == 0 && self.place == Place::Body { text.trim_ascii().len() } else { 0 };
                if self.is_in_headline && self.headline.len() < LITTLE_TEXT {
                    self.headline.push_str(&String::from_utf8_lossy(text));
                }
                let start = if self.place == Place::Title { &mut self.title } else { &mut self.text };
                let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
                for word in words {
                    if start.len() >= LITTLE_TEXT {
                        break;
                    }
                    start.extend([&String::from_utf8_lossy(word).to_ascii_lowercase(), " "]);
                }
            }
        }
    }

    fn open(&mut self, tag: &Tag) {
        self.has_script |= tag.name == b"script";
        self.has_form |= tag.name == b"form";
        self.has_password_field |= tag.name == b"input" && has_token(tag.get("type"), "password");
        self.is_at_mount_point = tag.name == b"app-root" || tag.get("id").is_some_and(|id| MOUNT_POINTS.contains(&id));
        self.frames += usize::from(is_frame(&tag.name));
        self.is_in_headline |= tag.name == b"h1" && self.headline.is_empty();
        self.place = match tag.name.as_slice() {
            b"script" | b"style" | b"noscript" | b"iframe" | b"noembed" => Place::Hidden,
            b"title" => Place::Title,
            _ => Place::Body,
        };
        let target = match tag.name.as_slice() {
            b"a" | b"area" if !has_token(tag.get("rel"), "nofollow") => tag.get("href"),
            b"link" if ["canonical", "next"].iter().any(|rel| has_token(tag.get("rel"), rel)) => tag.get("href"),
            b"frame" => tag.get("src"),
            // Those of other sites are videos and advertisements.
            b"iframe" => tag.get("src").filter(|src| !src.contains("//") || src.split('/').nth(2) == Some(&self.site)),
            b"base" if self.base.is_none() => return self.base = tag.get("href").map(str::to_owned),
            b"meta" => return self.add_meta(tag),
            _ => None,
        };
        if let Some(target) = target.and_then(|href| href.trim().split('#').next()).filter(|href| !href.is_empty()) {
            self.fingerprint.add_link(target);
            self.targets.push(target.to_owned());
        }
    }

    fn add_meta(&mut self, tag: &Tag) {
        let (name, content) =
            (tag.get("name").or(tag.get("http-equiv")).unwrap_or(""), tag.get("content").unwrap_or(""));
        match name.to_ascii_lowercase().as_str() {
            "robots" | PRODUCT_TOKEN => self.directives.add(content),
            "refresh" if self.refresh.is_none() => self.refresh = immediate_refresh(content).map(str::to_owned),
            _ => {}
        }
    }

    fn is_challenge(&self) -> bool {
        let title = self.title.split(['|', '!', '.', '…']).next().unwrap_or("").trim();
        let says = |phrase: &&str| {
            let mut after = [&self.title, &self.text].into_iter().flat_map(|text| text.split(phrase).skip(1));
            after.any(|rest| !rest.starts_with(char::is_alphabetic))
        };
        let is_asking = (self.has_script || self.has_form) && WEAK_PHRASES.iter().any(says);
        self.text.len() < LITTLE_TEXT
            && (is_asking || CHALLENGE_TITLES.contains(&title) || CHALLENGE_PHRASES.iter().any(says))
    }
}

fn is_frame(tag: &[u8]) -> bool {
    matches!(tag, b"header" | b"nav" | b"footer")
}

/// The target of `0; url=…`. A longer wait means that the page is there to be read.
fn immediate_refresh(content: &str) -> Option<&str> {
    let (seconds, target) = content.split_once([';', ','])?;
    let target =
        target.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("url")).map_or(target, |(_, url)| url);
    (seconds.trim().parse::<f32>().ok()? < 1.0).then(|| target.trim().trim_matches(['\'', '"']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glance(html: &str) -> (Fetch, Shortcoming) {
        let headers = [("content-type", "text/html")].into_iter().collect();
        let mut row =
            Fetch { status: Some(200), headers, body: Some(html.into()), ..Fetch::begin("http://h/a/b.html") };
        let shortcoming = add_leads(&mut row);
        (row, shortcoming)
    }

    #[test]
    fn links_are_resolved_once_and_only_where_a_robot_may_follow() {
        let html = "<link rel=canonical href=/c><a href='x.html#1'></a><base href=/docs/><A HREF=x.html></a>\
            <a href='/i.php?/f/7/&amp;p'></a><a rel='ugc nofollow' href=no></a><a href=#top></a><a href=mailto:a@b></a>\
            <script>'<a href=/script>'</script><!-- <a href=/comment> -->";
        assert_eq!(glance(html).0.outlinks, ["http://h/c", "http://h/docs/x.html", "http://h/i.php?/f/7/&p"]);
        assert!(glance("<a href=x></a><meta name=robots content='index, nofollow'>").0.outlinks.is_empty());
    }

    #[test]
    fn only_an_immediate_refresh_on_an_empty_page_is_a_redirect() {
        let refresh = "<meta http-equiv=Refresh content='0; URL=\"/new\"'>";
        assert_eq!(glance(refresh).0.redirect_to.as_deref(), Some("http://h/new"));
        let story = "A long story. ".repeat(60);
        for html in [format!("<noscript>{refresh}</noscript>"), refresh.replace('0', "5"), format!("{refresh}{story}")]
        {
            assert_eq!(glance(&html).0.redirect_to, None, "{html}");
        }
    }

    #[test]
    fn a_challenge_and_a_shell_are_told_from_pages_about_them() {
        assert_eq!(glance("<title>Just a moment...</title><script></script>").0.error.as_deref(), Some(CHALLENGE));
        assert_eq!(glance(&"<p>It says: verify you are human.".repeat(30)).0.error, None);
        assert_eq!(glance("<script></script><p>I am not a botanist.").0.error, None);
        assert_eq!(glance("<div id=app></div><script src=a.js></script>").1, Some("needs JavaScript"));
        assert_eq!(glance(&format!("<script src=a.js></script>{}", "Some words. ".repeat(10))).1, None);
    }
}
