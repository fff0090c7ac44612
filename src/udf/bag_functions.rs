//! Bags in SQL: make them and open them.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BinaryViewBuilder, Float64Array, Int64Array, ListArray, StructArray};
use arrow::buffer::OffsetBuffer;
use arrow::datatypes::DataType::{BinaryView, Float64, Int64, Utf8};
use arrow::datatypes::{Field, Float64Type, Int64Type};
use datafusion::common::{Result, exec_datafusion_err};

use super::bag::{self, Amounts, CHANNELS, Channel, FULL_EVIDENCE, Slot};
use super::doc::Doc;
use super::{Function, bags, ids_at, ids_type, list_of, text_at};

pub(super) fn all() -> Vec<Function> {
    let items = |channels| list_of(item_fields(channels));
    vec![
        Function::new(
            Doc::internal(
                "make_bag(words, amount[, channel])",
                "A bag in which each of these ids has the amount, in one channel. A bag is a sparse vector over \
             words, with the channels `pages`, `links`, `passages`, `page_evidence`, `link_evidence` and \
             `passage_evidence`.",
            ),
            vec![ids_type(), Float64, Utf8],
            BinaryView,
            make_bag,
        )
        .with_settings(1),
        Function::new(
            Doc::internal("add_bags(a, b)", "The sum of two bags."),
            vec![BinaryView; 2],
            BinaryView,
            add_bags,
        ),
        Function::new(
            Doc::internal(
                "lend_bag(bag, evidence)",
                "A page's bag as a link lends it: its `pages` as `links`, and this much `link_evidence` for each word \
             that has `page_evidence`.",
            ),
            vec![BinaryView, Float64],
            BinaryView,
            lend_bag,
        ),
        Function::new(
            Doc::internal("bag_size(bag)", "The number of a bag's amounts, in all channels."),
            vec![BinaryView],
            Int64,
            bag_size,
        ),
        Function::new(
            Doc::internal("bag_words(bag)", "The number of a bag's words."),
            vec![BinaryView],
            Int64,
            bag_words,
        ),
        Function::new(
            Doc::internal("bag_squares(bag)", "A bag with each amount multiplied by itself."),
            vec![BinaryView],
            BinaryView,
            bag_squares,
        ),
        Function::new(
            Doc::internal(
                "bag_margins(bag)",
                "A bag with, for each word, the total of what `bag_products` would give it with all other words of \
             this bag.",
            ),
            vec![BinaryView],
            BinaryView,
            bag_margins,
        ),
        Function::new(
            Doc::internal(
                "bag_items(bag[, min_count[, min_together]])",
                "Opens a sum of products into a list with each `word` and its six channels. A word is left out if \
             `pages`, `links` and `passages` add up to less than min_count, or `pages` and `passages` to less \
             than min_together.",
            ),
            vec![BinaryView, Int64, Int64],
            items(CHANNELS),
            bag_items::<CHANNELS>,
        )
        .with_settings(2),
        Function::new(
            Doc::internal("bag_counts(bag[, min_count])", "As `bag_items`, with `pages` and `links` alone."),
            vec![BinaryView, Int64],
            items(2),
            bag_items::<2>,
        )
        .with_settings(1),
    ]
}

fn item_fields(channels: usize) -> Vec<Field> {
    let kind = |channel: usize| if channel < Channel::FIRST_EVIDENCE { Int64 } else { Float64 };
    let channels =
        Channel::NAMES[..channels].iter().enumerate().map(|(channel, name)| Field::new(*name, kind(channel), true));
    std::iter::once(Field::new("word", Int64, true)).chain(channels).collect()
}

/// A column of bags, each filled by `fill` from its row.
pub(super) fn build(rows: usize, mut fill: impl FnMut(usize, &mut Vec<u8>) -> Result<()>) -> Result<ArrayRef> {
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

fn add_bags(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let (pairs, mut all): (Vec<_>, _) = (bags(&arguments[0]).zip(bags(&arguments[1])).collect(), Vec::new());
    build(pairs.len(), |row, sum| {
        all.clear();
        all.extend(bag::items(pairs[row].0).chain(bag::items(pairs[row].1)));
        all.sort_by_key(|(slot, _)| *slot);
        for same in all.chunk_by(|one, next| one.0 == next.0) {
            bag::push(sum, same[0].0, same.iter().fold(0, |total, (_, amount)| amount.wrapping_add(total)));
        }
        Ok(())
    })
}

fn lend_bag(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let wholes: Vec<&[u8]> = bags(&arguments[0]).collect();
    build(wholes.len(), |row, lent| {
        let evidence = (arguments[1].as_primitive::<Float64Type>().value(row) * FULL_EVIDENCE).round() as u64;
        for (slot, amount) in bag::items(wholes[row]) {
            if slot.channel() == Channel::Pages as usize {
                bag::push(lent, Slot::new(slot.word(), Channel::Links as usize)?, amount);
            } else if slot.channel() == Channel::PageEvidence as usize {
                bag::push(lent, Slot::new(slot.word(), Channel::LinkEvidence as usize)?, evidence);
            }
        }
        Ok(())
    })
}

fn bag_size(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(Int64Array::from_iter_values(bags(&arguments[0]).map(|bag| bag::items(bag).len() as i64))))
}

fn bag_words(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(Int64Array::from_iter_values(bags(&arguments[0]).map(|bag| bag::count_words(bag) as i64))))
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
        // Most of a page's words are only lent, and those multiply nothing.
        let mut own = bag::words(wholes[row]).filter(|(_, own)| bag::factors(own) != Amounts::default());
        own.try_for_each(|(word, own)| bag::push_margins(margins, word, &own, &totals))
    })
}

/// The words of a sum of products whose exact counts add up to the second argument, and without links to the third.
/// Each has the first `SHOWN` channels.
fn bag_items<const SHOWN: usize>(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let setting = |place: usize| arguments.get(place)?.as_primitive::<Int64Type>().iter().next()?;
    let [least, least_together] = [1, 2].map(|place| setting(place).unwrap_or(0).max(0) as u64);
    let most: usize = bags(&arguments[0]).map(|bag| bag::items(bag).len()).sum();
    i32::try_from(most).map_err(|_| exec_datafusion_err!("too many bag items in one batch"))?;
    let (mut words, mut lengths) = (Vec::with_capacity(most), Vec::new());
    let mut channels: [Vec<u64>; SHOWN] = std::array::from_fn(|_| Vec::with_capacity(most));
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
    let items = StructArray::try_new(item_fields(SHOWN).into(), columns, None)?;
    let item = Arc::new(Field::new_list_field(items.data_type().clone(), true));
    Ok(Arc::new(ListArray::try_new(item, OffsetBuffer::from_lengths(lengths), Arc::new(items), None)?))
}
