//! One event changes dozens of relations. Those that hang together are a theme.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;

use super::row::Change;
use crate::algo::leiden::{WeightedEdge, group};

const WORDS_IN_A_NAME: usize = 3;

/// Names each change's theme by the words that changed most in it. Gains, losses and routine changes never share one.
pub(super) fn name(changes: &mut [Change]) -> Result<()> {
    let ends = |change: &Change| {
        [&change.source, &change.target].map(|word| ((change.is_routine, change.change.is_gain()), word.clone()))
    };
    let nodes = Vec::from_iter(changes.iter().flat_map(ends).collect::<BTreeSet<_>>());
    let pairs: Vec<[usize; 2]> =
        changes.iter().map(|change| ends(change).map(|end| nodes.partition_point(|other| *other < end))).collect();
    let (mut ties, mut weights) = (Vec::new(), vec![0.0; nodes.len()]);
    for (change, &[a, b]) in changes.iter().zip(&pairs) {
        ties.push(WeightedEdge { word: a as i64, related: b as i64, score: 1.0 + change.significance });
        [a, b].iter().for_each(|&end| weights[end] += change.significance);
    }
    let mut names = vec![String::new(); nodes.len()];
    for members in group(&ties)? {
        let mut members: Vec<usize> = members.into_iter().map(|node| node as usize).collect();
        members.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]).then(a.cmp(&b)));
        let chief: Vec<&str> = members.iter().take(WORDS_IN_A_NAME).map(|&node| nodes[node].1.as_str()).collect();
        members.iter().for_each(|&node| names[node] = chief.join(", "));
    }
    for (change, [a, b]) in changes.iter_mut().zip(pairs) {
        // Between two themes, the rarer word tells which it belongs to.
        change.theme = names[if weights[a] <= weights[b] { a } else { b }].clone();
    }
    Ok(())
}

/// Takes out those after each theme's first few.
pub(super) fn take_later(changes: &mut Vec<Change>, per_theme: usize) -> Vec<Change> {
    let mut seen = HashMap::<String, usize>::new();
    let is_later = |change: &mut Change| {
        *seen.entry(change.theme.clone()).and_modify(|count| *count += 1).or_insert(1) > per_theme
    };
    changes.extract_if(.., is_later).collect()
}
