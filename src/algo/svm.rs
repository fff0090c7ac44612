//! A linear SVM for each topic against the rest, and what turns its margins into probabilities.
//!
//! The loss is the squared hinge, and the solver dual coordinate descent (Hsieh et al. 2008).

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const COST: f32 = 4.0;
const TOLERANCE: f32 = 0.02;
const MOST_PASSES: u64 = 200;
const FOLDS: usize = 4;
/// This share of the examples, held out, would fit no topic.
const MISFITS: f32 = 0.03;
/// Examples are more like each other than pages are like them, so a page need never reach more than this of their median.
const SHARE_OF_USUAL_FIT: f32 = 0.35;
/// However the examples fared, a text with next to no known word fits nothing.
const LEAST_FIT: f32 = 0.05;

pub(crate) struct Example {
    pub(crate) vector: Vec<(u32, f32)>,
    pub(crate) topic: usize,
}

/// For one topic.
pub(crate) struct Plane {
    pub(crate) weights: Vec<f32>,
    pub(crate) bias: f32,
}

impl Plane {
    fn fit_of(&self, vector: &[(u32, f32)]) -> f32 {
        vector.iter().map(|(row, value)| self.weights[*row as usize] * value).sum()
    }

    fn separating(topic: usize, examples: &[&Example], features: usize) -> Self {
        let (mut plane, slack) = (Self { weights: vec![0.0; features], bias: 0.0 }, 0.5 / COST);
        let curvature = |own: &&Example| own.vector.iter().map(|(_, value)| value * value).sum::<f32>() + 1.0 + slack;
        let curvatures: Vec<f32> = examples.iter().map(curvature).collect();
        let (mut duals, mut order) = (vec![0.0_f32; examples.len()], Vec::from_iter(0..examples.len()));
        for pass in 0..MOST_PASSES {
            order.sort_by_cached_key(|place| xxh3_64_with_seed(&(*place as u64).to_le_bytes(), pass));
            let mut steepest = 0.0_f32;
            for &place in &order {
                let (own, sign) = (examples[place], if examples[place].topic == topic { 1.0 } else { -1.0 });
                let slope = sign * (plane.fit_of(&own.vector) + plane.bias) - 1.0 + slack * duals[place];
                let step = (-slope / curvatures[place]).max(-duals[place]);
                if step != 0.0 {
                    (duals[place], plane.bias) = (duals[place] + step, plane.bias + step * sign);
                    own.vector.iter().for_each(|(row, value)| plane.weights[*row as usize] += step * sign * value);
                    steepest = steepest.max(slope.abs());
                }
            }
            if steepest < TOLERANCE {
                break;
            }
        }
        plane
    }
}

pub(crate) fn fit(examples: &[&Example], topics: usize, features: usize) -> Vec<Plane> {
    (0..topics).into_par_iter().map(|topic| Plane::separating(topic, examples, features)).collect()
}

pub(crate) fn softmax(margins: &[f32], temperature: f32) -> Vec<f32> {
    let highest = margins.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = margins.iter().map(|margin| ((margin - highest) / temperature).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|own| own / total).collect()
}

/// The first of the highest.
pub(crate) fn best(scores: &[f32]) -> usize {
    (0..scores.len()).rev().max_by(|a, b| scores[*a].total_cmp(&scores[*b])).unwrap_or(0)
}

pub(crate) struct Calibration {
    pub(crate) temperature: f32,
    pub(crate) least_fit: f32,
    pub(crate) accuracy: f32,
}

/// By cross-validation, since a model is too sure of its own examples.
pub(crate) fn calibrate(examples: &[Example], topics: usize, features: usize) -> Calibration {
    let mut in_order: Vec<&Example> = examples.iter().collect();
    in_order.sort_by_key(|example| example.topic);
    let (mut outcomes, mut fits) = (Vec::<(usize, Vec<f32>)>::new(), Vec::new());
    for fold in 0..FOLDS {
        let those = |is_held: bool| {
            in_order.iter().zip(0..).filter(move |own| (own.1 % FOLDS == fold) == is_held).map(|own| *own.0)
        };
        let planes = fit(&those(false).collect::<Vec<_>>(), topics, features);
        for example in those(true) {
            let margins: Vec<f32> = planes.iter().map(|plane| plane.fit_of(&example.vector) + plane.bias).collect();
            fits.push(margins[best(&margins)] - planes[best(&margins)].bias);
            outcomes.push((example.topic, margins));
        }
    }
    // As if one more example had been wrong, or a set without a mistake would drive the temperature to 0.
    let doubt = 1.0 / (outcomes.len() + 2) as f32;
    let loss = |temperature: f32| {
        let of = |(topic, margins): &(usize, Vec<f32>)| {
            let logs: Vec<f32> = softmax(margins, temperature).into_iter().map(|own| own.max(1e-30).ln()).collect();
            -(1.0 - doubt) * logs[*topic] - doubt * logs.iter().sum::<f32>() / topics as f32
        };
        outcomes.iter().map(of).sum::<f32>()
    };
    let tried = (0..50).map(|step| 0.02 * 1.1_f32.powi(step)).map(|own| (own, loss(own)));
    fits.sort_by(f32::total_cmp);
    let quantile = |share: f32| fits.get((share * fits.len() as f32) as usize).copied().unwrap_or(0.0);
    Calibration {
        temperature: tried.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(own, _)| own),
        least_fit: quantile(MISFITS).min(SHARE_OF_USUAL_FIT * quantile(0.5)).max(LEAST_FIT),
        accuracy: outcomes.iter().filter(|(topic, margins)| best(margins) == *topic).count() as f32
            / outcomes.len() as f32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plane_is_the_optimum() {
        let examples = [0, 1].map(|topic| Example { vector: vec![(topic as u32, 1.0)], topic });
        let planes = fit(&Vec::from_iter(&examples), 2, 2);
        // w²/2 + 4 (1 − w)² is least at 8/9.
        assert!((planes[0].weights[0] - 8.0 / 9.0).abs() < 0.02 && planes[0].bias.abs() < 0.02);
        assert!((planes[1].weights[0] + 8.0 / 9.0).abs() < 0.02);
    }

    #[test]
    fn scores_are_as_sure_as_the_labels_allow() {
        let example = |place: usize| Example {
            vector: vec![(place as u32 % 2, 1.0)],
            topic: (place + usize::from(place.is_multiple_of(5))) % 2,
        };
        let examples: Vec<Example> = (0..400).map(example).collect();
        let (planes, calibration) = (fit(&Vec::from_iter(&examples), 2, 2), calibrate(&examples, 2, 2));
        let margins: Vec<f32> = planes.iter().map(|plane| plane.weights[0] + plane.bias).collect();
        assert!((softmax(&margins, calibration.temperature)[0] - 0.8).abs() < 0.03);
        assert_eq!(calibration.accuracy, 0.8);
    }
}
