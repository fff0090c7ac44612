//! `best(name, score, n)`: a group's n highest scores with their names, in order. Ties go by name.
//!
//! A window would sort every edge to keep a few.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::{Arc, LazyLock};

use arrow::array::{
    Array, ArrayRef, AsArray, BooleanArray, Float64Array, Int64Array, ListArray, StringViewArray, StructArray,
};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::DataType::{self, Float64, Int64, Utf8View};
use arrow::datatypes::{Field, FieldRef, Float64Type};
use datafusion::common::{Result, ScalarValue, plan_err};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, Documentation, EmitTo, GroupsAccumulator, Signature, Volatility,
};
use datafusion::physical_expr::expressions::Literal;

use super::doc::Doc;
use super::{fields, list_of};

static DOC: LazyLock<Documentation> = LazyLock::new(|| {
    Doc::internal(
        "best(name, score, n)",
        "An aggregate: a list of the n rows with the highest scores, each with `name`, `score` and `rank`. \
             Ties go by name.",
    )
    .documentation()
});

pub(super) fn best() -> AggregateUDF {
    Best(Signature::exact(vec![Utf8View, Float64, Int64], Volatility::Immutable)).into()
}

fn item_fields() -> Vec<Field> {
    fields([("name", Utf8View), ("score", Float64), ("rank", Int64)])
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Best(Signature);

impl AggregateUDFImpl for Best {
    fn name(&self) -> &str {
        "best"
    }

    fn signature(&self) -> &Signature {
        &self.0
    }

    fn documentation(&self) -> Option<&Documentation> {
        Some(&DOC)
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(list_of(item_fields()))
    }

    fn state_fields(&self, arguments: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        Ok(vec![Arc::new(Field::new(format!("{}[best]", arguments.name), list_of(item_fields()), true))])
    }

    fn accumulator(&self, arguments: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Groups::new(&arguments)?))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, arguments: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(Groups::new(&arguments)?))
    }
}

/// The better of two is the smaller, so a heap has the worst on top.
#[derive(Clone, Debug, PartialEq)]
struct Entry {
    score: f64,
    name: Box<str>,
}

impl Eq for Entry {}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then_with(|| self.name.cmp(&other.name))
    }
}

#[derive(Debug)]
struct Groups {
    limit: usize,
    heaps: Vec<BinaryHeap<Entry>>,
    /// The worst score of each full heap. Most rows are turned away by this alone.
    bars: Vec<f64>,
    entries: usize,
}

impl Groups {
    fn new(arguments: &AccumulatorArgs) -> Result<Self> {
        match arguments.exprs[2].downcast_ref::<Literal>().map(Literal::value) {
            Some(&ScalarValue::Int64(Some(limit @ 1..))) => Ok(Self::of(limit as usize)),
            _ => plan_err!("the last argument of `best` must be a constant above 0"),
        }
    }

    fn of(limit: usize) -> Self {
        Self { limit, heaps: Vec::new(), bars: Vec::new(), entries: 0 }
    }

    /// Offers each row to the group that `group_of` gives it, if any.
    fn offer(&mut self, columns: &[ArrayRef], total: usize, group_of: impl Fn(usize) -> Option<usize>) {
        self.heaps.resize(total, BinaryHeap::new());
        self.bars.resize(total, f64::NEG_INFINITY);
        let (names, scores) = (columns[0].as_string_view(), columns[1].as_primitive::<Float64Type>());
        for (row, &score) in scores.values().iter().enumerate() {
            let Some(group) = group_of(row).filter(|&group| score >= self.bars[group]) else { continue };
            if names.is_null(row) || scores.is_null(row) {
                continue;
            }
            let (heap, entry) = (&mut self.heaps[group], Entry { score, name: names.value(row).into() });
            if heap.len() < self.limit {
                heap.push(entry);
                self.entries += 1;
            } else if let Some(mut worst) = heap.peek_mut().filter(|worst| entry < **worst) {
                *worst = entry;
            }
            if let Some(worst) = heap.peek().filter(|_| heap.len() == self.limit) {
                self.bars[group] = worst.score;
            }
        }
    }

    fn offer_lists(&mut self, lists: &ArrayRef, total: usize, group_of: impl Fn(usize) -> usize) {
        for (row, list) in lists.as_list::<i32>().iter().enumerate() {
            list.inspect(|list| self.offer(list.as_struct().columns(), total, |_| Some(group_of(row))));
        }
    }
}

fn to_lists(heaps: Vec<BinaryHeap<Entry>>) -> Result<ArrayRef> {
    let lists: Vec<Vec<Entry>> = heaps.into_iter().map(BinaryHeap::into_sorted_vec).collect();
    let columns: Vec<ArrayRef> = vec![
        Arc::new(StringViewArray::from_iter_values(lists.iter().flatten().map(|entry| &*entry.name))),
        Arc::new(Float64Array::from_iter_values(lists.iter().flatten().map(|entry| entry.score))),
        Arc::new(Int64Array::from_iter_values(lists.iter().flat_map(|list| 1..=list.len() as i64))),
    ];
    let items = StructArray::try_new(item_fields().into(), columns, None)?;
    let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(
        item,
        OffsetBuffer::from_lengths(lists.iter().map(Vec::len)),
        Arc::new(items),
        None,
    )?))
}

impl GroupsAccumulator for Groups {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        total: usize,
    ) -> Result<()> {
        self.offer(values, total, |row| super::passes(filter, row).then(|| groups[row]));
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], total: usize) -> Result<()> {
        self.offer_lists(&states[0], total, |row| groups[row]);
        Ok(())
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        emit_to.take_needed(&mut self.bars);
        let heaps = emit_to.take_needed(&mut self.heaps);
        self.entries -= heaps.iter().map(BinaryHeap::len).sum::<usize>();
        to_lists(heaps)
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![GroupsAccumulator::evaluate(self, emit_to)?])
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let mut alone = Self::of(self.limit);
        alone.offer(values, values[0].len(), |row| super::passes(filter, row).then_some(row));
        Ok(vec![to_lists(alone.heaps)?])
    }

    fn size(&self) -> usize {
        2 * self.entries * size_of::<Entry>() + size_of_val(self.heaps.as_slice()) + size_of_val(self.bars.as_slice())
    }
}

impl Accumulator for Groups {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        self.offer(values, 1, |_| Some(0));
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.offer_lists(&states[0], 1, |_| 0);
        Ok(())
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        ScalarValue::try_from_array(&to_lists(vec![self.heaps.first().cloned().unwrap_or_default()])?, 0)
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![Accumulator::evaluate(self)?])
    }

    fn size(&self) -> usize {
        GroupsAccumulator::size(self)
    }
}
