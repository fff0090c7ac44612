//! Shows the vision model each stored picture that a document uses, once.

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::DataType::{self, Binary, Float32, Utf8};
use arrow::datatypes::Field;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::report::{Progress, Tally};
use crate::engine::{Engine, Run, Step, Timer, fields, sql_file};
use crate::models::{Label, VisionModel};
use crate::store::layout;
use crate::store::manifest::{Balance, Classification};
use crate::tables::checkpoint::Checkpoint;

/// Each may take a few hundred megabytes while it is decoded.
const AT_ONCE: usize = 4;

#[derive(Serialize)]
pub(super) struct Labels {
    digest: String,
    sights: Vec<Label>,
    problem: Option<&'static str>,
}

fn columns() -> Vec<Field> {
    let sight = DataType::Struct(fields([("name", Utf8), ("probability", Float32)]).into());
    fields([("digest", Utf8), ("sights", DataType::new_list(sight, true)), ("problem", Utf8)])
}

/// Adds `saved_labels`.
pub(super) async fn saved<'a>(
    engine: &'a Engine,
    balance: &Balance,
    last: Option<&Classification>,
) -> Result<Checkpoint<'a, Labels>> {
    let last = last.filter(|last| last.balance.vision_model == balance.vision_model);
    let last = last.map(|last| last.table(sql_file!("topics/picture_labels").stored_name()));
    let pending = layout::pending("all_sightings", xxh3_64(&serde_json::to_vec(&balance.vision_model)?));
    Checkpoint::open(engine, "saved_labels", columns(), pending, last).await
}

/// Labels `new_pictures`, and returns those that were of no use.
pub(super) async fn label(
    run: &mut Run<'_>,
    step: &'static Step,
    balance: &Balance,
    checkpoint: &mut Checkpoint<'_, Labels>,
) -> Result<Tally> {
    let (new, mut useless) = (run.rows("new_pictures")?, Tally::default());
    let timer = Timer::start(step.name());
    if new > 0 {
        let model = VisionModel::load(&balance.vision_model).await?;
        let mut progress = Progress::start("look", "pictures", Some(new));
        run.add_views(step).await?;
        let mut batches = run.engine_for(step).context().table("picture_bodies").await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            for start in (0..batch.num_rows()).step_by(AT_ONCE) {
                let seen = look_at(&model, &batch.slice(start, AT_ONCE.min(batch.num_rows() - start)), &mut useless)?;
                progress.advance(seen.len() as u64);
                checkpoint.add(seen).await?;
            }
        }
    }
    checkpoint.close(step.name()).await?;
    timer.stop_after(new);
    Ok(useless)
}

fn look_at(model: &VisionModel, rows: &RecordBatch, useless: &mut Tally) -> Result<Vec<Labels>> {
    let [urls, digests, bodies] =
        [cast(&rows["url"], &Utf8)?, cast(&rows["digest"], &Utf8)?, cast(&rows["body"], &Binary)?];
    let look = |row: usize| {
        let seen = match rows["truncated"].as_boolean().value(row) {
            true => Err("a picture that was cut off, or is over --max-image-size"),
            false => model.look(bodies.as_binary::<i32>().value(row))?,
        };
        let digest = digests.as_string::<i32>().value(row).to_owned();
        Ok(Labels { digest, problem: seen.as_ref().err().copied(), sights: seen.unwrap_or_default() })
    };
    let seen = (0..rows.num_rows()).into_par_iter().map(look).collect::<Result<Vec<_>>>()?;
    for (problem, url) in seen.iter().zip(urls.as_string::<i32>()).filter_map(|(own, url)| own.problem.zip(url)) {
        useless.add(problem, url);
    }
    Ok(seen)
}
