//! What SQL cannot say by itself. `docs/sql.md` describes each function for users.

mod bag;
mod bag_functions;
mod page_functions;

use std::sync::Arc;

use arrow::array::ArrayRef;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Field};
use datafusion::common::Result;
use datafusion::logical_expr::{ColumnarValue, ScalarFunctionArgs, ScalarUDF, ScalarUDFImpl, Signature, Volatility};
use datafusion::prelude::SessionContext;

pub(super) fn register(context: &SessionContext) {
    for function in page_functions::all().into_iter().chain(bag_functions::all()) {
        context.register_udf(ScalarUDF::from(function));
    }
    context.register_udaf(bag_functions::sum_bags());
}

/// A scalar function over whole columns, which arrive with the types that it names.
#[derive(Debug)]
struct Function {
    name: &'static str,
    arguments: Vec<DataType>,
    result: DataType,
    signature: Signature,
    body: fn(&[ArrayRef]) -> Result<ArrayRef>,
}

impl Function {
    fn new(
        name: &'static str,
        arguments: Vec<DataType>,
        result: DataType,
        body: fn(&[ArrayRef]) -> Result<ArrayRef>,
    ) -> Self {
        let signature = Signature::any(arguments.len(), Volatility::Immutable);
        Self { name, arguments, result, signature, body }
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

    fn return_type(&self, _: &[DataType]) -> Result<DataType> {
        Ok(self.result.clone())
    }

    fn invoke_with_args(&self, call: ScalarFunctionArgs) -> Result<ColumnarValue> {
        let column = |(value, kind): (&ColumnarValue, &DataType)| -> Result<ArrayRef> {
            Ok(cast(&value.to_array(call.number_rows)?, kind)?)
        };
        let columns = call.args.iter().zip(&self.arguments).map(column).collect::<Result<Vec<_>>>()?;
        (self.body)(&columns).map(ColumnarValue::Array)
    }
}

fn fields<const N: usize>(columns: [(&str, DataType); N]) -> Vec<Field> {
    columns.into_iter().map(|(name, kind)| Field::new(name, kind, true)).collect()
}

fn list_of(item: Vec<Field>) -> DataType {
    DataType::List(Arc::new(Field::new_list_field(DataType::Struct(item.into()), true)))
}
