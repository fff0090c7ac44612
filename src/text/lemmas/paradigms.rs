//! The endings that go together in a language, from `data/paradigms/`.

use std::sync::OnceLock;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::Entry;
use super::analysis::{Analysis, Kind};
use crate::text::expand;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/data/paradigms");

/// A shorter stem fits too many words.
const SHORTEST_STEM: usize = 3;

struct Paradigm {
    base: String,
    /// In German, whether its words have a capital.
    has_capital: Option<bool>,
    /// Its endings are whole words, which only a prefix may come before.
    is_irregular: bool,
    is_sure: bool,
    /// How much of the base's ending is as good as stem.
    shared_letters: usize,
    /// Its forms belong to their verb, though a dictionary may list them apart.
    is_participle: bool,
}

#[derive(Default)]
pub(super) struct Paradigms {
    all: Vec<Paradigm>,
    by_ending: FxHashMap<String, Vec<usize>>,
    prefixes: Vec<String>,
}

impl Paradigms {
    pub(super) fn of(language: &str) -> Option<&'static Self> {
        static LOADED: OnceLock<Vec<(&str, Paradigms)>> = OnceLock::new();
        let load = |file: &'static include_dir::File| {
            Some((file.path().file_stem()?.to_str()?, Self::parse(file.contents_utf8()?)))
        };
        let all = LOADED.get_or_init(|| {
            FILES
                .files()
                .filter(|file| file.path().extension().is_some_and(|own| own == "txt"))
                .filter_map(load)
                .collect()
        });
        all.iter().find(|(own, _)| *own == language).map(|(_, paradigms)| paradigms)
    }

    /// `data/paradigms/README.md` has the format.
    fn parse(text: &str) -> Self {
        let mut parsed = Self::default();
        for (kind, rest) in text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' ')) {
            let endings: Vec<String> =
                rest.split_whitespace().flat_map(expand).map(|own| own.replace('-', "")).collect();
            if kind == "prefixes" {
                parsed.prefixes.extend(endings);
                continue;
            }
            let has_capital = Some(kind.contains("capital")).filter(|has| *has || kind.contains("lower"));
            for ending in &endings {
                parsed.by_ending.entry(ending.clone()).or_default().push(parsed.all.len());
            }
            let length = endings[0].chars().count();
            let shared_letters =
                if has_capital == Some(true) && length >= SHORTEST_STEM { length } else { (length / 2).min(2) };
            parsed.all.push(Paradigm {
                base: endings[0].clone(),
                has_capital,
                is_irregular: kind.contains("irregular"),
                is_sure: kind.contains("irregular") || kind.contains("sure"),
                shared_letters,
                is_participle: kind.contains("participle"),
            });
        }
        parsed
    }

    pub(super) fn is_irregular(&self, analysis: &Analysis) -> bool {
        self.all[analysis.paradigm].is_irregular
    }

    pub(super) fn is_participle(&self, analysis: &Analysis) -> bool {
        self.all[analysis.paradigm].is_participle
    }

    pub(super) fn analyses(&self, entry: &Entry) -> Vec<Analysis> {
        self.analyses_of(&entry.solid, entry.has_capital())
    }

    pub(super) fn analyses_of(&self, form: &str, has_capital: Option<bool>) -> Vec<Analysis> {
        let mut found = Vec::new();
        for (mark, word) in self.variants(form) {
            for (letters, at) in word.char_indices().map(|(at, _)| at).chain([word.len()]).enumerate() {
                let (stem, ending) = word.split_at(at);
                let fitting = match mark {
                    "" => self.by_ending.get(ending),
                    _ => self.by_ending.get(&format!("{mark}{ending}")),
                };
                for &paradigm in fitting.into_iter().flatten() {
                    let own = &self.all[paradigm];
                    let has_stem = match own.is_irregular {
                        true => stem.is_empty() || self.prefixes.iter().any(|prefix| prefix == stem),
                        false => letters + own.shared_letters >= SHORTEST_STEM,
                    };
                    if has_stem && own.has_capital.zip(has_capital).is_none_or(|(wanted, found)| wanted == found) {
                        let kind = if own.is_sure { Kind::Sure } else { Kind::Likely };
                        found.push(Analysis { lemma: format!("{stem}{}", own.base), paradigm, kind });
                    }
                }
            }
        }
        found
    }

    /// The form itself, and the form without what German puts inside a word, each with the mark that its endings then have.
    fn variants(&self, form: &str) -> Vec<(&'static str, String)> {
        let mut variants = vec![("", form.to_owned())];
        if !self.by_ending.contains_key("ge~t") {
            return variants;
        }
        if let Some((at, umlaut)) = form.char_indices().rfind(|(_, c)| "äöü".contains(*c)) {
            let (rest, plain) = (
                &form[at + umlaut.len_utf8()..],
                ['a', 'o', 'u']["äöü".chars().position(|c| c == umlaut).unwrap_or(0)],
            );
            variants.push(("¨", format!("{}{plain}{rest}", &form[..at])));
        }
        for prefix in self.prefixes.iter().map(String::as_str).chain([""]) {
            for (mark, infix) in [("ge~", "ge"), ("zu~", "zu")].into_iter().take(if prefix.is_empty() { 1 } else { 2 })
            {
                let rest = form.strip_prefix(prefix).and_then(|rest| rest.strip_prefix(infix));
                variants.extend(rest.map(|rest| (mark, format!("{prefix}{rest}"))));
            }
        }
        variants
    }
}
