//! Turns DataFusion's errors about a user's SQL into messages that say what to write instead.

use datafusion::common::{DataFusionError, SchemaError};

use crate::base::error::wrong_call;
use crate::base::suggest::did_you_mean;

pub(crate) fn explain(error: DataFusionError) -> anyhow::Error {
    match error.find_root() {
        DataFusionError::SchemaError(problem, _) => match problem.as_ref() {
            SchemaError::FieldNotFound { field, valid_fields } => {
                let mut names: Vec<&str> = Vec::new();
                for column in valid_fields {
                    if !names.contains(&column.name()) {
                        names.push(column.name());
                    }
                }
                let hint = match did_you_mean(field.name(), &names) {
                    _ if names.contains(&field.name()) => " Check the table name before it.".to_owned(),
                    hint if hint.is_empty() && field.relation.is_none() => {
                        " If it is text, put it in single quotes.".to_owned()
                    }
                    hint => hint,
                };
                let listed =
                    if names.is_empty() { String::new() } else { format!(" The columns are: {}.", names.join(", ")) };
                wrong_call(format!("there is no column `{}`.{hint}{listed}", field.flat_name()))
            }
            other => wrong_call(other.to_string()),
        },
        DataFusionError::SQL(problem, _) => wrong_call(format!(
            "cannot parse the SQL: {}",
            problem.to_string().trim_start_matches("sql parser error: ")
        )),
        DataFusionError::Plan(problem) | DataFusionError::NotImplemented(problem) => wrong_call(problem.clone()),
        _ => error.into(),
    }
}
