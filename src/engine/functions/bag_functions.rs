//! Bags in SQL: make them and open them.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, BinaryViewBuilder, Float64Array, Int64Array, ListArray, StructArray};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::DataType::{self, BinaryView, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Float64Type, Int64Type};
use datafusion::common::{Result, exec_datafusion_err};

use super::bag::{self, Amounts, CHANNELS, Channel, FULL_EVIDENCE, Slot};
use super::{Function, bags, ids_at, ids_type, list_of, text_at};

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new("make_bag", vec![ids_type(), Float64, Utf8], BinaryView, make_bag).with_settings(1),
        Function::new("bag_size", vec![BinaryView], Int64, bag_size),
        Function::new("bag_members", vec![BinaryView], ids_type(), bag_members),
        Function::new("bag_squares", vec![BinaryView], BinaryView, bag_squares),
        Function::new("bag_margins", vec![BinaryView], BinaryView, bag_margins),
        Function::new("without_evidence", vec![BinaryView, ids_type()], BinaryView, without_evidence),
        Function::new("bag_items", vec![BinaryView, Int64, Int64], list_of(item_fields()), bag_items).with_settings(2),
    ]
}

fn item_fields() -> Vec<Field> {
    let kind = |channel: usize| if channel < Channel::FIRST_EVIDENCE { Int64 } else { Float64 };
    let channels = Channel::NAMES.iter().enumerate().map(|(channel, name)| Field::new(*name, kind(channel), true));
    std::iter::once(Field::new("word", Int64, true)).chain(channels).collect()
}

/// A column of bags, each filled by `fill` from its row.
fn build(rows: usize, mut fill: impl FnMut(usize, &mut Vec<u8>) -> Result<()>) -> Result<ArrayRef> {
    let (mut column, mut bag) = (BinaryViewBuilder::with_capacity(rows), Vec::new());
    for row in 0..rows {
        bag.clear();
        fill(row, &mut bag)?;
        column.append_value(&bag);
    }
    Ok(Arc::new(column.finish()))
}

/// Each distinct word, with one amount in one channel.
fn make_bag(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let name = text_at(&arguments[2], 0).unwrap_or(Channel::NAMES[0]);
    let channel = Channel::NAMES.iter().position(|own| *own == name);
    let channel = channel.ok_or_else(|| exec_datafusion_err!("a bag's channels are {}", Channel::NAMES.join(", ")))?;
    let scale = if channel < Channel::FIRST_EVIDENCE { 1.0 } else { FULL_EVIDENCE };
    build(arguments[0].len(), |row, bag| {
        let amount = (arguments[1].as_primitive::<Float64Type>().value(row) * scale).round() as u64;
        let mut words = ids_at(&arguments[0], row).to_vec();
        words.sort_unstable();
        words.dedup();
        words.into_iter().try_for_each(|word| Slot::new(word, channel).map(|slot| bag::push(bag, slot, amount)))
    })
}

fn bag_size(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(Int64Array::from_iter_values(bags(&arguments[0]).map(|bag| bag::items(bag).len() as i64))))
}

/// The words that get something from a product with this bag: not those that a page has only by its links.
fn bag_members(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let members = |bag| {
        let own = bag::words(bag).filter(|(_, amounts)| bag::factors(amounts) != Amounts::default());
        Some(own.map(|(word, _)| Some(word)))
    };
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(bags(&arguments[0]).map(members))))
}

/// For each word, its product with itself.
fn bag_squares(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let wholes: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(wholes.len(), |row, squares| {
        bag::items(wholes[row]).for_each(|(slot, amount)| bag::push(squares, slot, amount.saturating_mul(amount)));
        Ok(())
    })
}

/// For each word, the total of its products with all other words.
fn bag_margins(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let wholes: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(wholes.len(), |row, margins| {
        let mut totals = Amounts::default();
        for (slot, amount) in bag::items(wholes[row]) {
            totals[slot.channel()] = totals[slot.channel()].saturating_add(amount);
        }
        for (word, own) in bag::words(wholes[row]) {
            for (channel, factor) in bag::factors(&own).into_iter().enumerate() {
                bag::push(margins, Slot::new(word, channel)?, factor.saturating_mul(totals[channel] - own[channel]));
            }
        }
        Ok(())
    })
}

/// The same bag, in which these words have only their exact counts.
fn without_evidence(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let wholes: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(wholes.len(), |row, kept| {
        let mut words = ids_at(&arguments[1], row).to_vec();
        if words.is_empty() {
            kept.extend_from_slice(wholes[row]);
            return Ok(());
        }
        words.sort_unstable();
        let stays = |slot: Slot| slot.channel() < Channel::FIRST_EVIDENCE || words.binary_search(&slot.word()).is_err();
        bag::items(wholes[row])
            .filter(|(slot, _)| stays(*slot))
            .for_each(|(slot, amount)| bag::push(kept, slot, amount));
        Ok(())
    })
}

/// The words of a sum of products whose exact counts add up to the second argument, and without links to the third.
fn bag_items(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let [least, least_together] = [1, 2]
        .map(|place| arguments[place].as_primitive::<Int64Type>().iter().flatten().next().unwrap_or(0).max(0) as u64);
    let (mut words, mut lengths) = (Vec::new(), Vec::new());
    let mut channels: [Vec<u64>; CHANNELS] = Default::default();
    for bag in bags(&arguments[0]) {
        let before = words.len();
        for (word, amounts) in bag::words(bag) {
            let together = amounts[Channel::Pages as usize].saturating_add(amounts[Channel::Passages as usize]);
            if together >= least_together && together.saturating_add(amounts[Channel::Links as usize]) >= least {
                words.push(word);
                channels.iter_mut().zip(amounts).for_each(|(channel, amount)| channel.push(amount));
            }
        }
        lengths.push(words.len() - before);
    }
    i32::try_from(words.len()).map_err(|_| exec_datafusion_err!("too many bag items in one batch"))?;
    let column = |(channel, amounts): (usize, Vec<u64>)| -> ArrayRef {
        if channel < Channel::FIRST_EVIDENCE {
            Arc::new(Int64Array::from(amounts.into_iter().map(|count| count as i64).collect::<Vec<_>>()))
        } else {
            let evidence = amounts.into_iter().map(|amount| amount as f64 / (FULL_EVIDENCE * FULL_EVIDENCE));
            Arc::new(Float64Array::from(evidence.collect::<Vec<_>>()))
        }
    };
    let mut columns: Vec<ArrayRef> = vec![Arc::new(Int64Array::from(words))];
    columns.extend(channels.into_iter().enumerate().map(column));
    let items = StructArray::try_new(item_fields().into(), columns, None)?;
    let item = Arc::new(Field::new_list_field(DataType::Struct(item_fields().into()), true));
    Ok(Arc::new(ListArray::try_new(item, OffsetBuffer::from_lengths(lengths), Arc::new(items), None)?))
}
