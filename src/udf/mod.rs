//! What SQL cannot say by itself. Each function carries its own doc.

mod bag;
mod bag_functions;
mod bag_sums;
mod best;
mod blocks;
mod doc;
mod keyword_functions;
mod news_functions;
mod packed_bags;
mod page_functions;
mod parsed_lines;
mod passage_bags;
mod places;
mod products;
mod scoring;
mod synonym_functions;
mod template_functions;
mod web_functions;
mod word_functions;

use std::sync::Arc;

use arrow::array::{Array, ArrayRef, AsArray, BooleanArray, new_null_array};
use arrow::compute::cast;
use arrow::datatypes::{DataType, Field, Int64Type};
use datafusion::common::{Result, exec_err};
use datafusion::logical_expr::{
    ColumnarValue, Documentation, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl, Signature, TypeSignature, Volatility,
};
use datafusion::prelude::SessionContext;
use rayon::prelude::*;
use serde::Serialize;

use crate::engine::{fields, from_rows};
use doc::Doc;
pub(crate) use products::LinkedBags;

pub(crate) fn register(context: &SessionContext) {
    let families = [
        web_functions::all,
        page_functions::all,
        blocks::all,
        keyword_functions::all,
        word_functions::all,
        bag_functions::all,
        packed_bags::all,
        passage_bags::all,
        news_functions::all,
        places::all,
        scoring::all,
        synonym_functions::all,
        template_functions::all,
    ];
    families.iter().flat_map(|all| all()).for_each(|function| context.register_udf(ScalarUDF::from(function)));
    [bag_sums::sum_bags(), best::best()].into_iter().for_each(|function| context.register_udaf(function));
    context.register_udtf(products::DOC.name(), Arc::new(products::BagProducts));
}

/// A scalar function over whole columns, which arrive with the types that it names.
#[derive(Debug)]
struct Function {
    name: &'static str,
    documentation: Documentation,
    arguments: Vec<DataType>,
    /// How many of the last arguments are settings.
    settings: usize,
    result: DataType,
    signature: Signature,
    body: fn(&[ArrayRef]) -> Result<ArrayRef>,
}

impl Function {
    fn new(doc: Doc, arguments: Vec<DataType>, result: DataType, body: fn(&[ArrayRef]) -> Result<ArrayRef>) -> Self {
        let signature = Signature::any(arguments.len(), Volatility::Immutable);
        Self { name: doc.name(), documentation: doc.documentation(), arguments, settings: 0, result, signature, body }
    }

    /// A setting is the same for every row, and arrives as a column of one. One that is left out is null.
    fn with_settings(mut self, settings: usize) -> Self {
        let counts = self.arguments.len() - settings..=self.arguments.len();
        self.signature.type_signature = TypeSignature::OneOf(counts.map(TypeSignature::Any).collect());
        Self { settings, ..self }
    }

    /// The optimiser copies an immutable call into each expression that uses its result.
    fn called_once(mut self) -> Self {
        self.signature.volatility = Volatility::Volatile;
        self
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

impl std::hash::Hash for Function {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl ScalarUDFImpl for Function {
    fn name(&self) -> &str {
        self.name
    }

    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn documentation(&self) -> Option<&Documentation> {
        Some(&self.documentation)
    }

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(self.result.clone())
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let column = |(place, kind): (usize, &DataType)| -> Result<ArrayRef> {
            let is_setting = place + self.settings >= self.arguments.len();
            let given = match call.args.get(place) {
                None => new_null_array(kind, 1),
                Some(ColumnarValue::Scalar(value)) if is_setting => value.to_array()?,
                Some(_) if is_setting => {
                    return exec_err!("argument {} of {} must be a constant", place + 1, self.name);
                }
                Some(value) => value.to_array(call.number_rows)?,
            };
            Ok(cast(&given, kind)?)
        };
        let columns = self.arguments.iter().enumerate().map(column).collect::<Result<Vec<_>>>()?;
        (self.body)(&columns).map(ColumnarValue::Array)
    }
}

/// Shares rows out among the cores, since one file of pages is often one partition.
fn each_row<T: Send>(column: &ArrayRef, work: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    (0..column.len()).into_par_iter().with_max_len(1).map(work).collect()
}

fn text_at(column: &ArrayRef, row: usize) -> Option<&str> {
    column.is_valid(row).then(|| column.as_string::<i32>().value(row))
}

fn ids_type() -> DataType {
    DataType::new_list(DataType::Int64, true)
}

/// A null list counts as an empty one.
fn ids_at(column: &ArrayRef, row: usize) -> &[i64] {
    let lists = column.as_list::<i32>();
    let (ids, offsets) = (lists.values().as_primitive::<Int64Type>().values(), lists.value_offsets());
    if lists.is_valid(row) { &ids[offsets[row] as usize..offsets[row + 1] as usize] } else { &[] }
}

/// A null bag or packed vector counts as an empty one.
fn bags(column: &ArrayRef) -> impl Iterator<Item = &[u8]> {
    column.as_binary_view().iter().map(Option::unwrap_or_default)
}

/// Whether an aggregate's `FILTER` lets this row in.
fn passes(filter: Option<&BooleanArray>, row: usize) -> bool {
    filter.is_none_or(|filter| filter.is_valid(row) && filter.value(row))
}

/// A column of lists of structs with these fields.
fn lists_from_rows<L: Serialize>(item: Vec<Field>, rows: impl IntoIterator<Item = Option<L>>) -> Result<ArrayRef> {
    #[derive(Serialize)]
    struct Row<L> {
        list: Option<L>,
    }
    let rows: Vec<Row<L>> = rows.into_iter().map(|list| Row { list }).collect();
    Ok(Arc::clone(from_rows(fields([("list", list_of(item))]), &rows)?.column(0)))
}

pub(crate) fn string_map_type() -> DataType {
    let entry = vec![Field::new("key", DataType::Utf8, false), Field::new("value", DataType::Utf8, true)];
    DataType::Map(Arc::new(Field::new("entries", DataType::Struct(entry.into()), false)), false)
}

fn list_of(item: Vec<Field>) -> DataType {
    DataType::List(Arc::new(Field::new_list_field(DataType::Struct(item.into()), true)))
}

#[cfg(test)]
mod manual;
#[cfg(test)]
mod sql_tests;
