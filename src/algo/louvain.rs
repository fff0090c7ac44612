//! Groups by modularity, for graphs that are so small and so many that a matrix serves best.

use super::dense::add_scaled;

/// More rarely move a node.
const MOST_PASSES: usize = 10;

/// The weights between nodes, as a symmetric matrix.
pub(super) struct Ties {
    pub(super) size: usize,
    pub(super) weights: Vec<f32>,
}

impl Ties {
    pub(super) fn among(size: usize) -> Self {
        Self { size, weights: vec![0.0; size * size] }
    }

    pub(super) fn of(&self, node: usize) -> &[f32] {
        &self.weights[node * self.size..][..self.size]
    }

    pub(super) fn degrees(&self) -> Vec<f32> {
        (0..self.size).map(|node| self.of(node).iter().sum()).collect()
    }

    /// The graph that has a node for each group.
    pub(super) fn between(&self, groups: &[usize]) -> Self {
        let mut sums = Self::among(groups.iter().max().map_or(0, |last| last + 1));
        let mut rows = vec![0.0; sums.size * self.size];
        for (node, group) in groups.iter().enumerate() {
            add_scaled(&mut rows[group * self.size..], 1.0, self.of(node));
        }
        for (group, other) in (0..sums.size).flat_map(|group| (0..self.size).map(move |other| (group, other))) {
            sums.weights[group * sums.size + groups[other]] += rows[group * self.size + other];
        }
        sums
    }

    /// Each node's group, from 0, and the graph of those groups.
    pub(super) fn grouped(mut self) -> (Vec<usize>, Self) {
        let mut groups: Vec<usize> = (0..self.size).collect();
        loop {
            let moved = self.move_nodes();
            let coarser = self.between(&moved);
            if coarser.size == self.size {
                return (groups, self);
            }
            groups.iter_mut().for_each(|group| *group = moved[*group]);
            self = coarser;
        }
    }

    /// Each node starts alone, and goes to the group with which it has most ties beyond chance.
    fn move_nodes(&self) -> Vec<usize> {
        let (size, degrees) = (self.size, self.degrees());
        let total = degrees.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let (mut groups, mut members) = (Vec::from_iter(0..size), vec![1_usize; size]);
        // The groups that have members, their degrees, and a row for each with its ties to every node.
        let (mut alive, mut volumes, mut pulls) = (groups.clone(), degrees.clone(), self.weights.clone());
        for _ in 0..MOST_PASSES {
            let mut has_moved = false;
            for node in 0..size {
                let (own, share) = (groups[node], degrees[node] / total);
                let gain = |group: usize| pulls[group * size + node] - share * volumes[group];
                let mut best = (own, gain(own) - self.of(node)[node] + share * degrees[node]);
                for &group in &alive {
                    if gain(group) > best.1 && group != own {
                        best = (group, gain(group));
                    }
                }
                if best.0 == own {
                    continue;
                }
                for (group, sign) in [(own, -1.0), (best.0, 1.0)] {
                    volumes[group] += sign * degrees[node];
                    add_scaled(&mut pulls[group * size..], sign, self.of(node));
                }
                (groups[node], has_moved) = (best.0, true);
                members[best.0] += 1;
                members[own] -= 1;
                if members[own] == 0 {
                    alive.retain(|group| *group != own);
                }
            }
            if !has_moved {
                break;
            }
        }
        groups.iter().map(|group| alive.partition_point(|other| other < group)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_triangles_with_a_weak_tie_are_two_groups() {
        let mut ties = Ties::among(6);
        for (a, b, weight) in
            [(0, 2, 1.0), (0, 4, 1.0), (2, 4, 1.0), (1, 3, 2.0), (1, 5, 2.0), (3, 5, 2.0), (4, 5, 0.5)]
        {
            (ties.weights[a * 6 + b], ties.weights[b * 6 + a]) = (weight, weight);
        }
        let (groups, between) = ties.grouped();
        assert_eq!(groups, [0, 1, 0, 1, 0, 1]);
        assert_eq!(between.weights, [6.0, 0.5, 0.5, 12.0]);
        assert_eq!(Ties::among(2).grouped().0, [0, 1]);
    }
}
