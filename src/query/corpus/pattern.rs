//! What somebody typed, as the forms that each of its words may have in the corpus.

use anyhow::Result;
use datafusion::prelude::{col, lit};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::part::Corpus;
use super::settings::Matching;
use crate::base::display::shorten;
use crate::base::error::wrong_call;
use crate::base::suggest::did_you_mean;
use crate::engine::{self, sql_file};
use crate::text::{Type, fold, typed_words};

const LONGEST_PHRASE: usize = 30;
const FORMS_NAMED: usize = 8;
const WILDCARD: char = '*';

#[derive(Clone, Debug, Default)]
pub(super) struct Slot {
    pub(super) forms: FxHashSet<String>,
    /// If letter case counts.
    pub(super) written: Option<String>,
    /// A mark was typed before it, so the text may have one too.
    pub(super) may_follow_pause: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    /// What rows call it. Typed again, it finds the same.
    pub(super) label: String,
    pub(super) slots: Vec<Slot>,
}

#[derive(Deserialize)]
struct Spelling {
    spelling: String,
    word: String,
    is_form: bool,
}

#[derive(Deserialize)]
struct Form {
    word: String,
    form: String,
    is_participle: bool,
    uses: u64,
}

impl Corpus {
    /// It notes which forms a word stands for, and which words the corpus lacks.
    pub(super) async fn patterns(&mut self, typed: &[String], matching: Matching) -> Result<Vec<Pattern>> {
        let phrases = typed.iter().map(|own| self.words_of(own, matching)).collect::<Result<Vec<_>>>()?;
        let all_words = || phrases.iter().flatten().map(|(word, _)| word);
        self.engine.add_stored_step(sql_file!("index/index_spellings"), &self.index.folder()).await?;
        let spellings: Vec<Spelling> =
            self.matching("index_spellings", "spelling", all_words().flat_map(spellings_of)).await?;
        let mut forms: Vec<Form> = self.matching("index_forms", "word", spellings.iter().map(|own| &own.word)).await?;
        forms.sort_by(|a, b| b.uses.cmp(&a.uses).then_with(|| a.form.cmp(&b.form)));

        let mut patterns = Vec::new();
        for (typed, words) in typed.iter().zip(&phrases) {
            let mut pattern = Pattern { label: Vec::from_iter(typed.split_whitespace()).join(" "), slots: Vec::new() };
            for (word, may_follow_pause) in words {
                let (label, own) = match word.form.contains(WILDCARD) {
                    true => (word.form.clone(), self.forms_like(&word.form).await?),
                    false => forms_of(word, &spellings, &forms, matching, words.len() > 1),
                };
                if own.is_empty() {
                    self.note_absence(word).await?;
                } else if words.len() == 1 && own != [word.form.clone()] && matching == Matching::AnyForm {
                    let more = if own.len() > FORMS_NAMED {
                        format!(" and {} more", own.len() - FORMS_NAMED)
                    } else {
                        "".into()
                    };
                    self.notes
                        .push(format!("`{label}` stands for {}{more}.", own[..own.len().min(FORMS_NAMED)].join(", ")));
                }
                let written = (matching == Matching::AsWritten).then(|| word.written.clone());
                if words.len() == 1 {
                    pattern.label = written.clone().unwrap_or(label);
                }
                pattern.slots.push(Slot {
                    forms: own.into_iter().collect(),
                    written,
                    may_follow_pause: *may_follow_pause,
                });
            }
            patterns.push(pattern);
        }
        Ok(patterns)
    }

    pub(super) async fn pattern(&mut self, typed: &str, matching: Matching) -> Result<Pattern> {
        Ok(self.patterns(&[typed.to_owned()], matching).await?.remove(0))
    }

    fn words_of(&self, typed: &str, matching: Matching) -> Result<Vec<(Type, bool)>> {
        let has_wildcard = typed.contains(WILDCARD);
        let words = if has_wildcard { self.words_with_wildcards(typed) } else { typed_words(typed, &self.rules) };
        let problem = match words.len() {
            0 => "has no word: marks and addresses are none".to_owned(),
            _ if typed.contains('|') => "has a |, but there are no alternatives. Ask for each by itself".to_owned(),
            length if length > LONGEST_PHRASE => {
                format!("is longer than a phrase may be, which is {LONGEST_PHRASE} words")
            }
            _ if has_wildcard && matching == Matching::AsWritten => {
                "has a *, so its letter case cannot be matched".into()
            }
            _ if words.iter().any(|(own, _)| !own.form.contains(char::is_alphanumeric)) => {
                "has a * by itself. It stands for a part of a word, as in oil*".to_owned()
            }
            _ => return Ok(words),
        };
        Err(wrong_call(format!("`{}` {problem}.", shorten(typed, 60))))
    }

