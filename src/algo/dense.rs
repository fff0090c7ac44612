//! Plain vectors. Every sum has a fixed order, so no result depends on the processor.

/// Several sums side by side let the compiler use vector instructions.
pub(crate) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((ones, one_rest), (others, other_rest), mut sums) = (one.as_chunks::<8>(), other.as_chunks::<8>(), [0.0; 8]);
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.iter().sum::<f32>() + one_rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f32>()
}

#[inline]
pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, value)| *sum += factor * value);
}

/// Zeros stay zeros.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|own| own * own).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|own| *own /= length);
    vector
}

/// The places of the highest values above 0. Of equals the later comes first.
pub(crate) fn best(values: &[f32], most: usize) -> Vec<u32> {
    let mut found =
        Vec::from_iter((0..).zip(values).filter(|(_, value)| **value > 0.0).map(|(place, own)| (*own, place)));
    let order = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    if most < found.len() {
        found.select_nth_unstable_by(most, order);
        found.truncate(most);
    }
    found.sort_unstable_by(order);
    found.into_iter().map(|(_, place)| place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_takes_in_the_last_numbers() {
        let numbers = Vec::from_iter((1..=11_u8).map(f32::from));
        assert_eq!(dot(&numbers, &[1.0; 11]), 66.0);
        assert_eq!([unit(vec![3.0, 4.0]), unit(vec![0.0])], [vec![0.6, 0.8], vec![0.0]]);
    }

    #[test]
    fn the_best_are_above_zero_and_the_later_wins_a_tie() {
        let values = [0.5, 0.0, 2.0, -1.0, 0.5];
        assert_eq!([best(&values, 2), best(&values, 9)], [vec![2, 4], vec![2, 4, 0]]);
    }
}
