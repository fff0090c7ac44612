//! Reads labelled texts and described topics: a table, a folder for each topic, or lines of `name: description`.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use walkdir::WalkDir;

use super::page::{Block, Page};
use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::parse::columns::{Columns, Role};
use crate::parse::table::{self, Cells, Format, Row, plain_name, text_of};
use crate::parse::{compressed, page, user_file};
use crate::text::clean;
use crate::web::Headers;

const LABEL_FIELDS: [&str; 5] = ["label", "topic", "class", "category", "name"];
const FORMATS: &str = "Give a table with `text` and `label`, a folder with a folder of texts for each topic, \
    or lines like `sport: matches, teams and athletes`";

#[derive(Default)]
pub(super) struct Examples {
    pub(super) labelled: Vec<(String, Page)>,
    /// Every topic that is named, with its description if it has one.
    pub(super) topics: BTreeMap<String, Option<String>>,
    without_text: Vec<String>,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    compressed::extension(&path.to_string_lossy()).is_some_and(|own| extensions.contains(&own.as_str()))
}

fn is_label(name: &str) -> bool {
    LABEL_FIELDS.contains(&plain_name(name).as_str())
}

/// As the one extractor reads it.
fn page_of(media_type: &str, source: &str) -> Page {
    let headers: Headers = [("content-type", format!("{media_type}; charset=utf-8").as_str())].into_iter().collect();
    let reading = page::read_page("http://example.invalid/", &headers, source.as_bytes());
    serde_json::to_value(reading).and_then(serde_json::from_value).unwrap_or_default()
}

fn block(kind: &str, text: String) -> Block {
    Block { kind: kind.to_owned(), text }
}

