//! Writes a picture or a plot as one file that needs nothing else.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use askama::Template;
use sha2::{Digest, Sha256};

use super::{Chart, Picture, Plot, Quotes, SCRIPT, STYLE, labels};
use crate::base::error::wrong_call;
use crate::base::report::{self, count};
use crate::render::output::Draft;

const MARGIN: f64 = 24.0;
const LEGEND_FONT_SIZE: f64 = 13.0;
const LEGEND_ROW: f64 = 24.0;

#[derive(Template)]
#[template(path = "drawing/picture.svg")]
struct Image<'a> {
    picture: &'a Picture,
    /// Where each group's entry stands.
    legend: Vec<[f64; 2]>,
    caption: Vec<(String, f64)>,
    height: f64,
}

#[derive(Template)]
#[template(path = "drawing/page.html")]
struct Page<'a> {
    picture: &'a Picture,
    quotes: &'a [Quotes],
}

#[derive(Template)]
#[template(path = "drawing/plot.html")]
struct PlotPage<'a> {
    title: &'a str,
    svg: &'a str,
}

fn script() -> &'static str {
    &SCRIPT
}

/// The browser then runs our own script and style and nothing else, and asks no server for anything.
fn policy() -> String {
    let [script, style] = [script(), STYLE].map(|text| data_encoding::BASE64.encode(&Sha256::digest(text)));
    format!(
        "default-src 'none'; img-src data:; base-uri 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'"
    )
}

impl<'a> Image<'a> {
    /// The legend and the caption go under the graph, in as many columns and lines as fit.
    fn new(picture: &'a Picture) -> Self {
        let room = (picture.width - 2.0 * MARGIN) / LEGEND_FONT_SIZE;
        let widest = picture.groups.iter().map(|group| labels::width(&group.label) + 2.2).fold(1.0, f64::max);
        let columns = ((room / widest) as usize).clamp(1, picture.groups.len().max(1));
        let rows = picture.groups.len().div_ceil(columns);
        let pitch =
            (LEGEND_FONT_SIZE * (room / picture.groups.len().div_ceil(rows.max(1)) as f64).min(widest + 6.0)).floor();
        let row = |number: usize| picture.height + 14.0 + LEGEND_ROW * number as f64;
        let legend = (0..picture.groups.len()).map(|group| [MARGIN + pitch * (group / rows) as f64, row(group % rows)]);

        let mut lines: Vec<String> = Vec::new();
        for word in format!("{}. {}", picture.title, picture.caption).split(' ') {
            match lines.last_mut() {
                Some(line) if labels::width(line) + labels::width(word) < room => line.extend([" ", word]),
                _ => lines.push(word.to_owned()),
            }
        }
        let height = row(rows + lines.len()) + 4.0;
        let caption = lines.into_iter().zip(rows..).map(|(line, number)| (line, row(number) + 10.0)).collect();
        Self { picture, legend: legend.collect(), caption, height }
    }
}

/// Whether a file's name asks for a picture, even of a kind that `File` refuses.
pub(crate) fn is_picture(path: &Path) -> bool {
    let ends = ["svg", "html", "htm", "png", "pdf"];
    path.extension().is_some_and(|end| ends.iter().any(|own| end.eq_ignore_ascii_case(own)))
}

/// Made before the work, so that a wrong name costs no time.
pub(crate) struct File {
    draft: Draft,
    path: PathBuf,
    is_html: bool,
}

impl File {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let is_html = match path.extension().and_then(|end| end.to_str()).map(str::to_lowercase).as_deref() {
            _ if path.to_string_lossy().contains("://") => return Err(wrong_call("-o takes a local file, not a URL")),
            Some("html" | "htm") => true,
            Some("svg") => false,
            _ => {
                return Err(wrong_call(format!(
                    "cannot draw {}; end it in .html or .svg. For PNG or PDF, convert the SVG",
                    path.display()
                )));
            }
        };
        Ok(Self { draft: Draft::create(path)?, path: std::path::absolute(path)?, is_html })
    }

    pub(super) fn is_html(&self) -> bool {
        self.is_html
    }

    pub(super) fn write_picture(self, picture: &Picture, quotes: &[Quotes]) -> Result<()> {
        let text = if self.is_html { Page { picture, quotes }.render()? } else { Image::new(picture).render()? };
        let sizes = [count(picture.dots.len() as u64, "word"), count(picture.lines.len() as u64, "edge")];
        self.write(&text, &sizes.join(" and "))
    }

    pub(crate) fn write_plot(self, plot: &Plot) -> Result<()> {
        let markup = if self.is_html { plot.render()? } else { plot.svg()? };
        self.write_figure(&plot.title, &markup, "the timeline")
    }

    pub(crate) fn write_chart(self, chart: &Chart) -> Result<()> {
        self.write_figure(&chart.title, &chart.render()?, "the chart")
    }

    fn write_figure(self, title: &str, svg: &str, what: &str) -> Result<()> {
        let text = if self.is_html { PlotPage { title, svg }.render()? } else { svg.to_owned() };
        self.write(&text, what)
    }

    fn write(self, text: &str, what: &str) -> Result<()> {
        writeln!(self.draft.file()?, "{text}").with_context(|| self.draft.cannot_write())?;
        self.draft.finish()?;
        report::say(format!("Drew {what} in {}", self.path.display()));
        Ok(())
    }
}
