//! Keeps the docs true to the binary. `make docs` rewrites what is generated.

use std::path::{Path, PathBuf};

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
    let path = document("docs/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/commands.md is out of date; run `make docs`");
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
    for (table, column) in columns.iter().filter_map(|row| row.split_once(' ')) {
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
