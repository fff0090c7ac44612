//! Weighs what a page's text says against what its pictures say.

use anyhow::Result;

use super::embedding;
use super::model::{Model, Opinion};
use super::page::{Page, Part};
use crate::algo::svm;
use crate::store::manifest::Balance;

/// A text of this many bytes has half of its say, so a bare title does not outvote a picture.
const HALF_SAY_BYTES: f32 = 100.0;
/// Below this, the other topics together are likelier.
pub(super) const LEAST_CONFIDENT_SCORE: f32 = 0.5;

/// The text, or one picture.
pub(super) struct Voice {
    /// Its place among the page's.
    pub(super) picture: Option<usize>,
    pub(super) parts: Vec<Part>,
    pub(super) opinion: Opinion,
    /// Of the page's scores. The shares add up to 1.
    pub(super) share: f32,
}

pub(super) fn voices(model: &Model, page: &Page, [text_weight, picture_weight]: [f32; 2]) -> Result<Vec<Voice>> {
    let (weighting, mut voices) = (&model.stored.weighting, Vec::new());
    for (place, picture) in page.pictures.iter().enumerate().filter(|_| picture_weight > 0.0) {
        let parts = picture.parts(weighting);
        voices.extend(model.judge(&parts)?.map(|opinion| Voice { picture: Some(place), parts, opinion, share: 0.0 }));
    }
    let pictures = voices.len() as f32;
    for voice in &mut voices {
        // Without a caption or a description, the weights are the vision model's probabilities.
        let certainty = voice.parts.iter().map(|part| part.weight).sum::<f32>().min(1.0);
        voice.share = picture_weight * certainty / pictures;
    }
    if text_weight > 0.0 {
        let parts = page.text_parts(weighting);
        let bytes = parts.iter().map(|part| part.text.len()).sum::<usize>() as f32;
        let share = text_weight * bytes / (bytes + HALF_SAY_BYTES);
        voices.splice(..0, model.judge(&parts)?.map(|opinion| Voice { picture: None, parts, opinion, share }));
    }
    let total: f32 = voices.iter().map(|voice| voice.share).sum();
    voices.iter_mut().for_each(|voice| voice.share /= total);
    Ok(voices)
}

impl Balance {
    pub(super) fn weights(&self) -> [f32; 2] {
        [self.text_weight, self.picture_weight]
    }
}

/// Without a voice, all topics are as likely, and none fits.
pub(super) fn combine(voices: &[Voice], topics: usize) -> Opinion {
    let mut scores = vec![if voices.is_empty() { 1.0 / topics as f32 } else { 0.0 }; topics];
    voices.iter().for_each(|voice| embedding::add(&mut scores, &voice.opinion.scores, voice.share));
    let best = svm::best(&scores);
    Opinion { fits: voices.iter().any(|voice| voice.opinion.fits && svm::best(&voice.opinion.scores) == best), scores }
}

impl Opinion {
    /// Each topic with its rounded score, the best first. Topics are in the order of their names, which breaks ties.
    pub(super) fn ranked(&self) -> Vec<(usize, f64)> {
        let mut ranked: Vec<(usize, f64)> =
            self.scores.iter().map(|own| (f64::from(*own) * 1e4).round() / 1e4).enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    pub(super) fn is_confident_of(&self, topic: usize) -> bool {
        self.fits && self.scores[topic] >= LEAST_CONFIDENT_SCORE
    }
}
