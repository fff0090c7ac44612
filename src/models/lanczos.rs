//! Lanczos resampling as torchvision does it: across and then down, and back to whole levels after each.
//!
//! A greedy caption can turn on a few levels, so the model has to get the pixels that it would get in Python.

use std::f64::consts::PI;

use candle_core::{DType, Device, Result, Tensor};

const LOBES: f64 = 3.0;
/// So many new columns come from one small product with the old ones that they reach.
const COLUMNS_AT_ONCE: usize = 32;

/// `planes` has bytes, by colour, row and column.
pub(super) fn resize(planes: &Tensor, width: usize, height: usize) -> Result<Tensor> {
    resize_and_transpose(&resize_and_transpose(planes, width)?, height)
}

fn kernel(distance: f64) -> f64 {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) };
    if distance.abs() < LOBES { sinc(distance) * sinc(distance / LOBES) } else { 0.0 }
}

fn resize_and_transpose(planes: &Tensor, width: usize) -> Result<Tensor> {
    let (colours, rows, old_width) = planes.dims3()?;
    let step = old_width as f64 / width as f64;
    // In shrinking, the kernel widens to take in every old pixel.
    let (stretch, centre) = (step.max(1.0), |column: usize| (column as f64 + 0.5) * step);
    let strip = |first: usize| {
        let new = first..width.min(first + COLUMNS_AT_ONCE);
        let old = (centre(first) - LOBES * stretch).max(0.0) as usize
            ..old_width.min((centre(new.end - 1) + LOBES * stretch).ceil() as usize);
        let weights_of = |column: usize| {
            let own =
                Vec::from_iter(old.clone().map(|source| kernel((source as f64 + 0.5 - centre(column)) / stretch)));
            let sum: f64 = own.iter().sum();
            own.into_iter().map(move |weight| (weight / sum) as f32)
        };
        let weights =
            Tensor::from_vec(new.clone().flat_map(weights_of).collect(), (new.len(), old.len()), &Device::Cpu)?;
        let reached = planes.narrow(2, old.start, old.len())?.to_dtype(DType::F32)?.reshape(((), old.len()))?;
        // The cast drops the fraction, and stops at 0 and 255.
        let levels = (weights.matmul(&reached.t()?)? + 0.5)?.to_dtype(DType::U8)?;
        levels.reshape((new.len(), colours, rows))
    };
    let strips = (0..width).step_by(COLUMNS_AT_ONCE).map(strip).collect::<Result<Vec<_>>>()?;
    Tensor::cat(&strips, 0)?.transpose(0, 1)?.contiguous()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_levels_are_those_of_torchvision() -> Result<()> {
        let planes = Tensor::new(&[[[0_u8, 0, 255, 255, 40], [90, 10, 200, 30, 250]]], &Device::Cpu)?;
        assert_eq!(resize(&planes, 3, 3)?.squeeze(0)?.to_vec2::<u8>()?, [[0, 231, 140], [30, 161, 152], [67, 91, 164]]);
        assert_eq!(
            resize(&planes, 40, 1)?.flatten_all()?.to_vec1::<u8>()?[28..36],
            [137, 131, 128, 129, 132, 137, 140, 144]
        );
        Ok(())
    }
}
