//! Questions about the use of words: `frequency`, `concordance`, `collocates` and `keyness`. They read the index.

mod collocates;
mod concordance;
mod contexts;
mod frequency;
mod keyness;
mod listing;
mod named;
mod part;
mod pattern;
mod places;
pub(crate) mod settings;
mod tally;

use anyhow::Result;

pub(crate) use listing::Listing;
pub(crate) use named::Kind;

use crate::engine::Engine;
use crate::store::again_if_gone;
use part::Corpus;
use settings::Question;

pub(crate) async fn answer(job: &Engine, question: &Question) -> Result<Listing> {
    question.check()?;
    again_if_gone(async || {
        let mut corpus = Corpus::open(job).await?;
        let listing = match question {
            Question::Frequency(settings) => frequency::list(&mut corpus, settings).await?,
            Question::Concordance(settings) => concordance::list(&mut corpus, settings).await?,
            Question::Collocates(settings) => collocates::list(&mut corpus, settings).await?,
            Question::Keyness(settings) => keyness::list(&mut corpus, settings).await?,
        };
        Ok(Listing { notes: corpus.notes, ..listing })
    })
    .await
}
