//! Takes out, before parsing, what nothing reads: scripts, styles, comments, indentation and some attributes. That is most of a usual page.

use memchr::{memchr, memmem};

/// Their content is text, so no tag counts in it.
const RAW: [&str; 9] = ["script", "style", "textarea", "title", "xmp", "iframe", "noscript", "noembed", "noframes"];

fn is_unread(attribute: &[u8]) -> bool {
    let is_picture = attribute.ends_with(b"src") || attribute == b"data-original";
    matches!(attribute, b"d" | b"points" | b"sizes" | b"onclick" | b"target" | b"title")
        || matches!(attribute, b"xlink:href" | b"viewBox" | b"xmlns" | b"fill" | b"value" | b"tabindex" | b"loading")
        || (attribute.starts_with(b"aria-") && attribute != b"aria-controls")
        || (attribute.starts_with(b"data-") && !is_picture)
}

struct Stripper<'a> {
    source: &'a str,
    at: usize,
    slim: String,
    copied: usize,
    /// In these, whitespace counts.
    open_pres: usize,
    noted: &'a mut Vec<usize>,
}

/// It notes where the tags begin that may name a search engine, which spares every page a second pass.
pub(super) fn slim(source: &str, noted: &mut Vec<usize>) -> String {
    let mut slimmer =
        Stripper { source, at: 0, slim: String::with_capacity(source.len() / 2), copied: 0, open_pres: 0, noted };
    while slimmer.next_tag().is_some() {}
    slimmer.slim + &source[slimmer.copied..]
}

/// With what is in `<noscript>`, and what is invisible until a script shows it. None if it has neither.
pub(super) fn without_waiting_for_scripts(source: &str) -> Option<String> {
    let changes =
        [("<noscript", "<div"), ("</noscript", "</div"), ("visibility:hidden", ""), ("visibility: hidden", "")];
    let changed = || changes.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to));
    changes.iter().any(|(from, _)| source.contains(from)).then(changed)
}

