//! The steps of `sql/score/`: passages, evidence, similarity, and what is made from the scores.

use anyhow::Result;
use datafusion::common::ScalarValue;

use super::product::{self, Pairs, Product};
use super::{Build, PAGE_BAGS, communities, embedding};
use crate::engine::{Action, Engine, Tuning, sql_file};
use crate::store::Access;
use crate::store::manifest::Ingredient;
use crate::tables::RELATED_PER_WORD;
use crate::text::WordRules;

/// From this size on, two words must share two passages to be each other's context.
const MANY_DOCUMENTS: u64 = 1_000;

/// With fewer passages to a document, as in a citation network, links are much of the evidence.
const PASSAGES_OF_PROSE: u64 = 5;

const UNITS: &[&str] = &["passages", PAGE_BAGS];

impl Build {
    pub(super) async fn score(&mut self, rules: &WordRules) -> Result<()> {
        let passages = self.weigh(rules).await?;
        self.snapshot.has_index = true;
        self.snapshot.pruning.must_meet &= passages >= PASSAGES_OF_PROSE * self.snapshot.documents;
        let product = Product::prepare(&self.engine, UNITS).await?;
        self.add_vectors(&product).await?;
        self.engine.add_step(sql_file!("score/nodes"), &[]).await?;
        let together = vec![("min_together", i64::from(self.snapshot.pruning.must_meet).into())];
        let (file, parameters) = (sql_file!("score/scored"), [self.switches(), together].concat());
        self.write_edges(product, Pairs { units: UNITS, file, tables: &["nodes", "overlaps"], parameters }).await?;
        self.engine.delete_steps(&["nodes"]).await?;

        self.keep(sql_file!("score/related"), &[("limit", i64::from(RELATED_PER_WORD).into())]).await?;
        self.engine.add_step(sql_file!("score/ties"), &[]).await?;
        communities::find(&self.engine).await?;
        self.keep(sql_file!("score/communities"), &[]).await
    }

    /// `$with_links` and the like, which are true unless `--without` names them.
    fn switches(&self) -> Vec<(&'static str, ScalarValue)> {
        let names = [
            "with_passages",
            "with_pages",
            "with_links",
            "with_similarity",
            "with_headings",
            "with_hub_damping",
            "with_host_damping",
            "with_repeat_damping",
        ];
        names.into_iter().zip(Ingredient::ALL.map(|part| (!self.snapshot.without.contains(&part)).into())).collect()
    }

    /// Leaves `vocabulary`, the units and their `margins` in the engine. Returns the number of passages.
    async fn weigh(&self, rules: &WordRules) -> Result<u64> {
        let (engine, switches, pruning) = (&self.engine, self.switches(), self.snapshot.pruning);
        let reader = engine.fork(Tuning::Pages, &["corpus", "documents"]).await?;
        let settings =
            [("lexicon", engine.lexicon_text().await?.into()), ("rules", serde_json::to_string(rules)?.into())];
        reader.add_step(sql_file!("score/sentences"), &settings).await?;
        reader.add_step(sql_file!("score/page_weights"), &switches).await?;
        let counter = reader.fork(Tuning::AsWritten, &["sentences"]).await?;
        counter.add_step(sql_file!("score/stale"), &switches).await?;
        reader.share(&counter, &["stale"]).await?;
        drop(counter);
        let passages = reader.add_step(sql_file!("score/passages"), &switches).await?;
        engine.share(&reader, &["passages"]).await?;

        let limits = [
            ("min_pages", i64::from(pruning.min_pages).into()),
            ("or_passages", pruning.or_passages.map(i64::from).into()),
        ];
        engine.add_step(sql_file!("score/vocabulary"), &limits).await?;
        self.write_index(&reader).await?;
        engine.add_step(sql_file!("graph/page_words"), &[]).await?;
        reader.share(engine, &["page_words", "link_ends"]).await?;
        reader.add_step(sql_file!("score/fresh_words"), &switches).await?;
        engine.share(&reader, &["fresh_words"]).await?;
        reader.delete_steps(&["sentences", "stale"]).await?;
        drop(reader);

        let views = [sql_file!("graph/page_bags"), sql_file!("score/page_evidence")].map(Action::view);
        let actions = [&views[..], &[Action::Send(sql_file!("score/units"))]].concat();
        self.add_page_bags(actions, &["fresh_words"], &switches).await?;
        product::add_units(engine, UNITS).await?;
        engine.add_step(sql_file!("score/margins"), &[]).await?;
        engine.forget(&["units"])?;
        engine.add_step(sql_file!("score/overlaps"), &[]).await?;
        Ok(passages)
    }

    /// Which passages use which word, so that quoting an edge reads only its own documents.
    async fn write_index(&self, reader: &Engine) -> Result<()> {
        let engine = self.engine.fork(Tuning::AsWritten, &["vocabulary", "corpus"]).await?;
        engine.share(reader, &["sentences"]).await?;
        engine.add_step(sql_file!("score/mentions"), &[]).await?;
        let files = [(sql_file!("score/word_index"), Access::Index), (sql_file!("score/page_index"), Access::Lookup)];
        for (file, access) in files {
            engine
                .add_stored(file.name(), engine.query(file, &[]).await?, self.snapshot.table(file.name()), access)
                .await?;
        }
        engine.delete_steps(&["mentions"]).await
    }

    async fn add_vectors(&mut self, product: &Product) -> Result<()> {
        let least = match self.snapshot.documents {
            _ if self.snapshot.without.contains(&Ingredient::Similarity) => i64::MAX,
            0..MANY_DOCUMENTS => 1,
            _ => 2,
        };
        let (file, parameters) = (sql_file!("score/contexts"), vec![("min_passages", least.into())]);
        let pairs = Pairs { units: &["passages"], file, tables: &["margins", "overlaps"], parameters };
        product.add_step(&self.engine, pairs).await?;
        embedding::add_directions(&self.engine).await?;
        self.keep(sql_file!("score/vectors"), &[]).await?;
        self.engine.delete_steps(&["contexts", "directions"]).await
    }
}
