//! Gives every label a place: by forces first, and then by moving those that still overlap.

use fjadra::{Collide, Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

/// Labels are wide, so the forces work in a space that is this much narrower, where they are rounder.
const STRETCH: f64 = 1.55;
const ROUNDS_OF_PUSHING: usize = 150;
const GOLDEN_ANGLE: f64 = 2.399_963;
/// An upright layout is this much higher than wide, and its labels cover this share of it.
const UPRIGHT_SHAPE: f64 = 1.45;
const UPRIGHT_COVER: f64 = 0.48;
/// That of a phone, so that a few words are not blown up.
const LEAST_UPRIGHT_WIDTH: f64 = 330.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// Width and height.
    pub(super) size: [f64; 2],
    pub(super) cluster: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Spring {
    pub(super) ends: [usize; 2],
    /// From 0 to 1.
    pub(super) strength: f64,
}

/// The items' centres, at which no two overlap. With `has_centre`, the others gather round the first.
pub(super) fn place(items: &[Item], springs: &[Spring], has_centre: bool) -> Vec<[f64; 2]> {
    let mut centres = settle(items, springs, has_centre);
    push_apart(items, &mut centres, f64::INFINITY);
    make_room(items, &mut centres, f64::INFINITY);
    centres
}

/// The same arrangement for a phone: turned on its side, and packed so that its labels can be read without a zoom.
pub(super) fn upright(items: &[Item], centres: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let area = items.iter().map(|item| item.size[0] * item.size[1]).sum::<f64>() / UPRIGHT_COVER;
    let least_width = items.iter().map(|item| item.size[0]).fold(LEAST_UPRIGHT_WIDTH, f64::max);
    let width = (area / UPRIGHT_SHAPE).sqrt().max(least_width);
    let size = [width, (area / width).max(width)];
    // By rank, which spreads a crowded middle out.
    let share = |own: usize, axis: usize| {
        let before = centres.iter().filter(|other| other[axis] < centres[own][axis]).count();
        (before as f64 + 0.5) / centres.len() as f64 - 0.5
    };
    let turned = |own: usize| [0, 1].map(|axis| share(own, 1 - axis) * (size[axis] - items[own].size[axis]));
    let mut centres = Vec::from_iter((0..items.len()).map(turned));
    push_apart(items, &mut centres, width);
    make_room(items, &mut centres, width);
    centres
}

/// The nearest centre at which the item lies within a column of this width.
fn within(width: f64, item: &Item, [x, y]: [f64; 2]) -> [f64; 2] {
    let reach = (width - item.size[0]) / 2.0;
    [x.min(reach).max(-reach), y]
}

fn spiral(step: usize, spacing: f64) -> [f64; 2] {
    let (radius, angle) = (spacing * (step as f64).sqrt(), step as f64 * GOLDEN_ANGLE);
    [radius * angle.cos(), radius * angle.sin()]
}

/// Each cluster has an unseen node of its own, which holds its members together.
fn settle(items: &[Item], springs: &[Spring], has_centre: bool) -> Vec<[f64; 2]> {
    let clusters = items.iter().filter_map(|item| item.cluster).max().map_or(0, |last| last + 1);
    let homes = homes(items, springs, clusters, has_centre);
    let start = |(number, item): (usize, &Item)| {
        let (home, [x, y]) = (item.cluster.map_or([0.0; 2], |own| homes[own]), spiral(number, 3.0));
        match number {
            0 if has_centre => Node::default().fixed_position(0.0, 0.0),
            _ => Node::default().position(home[0] + x, home[1] + y),
        }
    };
    let nodes = items.iter().enumerate().map(start).chain(homes.iter().map(|&home| home.into()));

    let mut degrees = vec![0.0_f64; items.len()];
    springs.iter().flat_map(|spring| spring.ends).for_each(|end| degrees[end] += 1.0);
    let reach = 27.0 * (items.len() as f64).sqrt();
    let link = |&Spring { ends: [a, b], strength }: &Spring| match items[a].cluster == items[b].cluster {
        _ if has_centre && a.min(b) == 0 => ((a, b), reach * (1.3 - 0.75 * strength), 0.3),
        true => ((a, b), 45.0, (0.4 + 0.8 * strength) / degrees[a].min(degrees[b])),
        false => ((a, b), 70.0, (0.15 + 0.35 * strength) / degrees[a].min(degrees[b])),
    };
    let members = items.iter().enumerate().skip(has_centre.into());
    let holds = members.filter_map(|(number, item)| Some(((number, items.len() + item.cluster?), 20.0, 0.12)));
    let links: Vec<((usize, usize), f64, f64)> = springs.iter().map(link).chain(holds).collect();
    let (lengths, pulls): (Vec<f64>, Vec<f64>) = links.iter().map(|link| (link.1, link.2)).unzip();
    let links = Link::new(links.iter().map(|link| link.0))
        .distance(move |_: &_, link: usize| lengths[link])
        .strength(move |_: &_, link: usize| pulls[link]);
    let radii: Vec<f64> = items.iter().map(|item| 0.3 * item.size[0] / STRETCH + 0.25 * item.size[1] + 4.0).collect();

    let mut simulation = SimulationBuilder::new()
        .build(nodes)
        .add_force("links", links)
        .add_force("repulsion", ManyBody::new().strength(-95.0))
        .add_force("x", PositionX::new().strength(0.095))
        .add_force("y", PositionY::new().strength(0.095));
    // Points pass each other and untangle their lines, which labels could not.
    simulation.tick(120);
    let room = Collide::new().radius(move |node| radii.get(node).copied().unwrap_or(0.0)).iterations(2);
    let mut simulation = simulation.add_force("room", room);
    simulation.step();
    simulation.positions().take(items.len()).map(|[x, y]| [x * STRETCH, y]).collect()
}

/// Where each cluster starts. Whole clusters cannot pass through each other later, so they are sorted out first.
fn homes(items: &[Item], springs: &[Spring], clusters: usize, has_centre: bool) -> Vec<[f64; 2]> {
    let is_bridge = |spring: &&Spring| !(has_centre && spring.ends.contains(&0));
    let ends = |spring: &Spring| items[spring.ends[0]].cluster.zip(items[spring.ends[1]].cluster);
    let bridges = springs.iter().filter(is_bridge).filter_map(ends).filter(|(a, b)| a != b);
    let mut simulation = SimulationBuilder::new()
        .build((0..clusters).map(|_| Node::default()))
        .add_force("links", Link::new(bridges).distance(120.0))
        .add_force("repulsion", ManyBody::new().strength(-1_200.0))
        .add_force("x", PositionX::new())
        .add_force("y", PositionY::new());
    simulation.step();
    simulation.positions().collect()
}

/// How far two boxes reach into each other along each axis, if they do.
fn overlap(items: &[Item], centres: &[[f64; 2]], a: usize, b: usize) -> Option<[f64; 2]> {
    let depth =
        |axis: usize| (items[a].size[axis] + items[b].size[axis]) / 2.0 - (centres[a][axis] - centres[b][axis]).abs();
    Some([depth(0), depth(1)]).filter(|depths| depths.iter().all(|depth| *depth > 0.0))
}

/// Keeps the arrangement, but may not finish where many labels crowd.
fn push_apart(items: &[Item], centres: &mut [[f64; 2]], width: f64) {
    for _ in 0..ROUNDS_OF_PUSHING {
        let mut has_moved = false;
        for a in 0..items.len() {
            for b in 0..a {
                let Some(depths) = overlap(items, centres, a, b) else { continue };
                let axis = usize::from(depths[1] < depths[0]);
                let step = (depths[axis] / 2.0 + 0.3).copysign(centres[a][axis] - centres[b][axis]);
                centres[a][axis] += step;
                centres[b][axis] -= step;
                has_moved = true;
            }
        }
        centres.iter_mut().zip(items).for_each(|(centre, item)| *centre = within(width, item, *centre));
        if !has_moved {
            break;
        }
    }
}

/// Always finishes: each label takes the nearest place that the earlier ones leave free.
fn make_room(items: &[Item], centres: &mut [[f64; 2]], width: f64) {
    for own in 0..items.len() {
        let (wish, mut step) = (centres[own], 0);
        while (0..own).any(|other| overlap(items, centres, own, other).is_some()) {
            step += 1;
            let [x, y] = spiral(step, 4.0);
            centres[own] = within(width, &items[own], [wish[0] + x, wish[1] + y]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn no_two_labels_overlap(widths in prop::collection::vec(10.0..400.0, 1..40), has_centre: bool) {
            let item = |(number, &width): (usize, &f64)| Item { size: [width, 30.0], cluster: Some(number % 3) };
            let items: Vec<Item> = widths.iter().enumerate().map(item).collect();
            let springs: Vec<Spring> = (1..items.len()).map(|end| Spring { ends: [end / 4, end], strength: 1.0 }).collect();
            let wide = place(&items, &springs, has_centre);
            for centres in [upright(&items, &wide), wide] {
                for a in 0..items.len() {
                    prop_assert!(centres[a].iter().all(|value| value.is_finite()));
                    for b in 0..a {
                        let apart = |axis: usize| (centres[a][axis] - centres[b][axis]).abs() * 2.0;
                        prop_assert!(apart(0) >= widths[a] + widths[b] - 1e-6 || apart(1) >= 60.0 - 1e-6);
                    }
                }
            }
        }
    }
}
