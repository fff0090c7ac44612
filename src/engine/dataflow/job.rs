//! Puts a job's steps in order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use anyhow::{Result, bail};

use super::step::Step;
use crate::engine::sql_files::SqlFile;
use crate::engine::tuning::Tuning;

pub(crate) struct Job {
    pub(crate) name: &'static str,
    /// A file of a later one takes the place of an earlier one's that has its name.
    folders: &'static [&'static str],
    /// For the steps that name none.
    pub(super) plan: Tuning,
    steps: OnceLock<Vec<Step>>,
}

impl Job {
    pub(crate) const fn new(name: &'static str, folders: &'static [&'static str], plan: Tuning) -> Self {
        Self { name, folders, plan, steps: OnceLock::new() }
    }

    /// By name. Unlike `steps`, this parses no SQL.
    pub(crate) fn files(&self) -> impl Iterator<Item = SqlFile> + use<> {
        let files = self.folders.iter().flat_map(|folder| SqlFile::in_folder(folder));
        files.map(|file| (file.name(), file)).collect::<BTreeMap<_, _>>().into_values()
    }

    /// In the order in which they run.
    pub(crate) fn steps(&self) -> Result<&[Step]> {
        if let Some(steps) = self.steps.get() {
            return Ok(steps);
        }
        let steps = in_order(self.files().map(Step::read).collect::<Result<_>>()?)?;
        Ok(self.steps.get_or_init(|| steps))
    }
}

/// The steps that have to come before this one: its inputs, and those that set its parameters.
pub(super) fn prerequisites<'a>(steps: &'a [Step], step: &Step) -> Vec<&'a Step> {
    let is_needed = |other: &&Step| {
        step.inputs.iter().any(|input| input == other.name())
            || step.header.after.contains(&other.name())
            || step.takes_parameters_of(other)
    };
    steps.iter().filter(is_needed).collect()
}

/// The outputs that need least come first, each right after what it needs. So a temporary table is made late, and
/// its last reader comes soon.
fn in_order(mut steps: Vec<Step>) -> Result<Vec<Step>> {
    let mut lineages = Vec::new();
    for output in steps.iter().filter(|step| step.is_output()) {
        let mut lineage = Vec::new();
        visit(&steps, output, &mut Vec::new(), &mut lineage)?;
        lineages.push(lineage);
    }
    lineages.sort_by_key(Vec::len);
    let order = lineages.concat();
    let names: BTreeSet<&str> = steps.iter().map(Step::name).collect();
    for step in &steps {
        if !order.contains(&step.name()) {
            bail!("no step reads {}. To store its rows, add `-- @materialize table` to its header", step.file);
        } else if let Some(unknown) = step.header.after.iter().find(|name| !names.contains(*name)) {
            bail!("{} comes @after `{unknown}`, which is no step", step.file);
        }
    }
    steps.sort_by_key(|step| order.iter().position(|name| *name == step.name()));
    Ok(steps)
}

fn visit(steps: &[Step], step: &Step, path: &mut Vec<&'static str>, done: &mut Vec<&'static str>) -> Result<()> {
    if let Some(start) = path.iter().position(|name| *name == step.name()) {
        bail!("these steps need one another: {} → {}", path[start..].join(" → "), step.name());
    }
    if !done.contains(&step.name()) {
        path.push(step.name());
        prerequisites(steps, step).into_iter().try_for_each(|earlier| visit(steps, earlier, path, done))?;
        done.extend(path.pop());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(files: &[(&'static str, &'static str)]) -> Result<Vec<&'static str>> {
        let steps = files.iter().map(|(path, text)| Step::read(SqlFile::new(path, text))).collect::<Result<_>>()?;
        Ok(in_order(steps)?.iter().map(Step::name).collect())
    }

    #[test]
    fn the_order_follows_tables_functions_and_parameters() {
        let files = [
            ("a", "-- @materialize table\nWITH d AS (SELECT 1) SELECT $limit FROM d, b"),
            ("b", "SELECT * FROM products('c', 'given')"),
            ("c", "-- @rust c.rs"),
            ("d", "-- @materialize table\n-- @after a\nSELECT 1"),
            ("e", "-- @sets limit\nSELECT 1 AS limit"),
        ];
        assert_eq!(order(&files).unwrap(), ["e", "c", "b", "a", "d"]);
    }

    #[test]
    fn a_cycle_and_a_step_that_nothing_reads_are_named() {
        let cycle = [("a", "-- @materialize table\nSELECT * FROM b"), ("b", "SELECT * FROM a")];
        assert_eq!(order(&cycle).unwrap_err().to_string(), "these steps need one another: a → b → a");
        assert!(order(&[("a", "SELECT 1")]).unwrap_err().to_string().starts_with("no step reads sql/a.sql"));
    }
}
