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

    fn day(&self) -> Option<f64> {
        (self.days.1 > 0.0).then(|| self.days.0 / self.days.1)
    }

    /// Turns a product of their sums into a likeness.
    fn scale(&self, other: &Self) -> f32 {
        nearness(self.day(), other.day()) / (self.members.len() * other.members.len()) as f32
    }
}

/// The places of each group's articles. `threshold` is the least likeness at which two groups merge.
pub(super) fn groups(articles: &[Article], threshold: f32) -> Vec<Vec<usize>> {
    let alone = |(place, own): (usize, &Article)| {
        Group::of(vec![place], own.vector.clone(), own.day.map_or((0.0, 0.0), |day| (day, 1.0)))
    };
    let mut groups: Vec<Group> = articles.par_iter().enumerate().map(alone).collect();
    let mut seeking: Vec<usize> = (0..groups.len()).collect();
    while !seeking.is_empty() {
        let index = index(&groups);
        let wish = |&own: &usize| best_partner(&groups, &index, own).map(|(other, likeness)| (own, other, likeness));
        let mut wishes: Vec<_> = seeking.par_iter().filter_map(wish).filter(|own| own.2 >= threshold).collect();
        wishes.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
        seeking = merge(&mut groups, &wishes);
    }
    groups.into_iter().map(|group| group.members).filter(|members| !members.is_empty()).collect()
}

/// For each term, the groups that it is a chief term of. A group's place is its earliest article's, so these are in order of time.
fn index(groups: &[Group]) -> FxHashMap<u32, Vec<(u32, f32)>> {
    let mut index = FxHashMap::<u32, Vec<(u32, f32)>>::default();
    for (place, group) in groups.iter().enumerate() {
        group.chief.iter().for_each(|&(term, weight)| index.entry(term).or_default().push((place as u32, weight)));
    }
    index
}

fn best_partner(groups: &[Group], index: &FxHashMap<u32, Vec<(u32, f32)>>, own: usize) -> Option<(usize, f32)> {
    let (group, mut rough) = (&groups[own], FxHashMap::<u32, f32>::default());
    for (term, weight) in &group.chief {
        let holders = &index[term];
        let middle = holders.partition_point(|(other, _)| (*other as usize) < own);
        let start =
            middle.saturating_sub(NEIGHBOURS_PER_TERM / 2).min(holders.len().saturating_sub(NEIGHBOURS_PER_TERM));
        for (other, their_weight) in holders[start..].iter().take(NEIGHBOURS_PER_TERM) {
            *rough.entry(*other).or_default() += weight * their_weight;
        }
    }
    rough.remove(&(own as u32));
    let in_time = |(other, sum): (u32, f32)| (other, sum * group.scale(&groups[other as usize]));
    let likeness = |(other, _): (u32, f32)| {
        let partner = &groups[other as usize];
        (other as usize, dot(&group.sum, &partner.sum) * group.scale(partner))
    };
    let partners = strongest(rough.into_iter().map(in_time).collect(), PARTNERS_COMPARED).into_iter().map(likeness);
    partners.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
}

/// Grants the wishes, the strongest first. Returns the groups that should look again.
fn merge(groups: &mut [Group], wishes: &[(usize, usize, f32)]) -> Vec<usize> {
    // For a group that merges in this round: the group that it joins, and the likeness that began it.
    let mut bound = FxHashMap::<usize, (usize, f32)>::default();
    for &(own, other, likeness) in wishes {
        match (bound.contains_key(&own), bound.get(&other).copied()) {
            (false, None) => bound.extend([own, other].map(|end| (end, (own, likeness)))),
            (false, Some((host, best)))
                if likeness >= NEARLY * best && groups[own].members.len() <= groups[other].members.len() =>
            {
                bound.insert(own, (host, best));
            }
            _ => {}
        }
    }
    let mut parts: Vec<(usize, usize)> = bound.iter().map(|(part, (host, _))| (*host, *part)).collect();
    parts.sort_unstable();
    let mut seeking: Vec<usize> = wishes.iter().map(|wish| wish.0).filter(|own| !bound.contains_key(own)).collect();
    for parts in parts.chunk_by(|a, b| a.0 == b.0) {
        let whole = parts.iter().map(|(_, part)| std::mem::take(&mut groups[*part])).reduce(Group::with);
        groups[parts[0].1] = whole.unwrap_or_default();
        seeking.push(parts[0].1);
    }
    seeking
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
