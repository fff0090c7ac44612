//! The steps of `sql/score/`: passages, evidence, similarity, and what is made from the scores.

use anyhow::Result;
use datafusion::common::ScalarValue;
use serde::Deserialize;

use super::ranges::{Product, Ranges};
use super::{Build, communities, embedding};
use crate::engine::{self, Engine, sql_file};
use crate::settings::{Ingredient, RELATED_PER_WORD};
use crate::text::WordRules;

/// From this size on, two words must share two passages to be each other's context.
const MANY_DOCUMENTS: u64 = 1_000;

/// With fewer passages to a document, as in a citation network, links are much of the evidence.
const PASSAGES_OF_PROSE: u64 = 5;

impl Build {
    pub(super) async fn score(&mut self, rules: &WordRules) -> Result<()> {
        let passages = self.weigh(rules).await?;
        self.snapshot.pruning.must_meet &= passages >= PASSAGES_OF_PROSE * self.snapshot.documents;
        let ranges = self.plan().await?;
        self.add_vectors(&ranges).await?;
        self.engine.add_step(sql_file!("score/nodes"), &[]).await?;
        let together = vec![("min_together", i64::from(self.snapshot.pruning.must_meet).into())];
        self.write_edges(&ranges, sql_file!("score/scored"), [self.switches(), together].concat()).await?;
        self.engine.forget(&["units", "members", "passages", "nodes"])?;

        self.keep(sql_file!("score/related"), &[("limit", i64::from(RELATED_PER_WORD).into())]).await?;
        self.engine.add_step(sql_file!("score/ties"), &[]).await?;
        communities::find(&self.engine).await?;
        self.keep(sql_file!("score/communities"), &[]).await
    }

    /// `$with_links` and the like, which are true unless `--without` names them.
    fn switches(&self) -> Vec<(&'static str, ScalarValue)> {
        let switch = |part: &Ingredient| (part.parameter(), (!self.snapshot.without.contains(part)).into());
        <Ingredient as clap::ValueEnum>::value_variants().iter().map(switch).collect()
    }

    /// Leaves `vocabulary`, `units` and their `margins` in the engine. Returns the number of passages.
    async fn weigh(&self, rules: &WordRules) -> Result<u64> {
        let (engine, switches, pruning) = (&self.engine, self.switches(), self.snapshot.pruning);
        let reader = engine.fork(Engine::page_config()).await?;
        let settings =
            [("lexicon", lexicon_text(engine).await?.into()), ("rules", serde_json::to_string(rules)?.into())];
        reader.add_step(sql_file!("score/sentences"), &settings).await?;
        engine.share(&reader, &["sentences"]).await?;

        engine.add_step(sql_file!("score/page_weights"), &switches).await?;
        engine.add_step(sql_file!("score/stale"), &switches).await?;
        let passages = engine.add_step(sql_file!("score/passages"), &switches).await?;
        let limits = [
            ("min_pages", i64::from(pruning.min_pages).into()),
            ("or_passages", pruning.or_passages.map(i64::from).into()),
        ];
        engine.add_step(sql_file!("score/vocabulary"), &limits).await?;
        engine.add_step(sql_file!("graph/page_words"), &[]).await?;
        engine.add_view(sql_file!("graph/page_bags"), &[]).await?;
        engine.add_view(sql_file!("score/page_evidence"), &switches).await?;
        engine.add_step(sql_file!("score/units"), &[]).await?;
        engine.add_step(sql_file!("score/margins"), &[]).await?;
        engine.add_step(sql_file!("score/overlaps"), &[]).await?;
        engine.forget(&["sentences", "page_evidence"])?;
        Ok(passages)
    }

    async fn add_vectors(&mut self, ranges: &Ranges) -> Result<()> {
        let least: i64 = if self.snapshot.documents < MANY_DOCUMENTS { 1 } else { 2 };
        let parameters = vec![("min_passages", least.into())];
        let product = Product { job: "contexts", files: vec![sql_file!("score/contexts")], parameters };
        let contexts = match self.snapshot.without.contains(&Ingredient::Similarity) {
            true => Vec::new(),
            false => ranges.collect(&self.engine, product).await?,
        };
        let directions = tokio::task::spawn_blocking(move || embedding::directions(contexts)).await??;
        self.engine.add_batch("directions", directions)?;
        self.keep(sql_file!("score/vectors"), &[]).await
    }
}

async fn lexicon_text(engine: &Engine) -> Result<String> {
    #[derive(Deserialize)]
    struct Text {
        text: String,
    }
    Ok(engine::only_row::<Text>(engine.query(sql_file!("score/lexicon_text"), &[]).await?).await?.text)
}
