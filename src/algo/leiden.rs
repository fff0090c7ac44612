//! Groups the nodes of a weighted graph by modularity, the same way every time.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use leiden_rs::{GraphDataBuilder, Leiden, LeidenConfig};
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct WeightedEdge {
    pub(crate) word: i64,
    pub(crate) related: i64,
    pub(crate) score: f64,
}

/// The largest community first.
pub(crate) fn group(ties: &[WeightedEdge]) -> Result<Vec<Vec<i64>>> {
    // A tie that both words name counts twice. Sorted, the result does not depend on the order of the rows.
    let mut edges = BTreeMap::<(i64, i64), f64>::new();
    for tie in ties {
        *edges.entry((tie.word.min(tie.related), tie.word.max(tie.related))).or_default() += tie.score;
    }
    let mut words: Vec<i64> = edges.keys().flat_map(|&(a, b)| [a, b]).collect();
    words.sort_unstable();
    words.dedup();
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let node = |word: i64| words.partition_point(|other| *other < word);
    let mut graph = GraphDataBuilder::new(words.len());
    for ((a, b), score) in edges {
        graph.add_edge(node(a), node(b), score)?;
    }
    let found = Leiden::new(LeidenConfig { seed: Some(1), ..LeidenConfig::default() }).run(&graph.build()?)?;

    let mut communities = BTreeMap::<usize, Vec<i64>>::new();
    found.partition.iter().for_each(|(node, community)| communities.entry(community).or_default().push(words[node]));
    let mut communities: Vec<Vec<i64>> = communities.into_values().collect();
    communities.sort_by_key(|words| (Reverse(words.len()), words[0]));
    Ok(communities)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_cliques_with_a_weak_tie_are_two_communities() {
        let clique = |words: &'static [i64]| {
            words
                .iter()
                .flat_map(move |&word| words.iter().map(move |&related| WeightedEdge { word, related, score: 1.0 }))
        };
        let ties = clique(&[2, 4, 6]).chain(clique(&[1, 3, 5, 7])).filter(|tie| tie.word != tie.related);
        let ties: Vec<WeightedEdge> = ties.chain([WeightedEdge { word: 6, related: 7, score: 0.5 }]).collect();
        assert_eq!(group(&ties).unwrap(), [vec![1, 3, 5, 7], vec![2, 4, 6]]);
    }
}
