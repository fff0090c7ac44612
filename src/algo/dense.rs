//! Plain vectors. Every sum has a fixed order, so no result depends on the processor.

/// Several sums side by side let the compiler use vector instructions.
pub(crate) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let ((ones, one_rest), (others, other_rest), mut sums) = (one.as_chunks::<8>(), other.as_chunks::<8>(), [0.0; 8]);
    for (one, other) in ones.iter().zip(others) {
        (0..8).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    sums.iter().sum::<f32>() + one_rest.iter().zip(other_rest).map(|(one, other)| one * other).sum::<f32>()
}

pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, value)| *sum += factor * value);
}

/// Zeros stay zeros.
pub(crate) fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|own| own * own).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.iter_mut().for_each(|own| *own /= length);
    vector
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
}
