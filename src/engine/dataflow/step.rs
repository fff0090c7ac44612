//! One file of a job, with what its SQL and its header say that it needs.

use anyhow::{Context, Result, ensure};
use datafusion::sql::parser::DFParser;
use datafusion::sql::resolve::resolve_table_references;

use crate::engine::sql_files::{Header, Materialize, SqlFile};

#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) file: SqlFile,
    pub(crate) header: Header,
    /// The tables that it reads, sorted.
    pub(crate) inputs: Vec<String>,
    /// Those of them that it hands to a table function in quotes, in that order.
    pub(crate) quoted_inputs: Vec<String>,
    /// The names of its `$placeholders`.
    pub(crate) parameters: Vec<String>,
}

impl Step {
    pub(super) fn read(file: SqlFile) -> Result<Self> {
        let (header, sql) = (file.header()?, file.sql()?);
        let (mut inputs, mut quoted_inputs) = (Vec::new(), Vec::new());
        if header.rust.is_none() || !sql.is_empty() {
            for table in tables_in(&sql).with_context(|| format!("in {file}"))? {
                match quoted_arguments(&sql, &table) {
                    Some(tables) => quoted_inputs.extend(tables),
                    None => inputs.push(table),
                }
            }
        }
        let declared = header.reads.iter().chain(&header.skip_if_empty).chain(&header.instead);
        inputs.extend(declared.map(|name| (*name).to_owned()).chain(quoted_inputs.clone()));
        let mut parameters: Vec<String> = sql.split('$').skip(1).map(|rest| identifier(rest).to_owned()).collect();
        for names in [&mut inputs, &mut parameters] {
            names.sort();
            names.dedup();
        }
        Ok(Self { file, header, inputs, quoted_inputs, parameters })
    }

    pub(crate) fn name(&self) -> &'static str {
        self.file.name()
    }

    pub(crate) fn is_view(&self) -> bool {
        self.header.materialize == Materialize::View
    }

    pub(crate) fn is_stored(&self) -> bool {
        matches!(self.header.materialize, Materialize::Table | Materialize::Internal)
    }

    pub(crate) fn takes_parameters_of(&self, other: &Self) -> bool {
        self.parameters.iter().any(|name| other.header.sets.contains(&name.as_str()))
    }

    /// Whether it is run for its own sake, and not only for later steps.
    pub(super) fn is_output(&self) -> bool {
        !matches!(self.header.materialize, Materialize::View | Materialize::Temp) || !self.header.sets.is_empty()
    }

    /// The name of the module that runs it, if it is no plain query.
    pub(crate) fn rust_module(&self) -> Option<&'static str> {
        self.header.rust?.rsplit('/').next()?.strip_suffix(".rs")
    }

    /// For a job that is handed a step of a module that it does not have.
    pub(crate) fn unknown_module(&self) -> anyhow::Error {
        anyhow::anyhow!("the @rust of {} is no module that this job runs steps with", self.file)
    }
}

fn tables_in(sql: &str) -> Result<Vec<String>> {
    let statements = DFParser::parse_sql(sql)?;
    ensure!(statements.len() == 1, "a step is one SELECT");
    Ok(resolve_table_references(&statements[0], true)?.0.iter().map(|table| table.table().to_owned()).collect())
}

/// None unless the name is that of a table function, which is called right after FROM or JOIN.
fn quoted_arguments(sql: &str, name: &str) -> Option<Vec<String>> {
    let (_, call) = ["FROM", "JOIN"].iter().find_map(|keyword| sql.split_once(&format!("{keyword} {name}(")))?;
    Some(call.split(')').next()?.split('\'').skip(1).step_by(2).map(str::to_owned).collect())
}

fn identifier(text: &str) -> &str {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or("")
}
