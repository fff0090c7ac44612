//! Groups articles by merging the most alike, round after round. `docs/news.md` explains the measure.
//!
//! A group looks for partners only under its chief terms, and there only among those nearest in time, so a round is linear.

use std::sync::Arc;

use anyhow::Result;
use arrow::array::{ArrayRef, Float32Array, Int64Array, RecordBatch};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::vectors::{self, Article, TERMS_PER_ARTICLE};
use crate::algo::sparse::{Vector, dot, strongest, sum};
use crate::engine::Engine;

/// The least likeness at which two groups are one story.
const SAME_STORY: f32 = 0.335;
/// The members of a loose group resemble no group much, their own included, so the bar drops with its coherence.
const LOOSENESS_POWER: f32 = 0.4;
/// Headlines of one event share far less than whole articles do.
const BREVITY_POWER: f32 = 0.45;
/// Groups this many days apart are half as alike.
const HALVING_DAYS: f64 = 10.0;
/// A group whose best partner has just merged may go along, if it is nearly as close.
const NEARLY: f32 = 0.8;

const TERMS_PER_GROUP: usize = 400;
const CHIEF_TERMS: usize = 24;
const NEIGHBOURS_PER_TERM: usize = 100;
const PARTNERS_COMPARED: usize = 12;

/// Its vector as an article and as a group, its chief terms twice, and its share of the terms' counts.
const BYTES_PER_ARTICLE: usize = 2_000;

#[derive(Default)]
struct Group {
    /// Places among the articles. Empty once it has gone into another.
    members: Vec<usize>,
    sum: Vector,
    chief: Vector,
    /// Of the logarithms of its members' numbers of terms.
    lengths: f32,
    /// The sum of its members' days, and how many have one.
    days: (f64, f64),
    /// Turns a dot product with `sum` into a likeness.
    scale: f32,
}

impl Group {
    fn of(members: Vec<usize>, sum: Vector, lengths: f32, days: (f64, f64)) -> Self {
        let (size, sum) = (members.len() as f32, strongest(sum, TERMS_PER_GROUP));
        let coherence = (dot(&sum, &sum).sqrt() / size).max(f32::MIN_POSITIVE);
        let fullness = (lengths / size).exp() / TERMS_PER_ARTICLE as f32;
        let scale = 1.0 / (size * coherence.powf(LOOSENESS_POWER) * fullness.powf(BREVITY_POWER / 2.0));
        Self { members, chief: strongest(sum.clone(), CHIEF_TERMS), sum, lengths, days, scale }
    }

    fn with(self, other: Self) -> Self {
        let days = (self.days.0 + other.days.0, self.days.1 + other.days.1);
        Self::of([self.members, other.members].concat(), sum(&self.sum, &other.sum), self.lengths + other.lengths, days)
    }

    fn day(&self) -> Option<f64> {
        (self.days.1 > 0.0).then(|| self.days.0 / self.days.1)
    }

    fn nearness(&self, other: &Self) -> f32 {
        let apart = self.day().zip(other.day()).map_or(0.0, |(a, b)| (a - b) / HALVING_DAYS);
        self.scale * other.scale / (1.0 + apart * apart) as f32
    }
}

/// Reads `article_terms`, and gives each article's `id`, `group_id` and `centrality`. A group has its earliest article's id.
pub(super) async fn of_articles(engine: &Engine) -> Result<RecordBatch> {
    let _memory = engine.reserve("stories", engine.rows_in("article_terms")? as usize * BYTES_PER_ARTICLE)?;
    let articles = vectors::read(engine).await?;
    let found = find(&articles);
    let columns: [(_, ArrayRef); 3] = [
        ("id", Arc::new(Int64Array::from_iter_values(articles.iter().map(|article| article.id)))),
        ("group_id", Arc::new(Int64Array::from_iter_values(found.iter().map(|(earliest, _)| articles[*earliest].id)))),
        ("centrality", Arc::new(Float32Array::from_iter_values(found.iter().map(|(_, own)| (own * 1e4).round())))),
    ];
    Ok(RecordBatch::try_from_iter(columns)?)
}

/// For each article, the place of its group's earliest member, and how near it is to the group's middle.
fn find(articles: &[Article]) -> Vec<(usize, f32)> {
    let alone = |(place, own): (usize, &Article)| {
        let days = own.day.map_or((0.0, 0.0), |day| (day, 1.0));
        Group::of(vec![place], own.vector.clone(), (own.vector.len().max(1) as f32).ln(), days)
    };
    let mut groups: Vec<Group> = articles.par_iter().enumerate().map(alone).collect();
    let mut seeking: Vec<usize> = (0..groups.len()).collect();
    while !seeking.is_empty() {
        let index = index(&groups);
        let wishes = seeking
            .par_iter()
            .filter_map(|&own| best_partner(&groups, &index, own).map(|(other, likeness)| (own, other, likeness)));
        let mut wishes: Vec<(usize, usize, f32)> = wishes.collect();
        wishes.sort_by(|a, b| b.2.total_cmp(&a.2).then(a.0.cmp(&b.0)));
        seeking = merge(&mut groups, &wishes);
    }
    let mut found = vec![(0, 0.0); articles.len()];
    for group in &groups {
        let earliest = group.members.iter().copied().min().unwrap_or_default();
        group.members.iter().for_each(|&member| found[member] = (earliest, dot(&articles[member].vector, &group.sum)));
    }
    found
}

/// For each term, the groups that it is a chief term of. A group's place is its earliest article's, so these are in order of time.
fn index(groups: &[Group]) -> FxHashMap<u32, Vec<(u32, f32)>> {
    let mut index = FxHashMap::<u32, Vec<(u32, f32)>>::default();
    for (place, group) in groups.iter().enumerate() {
        group
            .chief
            .iter()
            .for_each(|&(term, weight)| index.entry(term).or_default().push((place as u32, weight * group.scale)));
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
    let in_time = |(other, sum): (u32, f32)| {
        (other, sum * group.nearness(&groups[other as usize]) / groups[other as usize].scale)
    };
    let likeness = |(other, _): (u32, f32)| {
        let partner = &groups[other as usize];
        (other as usize, dot(&group.sum, &partner.sum) * group.nearness(partner))
    };
    let partners = strongest(rough.into_iter().map(in_time).collect(), PARTNERS_COMPARED).into_iter().map(likeness);
    partners.filter(|(_, likeness)| *likeness >= SAME_STORY).max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)))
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
        Article { id: 0, day, vector: terms.iter().map(|term| (*term, (terms.len() as f32).sqrt().recip())).collect() }
    }

    fn groups(articles: &[Article]) -> Vec<usize> {
        find(articles).into_iter().map(|(group, _)| group).collect()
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
        assert_eq!(groups(&articles), [0, 1, 0, 3, 4, 5, 5]);
    }

    #[test]
    fn a_story_larger_than_any_search_ends_as_one() {
        let articles: Vec<Article> = (0..500).map(|own| article((0..5).chain([100 + own]), None)).collect();
        assert!(groups(&articles).iter().all(|group| *group == 0));
    }
}
