//! The files of `sql/`, compiled into the binary.

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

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

    /// The name by which later files read this one's rows.
    pub(crate) fn name(self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }

    pub(super) fn text(self) -> &'static str {
        self.text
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
        let name = format!("{}.sql", String::deserialize(input)?);
        let found = || {
            let file = FILES.get_file(&name)?;
            Some(Self { path: file.path().to_str()?.strip_suffix(".sql")?, text: file.contents_utf8()? })
        };
        found().ok_or_else(|| de::Error::custom(format!("there is no sql/{name}")))
    }
}

/// `sql_file!("graph/edges")` is `sql/graph/edges.sql`. A wrong path does not compile.
macro_rules! sql_file {
    ($path:literal) => {
        $crate::engine::SqlFile::new($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/", $path, ".sql")))
    };
}

pub(crate) use sql_file;
