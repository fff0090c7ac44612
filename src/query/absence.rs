//! Why a word is not in a graph.

use anyhow::Result;
use serde::Deserialize;

use crate::base::report::count;
use crate::base::suggest::did_you_mean;
use crate::engine::{self, Engine, Tuning, sql_file};
use crate::store::manifest::Snapshot;
use crate::tables::{Catalog, Table};
use crate::text::{Speller, fold};

/// To read more for the sake of a message would take too long.
const MOST_DOCUMENTS_READ: u64 = 20_000;

#[derive(Deserialize)]
struct Found {
    documents: u64,
    #[serde(default)]
    counted: u64,
}

/// `known` are the graph's words, the commonest first.
pub(crate) fn complaint(
    typed: &str,
    reason: &str,
    speller: &Speller,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    // A function word or a number is no typing mistake.
    let hint =
        if speller.why_no_word(typed).is_some() { String::new() } else { did_you_mean(&fold(typed, None), known) };
    format!("`{typed}` is not in the graph. {reason}{hint}")
}

/// Only if it `may_read` the documents can it tell a word that they lack from one that is no keyword.
pub(crate) async fn reason(
    job: &Engine,
    snapshot: &Snapshot,
    speller: &Speller,
    typed: &str,
    may_read: bool,
) -> Result<String> {
    if let Some(reason) = speller.why_no_word(typed) {
        return Ok(reason.to_owned());
    }
    let engine = job.fresh(Tuning::AsWritten);
    let mut catalog = Catalog::of_snapshot(&engine, snapshot);
    let extraction = catalog.extraction().await?;
    for table in [Table::Documents, Table::Keywords] {
        catalog.add(table).await?;
    }
    engine.add_selected_of(snapshot).await?;
    engine.add_stored_step(sql_file!("1_extract/word_forms"), &extraction.folder()).await?;
    engine.add_matching("their_forms", "word_forms", "form", &speller.spellings(typed)).await?;
    let Found { documents, counted } =
        engine::only_row(engine.query(sql_file!("queries/keyword_pages"), &[]).await?).await?;
    if counted > 0 {
        let (pages, least) = (count(counted, "page"), snapshot.pruning.min_pages);
        return Ok(format!("It is a keyword of {pages}, and this graph needs {least} (--min-pages)."));
    } else if documents > 0 {
        return Ok("It is a keyword only of duplicates, or of documents that this snapshot leaves out.".to_owned());
    } else if !may_read || extraction.sizes.documents > MOST_DOCUMENTS_READ {
        return Ok("It is a keyword of no document.".to_owned());
    }
    reason_in_the_texts(&engine, speller, typed).await
}

async fn reason_in_the_texts(engine: &Engine, speller: &Speller, typed: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Phrase {
        keyword: String,
    }
    let documents_with = async |phrase: &str| {
        let parameters = [("phrase", phrase.replace('\n', " ").into()), ("pattern", speller.pattern(phrase).into())];
        let query = engine.tuned(Tuning::Pages).query(sql_file!("queries/documents_with"), &parameters).await?;
        anyhow::Ok(engine::only_row::<Found>(query).await?.documents)
    };
    let found = documents_with(typed).await?;
    let (documents, word) = (count(found, "document"), fold(typed, None));
    if found == 0 {
        return Ok("No document has it.".to_owned());
    } else if word.contains(' ') {
        return Ok(format!("It is in {documents}, but none has it as a term of its own. --keep-words makes it one."));
    }
    let phrases = engine.query(sql_file!("queries/phrase_with"), &[("word", word.into())]).await?;
    if let Some(Phrase { keyword }) = engine::rows(phrases).await?.pop()
        && 2 * documents_with(&keyword).await? > found
    {
        return Ok(format!("It is in {documents}, but mostly as a part of `{keyword}`. --keep-words makes it a word."));
    }
    Ok(format!(
        "It is in {documents} in some form, but is a keyword of none. --keep-words favours it, and --keywords takes more."
    ))
}
