//! Aggregates that add bags up.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BinaryViewArray, BooleanArray};
use arrow::datatypes::DataType::{self, BinaryView, Int64};
use arrow::datatypes::{Field, FieldRef, Int64Type};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, EmitTo, GroupsAccumulator, Signature, Volatility,
};

use super::bag::{self, Amounts, Scratch};
use super::{bags, passes};

/// `sum_bags(bag)` is the plain sum. `sum_products(bag, word)` multiplies each bag by that word's own
/// amounts in it, and takes only the later words: one row of a symmetric sparse product, past its diagonal.
pub(super) fn all() -> Vec<AggregateUDF> {
    let sum = |name, arguments| Sum { name, signature: Signature::exact(arguments, Volatility::Immutable) };
    vec![sum("sum_bags", vec![BinaryView]).into(), sum("sum_products", vec![BinaryView, Int64]).into()]
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Sum {
    name: &'static str,
    signature: Signature,
}

impl AggregateUDFImpl for Sum {
    fn name(&self) -> &str {
        self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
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

/// What one row adds: a bag and its factors. A partial sum comes without a word, as `sum_bags`' rows do.
fn term(arguments: &[ArrayRef], row: usize) -> (&[u8], Amounts) {
    let whole = if arguments[0].is_valid(row) { arguments[0].as_binary_view().value(row) } else { &[] };
    let [_, words] = arguments else { return (whole, Scratch::AS_IT_IS) };
    let word = words.as_primitive::<Int64Type>().value(row);
    let rest = bag::from_word(whole, word);
    match bag::words(rest).next() {
        Some((found, own)) if found == word => (bag::after_first_word(rest), bag::factors(&own)),
        _ => (&[], Amounts::default()),
    }
}

/// Bags lie all over memory. Touched together, their cache misses overlap; searched one by one, they do not.
fn warm(bags: &ArrayRef, rows: &[usize]) {
    const CACHE_LINE: usize = 64;
    const LINES: usize = 10;
    let bags = bags.as_binary_view();
    let starts = rows.iter().flat_map(|&row| bags.value(row).iter().step_by(CACHE_LINE).take(LINES));
    std::hint::black_box(starts.fold(0, |all, byte| all ^ byte));
}

impl Accumulator for Scratch {
    fn update_batch(&mut self, values: &[ArrayRef]) -> Result<()> {
        (0..values[0].len()).map(|row| term(values, row)).try_for_each(|(bag, factors)| self.add(bag, &factors))
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        bags(&states[0]).try_for_each(|bag| self.add(bag, &Self::AS_IT_IS))
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        // A window asks again after each row, so the sum has to stay.
        let sum = self.take();
        self.add(&sum, &Self::AS_IT_IS)?;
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
        let mut rows: Vec<usize> = (0..groups.len()).filter(|&row| passes(filter, row)).collect();
        rows.sort_by_key(|&row| groups[row]);
        for same_group in rows.chunk_by(|&a, &b| groups[a] == groups[b]) {
            let sum = &mut self.sums[groups[same_group[0]]];
            self.scratch.add(sum, &Scratch::AS_IT_IS)?;
            warm(&values[0], same_group);
            for (bag, factors) in same_group.iter().map(|&row| term(values, row)) {
                self.scratch.add(bag, &factors)?;
            }
            self.bytes -= sum.capacity();
            *sum = self.scratch.take();
            self.bytes += sum.capacity();
        }
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], total: usize) -> Result<()> {
        self.update_batch(states, groups, None, total)
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let sums = emit_to.take_needed(&mut self.sums);
        self.bytes -= sums.iter().map(Vec::capacity).sum::<usize>();
        Ok(Arc::new(BinaryViewArray::from_iter_values(sums)))
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![self.evaluate(emit_to)?])
    }

    fn convert_to_state(&self, values: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Vec<ArrayRef>> {
        let mut alone = Self::default();
        let rows: Vec<usize> = (0..values[0].len()).collect();
        alone.update_batch(values, &rows, filter, rows.len())?;
        alone.state(EmitTo::All)
    }

    fn size(&self) -> usize {
        self.bytes + size_of_val(self.sums.as_slice()) + self.scratch.size()
    }
}
