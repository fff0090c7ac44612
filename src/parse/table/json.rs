//! JSON objects as rows: one on each line, in an array, or in one of the wrappers that APIs and pandas write.
//!
//! The objects are cut out before they are parsed, so a damaged one costs only itself.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::Result;
use regex::{Captures, Regex};
use serde_json::Value;

use super::text_buffer::TextBuffer;
use super::{Cells, Knows, Row, Rows};

const NO_OBJECT: &str = "not a JSON object";

static STRING_OR_CONSTANT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|-?Infinity|NaN|,\s*[}\]]"#).expect("a valid pattern"));
/// A pair of surrogates, half of one, any other escape, or a tab.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.|([\x00-\x1f])").expect("a valid pattern")
});

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

pub(super) fn is_one(text: &str, is_named_json: bool) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let opens = |line: &str| {
        let inside = line.strip_prefix('[').map(str::trim_start);
        line.starts_with('{') || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', '[', ']', '"']))
    };
    lines.next().is_some_and(opens) || (is_named_json && lines.any(opens))
}

pub(super) fn rows(mut text: TextBuffer, knows: Knows) -> Result<Rows> {
    let mut rows = std::iter::from_fn(move || next(&mut text).transpose()).peekable();
    let first = rows.next().transpose()?;
    let only = first.as_ref().filter(|_| rows.peek().is_none()).and_then(|row| row.cells.as_ref().ok());
    Ok(match only.and_then(|wrapper| unwrapped(wrapper, knows)) {
        Some(inner) => Box::new((1..).zip(inner).map(|(item, cells)| Ok(Row::new(format!("item {item}"), cells)))),
        None => Box::new(first.map(Ok).into_iter().chain(rows)),
    })
}

fn next(text: &mut TextBuffer) -> Result<Option<Row>> {
    loop {
        let Some(length) = text.parse(piece_length)? else { return Ok(None) };
        let piece = &text.rest()[..length];
        let row = (!piece.starts_with(is_filler) && !is_comment(piece)).then(|| {
            let place = format!("line {}", text.line);
            match serde_json::from_str(piece) {
                Ok(cells) => Row { source: Some(piece.to_owned()), ..Row::new(place, Ok(cells)) },
                Err(_) => Row::new(place, serde_json::from_str(&mended(piece)).map_err(|_| NO_OBJECT)),
            }
        });
        text.advance(length);
        if row.is_some() {
            return Ok(row);
        }
    }
}

fn is_filler(c: char) -> bool {
    c.is_whitespace() || matches!(c, '[' | ']' | ',' | '\u{feff}' | '\u{1e}')
}

/// Of the object with which the text starts, or of what stands between objects, or else of the line.
fn piece_length(text: &str, has_more: bool) -> Option<usize> {
    let all = Some(text.len()).filter(|length| !has_more && *length > 0);
    if text.starts_with(is_filler) {
        return text.find(|c| !is_filler(c)).or(Some(text.len()));
    } else if !text.starts_with('{') {
        let line = text.find('\n').or(all)?;
        // In an array on one line, the objects after a `null` are sound.
        let next = text[..line].match_indices(',').find(|(at, _)| text[at + 1..line].trim_start().starts_with('{'));
        return Some(next.filter(|_| !is_comment(text)).map_or(line, |(at, _)| at));
    }
    let (mut open, mut is_in_string, mut is_escaped, mut last) = (Vec::new(), false, false, b'{');
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        match byte {
            // A line that was cut must not take the next ones with it.
            b'\n' if is_in_string => return Some(at),
            b'{' if at > 0
                && text.as_bytes()[at - 1] == b'\n'
                && !(open.last() == Some(&b'[') && b"[,".contains(&last)) =>
            {
                return Some(at);
            }
            _ if is_in_string => {
                (is_in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\')
            }
            b'"' => is_in_string = true,
            b'{' | b'[' => open.push(byte),
            b'}' | b']' if open.len() == 1 => return Some(at + 1),
            b'}' | b']' => _ = open.pop(),
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    // An object that is never closed is only its first line.
    all.map(|all| text.find('\n').unwrap_or(all))
}

/// Python writes `NaN` for a missing value, and half a surrogate pair where a text was cut inside an emoji.
/// People leave a comma after the last item.
fn mended(json: &str) -> Cow<'_, str> {
    let escape = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(_), _) => String::new(),
        (_, Some(_)) => " ".to_owned(),
        _ => found[0].to_owned(),
    };
    STRING_OR_CONSTANT.replace_all(json, |found: &Captures| match found[0].starts_with('"') {
        true => ESCAPE.replace_all(&found[0], escape).into_owned(),
        false => found[0].strip_prefix(',').unwrap_or("null").to_owned(),
    })
}

/// The rows of a file's only object, if that is no row itself.
fn unwrapped(wrapper: &Cells, knows: Knows) -> Option<Vec<Result<Cells, &'static str>>> {
    // pandas: `orient="split"`.
    if let (Some(Value::Array(names)), Some(Value::Array(rows))) = (wrapper.get("columns"), wrapper.get("data")) {
        let names = || names.iter().map(|name| super::text_of(name).unwrap_or_default());
        let row = |row: &Value| Ok(names().zip(row.as_array().ok_or(NO_OBJECT)?.iter().cloned()).collect());
        return Some(rows.iter().map(row).collect());
    }
    if let Some(Value::Object(first)) = wrapper.values().next().filter(|_| wrapper.values().all(Value::is_object)) {
        // pandas again: an object for each column, or one for each row.
        let row = |key: &String| Ok(wrapper.iter().map(|(name, column)| (name.clone(), column[key].clone())).collect());
        match wrapper.keys().any(|name| knows(name)) {
            true => return Some(first.keys().map(row).collect()),
            false if first.keys().any(|name| knows(name)) => return Some(objects(wrapper.values())),
            false => {}
        }
    }
    let is_table = |list: &&Vec<Value>| {
        list.first().and_then(Value::as_object).is_some_and(|first| first.keys().any(|name| knows(name)))
    };
    // A row's own links are a list of objects too.
    let lists = wrapper.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("links"));
    let is_said = |name: &str| wrapper.iter().any(|(own, cell)| own.eq_ignore_ascii_case(name) && cell.is_string());
    let is_long = |(name, cell): (&String, &Value)| knows(name) && cell.as_str().is_some_and(|text| text.len() > 200);
    if ["text", "html", "content", "body"].into_iter().any(is_said) || wrapper.iter().any(is_long) {
        return None;
    }
    let mut rows = objects(lists.filter_map(|(_, list)| list.as_array()).filter(is_table).flatten());
    rows.extend(wrapper.values().filter_map(Value::as_object).filter_map(|inner| unwrapped(inner, knows)).flatten());
    (!rows.is_empty()).then_some(rows)
}

fn objects<'a>(items: impl Iterator<Item = &'a Value>) -> Vec<Result<Cells, &'static str>> {
    items.map(|item| item.as_object().cloned().ok_or(NO_OBJECT)).collect()
}
