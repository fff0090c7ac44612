//! Joins the groups that tell one event in different languages, by their sentence vectors.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::embeddings::Embedding;
use super::vectors::{Article, nearness};
use crate::algo::dense::{add_scaled, dot, unit};

/// The least cosine. Below it, reports of two events of one kind become common.
const SAME_EVENT: f32 = 0.7;
/// A group is compared with this many of each other language, the nearest in time.
const COMPARED: usize = 2_000;

struct Middle<'a> {
    group: usize,
    /// Its earliest article's, so it follows time.
    place: usize,
    language: &'a str,
    day: Option<f64>,
    vector: Vec<f32>,
}

/// The most alike join first, and a story takes one group of each language. There is an embedding, or none, for each article.
pub(super) fn join(articles: &[Article], embeddings: &[Option<Embedding>], groups: &mut [Vec<usize>]) {
    let mut by_language = BTreeMap::<&str, Vec<Middle>>::new();
    for middle in groups.iter().enumerate().filter_map(|(group, own)| middle(articles, embeddings, group, own)) {
        by_language.entry(middle.language).or_default().push(middle);
    }
    by_language.values_mut().for_each(|own| own.sort_by_key(|middle| middle.place));
    let (mut pairs, mut languages) = (Vec::new(), vec![Vec::new(); groups.len()]);
    for (language, own) in &by_language {
        own.iter().for_each(|middle| languages[middle.group].push(*language));
        for (_, others) in by_language.iter().filter(|(other, _)| *other != language) {
            pairs.par_extend(own.par_iter().filter_map(|middle| best_partner(middle, others)));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut hosts = Vec::from_iter(0..groups.len());
    for (_, ends) in pairs {
        let [one, other] = ends.map(|mut end| {
            while hosts[end] != end {
                end = hosts[end];
            }
            end
        });
        if languages[one].iter().all(|own| !languages[other].contains(own)) {
            let (members, spoken) = (std::mem::take(&mut groups[other]), std::mem::take(&mut languages[other]));
            groups[one].extend(members);
            languages[one].extend(spoken);
            hosts[other] = one;
        }
    }
}

fn middle<'a>(
    articles: &[Article],
    embeddings: &'a [Option<Embedding>],
    group: usize,
    members: &[usize],
) -> Option<Middle<'a>> {
    let place = members.iter().copied().filter(|own| embeddings[*own].is_some()).min()?;
    let first = embeddings[place].as_ref()?;
    let mut sum = vec![0.0; first.vector.len()];
    members.iter().flat_map(|own| &embeddings[*own]).for_each(|own| add_scaled(&mut sum, 1.0, &own.vector));
    let days = Vec::from_iter(members.iter().filter_map(|own| articles[*own].day));
    let day = (!days.is_empty()).then(|| days.iter().sum::<f64>() / days.len() as f64);
    Some(Middle { group, place, language: &first.language, day, vector: unit(sum) })
}

fn best_partner(own: &Middle, others: &[Middle]) -> Option<(f32, [usize; 2])> {
    let middle = others.partition_point(|other| other.place < own.place);
    let start = middle.saturating_sub(COMPARED / 2).min(others.len().saturating_sub(COMPARED));
    let likeness =
        |other: &Middle| (dot(&own.vector, &other.vector) * nearness(own.day, other.day), [own.group, other.group]);
    let partners = others[start..].iter().take(COMPARED).map(likeness);
    partners.filter(|(likeness, _)| *likeness >= SAME_EVENT).max_by(|a, b| a.0.total_cmp(&b.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_story_takes_the_nearest_group_of_each_other_language_and_of_its_own_days() {
        let given = [
            ("en", 0.0, 0.0),
            ("en", 0.3, 0.0),
            ("de", 0.1, 0.0),
            ("fr", 0.0, 1.0),
            ("ru", 0.0, 30.0),
            ("es", 1.5, 0.0),
        ];
        let articles = given.map(|(_, _, day)| Article { day: Some(day), ..Article::default() });
        let embeddings = given.map(|(language, angle, _): (&str, f32, f64)| {
            Some(Embedding {
                language: language.to_owned(),
                vector: vec![angle.cos(), angle.sin()],
                ..Embedding::default()
            })
        });
        let mut groups = Vec::from_iter((0..given.len()).map(|own| vec![own]));
        join(&articles, &embeddings, &mut groups);
        groups.retain(|own| !own.is_empty());
        groups.iter_mut().for_each(|own| own.sort_unstable());
        groups.sort();
        assert_eq!(groups, [vec![0, 2, 3], vec![1], vec![4], vec![5]]);
    }
}
