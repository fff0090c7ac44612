//! Reads labelled texts and described topics: JSON Lines, CSV, a folder for each topic, or lines of `name: description`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value};
use walkdir::WalkDir;

use super::page::{Block, Page};
use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::parse::{page, user_file};
use crate::text::clean;
use crate::web::Headers;

const LABEL_FIELDS: [&str; 5] = ["label", "topic", "class", "category", "name"];
const FORMATS: &str = "Give JSON Lines or CSV with `text` and `label`, a folder with a folder of texts for each topic, \
    or lines like `sport: matches, teams and athletes`";

#[derive(Default)]
pub(super) struct Examples {
    pub(super) labelled: Vec<(String, Page)>,
    /// Every topic that is named, with its description if it has one.
    pub(super) topics: BTreeMap<String, Option<String>>,
    without_text: Vec<String>,
}

fn decoded(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut read = || {
        match path == Path::new("-") {
            true => std::io::stdin().read_to_end(&mut bytes)?,
            false => std::fs::File::open(path)?.read_to_end(&mut bytes)?,
        };
        if bytes.starts_with(&[0x1f, 0x8b]) {
            flate2::read::MultiGzDecoder::new(&std::mem::take(&mut bytes)[..]).read_to_end(&mut bytes)?;
        }
        std::io::Result::Ok(())
    };
    read().map_err(|error| wrong_call(format!("cannot read {}: {error}", path.display())))?;
    Ok(match String::from_utf8(bytes) {
        Ok(text) if !text.starts_with('\u{feff}') && !text.contains(['\r', '\0']) => text,
        Ok(text) => crate::web::decode_file(text.as_bytes()),
        Err(error) => crate::web::decode_file(error.as_bytes()),
    })
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, own)| extensions.contains(&own))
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
                false => examples.add_file(path, &decoded(path)?)?,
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
        examples.add_file(Path::new("topics.txt"), include_str!("../../../data/topics.txt"))?;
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
            let page = match decoded(path)? {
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

    fn add_file(&mut self, path: &Path, text: &str) -> Result<()> {
        let wrong = |line: usize, problem: &str| wrong_call(format!("{}, line {line}: {problem}", path.display()));
        let Some((_, first)) = user_file::lines(text).next().filter(|_| !text.contains('\0')) else {
            return Err(wrong_call(format!("{} is empty, or is not text. {FORMATS}", path.display())));
        };
        let is_label =
            |cell: &str| LABEL_FIELDS.iter().any(|name| cell.trim().trim_matches('"').eq_ignore_ascii_case(name));
        let delimiter = [b',', b'\t', b';'].into_iter().find(|own| first.split(char::from(*own)).any(is_label));
        // A description may well list a class or a name.
        let delimiter = delimiter.filter(|_| !first.contains(": ") || has_extension(path, &["csv", "tsv"]));
        if first.trim_start().starts_with('[') {
            let records: Vec<Map<String, Value>> = serde_json::from_str(text)
                .map_err(|error| wrong(error.line(), &format!("not a JSON array of objects. {FORMATS}")))?;
            records
                .into_iter()
                .zip(1..)
                .try_for_each(|(record, item)| self.add_record(record, || format!("{}, item {item}", path.display())))
        } else if first.trim_start().starts_with('{') {
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#')).try_for_each(
                |(number, line)| {
                    let record = serde_json::from_str(line)
                        .map_err(|_| wrong(number, "not a JSON object; put one on each line"))?;
                    self.add_record(record, || format!("{}, line {number}", path.display()))
                },
            )
        } else if let Some(delimiter) = delimiter {
            let start = first.as_ptr().addr() - text.as_ptr().addr();
            let mut reader =
                csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(&text.as_bytes()[start..]);
            let (names, above) = (reader.headers()?.clone(), text[..start].lines().count());
            reader.records().try_for_each(|row| {
                let row = row?;
                let line = above + row.position().map_or(0, |place| place.line() as usize);
                if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
                    return Err(wrong(line, "more cells than the header has; put a text with commas in double quotes"));
                } else if row.iter().all(|cell| cell.trim().is_empty()) {
                    return Ok(());
                }
                let record = names
                    .iter()
                    .enumerate()
                    .map(|(place, name)| (name.trim().to_owned(), row.get(place).unwrap_or("").into()));
                self.add_record(record.collect(), || format!("{}, line {line}", path.display()))
            })
        } else if has_extension(path, &["csv", "tsv", "jsonl", "json"]) {
            Err(wrong(1, &format!("no column or field is called `label`. {FORMATS}")))
        } else {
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
    }

    /// An example, or without any field for text, a topic.
    fn add_record(&mut self, mut record: Map<String, Value>, place: impl Fn() -> String) -> Result<()> {
        let mut take = |name: &str| {
            Some(match record.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.take() {
                Value::String(text) => text,
                Value::Null => String::new(),
                Value::Array(items) if items.iter().all(Value::is_string) => {
                    items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n")
                }
                other => other.to_string(),
            })
        };
        let label = match LABEL_FIELDS.into_iter().find_map(&mut take) {
            None => Err("there is no `label`; give each text one"),
            Some(label) if label.trim().contains('\n') => Err("there are several labels; give each text one"),
            Some(label) => Some(clean(&label))
                .filter(|own| !own.is_empty())
                .ok_or("the label is empty; give it one, or remove the line"),
        };
        let label = label.map_err(|problem| wrong_call(format!("{}: {problem}", place())))?;
        let [title, text, html, description, keywords] = ["title", "text", "html", "description", "keywords"].map(take);
        if title.is_none() && text.is_none() && html.is_none() {
            let known = ["id", "url", "description", "keywords"].into_iter().chain(LABEL_FIELDS);
            if let Some(other) =
                record.keys().find(|key| !key.is_empty() && !known.clone().any(|own| key.eq_ignore_ascii_case(own)))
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
        examples.add_file(Path::new(name), text).map_err(|error| error.to_string())?;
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
            ("label,body\na,b", "If `body` is the text"),
            ("kind,text\na,b", "no column or field is called `label`"),
            ("{\"label\": [\"a\", \"b\"], \"text\": \"c\"}", "several labels"),
            ("{\"label\": \"a\", \"text\": \"c\"}\n{", "line 2: not a JSON object"),
        ];
        for (text, expected) in cases {
            assert!(read("f.csv", text).unwrap_err().contains(expected), "{text}");
        }
    }
}
