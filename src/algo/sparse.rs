//! Sparse vectors: pairs of a dimension and a value, sorted by dimension.

/// Sorted by term.
pub(crate) type Vector = Vec<(u32, f32)>;

pub(crate) fn strongest(mut vector: Vector, most: usize) -> Vector {
    if vector.len() > most {
        vector.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        vector.truncate(most);
        vector.shrink_to_fit();
    }
    vector.sort_unstable_by_key(|(term, _)| *term);
    vector
}

pub(crate) fn dot(one: &[(u32, f32)], other: &[(u32, f32)]) -> f32 {
    let (mut a, mut b, mut sum) = (0, 0, 0.0);
    while let (Some(x), Some(y)) = (one.get(a), other.get(b)) {
        sum += if x.0 == y.0 { x.1 * y.1 } else { 0.0 };
        (a, b) = (a + usize::from(x.0 <= y.0), b + usize::from(y.0 <= x.0));
    }
    sum
}

pub(crate) fn sum(one: &[(u32, f32)], other: &[(u32, f32)]) -> Vector {
    let mut all = [one, other].concat();
    all.sort_by_key(|(term, _)| *term);
    all.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|(_, weight)| weight).sum())).collect()
}
