//! Keeps the docs true to the binary. `make docs` rewrites what is generated.

use std::path::{Path, PathBuf};

use crate::dataflow;
use crate::support::Workspace;

fn document(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The help of a command and of every command under it.
fn add_help(workspace: &Workspace, command: &[&str], page: &mut String) {
    let help = workspace.ok(&[command, &["--help"]].concat()).stdout;
    let own = if command.is_empty() { &help } else { help.split("\nGlobal options:").next().unwrap() };
    let lines: Vec<&str> = own.trim_end().lines().map(str::trim_end).collect();
    let name = [&["wordloom"], command].concat().join(" ");
    page.push_str(&format!("\n## {name}\n\n```text\n{}\n```\n", lines.join("\n")));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for name in listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()) {
        if !matches!(name, "" | "help") {
            add_help(workspace, &[command, &[name]].concat(), page);
        }
    }
}

#[test]
fn the_command_reference_equals_the_help() {
    let mut page = "# Commands\n\n`make docs` writes this page from `--help`. Results go to standard output, and \
        progress and summaries to standard error.\nThe exit status is 0 for success, 1 for a failed job and 2 for a \
        wrong call.\n"
        .to_owned();
    add_help(&Workspace::new(), &[], &mut page);
    expect("docs/commands.md", &page);
}

fn expect(name: &str, page: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(document(name), page).unwrap();
    }
    assert!(
        std::fs::read_to_string(document(name)).unwrap() == page,
        "{name} is out of date; run `make docs-reference`"
    );
}

/// A job's steps as a Mermaid flowchart and as a table.
fn picture_of(job: &str) -> String {
    let (steps, mut chart, mut table) =
        (dataflow::steps(&job.split(' ').collect::<Vec<_>>()), String::new(), String::new());
    for step in &steps {
        let [name, kind, file, row] = ["name", "kind", "file", "description"].map(|key| step[key].as_str().unwrap());
        let (open, close) = match kind.split(',').next().unwrap() {
            "table" | "internal" => ("[(", ")]"),
            "view" => ("([", "])"),
            _ => ("[", "]"),
        };
        let inputs = dataflow::inputs(step).collect::<Vec<_>>().join(" & ");
        chart += &format!("    {inputs} --> {name}{open}{name}{close}\n");
        let row = row.trim_start_matches("One row is ").trim_start_matches("The one row is ").replace('$', "\\$");
        table += &format!("| [{name}]({}) | {kind} | {row} |\n", file.trim_start_matches("sql/"));
    }
    format!(
        "\n### {job}\n\n```mermaid\nflowchart TD\n{chart}```\n\n| Step | Kind | One row is |\n|---|---|---|\n{table}"
    )
}

#[test]
fn the_picture_of_the_steps_equals_the_files() {
    const MARK: &str = "<!-- `make docs` writes all that follows. -->\n";
    let page = std::fs::read_to_string(document("sql/README.md")).unwrap();
    let pictures = ["extract", "graph --counts-only", "graph", "news", "classify"].map(picture_of).concat();
    expect("sql/README.md", &[page.split_once(MARK).unwrap().0, MARK, &pictures].concat());
}

#[test]
fn every_column_is_in_its_tables_section() {
    let page = std::fs::read_to_string(document("docs/tables.md")).unwrap();
    let query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public'";
    let workspace = Workspace::with_demo_graph();
    workspace.ok(&["news", "poll", "--demo"]);
    workspace.ok(&["news", "build"]);
    let columns = workspace.sql(query);
    assert!(!columns.is_empty());
    // A table that is only a step's file so far is described there.
    let steps = dataflow::steps(&["graph"]);
    let is_new = |table: &str| !page.contains(&format!("`{table}`")) && steps.iter().any(|step| step["name"] == table);
    for (table, column) in columns.iter().filter_map(|row| row.split_once(' ')).filter(|(table, _)| !is_new(table)) {
        let is_about_it = |section: &&str| section.lines().next().unwrap().contains(&format!("`{table}`"));
        let section = page.split("\n## ").find(is_about_it).unwrap_or("");
        assert!(section.contains(&format!("`{column}`")), "docs/tables.md lacks {table}.{column}");
    }
}

#[test]
fn the_readme_shows_what_the_demo_prints() {
    let readme = std::fs::read_to_string(document("README.md")).unwrap();
    let printed = Workspace::with_demo_graph().ok(&["related", "-n", "5"]).stdout;
    let opening: Vec<&str> = printed.lines().take(12).collect();
    assert!(readme.contains(&opening.join("\n")), "the README should show:\n{}", opening.join("\n"));
}
