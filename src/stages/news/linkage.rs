//! Average linkage: the two most alike groups merge, round after round. `docs/news.md` explains the measure.
//!
//! A group looks for partners only under its chief terms, and there only among those nearest in time, so a round is linear.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::vectors::{Article, nearness};
use crate::algo::sparse::{Vector, dot, strongest, sum};

/// A group whose best partner has just merged may go along, if it is nearly as close.
const NEARLY: f32 = 0.8;

const TERMS_PER_GROUP: usize = 400;
const CHIEF_TERMS: usize = 24;
const NEIGHBOURS_PER_TERM: usize = 100;
const PARTNERS_COMPARED: usize = 12;
const SEEKERS_PER_TASK: usize = 512;

#[derive(Default)]
struct Group {
    /// Places among the articles. Empty once it has gone into another.
    members: Vec<usize>,
    sum: Vector,
    chief: Vector,
    /// The sum of its members' days, and how many have one.
    days: (f64, f64),
}

impl Group {
    fn of(members: Vec<usize>, sum: Vector, days: (f64, f64)) -> Self {
        let sum = strongest(sum, TERMS_PER_GROUP);
        Self { members, chief: strongest(sum.clone(), CHIEF_TERMS), sum, days }
    }

    fn with(self, other: Self) -> Self {
        let days = (self.days.0 + other.days.0, self.days.1 + other.days.1);
        Self::of([self.members, other.members].concat(), sum(&self.sum, &other.sum), days)
    }

    fn likeness(&self, other: &Self) -> f32 {
        dot(&self.sum, &other.sum) * self.outline().scale(other.outline())
    }

    fn outline(&self) -> Outline {
        Outline { size: self.members.len() as f32, day: (self.days.1 > 0.0).then(|| self.days.0 / self.days.1) }
    }
}

/// All that a rough comparison needs of a group. These lie side by side in memory.
#[derive(Clone, Copy)]
struct Outline {
    size: f32,
    day: Option<f64>,
}

impl Outline {
    /// Turns a product of their sums into a likeness.
    fn scale(self, other: Self) -> f32 {
        nearness(self.day, other.day) / (self.size * other.size)
    }
}

/// The groups of one round.
struct Index<'a> {
    groups: &'a [Group],
    outlines: Vec<Outline>,
    /// For each term, the groups that it is a chief term of. A group's place is its earliest article's, so these are in order of time.
    holders: FxHashMap<u32, Vec<(u32, f32)>>,
}

/// The places of each group's articles. `threshold` is the least likeness at which two groups merge.
pub(super) fn groups(articles: &[Article], threshold: f32) -> Vec<Vec<usize>> {
    let alone = |(place, own): (usize, &Article)| {
        Group::of(vec![place], own.vector.clone(), own.day.map_or((0.0, 0.0), |day| (day, 1.0)))
    };
    let mut groups: Vec<Group> = articles.par_iter().enumerate().map(alone).collect();
    let mut seeking: Vec<usize> = (0..groups.len()).collect();
    while !seeking.is_empty() {
        let index = Index::of(&groups);
        let wish = |sums: &mut Vec<f32>, &own: &usize| {
            index
                .best_partner(own, sums)
                .filter(|best| best.1 >= threshold)
                .map(|(other, likeness)| (own, other, likeness))
        };
        let seekers = seeking.par_iter().with_min_len(SEEKERS_PER_TASK);
        let mut wishes: Vec<_> = seekers.map_init(|| vec![0.0; groups.len()], wish).flatten().collect();
        wishes.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
        seeking = merge(&mut groups, &wishes, threshold);
    }
    groups.into_iter().map(|group| group.members).filter(|members| !members.is_empty()).collect()
}

impl<'a> Index<'a> {
    fn of(groups: &'a [Group]) -> Self {
        let mut holders = FxHashMap::<u32, Vec<(u32, f32)>>::default();
        for (place, group) in groups.iter().enumerate() {
            group
                .chief
                .iter()
                .for_each(|&(term, weight)| holders.entry(term).or_default().push((place as u32, weight)));
        }
        Self { groups, outlines: groups.iter().map(Group::outline).collect(), holders }
    }

