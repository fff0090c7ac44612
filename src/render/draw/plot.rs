//! A timeline as a plot: bars for the share of documents, and under them dots for the score.

use askama::Template;

use super::labels::{self, label};
use super::picture::tenths;
use super::sketch::isolated;
use crate::base::report::count;
use crate::query::change::Point;
use crate::query::lookup::Pair;

/// For a page or a paper, and for a phone, on which the first would shrink its labels to 5 px.
const WIDTHS: [f64; 2] = [860.0, 340.0];
/// The top and bottom of each panel.
const BARS: [f64; 2] = [76.0, 266.0];
const SCORES: [f64; 2] = [320.0, 410.0];
const FONT_SIZE: f64 = 12.0;
const TITLE_FONT_SIZE: f64 = 18.0;

#[derive(Template)]
#[template(source = r#"<div class="plots">{{ sizes[0]|safe }}{{ sizes[1]|safe }}</div>"#, ext = "html")]
pub(crate) struct Plot {
    pub(crate) title: String,
    /// One for each of `WIDTHS`.
    sizes: [Panels; 2],
}

#[derive(Template)]
#[template(path = "drawing/plot.svg")]
struct Panels {
    title: String,
    title_font_size: f64,
    width: f64,
    margin: f64,
    /// The left and right ends of both panels.
    span: [f64; 2],
    /// Each with its height and its text.
    rules: Vec<(f64, String)>,
    columns: Vec<Column>,
    bar_width: f64,
}

struct Column {
    x: f64,
    top: f64,
    height: f64,
    score: Option<f64>,
    /// With its middle, which keeps it within the plot.
    label: Option<(f64, String)>,
    note: String,
}

/// Round values from 0 to at least `most`, in about this many steps.
pub(super) fn ticks(most: f64, steps: f64) -> Vec<f64> {
    let rough = if most > 0.0 { most / steps } else { 1.0 / steps };
    let power = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0].into_iter().find(|round| round * power >= rough).unwrap_or(10.0) * power;
    (0..=(rough * steps / step).ceil() as u32).map(|number| (f64::from(number) * step * 1e6).round() / 1e6).collect()
}

impl Plot {
    pub(crate) fn new(pair: &Pair, points: &[Point]) -> Self {
        let [a, b] = pair.each_ref().map(|word| isolated(&label(word)));
        let title = format!("“{a}” and “{b}”");
        Self { sizes: WIDTHS.map(|width| Panels::new(&title, points, width)), title }
    }

    pub(super) fn svg(&self) -> askama::Result<String> {
        self.sizes[0].render()
    }
}

impl Panels {
    fn new(title: &str, points: &[Point], width: f64) -> Self {
        let margin = if width < WIDTHS[0] { 2.0 } else { 24.0 };
        let (span, mut rules) = ([margin + 40.0, width - margin], Vec::new());
        let mut axis = |values: Vec<f64>, [top, bottom]: [f64; 2], steps: f64, unit: &str| {
            let ticks = ticks(values.into_iter().fold(0.0, f64::max), steps);
            let most = ticks[ticks.len() - 1];
            let height_of = move |value: f64| tenths(bottom - (bottom - top) * value / most);
            rules.extend(ticks.iter().map(|&tick| (height_of(tick), format!("{tick}{unit}"))));
            height_of
        };
        let bar = axis(points.iter().map(|point| point.percent).collect(), BARS, 4.0, "%");
        let score = axis(points.iter().filter_map(|point| point.score).collect(), SCORES, 2.0, "");

        let mut slots: Vec<usize> = Vec::new();
        points.iter().for_each(|point| slots.push(slots.last().map_or(0, |last| last + 1) + point.gap));
        let pitch = (span[1] - span[0]) / slots.last().map_or(1, |last| last + 1) as f64;
        let x_of = |number: usize| tenths(span[0] + pitch * (slots[number] as f64 + 0.5));
        // Where the last label ends.
        let mut free = 0.0;
        let mut placed = |number: usize, text: String| {
            let half = labels::width(&text) * FONT_SIZE / 2.0;
            let middle = x_of(number).min(width - half).max(half);
            (middle - half >= free).then(|| {
                free = middle + half + 14.0;
                (tenths(middle), text)
            })
        };
        let column = |(number, point): (usize, &Point)| Column {
            x: x_of(number),
            top: bar(point.percent),
            height: tenths(BARS[1] - bar(point.percent)),
            score: point.score.map(score),
            label: placed(number, label(&point.label)),
            note: format!("{}: {} of {}", label(&point.label), point.pages, count(point.documents, "document")),
        };
        let columns: Vec<Column> = points.iter().enumerate().map(column).collect();
        let title_font_size = tenths(((width - 2.0 * margin) / labels::width(title)).min(TITLE_FONT_SIZE));
        let bar_width = tenths((pitch * 0.72).min(64.0));
        Self { title: title.to_owned(), title_font_size, width, margin, span, rules, columns, bar_width }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_reach_the_greatest_value() {
        assert_eq!(ticks(0.7, 4.0), [0.0, 0.2, 0.4, 0.6, 0.8]);
        assert_eq!(ticks(100.0, 4.0), [0.0, 50.0, 100.0]);
        assert_eq!(ticks(0.0, 2.0), [0.0, 0.5, 1.0]);
    }
}
