//! A sketch with a place, a size and a colour for everything, as the templates take it.

use serde::Serialize;
use serde_json::json;

use super::labels::{self, label};
use super::layout::{self, Item, Spring};
use super::sketch::{GREY, Group, Sketch};
use crate::base::display::printable;
use crate::base::report::count;
use crate::query::lookup::{Pair, in_order};

const FONT_SIZES: [f64; 2] = [12.5, 22.0];
const CENTRE_FONT_SIZE: f64 = 26.0;
const LINE_WIDTHS: [f64; 2] = [0.7, 3.4];
const PADDING: [f64; 2] = [7.0, 3.0];
const MARGIN: f64 = 24.0;
/// A few words are not blown up to fill the page, and the caption has room.
const LEAST_SIZE: [f64; 2] = [860.0, 400.0];
const UPRIGHT_MARGIN: f64 = 6.0;
const LEAST_UPRIGHT_SIZE: [f64; 2] = [340.0; 2];
/// The share of its length by which a line bends. The script reads it from the page.
const BEND: f64 = 0.12;

pub(crate) struct Picture {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) language: String,
    pub(crate) measure: &'static str,
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// JSON for the script: the `bend`, the `upright` layout, and each dot's `forms`.
    pub(crate) script_data: String,
    pub(crate) dots: Vec<Dot>,
    /// The weakest first, so that the strongest lie on top.
    pub(crate) lines: Vec<Line>,
    pub(crate) groups: Vec<Group>,
}

pub(crate) struct Dot {
    pub(crate) word: String,
    pub(crate) label: String,
    pub(crate) note: String,
    pub(crate) centre: [f64; 2],
    pub(crate) radius: f64,
    pub(crate) font_size: f64,
    /// Half the width and height of the patch that keeps lines from crossing the label.
    pub(crate) patch: [f64; 2],
    pub(crate) is_subject: bool,
    pub(crate) is_right_to_left: bool,
    pub(crate) group: Option<usize>,
    pub(crate) colour: &'static str,
    pub(crate) link: Option<String>,
}

pub(crate) struct Line {
    pub(crate) pair: Pair,
    pub(crate) label: String,
    pub(crate) ends: [usize; 2],
    pub(crate) path: String,
    pub(crate) strength: f64,
    pub(crate) width: f64,
    pub(crate) opacity: f64,
    pub(crate) note: String,
    pub(crate) group: Option<usize>,
    pub(crate) colour: &'static str,
    pub(crate) is_dashed: bool,
    pub(crate) is_past: bool,
    pub(crate) link: Option<String>,
}

#[derive(Serialize)]
struct Framed {
    size: [f64; 2],
    /// From the top left corner.
    centres: Vec<[f64; 2]>,
}

impl Framed {
    fn new(items: &[Item], mut centres: Vec<[f64; 2]>, margin: f64, least_size: [f64; 2]) -> Self {
        let size = [0, 1].map(|axis| {
            let sides =
                |sign: f64| items.iter().zip(&centres).map(move |(item, at)| at[axis] + sign * item.size[axis] / 2.0);
            let (least, most) = (sides(-1.0).fold(0.0, f64::min), sides(1.0).fold(0.0, f64::max));
            let length = (most - least + 2.0 * margin).max(least_size[axis]).ceil();
            centres.iter_mut().for_each(|at| at[axis] = tenths(at[axis] + (length - least - most) / 2.0));
            length
        });
        Self { size, centres }
    }
}

/// From 0 for the least of `all` to 1 for the greatest, by logarithms.
fn scale(all: Vec<f64>) -> impl Fn(f64) -> f64 {
    let (least, most) =
        all.into_iter().map(f64::ln_1p).fold((f64::MAX, 0.0_f64), |(least, most), own| (least.min(own), most.max(own)));
    move |value| if most > least { (value.ln_1p() - least) / (most - least) } else { 0.4 }
}

fn between([least, most]: [f64; 2], share: f64) -> f64 {
    tenths(least + (most - least) * share)
}

