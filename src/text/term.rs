//! What a scan makes of a text: terms, and tokens that are their uses.

use std::borrow::Cow;
use std::ops::Range;

use super::spelling::solid;
use super::tokens::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Content,
    Function,
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Lower,
    Capital,
    Upper,
}

/// One spelling in one language. It is in lower case, unless capitals make it another word.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) form: String,
    /// What it surely shares with the other forms of its word.
    pub(super) key: String,
    /// What it probably shares with them, where that is not the key.
    pub(super) stem: Option<String>,
    pub(super) language: &'static str,
    pub(super) role: Role,
    /// The spelling that the user chose for it.
    pub(super) chosen: Option<String>,
}

impl Term {
    pub(super) fn new(form: String, key: String, language: &'static str, role: Role) -> Self {
        Self { form, key, stem: None, language, role, chosen: None }
    }

    pub(super) fn stem(&self) -> &str {
        self.stem.as_deref().unwrap_or(&self.key)
    }

    /// Its part of a phrase's key. `query planning` is no `query plan`, so English folds only plurals there.
    pub(super) fn in_phrase(&self) -> Cow<'_, str> {
        let is_participle = || self.form.ends_with("ing") || self.form.ends_with("ed");
        if self.language == "en" && is_participle() { solid(&self.form) } else { self.stem().into() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) term: usize,
    pub(super) case: Case,
    pub(super) gap: Gap,
    /// In its block's unified text.
    pub(super) span: Range<usize>,
}
