//! `explain`: a job's steps in order, as their files declare them.

use anyhow::Result;
use arrow::array::RecordBatch;
use arrow::datatypes::DataType::{Int64, Utf8};
use serde::Serialize;

use crate::engine::{self, Job, Step, fields};

#[derive(Serialize)]
struct Row<'a> {
    step: u32,
    name: &'a str,
    kind: String,
    inputs: String,
    file: String,
    description: &'a str,
}

pub(crate) fn steps(job: &Job) -> Result<RecordBatch> {
    let steps = job.steps()?;
    let rows: Vec<Row> = (1..).zip(steps).map(|(number, step)| row(number, step, steps)).collect();
    let columns =
        [("step", Int64), ("name", Utf8), ("kind", Utf8), ("inputs", Utf8), ("file", Utf8), ("description", Utf8)];
    Ok(engine::from_rows(fields(columns), &rows)?)
}

fn row<'a>(number: u32, step: &'a Step, all: &[Step]) -> Row<'a> {
    let kept = if step.header.sets.is_empty() { step.header.materialize.name() } else { "parameters" };
    let setters = all.iter().filter(|other| step.takes_parameters_of(other)).map(Step::name);
    Row {
        step: number,
        name: step.name(),
        kind: format!("{kept}{}", if step.header.rust.is_some() { ", in Rust" } else { "" }),
        inputs: step
            .inputs
            .iter()
            .map(String::as_str)
            .chain(setters.map(|name| name as &str))
            .collect::<Vec<_>>()
            .join(", "),
        file: step.file.to_string(),
        description: &step.header.summary,
    }
}
