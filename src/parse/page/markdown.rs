//! Markdown files, and the documents that reach us as Markdown.

use pulldown_cmark::{Event, Options, Parser};
use url::Url;

use super::{Block, BlockKind, Content, Link, Problem, html};
use crate::parse::dates::{CellDate, Date};
use crate::parse::office;
use crate::text::clean;
use crate::web;

const LONGEST_TITLE: usize = 120;

pub(crate) fn markdown_to_html(markdown: &str) -> String {
    to_html(Parser::new_ext(markdown, Options::ENABLE_TABLES))
}

fn to_html<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

pub(super) fn read(text: &str, url: &str) -> Result<Content, Problem> {
    let text = text.replace("\r\n", "\n");
    let (matter, body) = split_front_matter(&text).unwrap_or(("", &text));
    let mut content = html::read_all(&format!("<main>{}</main>", markdown_to_html(body)), url)?;
    let value = |keys: &[&str]| keys.iter().find_map(|key| value_in(matter, key));
    content.title = value(&["title"]).or(content.title);
    let date = value(&["date", "published", "pubdate", "publishdate", "created"]);
    content.published = date.and_then(|text| CellDate::date(&text)).or(content.published);
    content.author = value(&["author"]).or(content.author);
    content.declared_language = value(&["lang", "language"]);
    content.cues.description = value(&["description", "summary"]).unwrap_or_default();
    Ok(content)
}

/// YAML stands between lines of `---`, and TOML between lines of `+++`.
fn split_front_matter(text: &str) -> Option<(&str, &str)> {
    let (first, rest) = text.trim_start().split_once('\n')?;
    let fence = ["---", "+++"].into_iter().find(|fence| first.trim_end() == *fence)?;
    let end = rest.find(&format!("\n{fence}")).or_else(|| rest.find("\n...\n"))?;
    // A rule may open a text too.
    let has_key = |line: &str| line.split_once([':', '=']).is_some_and(|(key, _)| !key.trim().contains(' '));
    let (matter, body) = (&rest[..end], &rest[end + 1 + fence.len()..]);
    matter
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .is_some_and(has_key)
        .then_some((matter, body))
}

/// Of a key at the top level, with the indented lines that go on with it.
fn value_in(matter: &str, key: &str) -> Option<String> {
    let is_own =
        |line: &&str| line.split_once([':', '=']).is_some_and(|(own, _)| own.trim_end().eq_ignore_ascii_case(key));
    let mut lines = matter.lines().take_while(|line| !line.starts_with('[')).skip_while(|line| !is_own(line));
    let first = lines.next()?.split_once([':', '='])?.1.trim();
    let first = if matches!(first, ">" | ">-" | "|" | "|-") { "" } else { first };
    let value =
        clean(&Vec::from_iter([first].into_iter().chain(lines.take_while(|line| line.starts_with(' ')))).join(" "));
    let inside = |quote| Some(value.strip_prefix(quote)?.rsplit_once(quote)?.0);
    let value = match (inside('"'), inside('\'')) {
        (Some(double), _) => double.replace("\\\"", "\""),
        (_, Some(single)) => single.replace("''", "'"),
        _ => value.split(" #").next()?.to_owned(),
    };
    (!value.is_empty()).then_some(value)
}

pub(super) fn read_document(bytes: &[u8], url: &str) -> Result<Content, Problem> {
    let document = office::read(bytes).map_err(Problem::Document)?;
    // Of HTML, the converters write only line breaks, anchors and raised letters. Anything else is the document's own text.
    let is_written = |tag: &str| {
        ["<br", "<a id=", "</a>", "<sup>", "</sup>", "<sub>", "</sub>"].iter().any(|own| tag.starts_with(own))
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    let events = Parser::new_ext(&document.markdown, options).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) if !is_written(&text) => Event::Text(text),
        other => other,
    });
    let mut content = html::read_all(&format!("<main>{}</main>", to_html(events)), url)?;
    if bytes.starts_with(b"%PDF") {
        super::plain::mend_broken_words(&mut content.blocks);
    }
    let (base, text) = (Url::parse(url).ok(), content.blocks.iter().flat_map(|block| block.text.split(' ')));
    let written = text.map(|word| word.trim_start_matches(['(', '<']).trim_end_matches(['.', ',', ';', ')', '>']));
    let targets = document
        .links
        .iter()
        .map(String::as_str)
        .chain(written.filter(|word| word.starts_with("http") && word.contains("://")));
    let targets = targets.filter_map(|link| web::resolve(base.as_ref()?, link)).take(super::MAX_LINKS);
    content.links.extend(targets.map(|target| Link::new(target.into(), String::new(), true)));

    let opening = || content.blocks.iter().take(3).filter(|block| block.text.contains(char::is_alphabetic));
    let is_line = |block: &&Block| block.text.len() < LONGEST_TITLE && !block.text.ends_with('.');
    let heading = opening().find(|block| block.kind == BlockKind::Heading).or_else(|| opening().next().filter(is_line));
    let own_title = content.title.take().filter(|title| title.contains(char::is_alphabetic));
    content.title = document.title.or(own_title).or(heading.map(|block| block.text.clone()));
    (content.published, content.author) = (document.created.map(Date::at), document.author);
    content.declared_language = document.language;
    Ok(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_gives_the_title_and_the_date_and_no_text() {
        for matter in [
            "---\ntitle: 'Tides: a guide'\ndate: 2023-04-11 # first\nimage:\n  title: Sea\n---",
            "---\r\nDate: April 11, 2023\r\nTitle: >-\r\n  Tides:\r\n  a guide\r\n---",
            "+++\ntitle = \"Tides: a guide\"\ndate = 2023-04-11T00:00:00Z\n[extra]\ntitle = \"Sea\"\n+++",
        ] {
            let content = read(&format!("{matter}\nThe moon moves the sea."), "http://h/a.md").unwrap();
            assert_eq!(content.title.as_deref(), Some("Tides: a guide"), "{matter}");
            assert_eq!(
                (content.published.map(|date| date.time), content.blocks.len()),
                (crate::parse::dates::parse("2023-04-11"), 1)
            );
        }
        assert_eq!(read("---\nIt begins so.\n\n---\nAnd ends.", "http://h/a.md").unwrap().blocks.len(), 2);
    }
}
