//! Given sets of items, finds the groups of items that seldom share a set. `docs/senses.md` has the reasons.

use super::louvain::Ties;

/// A group must keep this much of its ties to itself, on a scale from 0 for chance to 1 for all.
const LEAST_SEPARATION: f32 = 0.5;
/// A few sets lie apart by luck, so a group is judged as if it had this many more, tied by chance.
const DOUBT: f32 = 3.0;
/// Of the sets.
const LEAST_SHARE: f32 = 0.05;

/// The groups in order of their sets, the most first. Items are below `size`, and those in fewer than two sets are left out.
pub(crate) fn split<'a>(size: usize, sets: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<Vec<usize>> {
    let mut counts = vec![0_usize; size];
    sets.clone().flatten().for_each(|item| counts[usize::from(*item)] += 1);
    let items: Vec<usize> = (0..size).filter(|item| counts[*item] > 1).collect();
    let mut nodes = vec![None; size];
    items.iter().enumerate().for_each(|(node, item)| nodes[*item] = Some(node));

    let (ties, sets_of_nodes) = tie(items.len(), sets, &nodes);
    let (mut groups, mut ties) = ties.grouped();
    let sets_of = |groups: &[usize], size: usize| {
        let mut sums = vec![0.0; size];
        groups.iter().zip(&sets_of_nodes).for_each(|(group, sets)| sums[*group] += sets);
        sums
    };
    while let Some(merged) = merge_weakest(&ties, &sets_of(&groups, ties.size)) {
        groups.iter_mut().for_each(|group| *group = merged[*group]);
        ties = ties.between(&merged);
    }

    let sets = sets_of(&groups, ties.size);
    let least = LEAST_SHARE * sets.iter().sum::<f32>();
    let mut kept: Vec<usize> = (0..ties.size).filter(|group| sets[*group] >= least).collect();
    kept.sort_by(|a, b| sets[*b].total_cmp(&sets[*a]));
    let members = |group| items.iter().zip(&groups).filter(|(_, own)| **own == group).map(|(item, _)| *item).collect();
    kept.into_iter().map(members).collect()
}

/// Each set gives each of its nodes ties that add up to 1, and is itself shared out among them.
fn tie<'a>(size: usize, sets: impl Iterator<Item = &'a [u8]>, nodes: &[Option<usize>]) -> (Ties, Vec<f32>) {
    let (mut ties, mut shares, mut own) = (Ties::among(size), vec![0.0; size], Vec::new());
    for set in sets {
        own.clear();
        own.extend(set.iter().filter_map(|item| nodes[usize::from(*item)]));
        let (share, weight) = (1.0 / own.len() as f32, 1.0 / (own.len() as f32 - 1.0));
        for (place, &node) in own.iter().enumerate() {
            shares[node] += share;
            let row = &mut ties.weights[node * size..][..size];
            own[..place].iter().for_each(|other| row[*other] += weight);
        }
    }
    for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let both = ties.weights[a * size + b] + ties.weights[b * size + a];
        (ties.weights[a * size + b], ties.weights[b * size + a]) = (both, both);
    }
    (ties, shares)
}

/// Each group's new number, once the least separate has joined the one that it is closest to. None if all stand apart.
fn merge_weakest(ties: &Ties, sets: &[f32]) -> Option<Vec<usize>> {
    let degrees = ties.degrees();
    let total: f32 = degrees.iter().sum();
    let separation = |group: usize| {
        let by_chance = degrees[group] * (total - degrees[group]) / total;
        let leaving = degrees[group] - ties.of(group)[group];
        if by_chance > 0.0 { (1.0 - leaving / by_chance) * sets[group] / (sets[group] + DOUBT) } else { 0.0 }
    };
    let weakest = (0..ties.size).min_by(|a, b| separation(*a).total_cmp(&separation(*b)))?;
    if separation(weakest) >= LEAST_SEPARATION {
        return None;
    }
    // A group that is tied to no other joins the largest.
    let closeness = |group: usize| ties.of(weakest)[group] / degrees[group].max(f32::MIN_POSITIVE);
    let others = (0..ties.size).filter(|group| *group != weakest);
    let closest = others.max_by(|&a, &b| closeness(a).total_cmp(&closeness(b)).then(sets[a].total_cmp(&sets[b])))?;
    let joined = (0..ties.size).map(|group| if group == weakest { closest } else { group });
    Some(joined.map(|group| group - usize::from(group > weakest)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups(sets: &[(&[u8], usize)]) -> Vec<Vec<usize>> {
        split(8, sets.iter().flat_map(|&(set, times)| std::iter::repeat_n(set, times)))
    }

    #[test]
    fn groups_that_seldom_meet_stay_apart_with_the_commoner_first() {
        let sets: [(&[u8], _); 4] = [(&[0, 2, 4], 10), (&[5, 3, 1], 20), (&[4, 5], 2), (&[0, 7], 1)];
        assert_eq!(groups(&sets), [[1, 3, 5], [0, 2, 4]]);
    }

    #[test]
    fn groups_that_often_meet_are_one() {
        assert_eq!(groups(&[(&[0, 1], 20), (&[2, 3], 20), (&[0, 1, 2, 3], 5)]), [[0, 1], [2, 3]]);
        assert_eq!(groups(&[(&[0, 1], 20), (&[2, 3], 20), (&[0, 1, 2, 3], 20)]), [[0, 1, 2, 3]]);
    }

    #[test]
    fn a_group_needs_some_sets_and_a_share_of_all() {
        assert_eq!(groups(&[(&[0, 1], 20), (&[2, 3], 4)]), [[0, 1], [2, 3]]);
        assert_eq!(groups(&[(&[0, 1], 20), (&[2, 3], 2)]), [[0, 1, 2, 3]]);
        assert_eq!(groups(&[(&[0, 1], 200), (&[2, 3], 8)]), [[0, 1]]);
    }

    #[test]
    fn items_that_meet_nothing_are_not_split() {
        assert_eq!(groups(&[(&[0], 9), (&[1], 9), (&[], 3)]), [[0, 1]]);
        assert!(groups(&[]).is_empty());
    }
}
