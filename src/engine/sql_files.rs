//! The files of `sql/`, compiled into the binary.

#[derive(Clone, Copy)]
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

/// `sql_file!("graph/edges")` is `sql/graph/edges.sql`. A wrong path does not compile.
macro_rules! sql_file {
    ($path:literal) => {
        $crate::engine::SqlFile::new($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sql/", $path, ".sql")))
    };
}
pub(crate) use sql_file;
