//! What each function says of itself. `docs/functions.md` is generated from it.

use datafusion::logical_expr::{DocSection, Documentation};

pub(super) const PUBLIC: DocSection =
    DocSection { include: true, label: "For your queries", description: Some("These keep working in later releases.") };
pub(super) const INTERNAL: DocSection = DocSection {
    include: true,
    label: "For the dataflow",
    description: Some("The files of `sql/` call these. You can too, but the bytes that they pack may change."),
};

#[derive(Clone, Copy)]
pub(super) struct Doc {
    section: &'static DocSection,
    /// A call, with the optional arguments in brackets.
    syntax: &'static str,
    description: &'static str,
}

impl Doc {
    pub(super) const fn public(syntax: &'static str, description: &'static str) -> Self {
        Self { section: &PUBLIC, syntax, description }
    }

    pub(super) const fn internal(syntax: &'static str, description: &'static str) -> Self {
        Self { section: &INTERNAL, syntax, description }
    }

    pub(super) fn name(self) -> &'static str {
        self.syntax.split('(').next().unwrap_or(self.syntax)
    }

    pub(super) fn documentation(self) -> Documentation {
        Documentation::builder(self.section.clone(), self.description, self.syntax).build()
    }
}
