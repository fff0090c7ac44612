//! The places in which a word is used, as a set that takes about two bytes for each: the gaps between them.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, ListArray};
use arrow::datatypes::DataType::BinaryView;
use arrow::datatypes::Int64Type;
use datafusion::common::Result;

use super::bag_functions::build;
use super::doc::Doc;
use super::{Function, bags, ids_at, ids_type};
use crate::algo::varint;

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new(
            Doc::internal("pack_places(places)", "A set of numbers, in about two bytes for each."),
            vec![ids_type()],
            BinaryView,
            pack_places,
        ),
        Function::new(
            Doc::internal("shared_places(a, b)", "The numbers that two packed sets share."),
            vec![BinaryView, BinaryView],
            ids_type(),
            shared_places,
        ),
    ]
}

fn pack_places(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    build(arguments[0].len(), |row, packed| {
        let (mut places, mut last) = (ids_at(&arguments[0], row).to_vec(), 0);
        places.sort_unstable();
        places.dedup();
        for place in places {
            varint::push(packed, place.wrapping_sub(last) as u64);
            last = place;
        }
        Ok(())
    })
}

fn unpack(packed: &[u8]) -> impl Iterator<Item = i64> {
    varint::read(packed).scan(0_i64, |place, gap| {
        *place = place.wrapping_add(gap as i64);
        Some(*place)
    })
}

fn shared_places(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let shared = bags(&arguments[0]).zip(bags(&arguments[1])).map(|(one, other)| {
        let mut others = unpack(other).peekable();
        let is_shared = move |place: &i64| {
            while others.next_if(|other| other < place).is_some() {}
            others.peek() == Some(place)
        };
        Some(unpack(one).filter(is_shared).map(Some))
    });
    Ok(Arc::new(ListArray::from_iter_primitive::<Int64Type, _, _>(shared)))
}
