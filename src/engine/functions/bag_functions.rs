//! Bags in SQL: make them, cut them, add them up and open them.

use std::sync::Arc;

use arrow::array::{
    Array, ArrayRef, AsArray, BinaryViewArray, BinaryViewBuilder, BooleanArray, Int64Array, ListArray, StructArray,
};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::DataType::{self, BinaryView, Int64};
use arrow::datatypes::{Field, FieldRef, Int64Type};
use datafusion::common::{Result, ScalarValue, exec_datafusion_err};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature, Volatility,
};

use super::bag::{self, Item, Scratch};
use super::{Function, fields, list_of};

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new("make_bag", vec![DataType::new_list(Int64, true), Int64, Int64], BinaryView, make_bag),
        Function::new("bag_above", vec![BinaryView, Int64], BinaryView, bag_above),
        Function::new("bag_size", vec![BinaryView], Int64, bag_size),
        Function::new("bag_items", vec![BinaryView], list_of(item_fields()), bag_items),
    ]
}

fn item_fields() -> Vec<Field> {
    fields([("word", Int64), ("pages", Int64), ("links", Int64)])
}

/// A null bag counts as an empty one.
fn bags(column: &ArrayRef) -> impl Iterator<Item = &[u8]> {
    column.as_binary_view().iter().map(Option::unwrap_or_default)
}

fn make_bag(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let narrow =
        |value: i64| u32::try_from(value).map_err(|_| exec_datafusion_err!("a bag cannot hold the number {value}"));
    let count = |argument: usize, row: usize| narrow(arguments[argument].as_primitive::<Int64Type>().value(row));
    let (mut scratch, mut made) = (Scratch::default(), BinaryViewBuilder::new());
    for (row, words) in arguments[0].as_list::<i32>().iter().enumerate() {
        let (pages, links) = (count(1, row)?, count(2, row)?);
        for word in words.iter().flat_map(|words| words.as_primitive::<Int64Type>().iter().flatten()) {
            scratch.add(Item { word: narrow(word)?, pages, links })?;
        }
        made.append_value(scratch.take()?);
    }
    Ok(Arc::new(made.finish()))
}

/// The result points into the argument's buffers, so no item is copied.
fn bag_above(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (whole, words) = (arguments[0].as_binary_view(), arguments[1].as_primitive::<Int64Type>());
    let mut cut = BinaryViewBuilder::with_capacity(whole.len());
    for buffer in whole.data_buffers().iter() {
        cut.append_block(buffer.clone());
    }
    for (row, bag) in bags(&arguments[0]).enumerate() {
        let skipped = bag::offset_above(bag, words.value(row));
        let rest = &bag[skipped..];
        // Short values live in the view itself, and have no buffer to point into.
        if rest.len() <= arrow::array::MAX_INLINE_VIEW_LEN as usize {
            cut.append_value(rest);
        } else {
            let view = arrow::array::ByteView::from(whole.views()[row]);
            cut.try_append_view(view.buffer_index, view.offset + skipped as u32, rest.len() as u32)?;
        }
    }
    Ok(Arc::new(cut.finish()))
}

fn bag_size(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(Int64Array::from_iter_values(bags(&arguments[0]).map(|bag| bag::items(bag).len() as i64))))
}

fn bag_items(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let sizes = || bags(&arguments[0]).map(|bag| bag::items(bag).len());
    let total: usize = sizes().sum();
    i32::try_from(total).map_err(|_| exec_datafusion_err!("too many bag items in one batch"))?;
    let column = |field: fn(Item) -> u32| -> ArrayRef {
        let mut values = Vec::with_capacity(total);
        bags(&arguments[0]).for_each(|bag| values.extend(bag::items(bag).map(|item| i64::from(field(item)))));
        Arc::new(Int64Array::from(values))
    };
    let columns = vec![column(|item| item.word), column(|item| item.pages), column(|item| item.links)];
    let items = StructArray::try_new(item_fields().into(), columns, None)?;
    let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(item, OffsetBuffer::from_lengths(sizes()), Arc::new(items), None)?))
}

pub(super) fn sum_bags() -> AggregateUDF {
    AggregateUDF::from(SumBags(Signature::exact(vec![BinaryView], Volatility::Immutable)))
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct SumBags(Signature);

impl AggregateUDFImpl for SumBags {
    fn name(&self) -> &str {
        "sum_bags"
    }

    fn signature(&self) -> &Signature {
        &self.0
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(BinaryView)
    }

    fn state_fields(&self, arguments: StateFieldsArgs) -> Result<Vec<FieldRef>> {
        Ok(vec![Arc::new(Field::new(format!("{}[sum]", arguments.name), BinaryView, true))])
    }

    fn accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn Accumulator>> {
        Ok(Box::new(Scratch::default()))
    }

    fn groups_accumulator_supported(&self, _: AccumulatorArgs) -> bool {
        true
    }

    fn create_groups_accumulator(&self, _: AccumulatorArgs) -> Result<Box<dyn GroupsAccumulator>> {
        Ok(Box::new(GroupSums::default()))
    }
}

impl Accumulator for Scratch {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        bags(&values[0]).try_for_each(|bag| self.add_bag(bag))
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.update_batch(states)
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        // A window asks again after each row, so the sum has to stay.
        let sum = self.take()?;
        self.add_bag(&sum)?;
        Ok(ScalarValue::BinaryView(Some(sum)))
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![self.evaluate()?])
    }

    fn size(&self) -> usize {
        Scratch::size(self)
    }
}

/// Each group's sum so far. A batch adds a group's old sum again, so input sorted by group is fastest.
#[derive(Default)]
struct GroupSums {
    sums: Vec<Vec<u8>>,
    bytes: usize,
    scratch: Scratch,
}

impl GroupsAccumulator for GroupSums {
    fn update_batch(
        &mut self,
        values: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        total: usize,
    ) -> Result<()> {
        self.sums.resize(total, Vec::new());
        let passes = |row: usize| filter.is_none_or(|filter| filter.is_valid(row) && filter.value(row));
        let rows = groups.iter().copied().zip(bags(&values[0])).enumerate();
        let mut rows: Vec<(usize, &[u8])> = rows.filter(|(row, _)| passes(*row)).map(|(_, row)| row).collect();
        rows.sort_by_key(|(group, _)| *group);
        for same_group in rows.chunk_by(|a, b| a.0 == b.0) {
            let sum = &mut self.sums[same_group[0].0];
            self.scratch.add_bag(sum)?;
            same_group.iter().try_for_each(|(_, bag)| self.scratch.add_bag(bag))?;
            self.bytes -= sum.len();
            *sum = self.scratch.take()?;
            self.bytes += sum.len();
        }
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], total: usize) -> Result<()> {
        self.update_batch(states, groups, None, total)
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let sums = emit_to.take_needed(&mut self.sums);
        self.bytes -= sums.iter().map(Vec::len).sum::<usize>();
        Ok(Arc::new(BinaryViewArray::from_iter_values(sums)))
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![self.evaluate(emit_to)?])
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let Some(filter) = filter else { return Ok(values.to_vec()) };
        let left_out: BooleanArray = filter.iter().map(|passes| Some(passes != Some(true))).collect();
        Ok(vec![arrow::compute::nullif(&values[0], &left_out)?])
    }

    fn size(&self) -> usize {
        self.bytes + size_of_val(self.sums.as_slice()) + self.scratch.size()
    }
}
