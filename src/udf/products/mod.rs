//! `bag_products('units', 'words')`: the sparse product of tables of bags with themselves, past its diagonal.
//!
//! It is Gustavson's product. An index leads from each word to the bags that have it, and the rest of those
//! bags is added up in a dense array. The bags of `units` must fit in memory; the result never has to.

mod index;
mod linked;
mod slots;
mod sums;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use arrow::array::{ArrayRef, BinaryViewBuilder, Int64Array, RecordBatch};
use arrow::datatypes::{DataType, Schema, SchemaRef};
use datafusion::catalog::streaming::StreamingTable;
use datafusion::catalog::{Session, TableFunctionArgs, TableFunctionImpl, TableProvider};
use datafusion::common::{Result, exec_datafusion_err, exec_err, plan_datafusion_err, plan_err};
use datafusion::execution::SessionState;
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::{DataFrame, SessionContext};
use futures::future::BoxFuture;
use futures::{Stream, stream};
use tokio::sync::OnceCell;

pub(crate) use linked::LinkedBags;

use super::doc::Doc;
use super::fields;
use crate::engine::{BATCH_BYTES, Lazy};
use index::Index;
use linked::{Pages, Reach};
use slots::Words;
use sums::Sums;

pub(super) const DOC: Doc = Doc::internal(
    "bag_products('bags', …, 'words')",
    "A table with each `source` word, the `bag` of what it shares with each later word, and the number of those \
     `pairs`. Over all bags of the named tables, it adds up the one word's amount times the other's, channel by \
     channel. For `links` the source's amount is its `pages`, and for `link_evidence` its `page_evidence`. Only the \
     ids in the last table count.",
);

static SCHEMA: LazyLock<SchemaRef> = LazyLock::new(|| {
    Arc::new(Schema::new(fields([
        ("source", DataType::Int64),
        ("bag", DataType::BinaryView),
        ("pairs", DataType::Int64),
    ])))
});

#[derive(Debug)]
pub(super) struct BagProducts;

impl TableFunctionImpl for BagProducts {
    fn call_with_args(&self, call: TableFunctionArgs) -> Result<Arc<dyn TableProvider>> {
        let name = |argument: &Expr| Some(argument.as_literal()?.try_as_str()??.to_owned());
        match call.exprs().iter().map(name).collect::<Option<Vec<_>>>().as_deref() {
            Some([units @ .., words]) if !units.is_empty() => {
                Ok(Arc::new(Products { units: units.to_vec(), words: words.clone() }))
            }
            _ => plan_err!("bag_products takes the names of tables with `bag` and of one with `id`, in single quotes"),
        }
    }
}

#[derive(Debug)]
struct Products {
    units: Vec<String>,
    words: String,
}

impl TableProvider for Products {
    fn schema(&self) -> SchemaRef {
        Arc::clone(&SCHEMA)
    }

    fn table_type(&self) -> TableType {
        TableType::Temporary
    }

    // Not `#[async_trait]`: under these bounds, rustc would spend seconds on proving that a `DataFrame` is `Send`.
    fn scan<'a: 'f, 'b: 'f, 'c: 'f, 'd: 'f, 'f>(
        &'a self,
        session: &'b dyn Session,
        projection: Option<&'c Vec<usize>>,
        _: &'d [Expr],
        _: Option<usize>,
    ) -> BoxFuture<'f, Result<Arc<dyn ExecutionPlan>>> {
        self.plan(session, projection)
    }
}

impl Products {
    fn plan<'a>(
        &'a self,
        session: &'a dyn Session,
        projection: Option<&'a Vec<usize>>,
    ) -> BoxFuture<'a, Result<Arc<dyn ExecutionPlan>>> {
        Box::pin(async move {
            let state =
                session.as_any().downcast_ref::<SessionState>().ok_or_else(|| plan_datafusion_err!("no session"))?;
            let context = SessionContext::new_with_state(state.clone());
            let (mut units, mut pages) = (None::<DataFrame>, None);
            for name in &self.units {
                if let Some(LinkedBags(held)) = context.table_provider(name).await?.downcast_ref() {
                    pages = Some(Arc::clone(held));
                } else {
                    let own = context.table(name).await?.select_columns(&["bag"])?;
                    units = Some(if let Some(earlier) = units { earlier.union(own)? } else { own });
                }
            }
            let (words, next_word) = (context.table(&self.words).await?, AtomicUsize::new(0));
            let product = Arc::new(Product { units, pages, words, loaded: OnceCell::new(), next_word });
            lanes(session, projection, self.schema(), move || Arc::clone(&product).rows()).await
        })
    }
}

