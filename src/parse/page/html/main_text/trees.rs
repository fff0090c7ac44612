//! Gradient-boosted trees, as `eval/train_main_text.py` writes them.

/// A leaf has no feature, and its value in `threshold`.
struct Node {
    feature: Option<u16>,
    threshold: f32,
    /// Where its right child is. The left one, for values up to the threshold, comes next.
    right: u32,
}

pub(super) struct Trees {
    nodes: Vec<Node>,
    roots: Vec<usize>,
}

impl Trees {
    /// A line is a tree in preorder: `feature:threshold` for a split, and a number for a leaf.
    pub(super) fn parse(text: &str) -> Self {
        let (mut nodes, mut roots) = (Vec::<Node>::new(), Vec::new());
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            roots.push(nodes.len());
            // The splits whose left side is still being read.
            let mut open = Vec::new();
            for word in line.split(' ') {
                let (feature, value) =
                    word.split_once(':').map_or((None, word), |(own, value)| (own.parse().ok(), value));
                nodes.push(Node { feature, threshold: value.parse().unwrap_or(0.0), right: 0 });
                if feature.is_some() {
                    open.push(nodes.len() - 1);
                } else if let Some(split) = open.pop() {
                    nodes[split].right = nodes.len() as u32;
                }
            }
        }
        Self { nodes, roots }
    }

    /// The logarithm of the odds.
    pub(super) fn score(&self, features: &[f32]) -> f32 {
        let leaf = |&root: &usize| {
            let mut at = root;
            while let Node { feature: Some(feature), threshold, right } = self.nodes[at] {
                at = if features[usize::from(feature)] <= threshold { at + 1 } else { right as usize };
            }
            self.nodes[at].threshold
        };
        self.roots.iter().map(leaf).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_leaves_that_a_row_reaches_add_up() {
        let trees = Trees::parse("# two\n0.5\n0:1 1:1 1 2 1:5 3 4");
        assert_eq!([[1.0, 1.0], [1.0, 2.0], [2.0, 2.0], [2.0, 6.0]].map(|row| trees.score(&row)), [1.5, 2.5, 3.5, 4.5]);
    }
}