pub(super) fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl Picture {
    pub(crate) fn new(
        Sketch { title, caption, language, measure, has_centre, nodes, forms, mut ties, groups }: Sketch,
    ) -> Self {
        ties.sort_by(|a, b| a.strength.total_cmp(&b.strength).then(a.ends.cmp(&b.ends)));
        let prominence = scale(nodes.iter().map(|node| node.word.pages as f64).collect());
        let strength = scale(ties.iter().map(|tie| tie.strength).collect());
        let colour = |group: Option<usize>| group.map_or(GREY, |group| groups[group].colour);

        let (mut dots, mut items) = (Vec::new(), Vec::new());
        for (number, node) in nodes.iter().enumerate() {
            let (word, is_subject) = (&node.word.word, has_centre && number == 0);
            let share = prominence(node.word.pages as f64).powf(1.6);
            let font_size = if is_subject { CENTRE_FONT_SIZE } else { between(FONT_SIZES, share) };
            let (label, radius) = (label(word), if is_subject { 24.0 } else { between([9.0, 21.0], share) });
            let extent = [labels::width(&label) * if is_subject { 1.12 } else { 1.0 }, labels::height(&label)];
            let size = [0, 1].map(|axis| (extent[axis] * font_size).max(2.0 * radius) + PADDING[axis]);
            items.push(Item { size, cluster: node.cluster });
            dots.push(Dot {
                word: word.clone(),
                is_right_to_left: labels::is_right_to_left(&label),
                label,
                note: format!("a keyword of {}", count(node.word.pages, "page")),
                centre: [0.0; 2],
                radius,
                font_size,
                patch: [0.46 * extent[0] * font_size + 2.0, 0.55 * font_size].map(tenths),
                is_subject,
                group: node.group,
                colour: colour(node.group),
                link: None,
            });
        }
        let springs: Vec<Spring> =
            ties.iter().map(|tie| Spring { ends: tie.ends, strength: strength(tie.strength) }).collect();
        let centres = layout::place(&items, &springs, has_centre);
        let upright = Framed::new(&items, layout::upright(&items, &centres), UPRIGHT_MARGIN, LEAST_UPRIGHT_SIZE);
        let Framed { size: [width, height], centres } = Framed::new(&items, centres, MARGIN, LEAST_SIZE);
        dots.iter_mut().zip(centres).for_each(|(dot, centre)| dot.centre = centre);
        let forms_of = |dot: &Dot| Vec::from_iter(forms.get(&dot.word).into_iter().flatten().map(|own| printable(own)));
        let forms = Vec::from_iter(dots.iter().map(forms_of));
        let script_data = json!({ "bend": BEND, "upright": upright, "forms": forms }).to_string();

        let line = |tie: super::sketch::WeightedEdge| {
            let ([a, b], share) = (tie.ends.map(|end| &dots[end]), strength(tie.strength));
            let ([x1, y1], [x2, y2]) = (a.centre, b.centre);
            let [x, y] = [(x1 + x2) / 2.0 - BEND * (y2 - y1), (y1 + y2) / 2.0 + BEND * (x2 - x1)].map(tenths);
            Line {
                pair: in_order(a.word.clone(), b.word.clone()),
                label: format!("{} – {}", a.label, b.label),
                ends: tie.ends,
                path: format!("M{x1} {y1}Q{x} {y} {x2} {y2}"),
                strength: tie.strength,
                width: between(LINE_WIDTHS, share.powf(1.5)),
                opacity: (30.0 + 25.0 * share).round() / 100.0,
                note: tie.note,
                group: tie.group,
                colour: colour(tie.group),
                is_dashed: tie.group.is_some_and(|group| groups[group].is_dashed),
                is_past: tie.is_past,
                link: None,
            }
        };
        let lines = ties.into_iter().map(line).collect();
        let groups = groups.into_iter().map(|group| Group { label: labels::list(&group.label), ..group }).collect();
        let (title, caption, language) = (printable(&title), printable(&caption), language.unwrap_or_default());
        Self { title, caption, language, measure, width, height, script_data, dots, lines, groups }
    }
}