impl Examples {
    pub(super) fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let mut examples = Self::default();
        for path in paths.iter().map(AsRef::as_ref) {
            match path.is_dir() {
                true => examples.add_folder(path)?,
                false => examples.add_file(path, user_file::bytes(path, "examples")?)?,
            }
        }
        if let Some(first) = examples.without_text.first() {
            let all = count(examples.without_text.len() as u64, "example");
            report::warn(format!("left out {all} with no text, such as {first}"));
        }
        Ok(examples)
    }

    pub(super) fn built_in() -> Result<Self> {
        let mut examples = Self::default();
        examples.add_topics(Path::new("topics.txt"), include_str!("../../../data/topics.txt"))?;
        Ok(examples)
    }

    fn add(&mut self, label: String, page: Page, place: impl FnOnce() -> String) {
        if page.blocks.iter().any(|block| block.text.contains(char::is_alphanumeric)) {
            self.topics.entry(label.clone()).or_default();
            self.labelled.push((label, page));
        } else {
            self.without_text.push(place());
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '_'])
        };
        let before = self.labelled.len();
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown) {
            let entry = entry.map_err(|error| wrong_call(format!("cannot read {}: {error}", folder.display())))?;
            let (path, topic) = (entry.path(), entry.path().strip_prefix(folder)?.iter().next());
            let Some(topic) = topic.filter(|_| entry.depth() > 1 && entry.file_type().is_file()) else { continue };
            let page = match crate::web::decode_file(&user_file::bytes(path, "example")?) {
                text if text.contains('\0') => Page::default(),
                text if has_extension(path, &["html", "htm", "xhtml"]) => page_of("text/html", &text),
                text if has_extension(path, &["md"]) => page_of("text/markdown", &text),
                text => Page { blocks: vec![block("paragraph", text)], ..Page::default() },
            };
            self.add(clean(&topic.to_string_lossy()), page, || path.display().to_string());
        }
        let problem = || wrong_call(format!("{} has no folder with a text in it. {FORMATS}", folder.display()));
        (self.labelled.len() > before).then_some(()).ok_or_else(problem)
    }

    fn add_file(&mut self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        let text = if Format::of_binary(&bytes).is_some() { None } else { Some(crate::web::decode_file(&bytes)) };
        if let Some(text) = &text {
            let Some((_, first)) = user_file::lines(text).next().filter(|_| !text.contains('\0')) else {
                return Err(wrong_call(format!("{} is empty, or is not text. {FORMATS}", path.display())));
            };
            // A description may well list a class or a name.
            let has_header = user_file::lines(text)
                .take(5)
                .any(|(_, line)| !line.contains(": ") && line.split([',', '\t', ';', '|']).any(is_label));
            if !(has_header || first.starts_with(['[', '{']) || has_extension(path, &["csv", "tsv", "jsonl", "json"])) {
                return self.add_topics(path, text);
            }
        }
        let (columns, wrong) = (Columns::default(), |error| wrong_call(format!("{}: {error}", path.display())));
        let (is_json, knows) =
            (has_extension(path, &["jsonl", "json"]), |name: &str| is_label(name) || columns.knows(name));
        for row in table::rows(Box::new(Cursor::new(bytes)), is_json, &knows).map_err(wrong)?.1 {
            let Row { place, cells, flaw, .. } = row.map_err(wrong)?;
            let place = format!("{}, {place}", path.display());
            flaw.inspect(|flaw| report::warn(format!("{place} is taken {flaw}")));
            let cells = cells.map_err(|problem| wrong_call(format!("{place}: {problem}")))?;
            self.add_record(cells, || place.clone())?;
        }
        Ok(())
    }

    fn add_topics(&mut self, path: &Path, text: &str) -> Result<()> {
        let wrong = |line: usize, problem: &str| wrong_call(format!("{}, line {line}: {problem}", path.display()));
        user_file::lines(text).try_for_each(|(number, line)| {
            let (name, description) = line.split_once([':', '\t', '=']).unwrap_or((line, ""));
            let [name, description] = [name, description].map(|own| clean(own.trim().trim_matches('"')));
            if name.is_empty() || name.chars().count() > 60 {
                return Err(wrong(number, &format!("that is no topic's name. {FORMATS}")));
            }
            self.topics.insert(name, Some(description).filter(|own| !own.is_empty()));
            Ok(())
        })
    }

    /// An example, or without any field for text, a topic.
    fn add_record(&mut self, mut record: Cells, place: impl Fn() -> String) -> Result<()> {
        // A topic's description is no text.
        let roles = Columns::default().of(&record).into_iter().filter(|(_, name)| plain_name(name) != "description");
        let roles = Vec::from_iter(roles.map(|(role, name)| (role, name.to_owned())));
        let column = |role: Role| roles.iter().find(|own| own.0 == role).map_or(role.name(), |own| own.1.as_str());
        let mut take = |name: &str| {
            Some(match record.iter_mut().find(|(key, _)| plain_name(key) == plain_name(name))?.1.take() {
                Value::Array(items) if items.iter().all(Value::is_string) => {
                    items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
                }
                other => text_of(&other).unwrap_or_default(),
            })
        };
        let label = match LABEL_FIELDS.into_iter().find_map(&mut take) {
            None => Err("no column or field is called `label`; give each text one"),
            Some(label) if label.trim().contains('\n') => Err("there are several labels; give each text one"),
            Some(label) => Some(clean(&label))
                .filter(|own| !own.is_empty())
                .ok_or("the label is empty; give it one, or remove the line"),
        };
        let label = label.map_err(|problem| wrong_call(format!("{}: {problem}", place())))?;
        let [title, text, html, description, keywords] =
            [Role::Title, Role::Text, Role::Html, Role::Description, Role::Keywords].map(column).map(take);
        if title.is_none() && text.is_none() && html.is_none() {
            let known = ["id", "url", "description", "keywords"].into_iter().chain(LABEL_FIELDS);
            if let Some(other) = record
                .keys()
                .find(|key| !key.starts_with("column") && !known.clone().any(|own| key.eq_ignore_ascii_case(own)))
            {
                return Err(wrong_call(format!(
                    "{}: there is no `text`. If `{other}` is the text, rename it",
                    place()
                )));
            }
            self.topics.insert(label, description.map(|own| clean(&own)).filter(|own| !own.is_empty()));
            return Ok(());
        }
        let mut page = html
            .filter(|_| text.as_ref().is_none_or(String::is_empty))
            .map(|html| page_of("text/html", &html))
            .unwrap_or_default();
        let title = title.filter(|_| page.blocks.iter().all(|block| block.kind != "title"));
        page.blocks.extend(
            title.map(|title| block("title", title)).into_iter().chain(text.map(|text| block("paragraph", text))),
        );
        page.cues.description = description.unwrap_or(page.cues.description);
        page.cues.keywords = keywords.unwrap_or(page.cues.keywords);
        self.add(label, page, place);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str, text: &str) -> Result<Vec<String>, String> {
        let mut examples = Examples::default();
        examples.add_file(Path::new(name), text.into()).map_err(|error| error.to_string())?;
        let labelled = examples.labelled.iter().map(|(label, page)| format!("{label}={}", page.blocks[0].text));
        let described =
            examples.topics.iter().filter_map(|(name, description)| Some(format!("{name}:{}", description.as_ref()?)));
        Ok(labelled.chain(described).collect())
    }

    #[test]
    fn each_format_gives_the_same() {
        for text in [
            "{\"Label\": 1, \"text\": \"a, b\"}\n\n",
            "[{\"label\": [\"1\"], \"text\": \"a, b\"}]",
            "Examples\r\rcategory,body\r1,\"a, b\"",
            "sep=;\nText;Label;\n\"a, b\"; 1\n;;\n",
        ] {
            assert_eq!(read("f", text).unwrap(), ["1=a, b"], "{text}");
        }
        for text in [
            "# mine\nsport: a, b\nfilm\n",
            "name,description\nsport,\"a, b\"\nfilm,\n",
            "{\"topic\": \"sport\", \"description\": \"a, b\"}",
        ] {
            assert_eq!(read("f", text).unwrap(), ["sport:a, b"], "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let cases = [
            ("label,text\na,b\n,c", "f.csv, line 3: the label is empty"),
            ("label,text\na,b, c", "line 2: more cells"),
            ("label,blurb\na,b", "If `blurb` is the text"),
            ("label,text\na,\"b, c\nd,e", "line 2: a quote that is never closed"),
            ("kind,text\na,b", "no column or field is called `label`"),
            ("{\"label\": [\"a\", \"b\"], \"text\": \"c\"}", "several labels"),
            ("{\"label\": \"a\", \"text\": \"c\"}\n{", "line 2: not a JSON object"),
        ];
        for (text, expected) in cases {
            assert!(read("f.csv", text).unwrap_err().contains(expected), "{text}");
        }
    }
}