    /// The tokeniser would take a * for a mark.
    fn words_with_wildcards(&self, typed: &str) -> Vec<(Type, bool)> {
        let (is_mark, mut words, mut follows_mark) =
            (|c: char| !c.is_alphanumeric() && c != WILDCARD, Vec::new(), false);
        for piece in typed.split_whitespace() {
            let form = fold(piece.trim_matches(is_mark), self.index.language.as_deref());
            let mut own = match piece.contains(WILDCARD) {
                true => vec![(Type { form, ..Type::default() }, false)],
                false => typed_words(piece, &self.rules),
            };
            own.iter_mut().take(1).for_each(|first| first.1 = follows_mark || piece.starts_with(is_mark));
            follows_mark = piece.ends_with(is_mark);
            words.extend(own);
        }
        words
    }

    async fn matching<T: serde::de::DeserializeOwned>(
        &self,
        table: &str,
        column: &str,
        values: impl Iterator<Item = &String>,
    ) -> Result<Vec<T>> {
        self.engine.add_matching("matching", table, column, values).await?;
        engine::rows(self.engine.context().table("matching").await?).await
    }

    /// The commonest first.
    async fn forms_like(&self, wildcard: &str) -> Result<Vec<String>> {
        let like = wildcard.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_").replace(WILDCARD, "%");
        let found = self.engine.context().table("index_forms").await?.filter(col("form").like(lit(like)))?;
        let found = found.sort(vec![col("uses").sort(false, false), col("form").sort(true, false)])?;
        Ok(engine::rows::<Form>(found).await?.into_iter().map(|own| own.form).collect())
    }

    async fn note_absence(&mut self, word: &Type) -> Result<()> {
        #[derive(Deserialize)]
        struct Near {
            form: String,
        }
        /// Each takes a scan of the vocabulary.
        const MOST_HINTS: usize = 5;
        let mut hint = String::new();
        if self.notes.len() < MOST_HINTS && !word.form.contains(WILDCARD) {
            let query = self
                .engine
                .query(sql_file!("queries/corpus/near_forms"), &[("form", word.form.as_str().into())])
                .await?;
            hint = did_you_mean(&word.form, engine::rows::<Near>(query).await?.iter().map(|own| &own.form));
        }
        self.notes.push(format!("No document has `{}`.{hint}", word.form));
        Ok(())
    }
}

/// The most literal first. Only as it is written can `US` be told from `us`.
fn spellings_of(word: &Type) -> [&String; 3] {
    [&word.written, &word.form, &word.key]
}

/// What to call a typed word, and the forms that it stands for, the commonest first.
fn forms_of(
    typed: &Type,
    spellings: &[Spelling],
    forms: &[Form],
    matching: Matching,
    in_phrase: bool,
) -> (String, Vec<String>) {
    let known = |text: &String| spellings.iter().filter(|own| own.spelling == *text).max_by_key(|own| own.is_form);
    let Some(found) = spellings_of(typed).into_iter().find_map(known) else { return (typed.form.clone(), Vec::new()) };
    let family = || forms.iter().filter(|own| own.word == found.word);
    let itself = [&typed.written, &typed.form].into_iter().find_map(|text| family().find(|own| own.form == *text));
    let is_participle = itself.map_or(typed.is_participle, |own| own.is_participle);
    if matching != Matching::AnyForm || (in_phrase && is_participle) {
        return (
            itself.map_or(&typed.form, |own| &own.form).clone(),
            Vec::from_iter(itself.map(|own| own.form.clone())),
        );
    }
    // Where the corpus has only `ran`, that is what it calls the word.
    let label = if found.is_form { &found.word } else { &found.spelling };
    (label.clone(), family().filter(|own| !(in_phrase && own.is_participle)).map(|own| own.form.clone()).collect())
}