    /// `sums` has a zero for each group, before and after.
    fn best_partner(&self, own: usize, sums: &mut [f32]) -> Option<(usize, f32)> {
        let (group, mut met) = (&self.groups[own], Vec::with_capacity(CHIEF_TERMS * NEIGHBOURS_PER_TERM));
        for (term, weight) in &group.chief {
            let holders = &self.holders[term];
            let middle = holders.partition_point(|(other, _)| (*other as usize) < own);
            let start =
                middle.saturating_sub(NEIGHBOURS_PER_TERM / 2).min(holders.len().saturating_sub(NEIGHBOURS_PER_TERM));
            for (other, their_weight) in
                holders[start..].iter().take(NEIGHBOURS_PER_TERM).filter(|(other, _)| *other as usize != own)
            {
                met.extend((sums[*other as usize] == 0.0).then_some(*other));
                sums[*other as usize] += weight * their_weight;
            }
        }
        let scale = |other: u32| self.outlines[own].scale(self.outlines[other as usize]);
        let rough = met.into_iter().map(|other| (other, std::mem::take(&mut sums[other as usize]) * scale(other)));
        let likeness = |(other, _): (u32, f32)| (other as usize, group.likeness(&self.groups[other as usize]));
        let partners = strongest(rough.collect(), PARTNERS_COMPARED).into_iter().map(likeness);
        partners.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
    }
}

/// Grants the wishes, the strongest first. Returns the groups that should look again.
fn merge(groups: &mut [Group], wishes: &[(usize, usize, f32)], threshold: f32) -> Vec<usize> {
    // For each group: where its members are now, and the best likeness that it has had in this round.
    let (mut hosts, mut bests) = (Vec::from_iter(0..groups.len()), vec![0.0_f32; groups.len()]);
    let mut has_merged = vec![false; groups.len()];
    for &(own, other, likeness) in wishes {
        [own, other].iter().for_each(|end| bests[*end] = bests[*end].max(likeness));
        let host = host_of(&hosts, other);
        let least = threshold.max(NEARLY * bests[own].max(bests[other]).max(bests[host]));
        if has_merged[own] || likeness < least || (has_merged[other] && groups[own].likeness(&groups[host]) < least) {
            continue;
        }
        let (kept, gone) = (own.min(host), own.max(host));
        groups[kept] = std::mem::take(&mut groups[kept]).with(std::mem::take(&mut groups[gone]));
        (hosts[gone], bests[kept], has_merged[own], has_merged[other]) =
            (kept, bests[own].max(bests[host]), true, true);
    }
    let mut seeking = Vec::from_iter(wishes.iter().map(|wish| host_of(&hosts, wish.0)));
    seeking.sort_unstable();
    seeking.dedup();
    seeking
}

fn host_of(hosts: &[usize], mut group: usize) -> usize {
    while hosts[group] != group {
        group = hosts[group];
    }
    group
}

#[cfg(test)]
mod tests {
    use super::*;

    fn article(terms: impl IntoIterator<Item = u32>, day: Option<f64>) -> Article {
        let terms: Vec<u32> = terms.into_iter().collect();
        let vector = terms.iter().map(|term| (*term, (terms.len() as f32).sqrt().recip())).collect();
        Article { day, vector, ..Article::default() }
    }

    #[test]
    fn alike_reports_are_one_story_unless_they_are_weeks_apart() {
        let articles = [
            article(0..60, Some(0.0)),
            article(50..110, Some(0.0)),
            article(20..80, Some(1.0)),
            article([], Some(2.0)),
            article(0..60, Some(40.0)),
            article(200..260, None),
            article(210..270, None),
        ];
        assert_eq!(groups(&articles, 0.3), [vec![0, 2], vec![1], vec![3], vec![4], vec![5, 6]]);
    }

    #[test]
    fn a_story_larger_than_any_search_ends_as_one() {
        let articles: Vec<Article> = (0..500).map(|own| article((0..5).chain([100 + own]), None)).collect();
        assert_eq!(groups(&articles, 0.3).len(), 1);
    }
}
