//! One file of a job, with what its SQL and its header say that it needs.

use anyhow::{Context, Result, ensure};
use datafusion::sql::parser::DFParserBuilder;
use datafusion::sql::resolve::resolve_table_references;
use datafusion::sql::sqlparser::dialect::GenericDialect;
use datafusion::sql::sqlparser::keywords::Keyword;
use datafusion::sql::sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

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
        let tokens = Tokenizer::new(&GenericDialect, &sql).tokenize_with_location();
        let tokens = tokens.with_context(|| format!("in {file}"))?;
        let (calls, mut parameters) = (table_functions(&tokens), Vec::from_iter(tokens.iter().filter_map(placeholder)));
        let (mut inputs, mut quoted_inputs) = (Vec::new(), Vec::new());
        if header.rust.is_none() || !sql.is_empty() {
            for table in tables_in(tokens).with_context(|| format!("in {file}"))? {
                match calls.iter().any(|(name, _)| *name == table) {
                    true => quoted_inputs
                        .extend(calls.iter().filter(|(name, _)| *name == table).flat_map(|(_, tables)| tables.clone())),
                    false => inputs.push(table),
                }
            }
        }
        let declared = header.reads.iter().chain(&header.skip_if_empty).chain(&header.instead);
        inputs.extend(declared.map(|name| (*name).to_owned()).chain(quoted_inputs.clone()));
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

fn tables_in(tokens: Vec<TokenWithSpan>) -> Result<Vec<String>> {
    let statements = DFParserBuilder::new(tokens).build()?.parse_statements()?;
    ensure!(statements.len() == 1, "a step is one SELECT");
    Ok(resolve_table_references(&statements[0], true)?.0.iter().map(|table| table.table().to_owned()).collect())
}

/// The table functions that are called right after FROM or JOIN, each with the strings that it is given.
fn table_functions(tokens: &[TokenWithSpan]) -> Vec<(String, Vec<String>)> {
    let tokens: Vec<&Token> =
        tokens.iter().map(|own| &own.token).filter(|token| !matches!(token, Token::Whitespace(_))).collect();
    let string = |token: &&Token| if let Token::SingleQuotedString(text) = token { Some(text.clone()) } else { None };
    let call = |start| match &tokens[start..] {
        [Token::Word(before), Token::Word(name), Token::LParen, rest @ ..]
            if matches!(before.keyword, Keyword::FROM | Keyword::JOIN) =>
        {
            let arguments = rest.iter().take_while(|token| !matches!(token, Token::RParen));
            Some((name.value.to_lowercase(), arguments.filter_map(string).collect()))
        }
        _ => None,
    };
    (0..tokens.len()).filter_map(call).collect()
}

fn placeholder(token: &TokenWithSpan) -> Option<String> {
    if let Token::Placeholder(name) = &token.token { name.strip_prefix('$').map(str::to_owned) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_and_parameters_are_found_however_the_sql_is_written() {
        let sql = "select '$a', $b from\n  Products ('c') join products('d', 'e') on true -- $f FROM g('h')\n, i";
        let step = Step::read(SqlFile::new("step", sql)).unwrap();
        assert_eq!(step.inputs, ["c", "d", "e", "i"]);
        assert_eq!(step.parameters, ["b"]);
    }
}
