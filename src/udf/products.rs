//! `bag_products('units', 'words')`: the sparse product of tables of bags with themselves, past its diagonal.
//!
//! It is Gustavson's product. An index leads from each word to the bags that have it, and the rest of those
//! bags is added up in a dense array. The bags of `units` must fit in memory; the result never has to.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use arrow::array::{AsArray, BinaryViewBuilder, Int64Array, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Int64Type, Schema, SchemaRef};
use datafusion::catalog::streaming::StreamingTable;
use datafusion::catalog::{Session, TableFunctionArgs, TableFunctionImpl, TableProvider};
use datafusion::common::{Result, exec_datafusion_err, plan_datafusion_err, plan_err};
use datafusion::execution::SessionState;
use datafusion::execution::memory_pool::{MemoryConsumer, MemoryReservation};
use datafusion::logical_expr::{Expr, TableType};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::prelude::{DataFrame, SessionContext};
use futures::future::BoxFuture;
use futures::{Stream, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::bag::{self, Scratch, Slot};
use super::doc::Doc;
use super::{bags, fields};
use crate::engine::{BATCH_BYTES, Lazy};

pub(super) const DOC: Doc = Doc::internal(
    "bag_products('bags', …, 'words')",
    "A table with each `source` word and the `bag` of what it shares with each later word. Over all bags \
             of the named tables, it adds up the one word's amount times the other's, channel by channel. For \
             `links` the source's amount is its `pages`, and for `link_evidence` its `page_evidence`. Only the \
             ids in the last table count.",
);

static SCHEMA: LazyLock<SchemaRef> =
    LazyLock::new(|| Arc::new(Schema::new(fields([("source", DataType::Int64), ("bag", DataType::BinaryView)]))));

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
            let mut units = context.table(&self.units[0]).await?.select_columns(&["bag"])?;
            for name in &self.units[1..] {
                units = units.union(context.table(name).await?.select_columns(&["bag"])?)?;
            }
            let product = Arc::new(Product {
                units,
                words: context.table(&self.words).await?.select_columns(&["id"])?,
                index: OnceCell::new(),
                next_word: AtomicUsize::new(0),
            });
            let lane = |_| {
                let product = Arc::clone(&product);
                Lazy::partition(self.schema(), move |_| Arc::clone(&product).rows())
            };
            let lanes = (0..session.config().target_partitions()).map(lane).collect();
            StreamingTable::try_new(self.schema(), lanes)?.scan(session, projection, &[], None).await
        })
    }
}

/// One run. Each lane takes the next word that none has taken, so its rows are in order and no core waits.
struct Product {
    units: DataFrame,
    words: DataFrame,
    index: OnceCell<Index>,
    next_word: AtomicUsize,
}

impl Product {
    fn rows(self: Arc<Self>) -> impl Stream<Item = Result<RecordBatch>> {
        stream::try_unfold((self, Scratch::default()), async |(product, mut scratch)| {
            let build = || Index::build(product.units.clone(), product.words.clone());
            let batch = product.next_batch(product.index.get_or_try_init(build).await?, &mut scratch)?;
            // Leases and signals share these threads.
            tokio::task::yield_now().await;
            Ok(batch.map(|batch| (batch, (product, scratch))))
        })
    }

    fn next_batch(&self, index: &Index, scratch: &mut Scratch) -> Result<Option<RecordBatch>> {
        let (mut sums, mut sources, mut ends) = (Vec::with_capacity(2 * BATCH_BYTES), Vec::new(), vec![0]);
        while sums.len() < BATCH_BYTES {
            let word = self.next_word.fetch_add(1, Ordering::Relaxed);
            let Some(&[start, end]) = index.starts.get(word..word + 2) else { break };
            index.add_products(&index.members[start..end], scratch)?;
            scratch.take_into(&mut sums);
            if ends.last() != Some(&offset(sums.len())?) {
                sources.push(word as i64);
                ends.push(offset(sums.len())?);
            }
        }
        if sources.is_empty() {
            return Ok(None);
        }
        let mut column = BinaryViewBuilder::with_capacity(sources.len());
        let block = column.append_block(sums.into());
        ends.windows(2).try_for_each(|ends| column.try_append_view(block, ends[0], ends[1] - ends[0]))?;
        Ok(Some(RecordBatch::try_new(
            SCHEMA.clone(),
            vec![Arc::new(Int64Array::from(sources)), Arc::new(column.finish())],
        )?))
    }
}

