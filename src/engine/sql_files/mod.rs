//! The files of `sql/`, compiled into the binary. `sql/README.md` describes their headers and macros.

mod header;
mod macros;

use anyhow::{Context, Result};
use include_dir::{Dir, File, include_dir};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub(crate) use header::{Header, Materialize};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/sql");

#[derive(Clone, Copy, Debug)]
pub(crate) struct SqlFile {
    path: &'static str,
    text: &'static str,
}

impl SqlFile {
    pub(crate) const fn new(path: &'static str, text: &'static str) -> Self {
        Self { path, text }
    }

    fn of(file: &'static File) -> Option<Self> {
        Some(Self { path: file.path().to_str()?.strip_suffix(".sql")?, text: file.contents_utf8()? })
    }

    pub(crate) fn find(path: &str) -> Result<Self> {
        FILES.get_file(format!("{path}.sql")).and_then(Self::of).with_context(|| format!("there is no sql/{path}.sql"))
    }

    /// Those of its subfolders are left out.
    pub(crate) fn in_folder(folder: &str) -> impl Iterator<Item = Self> + use<> {
        FILES.get_dir(folder).into_iter().flat_map(Dir::files).filter_map(Self::of)
    }

    /// The name by which later files read this one's rows.
    pub(crate) fn name(self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    /// The name of its folder in a store. Released stores fix it, while the file may be renamed.
    pub(crate) fn stored_name(self) -> &'static str {
        header::words(self.text, "stored_as").next().unwrap_or(self.name())
    }

    pub(crate) fn header(self) -> Result<Header> {
        Header::parse(self.text).with_context(|| format!("in the header of {self}"))
    }

    /// Without its comments, and with its macros written out. It is empty for a step that is all Rust.
    pub(crate) fn sql(self) -> Result<String> {
        expand_macros(self.text).with_context(|| format!("in {self}"))
    }
}

pub(crate) fn expand_macros(text: &str) -> Result<String> {
    macros::expand(text, &|name| {
        let file = SqlFile::find(&format!("macros/{name}"))?;
        Ok((file.header()?.takes, file.text))
    })
}

impl std::fmt::Display for SqlFile {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "sql/{}.sql", self.path)
    }
}

/// By its path, since an executor is the same build and has the same files.
impl Serialize for SqlFile {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.path.serialize(output)
    }
}

impl<'de> Deserialize<'de> for SqlFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::find(&String::deserialize(input)?).map_err(de::Error::custom)
    }
}

/// `sql_file!("queries/related")` is `sql/queries/related.sql`. A wrong path does not compile.
macro_rules! sql_file {
    ($path:literal) => {
        $crate::engine::SqlFile::new($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/", $path, ".sql")))
    };
}

pub(crate) use sql_file;
