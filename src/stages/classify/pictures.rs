//! Shows the vision model each stored picture that a document uses, once.

use std::time::{Duration, Instant};

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch};
use arrow::compute::cast;
use arrow::datatypes::DataType::{self, Binary, Float32, Utf8};
use arrow::datatypes::Field;
use futures::TryStreamExt;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::descriptions::Description;
use crate::base::model_name::ModelName;
use crate::base::report::{self, Progress, Tally, count};
use crate::engine::{Engine, Run, Step, Timer, fields, sql_file};
use crate::models::{Label, Seen, VisionModel};
use crate::store::layout;
use crate::store::manifest::{Balance, Classification};
use crate::tables::checkpoint::Checkpoint;

/// Each may take a few hundred megabytes while it is decoded.
const MOST_AT_ONCE: usize = 4;
/// Whoever stops a run on seeing its cost does so before a checkpoint would save of itself.
const SAVE_EACH_FOR: Duration = Duration::from_secs(60);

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

/// What became of the new pictures.
#[derive(Default)]
pub(super) struct Summary {
    pictures: u64,
    useless: Tally,
    time: Duration,
}

impl Summary {
    /// Those of no use cost next to nothing.
    fn time_for_each(&self) -> Duration {
        self.time.div_f64((self.pictures - self.useless.total()).max(1) as f64)
    }

    fn print_forecast(&self, left: u64) {
        let (each, all) = (self.time_for_each(), self.time_for_each().mul_f64(left as f64));
        report::say(format!(
            "A description takes {}, so about {} for the {} left. If you stop this, the next run goes on from there.",
            report::elapsed(each),
            report::elapsed(all),
            count(left, "picture")
        ));
    }

    pub(super) fn print(&self) {
        if self.pictures > 0 {
            let each = report::elapsed(self.time_for_each());
            report::say(format!("  looked at {}, at {each} a picture", count(self.pictures, "new picture")));
        }
        self.useless.print("left out");
    }
}

/// Gives each of `new_pictures` a row in one of the two checkpoints.
pub(super) async fn look(
    run: &mut Run<'_>,
    step: &'static Step,
    name: &ModelName,
    labels: &mut Checkpoint<'_, Labels>,
    descriptions: &mut Checkpoint<'_, Description>,
) -> Result<Summary> {
    let (new, mut summary, mut has_forecast) = (run.rows("new_pictures")?, Summary::default(), false);
    let timer = Timer::start(step.name());
    if new > 0 {
        let (model, at_once) = (VisionModel::load(name).await?, rayon::current_num_threads().min(MOST_AT_ONCE));
        let (started, mut progress) = (Instant::now(), Progress::start("look", "pictures", Some(new)));
        run.add_views(step).await?;
        let mut batches = run.engine_for(step).context().table("picture_bodies").await?.execute_stream().await?;
        while let Some(batch) = batches.try_next().await? {
            for start in (0..batch.num_rows()).step_by(at_once) {
                let rows = batch.slice(start, at_once.min(batch.num_rows() - start));
                let (labelled, described) = look_at(&model, name, &rows, &mut summary.useless)?;
                let has_described = !described.is_empty();
                labels.add(labelled).await?;
                descriptions.add(described).await?;
                (summary.pictures, summary.time) = (summary.pictures + rows.num_rows() as u64, started.elapsed());
                if summary.time < SAVE_EACH_FOR {
                    descriptions.save().await?;
                }
                if has_described && !std::mem::replace(&mut has_forecast, true) && summary.pictures < new {
                    summary.print_forecast(new - summary.pictures);
                }
                progress.advance(rows.num_rows() as u64);
            }
        }
    }
    labels.close(step.name()).await?;
    descriptions.save().await?;
    timer.stop_after(new);
    Ok(summary)
}

fn look_at(
    model: &VisionModel,
    name: &ModelName,
    rows: &RecordBatch,
    useless: &mut Tally,
) -> Result<(Vec<Labels>, Vec<Description>)> {
    let [urls, digests, bodies] =
        [cast(&rows["url"], &Utf8)?, cast(&rows["digest"], &Utf8)?, cast(&rows["body"], &Binary)?];
    let look = |row: usize| match rows["truncated"].as_boolean().value(row) {
        true => Ok(Err("a picture that was cut off, or is over --max-image-size")),
        false => model.look(bodies.as_binary::<i32>().value(row)),
    };
    let all = (0..rows.num_rows()).into_par_iter().map(look).collect::<Result<Vec<_>>>()?;
    let (mut labelled, mut described) = (Vec::new(), Vec::new());
    for (row, seen) in all.into_iter().enumerate() {
        let [url, digest] = [&urls, &digests].map(|own| own.as_string::<i32>().value(row).to_owned());
        let problem = seen.as_ref().err().copied().inspect(|problem| useless.add(problem, &url));
        match seen.unwrap_or_default() {
            Seen { description: Some(description), .. } => described.push(Description {
                image_url: url,
                description,
                model: name.in_full(),
                content_digest: digest,
            }),
            Seen { labels, .. } => labelled.push(Labels { digest, sights: labels, problem }),
        }
    }
    Ok((labelled, described))
}
