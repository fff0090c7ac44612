//! Keeps stories' ids from one build to the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, AsArray, Int64Array, RecordBatch};
use arrow::datatypes::Int64Type;
use serde::Deserialize;

use crate::engine::{self, Engine};

#[derive(Deserialize)]
struct Match {
    group_id: i64,
    story_id: i64,
    shared: u64,
}

/// A story's id goes to the group that has most of its articles. No id is ever used for another story.
pub(super) async fn assign(engine: &Engine, next_id: &mut i64) -> Result<RecordBatch> {
    let (mut ids, mut taken, mut groups) = (BTreeMap::new(), HashSet::new(), BTreeSet::<i64>::new());
    let mut matches: Vec<Match> = engine::rows(engine.context().table("story_matches").await?).await?;
    matches.sort_by_key(|own| (Reverse(own.shared), own.story_id, own.group_id));
    for Match { group_id, story_id, .. } in matches {
        if !ids.contains_key(&group_id) && taken.insert(story_id) {
            ids.insert(group_id, story_id);
        }
    }
    engine.scan_step("clusters", |rows| groups.extend(rows["group_id"].as_primitive::<Int64Type>().values())).await?;
    for group in groups {
        ids.entry(group).or_insert_with(|| std::mem::replace(next_id, *next_id + 1));
    }
    let column = |values: Vec<i64>| Arc::new(Int64Array::from(values)) as ArrayRef;
    let (groups, stories) = ids.into_iter().unzip();
    Ok(RecordBatch::try_from_iter([("group_id", column(groups)), ("story_id", column(stories))])?)
}
