//! `sql`: a script, or a prompt.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustyline::error::ReadlineError;

use crate::base::error::{describe, wrong_call};
use crate::base::report;
use crate::engine::Engine;
use crate::parse::user_file;
use crate::query::sql::{Session, statements};
use crate::render::output::Output;
use crate::tables::Table;

/// The SQL to run, or `None` for a prompt.
pub(super) fn script(query: Option<String>, file: Option<PathBuf>) -> Result<Option<String>> {
    let is_path =
        |query: &str| query == "-" || Path::new(query).is_file() || (query.ends_with(".sql") && !query.contains(' '));
    let path = match (query, file) {
        (Some(query), _) if !is_path(&query) => return Ok(Some(query)),
        (Some(path), _) => PathBuf::from(path),
        (None, Some(path)) => path,
        (None, None) if io::stdin().is_terminal() => return Ok(None),
        (None, None) => PathBuf::from("-"),
    };
    user_file::read(&path, "SQL file").map(Some)
}

pub(super) async fn run(engine: &Engine, snapshot: Option<&str>, script: Option<&str>, output: &Output) -> Result<()> {
    let mut session = Session::open(engine, snapshot).await?;
    match script {
        Some(script) => run_script(&mut session, script, output).await,
        None => prompt(&mut session, output).await,
    }
}

async fn run_script(session: &mut Session<'_>, script: &str, output: &Output) -> Result<()> {
    let mut has_written = false;
    for statement in statements(script)? {
        let Some(result) = session.run(statement).await? else { continue };
        if has_written && output.is_file() {
            return Err(wrong_call("-o holds one result, and it got the first. Run the other queries by themselves"));
        }
        output.write(result).await?;
        has_written = true;
    }
    Ok(())
}

async fn prompt(session: &mut Session<'_>, output: &Output) -> Result<()> {
    report::say(format!("Tables: {}. End a statement with `;`. Ctrl-D leaves.", Table::names().join(", ")));
    let mut editor = rustyline::DefaultEditor::new()?;
    let mut script = String::new();
    loop {
        match editor.readline(if script.is_empty() { "wordloom> " } else { "       -> " }) {
            Ok(line) if script.is_empty() && matches!(line.trim().trim_end_matches(';'), "exit" | "quit" | "\\q") => {
                return Ok(());
            }
            Ok(line) if script.is_empty() && line.trim().is_empty() => {}
            Ok(line) => script.extend([line.as_str(), "\n"]),
            Err(ReadlineError::Interrupted) => script.clear(),
            Err(ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(error.into()),
        }
        if script.trim_end().ends_with(';') {
            let script = std::mem::take(&mut script);
            editor.add_history_entry(script.trim())?;
            tokio::select! {
                result = run_script(session, &script, output) => if let Err(error) = result {
                    report::say(format!("error: {}", describe(&error)));
                },
                _ = tokio::signal::ctrl_c() => report::say("Cancelled."),
            }
        }
    }
}
