//! `sum_bags(bag)`: the sum of a group's bags.

use std::sync::{Arc, LazyLock};

use arrow::array::{Array, ArrayRef, AsArray, BinaryViewBuilder, BooleanArray};
use arrow::datatypes::DataType::{self, BinaryView};
use arrow::datatypes::{Field, FieldRef};
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::function::{AccumulatorArgs, StateFieldsArgs};
use datafusion::logical_expr::{
    Accumulator, AggregateUDF, AggregateUDFImpl, Documentation, EmitTo, GroupsAccumulator, Signature, Volatility,
};

use super::bag::{self, Scratch};
use super::doc::Doc;
use super::{bags, passes};

static DOC: LazyLock<Documentation> = LazyLock::new(|| {
    Doc::internal("sum_bags(bag)", "An aggregate: the sum of the bags, word by word and channel by channel.")
        .documentation()
});

pub(super) fn sum_bags() -> AggregateUDF {
    SumBags(Signature::exact(vec![BinaryView], Volatility::Immutable)).into()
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

    fn documentation(&self) -> Option<&Documentation> {
        Some(&DOC)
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
        bags(&values[0]).try_for_each(|bag| self.add(bag))
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.update_batch(states)
    }

    fn evaluate(&mut self) -> Result<ScalarValue> {
        // A window asks again after each row, so the sum has to stay.
        let sum = self.take();
        self.add(&sum)?;
        Ok(ScalarValue::BinaryView(Some(sum)))
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        Ok(vec![self.evaluate()?])
    }

    fn size(&self) -> usize {
        Scratch::size(self)
    }
}

/// A group's sum so far, followed by the items that came since. Adding each bag at once would read the
/// whole sum again for each.
#[derive(Clone, Default)]
struct Pile {
    items: Vec<u8>,
    summed: usize,
}

impl Pile {
    const SMALL: usize = 16 << 10;

    fn has_room_for(&self, bytes: usize) -> bool {
        self.items.len() + bytes <= 3 * self.summed + Self::SMALL
    }
}

#[derive(Default)]
struct GroupSums {
    piles: Vec<Pile>,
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
        self.piles.resize(total, Pile::default());
        let column = values[0].as_binary_view();
        let mut rows: Vec<usize> =
            (0..groups.len()).filter(|&row| column.is_valid(row) && passes(filter, row)).collect();
        rows.sort_by_key(|&row| groups[row]);
        for same_group in rows.chunk_by(|&a, &b| groups[a] == groups[b]) {
            let bags = || same_group.iter().map(|&row| bag::whole_items(column.value(row)));
            let (pile, bytes) = (&mut self.piles[groups[same_group[0]]], bags().map(<[u8]>::len).sum());
            self.bytes -= pile.items.capacity();
            if pile.items.is_empty() && same_group.len() == 1 {
                *pile = Pile { items: bags().collect::<Vec<_>>().concat(), summed: bytes };
            } else if pile.has_room_for(bytes) {
                bags().for_each(|bag| pile.items.extend_from_slice(bag));
            } else {
                self.scratch.add(&pile.items)?;
                bags().try_for_each(|bag| self.scratch.add(bag))?;
                pile.items.clear();
                self.scratch.take_into(&mut pile.items);
                pile.summed = pile.items.len();
            }
            self.bytes += pile.items.capacity();
        }
        Ok(())
    }

    fn merge_batch(&mut self, states: &[ArrayRef], groups: &[usize], total: usize) -> Result<()> {
        self.update_batch(states, groups, None, total)
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let mut sums = BinaryViewBuilder::new();
        for Pile { mut items, summed } in emit_to.take_needed(&mut self.piles) {
            self.bytes -= items.capacity();
            if items.len() > summed {
                self.scratch.add(&items)?;
                items.clear();
                self.scratch.take_into(&mut items);
            }
            sums.append_value(items);
        }
        Ok(Arc::new(sums.finish()))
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
        self.bytes + size_of_val(self.piles.as_slice()) + self.scratch.size()
    }
}