fn offset(bytes: usize) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| exec_datafusion_err!("too many bag items in one batch"))
}

/// The part of a bag from one of its words on.
#[derive(Clone, Copy, Default)]
struct Member {
    block: u32,
    start: u32,
    end: u32,
}

struct Index {
    /// The bags, one after the other, with only the wanted words.
    blocks: Vec<Block>,
    /// By word, and `starts` has each word's first.
    members: Vec<Member>,
    starts: Vec<usize>,
    _memory: MemoryReservation,
}

struct Block {
    items: Box<[u8]>,
    ends: Vec<u32>,
}

impl Index {
    async fn build(units: DataFrame, words: DataFrame) -> Result<Self> {
        let memory = MemoryConsumer::new("bag_products").register(units.task_ctx().memory_pool());
        let is_wanted = wanted(words).await?;
        let (mut blocks, mut starts) = (Vec::new(), vec![0; is_wanted.len() + 1]);
        let mut batches = units.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            let column = cast(batch.column(0), &DataType::BinaryView)?;
            let mut items = Vec::with_capacity(bags(&column).map(<[u8]>::len).sum());
            let (mut ends, mut members) = (vec![0], 0);
            for whole in bags(&column) {
                let start = items.len();
                bag::copy_words(whole, &mut items, |word| is_wanted.get(word as usize) == Some(&true));
                for (word, _) in bag::members(&items[start..]) {
                    starts[word as usize + 1] += 1;
                    members += 1;
                }
                ends.push(offset(items.len())?);
            }
            memory.try_grow(items.len() + size_of_val(ends.as_slice()) + members * size_of::<Member>())?;
            blocks.push(Block { items: items.into(), ends });
        }

        (1..starts.len()).for_each(|word| starts[word] += starts[word - 1]);
        let (mut members, mut free) = (vec![Member::default(); starts[is_wanted.len()]], starts.clone());
        for (block, Block { items, ends }) in (0..).zip(&blocks) {
            for ends in ends.windows(2) {
                for (word, place) in bag::members(&items[ends[0] as usize..ends[1] as usize]) {
                    members[free[word as usize]] = Member { block, start: ends[0] + place as u32, end: ends[1] };
                    free[word as usize] += 1;
                }
            }
        }
        Ok(Self { blocks, members, starts, _memory: memory })
    }

    fn add_products(&self, members: &[Member], scratch: &mut Scratch) -> Result<()> {
        let bag =
            |member: &Member| &self.blocks[member.block as usize].items[member.start as usize..member.end as usize];
        for members in members.chunks(16) {
            // Bags lie all over memory. Touched together, their cache misses overlap.
            let lines = members.iter().flat_map(|member| bag(member).iter().step_by(64).take(4));
            std::hint::black_box(lines.fold(0, |all, byte| all ^ byte));
            for (own, rest) in members.iter().map(|member| bag::split_first_word(bag(member))) {
                scratch.add(rest, &bag::factors(&own))?;
            }
        }
        Ok(())
    }
}

/// For each id, whether the table has it.
async fn wanted(words: DataFrame) -> Result<Vec<bool>> {
    let (mut is_wanted, mut batches) = (Vec::new(), words.execute_stream().await?);
    while let Some(batch) = batches.try_next().await? {
        for id in cast(batch.column(0), &DataType::Int64)?.as_primitive::<Int64Type>().iter().flatten() {
            let id = Slot::new(id, 0)?.word() as usize;
            is_wanted.resize(is_wanted.len().max(id + 1), false);
            is_wanted[id] = true;
        }
    }
    Ok(is_wanted)
}
