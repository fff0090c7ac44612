//! Words' frequencies as a chart: lines over time, and bars for any other groups.

use anyhow::Result;
use arrow::array::AsArray;
use arrow::compute::cast;
use arrow::datatypes::{DataType, Float64Type, Int64Type};
use askama::Template;

use super::labels::{self, label};
use super::picture::tenths;
use super::plot::ticks;
use super::sketch::{COLOURS, isolated};
use crate::base::error::wrong_call;
use crate::base::report::{count, number};
use crate::base::time::Unit;
use crate::query::corpus::Listing;
use crate::query::corpus::settings::FrequencySettings;
use crate::tables::{By, Group};

const MOST_WORDS: usize = 10;
const MOST_BAR_GROUPS: usize = 50;
const WIDTH: f64 = 860.0;
const MARGIN: f64 = 24.0;
const FONT_SIZE: f64 = 13.0;
const LINES_HEIGHT: f64 = 320.0;
const BAR_HEIGHT: f64 = 15.0;
/// With more, the dots are small.
const MOST_DOTS: usize = 60;

#[derive(Default, Template)]
#[template(path = "drawing/chart.svg")]
pub(crate) struct Chart {
    pub(crate) title: String,
    caption: String,
    height: f64,
    legend: Vec<Mark>,
    rules: Vec<String>,
    /// Each with its anchor.
    texts: Vec<([f64; 2], &'static str, String)>,
    /// Each with its colour, and whether it spans periods that have no documents.
    paths: Vec<(String, &'static str, bool)>,
    dots: Vec<Mark>,
    bars: Vec<Mark>,
}

struct Mark {
    place: [f64; 2],
    /// A dot's radius, or a bar's length.
    size: f64,
    colour: &'static str,
    text: String,
}

struct Series {
    word: String,
    /// For each group: the uses, and those per million.
    values: Vec<(u64, f64)>,
}

impl Series {
    fn note(&self, group: &str, place: usize) -> String {
        let (uses, rate) = self.values[place];
        format!("{}{}: {}, {rate:.1} per million", isolated(&label(&self.word)), group, count(uses, "use"))
    }
}

impl Chart {
    /// Whether the answer will be one that can be drawn.
    pub(crate) fn check(settings: &FrequencySettings) -> Result<()> {
        match settings.by.is_none() || (1..=MOST_WORDS).contains(&settings.words.len()) {
            true => Ok(()),
            false => Err(wrong_call(format!("a chart with --by takes from 1 to {MOST_WORDS} words"))),
        }
    }

    /// Of an answer of `frequency`.
    pub(crate) fn new(listing: &Listing) -> Result<Self> {
        let (rows, groups) = (&listing.drawn, listing.groups.as_ref().map_or(1, |(_, groups)| groups.len().max(1)));
        let (words, uses) = (cast(&rows["word"], &DataType::Utf8)?, rows["uses"].as_primitive::<Int64Type>());
        let value = |row| (uses.value(row) as u64, rows["per_million"].as_primitive::<Float64Type>().value(row));
        let series = |first| Series {
            word: words.as_string::<i32>().value(first).to_owned(),
            values: (first..first + groups).map(value).collect(),
        };
        let series: Vec<Series> = (0..rows.num_rows()).step_by(groups).map(series).collect();
        let mut chart =
            Self { title: "Uses per million words".to_owned(), caption: listing.summary.clone(), ..Self::default() };
        match &listing.groups {
            None => {
                let rows = series.iter().map(|own| (label(&own.word), vec![(own.values[0].1, own.note("", 0))]));
                chart.add_bars(rows.collect(), 76.0);
            }
            Some((by, groups)) => {
                chart.title += &format!(", by {}", label(by.name()));
                let top = chart.add_legend(&series);
                match by {
                    By::Period(unit) if groups.iter().any(|own| own.start.is_some()) => {
                        chart.add_lines(&series, groups, *unit, top);
                    }
                    _ => chart.add_groups(&series, groups, top),
                }
            }
        }
        Ok(chart)
    }

    /// Returns the height at which it ends.
    fn add_legend(&mut self, series: &[Series]) -> f64 {
        let [mut x, mut y] = [MARGIN, 78.0];
        for (own, colour) in series.iter().zip(COLOURS) {
            let (text, width) = (label(&own.word), labels::width(&label(&own.word)) * FONT_SIZE + 36.0);
            if x + width > WIDTH {
                [x, y] = [MARGIN, y + 22.0];
            }
            self.legend.push(Mark { place: [tenths(x), y], size: 6.0, colour, text });
            x += width;
        }
        y + 26.0
    }

    fn add_lines(&mut self, series: &[Series], groups: &[Group], unit: Unit, top: f64) {
        let starts = Vec::from_iter(groups.iter().map_while(|own| own.start));
        if starts.len() < groups.len() {
            self.caption += " Documents without a date are not drawn.";
        }
        let mut slots = vec![0];
        for pair in starts.windows(2) {
            slots.push(slots[slots.len() - 1] + 1 + unit.gap(pair[0], pair[1]));
        }
        let most = series.iter().flat_map(|own| &own.values[..starts.len()]).map(|own| own.1).fold(0.0, f64::max);
        let (ticks, [left, right], bottom) = (ticks(most, 5.0), [72.0, WIDTH - MARGIN], top + LINES_HEIGHT);
        let y_of = |rate: f64| tenths(bottom - LINES_HEIGHT * rate / ticks[ticks.len() - 1]);
        for &tick in &ticks {
            self.rules.push(format!("M{left} {}H{right}", y_of(tick)));
            self.texts.push(([left - 8.0, y_of(tick)], "end", figure(tick)));
        }
        let pitch = (right - left) / (slots[slots.len() - 1] + 1) as f64;
        let x_of = |place: usize| tenths(left + pitch * (slots[place] as f64 + 0.5));
        let mut free = 0.0;
        for (place, name) in starts.iter().map(|start| unit.label(*start)).enumerate() {
            let half = labels::width(&name) * FONT_SIZE / 2.0;
            if x_of(place) - half >= free && x_of(place) + half <= WIDTH {
                free = x_of(place) + half + 18.0;
                self.rules.push(format!("M{} {bottom}v5", x_of(place)));
                self.texts.push(([x_of(place), bottom + 18.0], "middle", name));
            }
        }
        for (own, colour) in series.iter().zip(COLOURS) {
            let (point, mut paths) =
                (|place: usize| [x_of(place), y_of(own.values[place].1)], [String::new(), String::new()]);
            for (place, start) in starts.iter().enumerate() {
                if let Some(last) = place.checked_sub(1) {
                    let ([x0, y0], [x1, y1]) = (point(last), point(place));
                    paths[usize::from(slots[place] > slots[last] + 1)] += &format!("M{x0} {y0}L{x1} {y1}");
                }
                let (size, text) = (
                    if starts.len() <= MOST_DOTS { 3.5 } else { 1.5 },
                    own.note(&format!(", {}", unit.label(*start)), place),
                );
                self.dots.push(Mark { place: point(place), size, colour, text });
            }
            let drawn = paths.into_iter().zip([false, true]).filter(|(path, _)| !path.is_empty());
            self.paths.extend(drawn.map(|(path, spans_gap)| (path, colour, spans_gap)));
        }
        if self.paths.iter().any(|path| path.2) {
            self.caption += " Dashes span periods without documents.";
        }
        self.height = bottom + 40.0;
    }

    /// The groups that use the words most often are drawn, by the first word's share.
    fn add_groups(&mut self, series: &[Series], groups: &[Group], top: f64) {
        let mut places = Vec::from_iter(0..groups.len());
        places.sort_by_key(|place| std::cmp::Reverse(series.iter().map(|own| own.values[*place].0).sum::<u64>()));
        if places.len() > MOST_BAR_GROUPS {
            places.truncate(MOST_BAR_GROUPS);
            self.caption += &format!(" These are the {MOST_BAR_GROUPS} with the most uses.");
        }
        places.sort_by(|a, b| series[0].values[*b].1.total_cmp(&series[0].values[*a].1));
        let row = |place: usize| {
            let name = label(groups[place].name.as_deref().unwrap_or("(none)"));
            let bars =
                series.iter().map(|own| (own.values[place].1, own.note(&format!(", {}", isolated(&name)), place)));
            (name.clone(), bars.collect())
        };
        self.add_bars(places.into_iter().map(row).collect(), top);
    }

    fn add_bars(&mut self, rows: Vec<(String, Vec<(f64, String)>)>, top: f64) {
        let ticks = ticks(rows.iter().flat_map(|row| &row.1).map(|bar| bar.0).fold(0.0, f64::max), 5.0);
        let widest = rows.iter().map(|row| labels::width(&row.0)).fold(2.0, f64::max);
        let left = tenths(MARGIN + 8.0 + (widest * FONT_SIZE).min(WIDTH / 2.0));
        let length = |rate: f64| tenths((WIDTH - 2.0 * MARGIN - left) * rate / ticks[ticks.len() - 1]);
        let mut y = top;
        for (name, bars) in rows {
            self.texts.push(([left - 8.0, y + BAR_HEIGHT * bars.len() as f64 / 2.0], "end", isolated(&name)));
            for ((rate, text), colour) in bars.into_iter().zip(COLOURS) {
                self.bars.push(Mark { place: [left, y], size: length(rate), colour, text });
                y += BAR_HEIGHT;
            }
            y += 8.0;
        }
        for &tick in &ticks {
            self.rules.push(format!("M{} {}V{y}", left + length(tick), top - 6.0));
            self.texts.push(([left + length(tick), y + 12.0], "middle", figure(tick)));
        }
        self.height = y + 36.0;
    }
}

fn figure(tick: f64) -> String {
    if tick.fract() == 0.0 { number(tick as u64) } else { tick.to_string() }
}
