//! The names in `documents.fields`, as users type them.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::{self, Engine, sql_file};

/// Needs `documents`.
pub(crate) async fn names(engine: &Engine) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Field {
        name: String,
    }
    let fields: Vec<Field> = engine::rows(engine.query(sql_file!("queries/field_names"), &[]).await?).await?;
    Ok(fields.into_iter().map(|own| own.name).collect())
}

/// In any letter case, and with `_` for a space.
pub(super) fn find(names: &[String], typed: &str) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-'], "_");
    names.iter().find(|name| *name == typed).or_else(|| names.iter().find(|name| plain(name) == plain(typed))).cloned()
}

/// The SQL for a field's value.
pub(super) fn value(name: &str) -> String {
    format!("fields[{}]", quoted(name))
}

pub(super) fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