impl<'a> Stripper<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    /// None at the end of the page.
    fn pass(&mut self, goes_on: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let passed = &self.rest()[..self.rest().iter().position(|byte| !goes_on(*byte))?];
        self.at += passed.len();
        Some(passed)
    }

    fn cut_from(&mut self, start: usize) {
        self.slim.push_str(&self.source[self.copied..start]);
        self.copied = self.at;
    }

    /// Unless what stands before and after it could then run together into markup.
    fn cut_element(&mut self, start: usize) -> bool {
        let is_apart =
            start >= self.copied && self.source[..start].ends_with(['>', ' ', '\n', '\t']) && self.open_pres == 0;
        if is_apart {
            self.cut_from(start);
        }
        is_apart
    }

    fn next_tag(&mut self) -> Option<()> {
        let text = &self.rest()[..memchr(b'<', self.rest())?];
        self.at += text.len();
        let indentation = text.len() - text.trim_ascii_end().len();
        if indentation > 1 && self.open_pres == 0 {
            self.cut_from(self.at - indentation + 1);
        }
        self.at += 1;
        if self.rest().get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"/pre>")) {
            self.open_pres = self.open_pres.saturating_sub(1);
        }
        if self.rest().starts_with(b"!--") {
            let (start, length) = (self.at + 3, memmem::find(self.rest(), b"-->")?);
            let has_another_end = memmem::find(&self.rest()[..length], b"--!>").is_some();
            self.at += length;
            // React's shortest comments mark where a streamed part belongs.
            if length > 6 && !has_another_end {
                self.cut_from(start);
            }
        } else if matches!(self.rest().first()?, b'/' | b'!' | b'?') {
            // No tag begins inside an end tag or a declaration.
            self.at += memchr(b'>', self.rest())?;
        }
        if !self.rest().first()?.is_ascii_alphabetic() {
            return Some(());
        }
        let (start, name) = (self.at, self.pass(|byte| !byte.is_ascii_whitespace() && !b"/>".contains(&byte))?);
        while self.next_attribute()? {}
        let (opening, tag) = (start - 1, &self.source[start..self.at]);
        if matches!(name, b"form" | b"link" | b"base" | b"script" | b"FORM" | b"LINK" | b"BASE" | b"SCRIPT") {
            self.noted.push(opening);
        }
        self.open_pres += usize::from(name.eq_ignore_ascii_case(b"pre"));
        if name == b"link" && !tag.to_ascii_lowercase().contains("canonical") {
            self.at += 1;
            self.cut_element(opening);
            return Some(());
        }
        // In SVG these may close themselves.
        let Some(raw) = RAW.iter().find(|raw| raw.as_bytes().eq_ignore_ascii_case(name) && !tag.ends_with('/')) else {
            return Some(());
        };
        self.at += 1;
        let (start, rest) = (self.at, self.rest());
        let closes =
            |at: &usize| rest.get(at + 2..at + 2 + raw.len()).is_some_and(|own| own.eq_ignore_ascii_case(name));
        let content = &rest[..memmem::find_iter(rest, b"</").find(closes)?];
        self.at += content.len();
        let opens_a_script =
            |at: usize| content.get(at + 1..at + 7).is_some_and(|own| own.eq_ignore_ascii_case(b"script"));
        // After `<!--` and `<script`, a script runs past its first end tag.
        let may_run_on =
            || memmem::find(content, b"<!--").is_some() && memmem::find_iter(content, b"<").any(opens_a_script);
        if matches!(*raw, "style" | "noscript") || (*raw == "script" && !tag.contains("ld+json") && !may_run_on()) {
            let end_tag = if self.rest().starts_with(b"</script>") { "</script>".len() } else { 0 };
            self.at += end_tag;
            if end_tag == 0 || !self.cut_element(opening) {
                self.at -= end_tag;
                self.cut_from(start);
            }
        }
        Some(())
    }

    /// False at the tag's `>`.
    fn next_attribute(&mut self) -> Option<bool> {
        self.pass(|byte| byte.is_ascii_whitespace() || byte == b'/')?;
        if self.rest()[0] == b'>' {
            return Some(false);
        }
        let (start, name) = (self.at, self.pass(|byte| !byte.is_ascii_whitespace() && !b"/>=".contains(&byte))?);
        self.pass(|byte| byte.is_ascii_whitespace())?;
        if self.rest()[0] == b'=' {
            self.at += 1;
            self.pass(|byte| byte.is_ascii_whitespace())?;
            if let quote @ (b'"' | b'\'') = self.rest()[0] {
                self.at += memchr(quote, &self.rest()[1..])? + 2;
                if is_unread(name) {
                    self.cut_from(start);
                }
            } else {
                self.pass(|byte| !byte.is_ascii_whitespace() && byte != b'>')?;
            }
        }
        Some(true)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn slim(source: &str) -> String {
        super::slim(source, &mut Vec::new())
    }

    #[test]
    fn only_what_is_unread_goes() {
        assert_eq!(
            slim("<p data-x='>' class=a>é<SCRIPT>a</b</script><style>p{}</style>"),
            "<p  class=a>é<SCRIPT></script><style></style>"
        );
        assert_eq!(slim("<!-- <script> -->a<!-->b"), "<!---->a<!-->b");
        assert_eq!(slim("<p>\n  <link rel=icon> <script src=a></script>a<<link>b"), "<p>\n a<<link>b");
        let kept = "<link rel=Canonical><pre>a\n  <b>b</b></pre><a href='<script>'>a</a><textarea><style>b</style></textarea>\
                    <script type='application/ld+json'>{}</script><svg><style/>c</svg><script>open";
        assert_eq!(slim(kept), kept);
    }

    fn seen_text(source: &str) -> String {
        let document = scraper::Html::parse_document(source);
        let outline = super::super::Outline::of(&document);
        outline.runs.iter().map(|run| run.text.as_str()).collect()
    }

    const PIECES: [&str; 21] = [
        "<pre>",
        "</pre>",
        "<link>",
        "\n ",
        "<script>",
        "</script>",
        "<style>",
        "</style>",
        "<!--",
        "-->",
        "<p",
        " data-a='",
        "'",
        ">",
        "=",
        "é",
        " ",
        "<textarea>",
        "</textarea>",
        "/",
        "<",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_reader_sees_the_same_text(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..14)) {
            prop_assert_eq!(seen_text(&slim(&pieces.concat())), seen_text(&pieces.concat()));
        }
    }
}
