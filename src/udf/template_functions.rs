//! Learning a site's templates, and reading its pages by them.

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, Float64Array, ListArray, StringArray, StructArray};
use arrow::buffer::OffsetBuffer;
use arrow::compute::interleave;
use arrow::datatypes::DataType::{self, Binary, Float64, Int64, Utf8};
use arrow::datatypes::Field;
use datafusion::common::Result;
use serde::Serialize;

use super::blocks::{blocks_at, blocks_type};
use super::doc::Doc;
use super::{Function, each_row, fields, ids_at, ids_type, text_at};
use crate::engine::from_rows;
use crate::parse::template::{self, Edit, Layout, Shape};

pub(super) fn all() -> Vec<Function> {
    let [learnt, fit] = [learnt_fields(), fit_fields()].map(|own| DataType::Struct(own.into()));
    vec![
        Function::new(
            Doc::public(
                "layout_distance(a, b)",
                "How far apart the `layout` fields of two results of `read_page` are.",
            ),
            vec![Binary; 2],
            Float64,
            layout_distance,
        ),
        Function::new(
            Doc::internal(
                "learn_templates(layouts)",
                "The `rules` and the `patterns` of the templates that a site's layouts share.",
            ),
            vec![DataType::new_list(Binary, true)],
            learnt,
            learn_templates,
        )
        .called_once(),
        Function::new(
            Doc::internal(
                "fit_template(layout, rules)",
                "The `template` that a layout fits, if any, and the `edits` that this makes to the page's blocks.",
            ),
            vec![Binary, ids_type()],
            fit,
            fit_template,
        )
        .called_once(),
        Function::new(
            Doc::internal(
                "edited_blocks(blocks, spares, edits)",
                "A page's blocks after its template's edits, which drop some blocks and add some of the spare ones.",
            ),
            vec![blocks_type(), blocks_type(), ids_type()],
            blocks_type(),
            edited_blocks,
        ),
        Function::new(
            Doc::internal("edited_text(text, blocks, spares, edits)", "A page's text after the same edits."),
            vec![Utf8, blocks_type(), blocks_type(), ids_type()],
            Utf8,
            edited_text,
        ),
    ]
}

fn learnt_fields() -> Vec<Field> {
    fields([("rules", ids_type()), ("patterns", DataType::new_list(Utf8, true))])
}

fn fit_fields() -> Vec<Field> {
    fields([("template", Int64), ("edits", ids_type())])
}

fn layout_at(column: &ArrayRef, row: usize) -> Option<Layout> {
    column.is_valid(row).then(|| Layout::unpack(column.as_binary::<i32>().value(row)))?
}

fn layout_distance(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let shape = |side: usize, row| layout_at(&arguments[side], row).as_ref().map(Shape::of);
    Ok(Arc::new(Float64Array::from(each_row(&arguments[0], |row| Some(shape(0, row)?.distance(&shape(1, row)?))))))
}

fn learn_templates(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Learnt {
        rules: Vec<i64>,
        patterns: Vec<String>,
    }
    let rows = each_row(&arguments[0], |row| {
        let layouts = arguments[0].as_list::<i32>().value(row);
        let (rules, patterns) = template::learn(layouts.as_binary::<i32>().iter().flatten().collect());
        Learnt { rules: rules.0, patterns }
    });
    Ok(Arc::new(StructArray::from(from_rows(learnt_fields(), &rows)?)))
}

fn fit_template(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Fit {
        template: Option<usize>,
        edits: Option<Vec<i64>>,
    }
    let fit = |row| {
        let (template, edits) =
            layout_at(&arguments[0], row).and_then(|layout| template::fit(&layout, ids_at(&arguments[1], row))).unzip();
        Fit { template, edits: edits.filter(|edits| !edits.is_empty()) }
    };
    let rows: Vec<Fit> = (0..arguments[0].len()).map(fit).collect();
    Ok(Arc::new(StructArray::from(from_rows(fit_fields(), &rows)?)))
}

/// A row's blocks after its edits. `arguments` are the blocks, the spares and the edits, and a place is a column and an index in it.
fn places(arguments: &[ArrayRef], row: usize) -> Vec<(usize, usize)> {
    let [blocks, spares] =
        [0, 1].map(|column| blocks_at(&arguments[column], row).map(|own| own.index).collect::<Vec<_>>());
    let (mut edits, mut places) = (ids_at(&arguments[2], row).iter().map(|own| Edit::of(*own)).peekable(), Vec::new());
    for left in (0..=blocks.len()).rev() {
        let is_here = |edit: &Edit| matches!(edit, Edit::Restore { blocks_after, .. } if *blocks_after == left);
        while let Some(Edit::Restore { spare, .. }) = edits.next_if(is_here) {
            places.extend(spares.get(spare).map(|index| (1, *index)));
        }
        if left > 0 && edits.next_if_eq(&Edit::Drop { blocks_after: left - 1 }).is_none() {
            places.push((0, blocks[blocks.len() - left]));
        }
    }
    places
}

fn has_no_edit(edits: &ArrayRef) -> bool {
    edits.null_count() == edits.len()
}

fn edited_blocks(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    if has_no_edit(&arguments[2]) {
        return Ok(Arc::clone(&arguments[0]));
    }
    let rows: Vec<_> = (0..arguments[0].len()).map(|row| places(arguments, row)).collect();
    let (field, _, blocks, nulls) = arguments[0].as_list::<i32>().clone().into_parts();
    let blocks = interleave(&[&blocks, arguments[1].as_list::<i32>().values()], &rows.concat())?;
    Ok(Arc::new(ListArray::try_new(field, OffsetBuffer::from_lengths(rows.iter().map(Vec::len)), blocks, nulls)?))
}

fn edited_text(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    if has_no_edit(&arguments[3]) {
        return Ok(Arc::clone(&arguments[0]));
    }
    let edited = edited_blocks(&arguments[1..])?;
    let join = |row: usize| {
        let text = text_at(&arguments[0], row)?;
        // A title that the page does not show is a block, and no part of the text.
        let has_added_title =
            blocks_at(&arguments[1], row).map(|own| own.text.len() + 2).sum::<usize>() > text.len() + 2;
        Some(blocks_at(&edited, row).skip(has_added_title.into()).map(|own| own.text).collect::<Vec<_>>().join("\n\n"))
    };
    Ok(Arc::new((0..edited.len()).map(join).collect::<StringArray>()))
}
