//! What the columns of a user's table are for, by their usual names.

use std::collections::BTreeSet;
use std::str::FromStr;

use serde_json::Value;

use super::table::{Cells, plain_name, text_of};

/// A column with this many words in a cell, on average, is prose.
const PROSE_WORDS: usize = 6;

/// A field of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Url,
    Title,
    Text,
    Html,
    Published,
    Language,
    Links,
    Keywords,
    Author,
    Description,
    Picture,
}

impl Role {
    #[rustfmt::skip]
    const ALL: [Self; 11] = [
        Self::Url, Self::Title, Self::Text, Self::Html, Self::Published, Self::Language, Self::Links, Self::Keywords,
        Self::Author, Self::Description, Self::Picture,
    ];

    pub(crate) fn name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    /// Its own, and then the usual others, the likeliest first.
    fn names(self) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Self::Url => "url id link permalink articleurl weburl pageurl uri docid documentid",
            Self::Title => "title headline heading articletitle titel titre titulo título überschrift заголовок",
            Self::Text => {
                "text content body fulltext articletext articlebody articlecontent bodytext maintext plaintext rawtext \
                contents postcontent selftext paragraphs article story transcript abstract reviewtext review message \
                tweet post comment document inhalt texte contenu texto contenido текст summary description"
            }
            Self::Html => "html rawhtml htmlcontent contenthtml bodyhtml",
            Self::Published => {
                "published publishedat publisheddate publishdate publicationdate datepublished pubdate publishtime \
                publishedon date datetime createdat createdutc created postdate postedat posted timestamp datum fecha \
                дата year"
            }
            Self::Language => "language lang",
            Self::Links => "links",
            Self::Keywords => "keywords",
            Self::Author => "author",
            Self::Description => "description",
            Self::Picture => "picture",
        };
        names.split_whitespace()
    }

    /// A document has no column for the others, so they stay in its `fields` too.
    pub(crate) fn is_a_column(self) -> bool {
        self <= Self::Keywords
    }
}

/// As in `--column text=body`. With no name, no column has the role.
#[derive(Clone, Debug)]
pub(crate) struct Choice(pub(crate) Role, pub(crate) String);

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) = text.split_once('=').ok_or("write a field and its column, like text=body")?;
        let is_meant = |role: &Role| match plain_name(field).as_str() {
            "id" => *role == Role::Url,
            "date" => *role == Role::Published,
            name => name == role.name(),
        };
        let role = Role::ALL.into_iter().find(is_meant).ok_or_else(|| {
            format!("`{field}` is no field. Before the = comes one of {}", Role::ALL.map(Role::name).join(", "))
        })?;
        Ok(Self(role, column.trim().to_owned()))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Columns {
    chosen: Vec<Choice>,
}

impl Columns {
    pub(crate) fn new(chosen: Vec<Choice>) -> Self {
        Self { chosen }
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        let name = plain_name(name);
        self.chosen.iter().any(|choice| !name.is_empty() && plain_name(&choice.1) == name)
            || Role::ALL.iter().any(|role| role.names().any(|own| own == name))
    }

    /// A chosen column that none of these rows has.
    pub(crate) fn missing<'a>(&self, sample: impl Iterator<Item = &'a Cells> + Clone) -> Option<&str> {
        let is_there = |name: &str| sample.clone().flat_map(Cells::keys).any(|own| plain_name(own) == plain_name(name));
        self.chosen.iter().map(|choice| choice.1.as_str()).find(|name| !name.is_empty() && !is_there(name))
    }

    /// If no name says which column is the text, takes the one with the most prose. So it does if `content` holds only labels.
    pub(crate) fn guess_text<'a>(&mut self, sample: impl Iterator<Item = &'a Cells> + Clone) {
        let has_content = |(role, _): &(Role, &str)| matches!(role, Role::Text | Role::Html | Role::Keywords);
        let named = BTreeSet::from_iter(sample.clone().flat_map(|row| self.of(row)).filter(has_content));
        let is_sure = |(role, name): &(Role, &str)| *role != Role::Text || name.eq_ignore_ascii_case("text");
        if named.iter().any(is_sure) || self.chosen.iter().any(|choice| choice.0 == Role::Text) {
            return;
        }
        let words = |name: &str| {
            let cells = sample.clone().filter_map(|row| row.get(name)?.as_str());
            // Scripts without spaces have about two letters to a word.
            let words =
                |text: &str| text.split_whitespace().count().max(text.chars().filter(|c| *c > '\u{e00}').count() / 2);
            cells.map(words).sum::<usize>()
        };
        let free = sample.clone().take(1).flat_map(Cells::keys).filter(|name| !self.knows(name));
        let (least, of_named) =
            (PROSE_WORDS * sample.clone().count(), named.iter().map(|(_, name)| words(name)).sum::<usize>());
        let is_list = |(_, name): &(Role, &str)| sample.clone().any(|row| row.get(*name).is_some_and(Value::is_array));
        let prose = free.max_by_key(|name| words(name)).filter(|name| words(name) >= least.max(4 * of_named));
        let prose = prose.filter(|_| of_named < least && !named.iter().any(is_list));
        self.chosen.extend(prose.map(|name| Choice(Role::Text, name.clone())));
    }

    /// For each role that the row fills, the name of its column.
    pub(crate) fn of<'a>(&self, row: &'a Cells) -> Vec<(Role, &'a str)> {
        let filled = row.iter().filter(|(_, cell)| is_filled(cell));
        let filled = Vec::from_iter(filled.map(|(name, _)| (plain_name(name), name.as_str())));
        let named = |wanted: &str| filled.iter().find(|(name, _)| name == wanted).map(|(_, written)| *written);
        let is_free = |name: &&str| self.chosen.iter().all(|choice| plain_name(&choice.1) != *name);
        let column = |role: Role| match self.chosen.iter().rfind(|choice| choice.0 == role) {
            Some(choice) => named(&plain_name(&choice.1)).filter(|_| !choice.1.is_empty()),
            // A summary must not take the place of a page's HTML.
            None if role == Role::Text && Role::Html.names().any(|name| named(name).is_some()) => named("text"),
            None => role.names().filter(is_free).find_map(named),
        };
        Role::ALL.into_iter().filter_map(|role| Some((role, column(role)?))).collect()
    }
}

/// Databases, R and spreadsheets each have their word for a missing value.
fn is_filled(cell: &Value) -> bool {
    match cell {
        Value::String(text) if text.len() > 20 => !text.trim().is_empty(),
        Value::Object(_) => false,
        _ => text_of(cell).is_some_and(|text| !matches!(&*text, "NULL" | "null" | "NA" | "N/A" | "#N/A" | "\\N")),
    }
}