/// A plan with one such stream for each core.
fn lanes<'a, S: Stream<Item = Result<RecordBatch>> + Send + 'static>(
    session: &'a dyn Session,
    projection: Option<&'a Vec<usize>>,
    schema: SchemaRef,
    rows: impl Fn() -> S + Clone + Send + Sync + 'static,
) -> BoxFuture<'a, Result<Arc<dyn ExecutionPlan>>> {
    let lane = |_| {
        let rows = rows.clone();
        Lazy::partition(Arc::clone(&schema), move |_| rows())
    };
    let lanes = (0..session.config().target_partitions()).map(lane).collect();
    Box::pin(async move { StreamingTable::try_new(schema, lanes)?.scan(session, projection, &[], None).await })
}

/// One run. Each lane takes the next word that none has taken, so its rows are in order and no core waits.
struct Product {
    units: Option<DataFrame>,
    pages: Option<Arc<Pages>>,
    words: DataFrame,
    loaded: OnceCell<(Words, Option<Index>)>,
    next_word: AtomicUsize,
}

impl Product {
    fn rows(self: Arc<Self>) -> impl Stream<Item = Result<RecordBatch>> {
        stream::try_unfold((self, None), async |(product, mut lane)| {
            let (words, index) = product.loaded.get_or_try_init(|| product.load()).await?;
            let (sums, reach) = lane.get_or_insert_with(|| (Sums::new(words), Reach::default()));
            let (mut rows, mut pairs) = (Rows::default(), Vec::new());
            while !rows.is_full() {
                let word = product.next_word.fetch_add(1, Ordering::Relaxed);
                let Some(id) = words.ids.get(word) else { break };
                index.iter().for_each(|index| index.add_products(word, sums, |_, _| {}));
                product.pages.iter().for_each(|pages| pages.add_products(word, sums, reach));
                let found = sums.take_into(words, word, &mut rows.bags);
                pairs.extend((found > 0).then_some(found as i64));
                rows.end((*id).into())?;
            }
            // Leases and signals share these threads.
            tokio::task::yield_now().await;
            let pairs: ArrayRef = Arc::new(Int64Array::from(pairs));
            Ok(rows.finish(SCHEMA.clone(), [pairs])?.map(|batch| (batch, (product, lane))))
        })
    }

    async fn load(&self) -> Result<(Words, Option<Index>)> {
        let words = Words::load(self.words.clone()).await?;
        if self.pages.as_ref().is_some_and(|pages| pages.words != words) {
            return exec_err!("a product of `page_bags` has to be over the words of `vocabulary`");
        }
        let index = match self.units.clone() {
            Some(units) => Some(Index::build(units, &words).await?),
            None => None,
        };
        Ok((words, index))
    }
}

/// A batch of ids with their bags, which share one buffer.
struct Rows {
    ids: Vec<i64>,
    bags: Vec<u8>,
    ends: Vec<u32>,
}

impl Default for Rows {
    fn default() -> Self {
        Self { ids: Vec::new(), bags: Vec::with_capacity(2 * BATCH_BYTES), ends: vec![0] }
    }
}

impl Rows {
    fn is_full(&self) -> bool {
        self.bags.len() >= BATCH_BYTES
    }

    /// Makes a row of what was added to `bags` since the last one, unless that is nothing.
    fn end(&mut self, id: i64) -> Result<()> {
        let end =
            u32::try_from(self.bags.len()).map_err(|_| exec_datafusion_err!("too many bag items in one batch"))?;
        if self.ends.last() != Some(&end) {
            self.ids.push(id);
            self.ends.push(end);
        }
        Ok(())
    }

    fn finish(self, schema: SchemaRef, more: impl IntoIterator<Item = ArrayRef>) -> Result<Option<RecordBatch>> {
        if self.ids.is_empty() {
            return Ok(None);
        }
        let mut column = BinaryViewBuilder::with_capacity(self.ids.len());
        let block = column.append_block(self.bags.into());
        self.ends.windows(2).try_for_each(|ends| column.try_append_view(block, ends[0], ends[1] - ends[0]))?;
        let columns: [ArrayRef; 2] = [Arc::new(Int64Array::from(self.ids)), Arc::new(column.finish())];
        Ok(Some(RecordBatch::try_new(schema, columns.into_iter().chain(more).collect())?))
    }
}
