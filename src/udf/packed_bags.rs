//! Bags in a fifth of their bytes, for sums that wait on disk.
//!
//! Each item is two numbers: its slot's distance from the last one's, and its amount.

use std::cell::RefCell;

use arrow::array::{ArrayRef, AsArray};
use arrow::datatypes::DataType::{self, BinaryView};
use datafusion::common::Result;

use super::bag::{self, Scratch, Slot};
use super::bag_functions::build;
use super::doc::Doc;
use super::{Function, bags};
use crate::algo::varint;

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new(
            Doc::internal("pack_bag(bag)", "A bag in fewer bytes, for the disk."),
            vec![BinaryView],
            BinaryView,
            pack_bag,
        ),
        Function::new(
            Doc::internal("unpack_bag(packed)", "The bag that was packed."),
            vec![BinaryView],
            BinaryView,
            unpack_bag,
        ),
        Function::new(
            Doc::internal("sum_packed(bags)", "The sum of a list of packed bags, as a bag."),
            vec![DataType::new_list(BinaryView, true)],
            BinaryView,
            sum_packed,
        )
        .called_once(),
    ]
}

fn pack_bag(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let wholes: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(wholes.len(), |row, packed| {
        pack(wholes[row], packed);
        Ok(())
    })
}

fn unpack_bag(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let packed: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(packed.len(), |row, whole| {
        unpack(packed[row]).for_each(|(slot, amount)| bag::push(whole, slot, amount));
        Ok(())
    })
}

/// The sum of a list of packed bags, as a bag.
fn sum_packed(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    thread_local! {
        /// It has a slot for every word, which is too much to make for each batch.
        static SCRATCH: RefCell<Scratch> = RefCell::default();
    }
    let lists = arguments[0].as_list::<i32>();
    SCRATCH.with_borrow_mut(|scratch| {
        build(arguments[0].len(), |row, sum| {
            let added = bags(&lists.value(row)).try_for_each(|packed| scratch.add_items(unpack(packed)));
            scratch.take_into(sum);
            added
        })
    })
}

fn pack(whole: &[u8], packed: &mut Vec<u8>) {
    let mut last = 0;
    for (Slot(slot), amount) in bag::items(whole) {
        varint::push(packed, slot.wrapping_sub(last).into());
        varint::push(packed, amount);
        last = slot;
    }
}

fn unpack(packed: &[u8]) -> impl Iterator<Item = (Slot, u64)> {
    let (mut numbers, mut slot) = (varint::read(packed), 0_u32);
    std::iter::from_fn(move || {
        slot = slot.wrapping_add(numbers.next()? as u32);
        Some((Slot(slot), numbers.next()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_back_as_they_were() {
        let items = [(0, 1), (1, 127), (129, 128), (1 << 28, u64::MAX)].map(|(slot, amount)| (Slot(slot), amount));
        let (mut whole, mut packed) = (Vec::new(), Vec::new());
        items.iter().for_each(|&(slot, amount)| bag::push(&mut whole, slot, amount));
        pack(&whole, &mut packed);
        assert_eq!(unpack(&packed).collect::<Vec<_>>(), items);
        assert_eq!(unpack(&packed[..packed.len() - 1]).count(), 3);
    }
}
