//! Where a product adds up each word's amounts.

use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Int64Type};
use datafusion::common::Result;
use datafusion::prelude::DataFrame;
use futures::TryStreamExt;

use crate::udf::bag::{Channel, Slot};

/// The channels come in three pairs of a count and its evidence: of pages, of links and of passages.
pub(super) const PAIRS: usize = Channel::FIRST_EVIDENCE;
pub(super) const OF_LINKS: usize = Channel::Links as usize;

/// The words that count, numbered without gaps so that their sums lie close together.
#[derive(Debug, PartialEq)]
pub(super) struct Words {
    pub(super) ids: Vec<u32>,
    /// A slot is a word's number, plus its pair of channels shifted by this.
    pub(super) shift: u32,
}

impl Words {
    pub(super) async fn load(table: DataFrame) -> Result<Self> {
        let (mut ids, mut batches) = (Vec::new(), table.select_columns(&["id"])?.execute_stream().await?);
        while let Some(batch) = batches.try_next().await? {
            for id in cast(batch.column(0), &DataType::Int64)?.as_primitive::<Int64Type>().iter().flatten() {
                ids.push(Slot::new(id, 0)?.word() as u32);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(Self { shift: ids.len().next_power_of_two().max(64).trailing_zeros(), ids })
    }

    /// By id.
    pub(super) fn numbers(&self) -> Vec<Option<u32>> {
        let mut numbers = vec![None; self.ids.last().map_or(0, |last| *last as usize + 1)];
        (0..).zip(&self.ids).for_each(|(number, id)| numbers[*id as usize] = Some(number));
        numbers
    }
}
