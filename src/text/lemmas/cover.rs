//! Chooses among the lemmas that forms may have: those that explain the most forms come first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::analysis::{Analysis, Kind};
use super::endings::BaseEndings;
use super::{Entry, spread};
use crate::text::spelling::solid;

/// Each entry's readings, but for those that are unsure and explain nothing else. That is most, and would be most of the memory.
pub(super) fn shared(entries: &[Entry], analyses_of: impl Fn(&Entry) -> Vec<Analysis>) -> Vec<Vec<Analysis>> {
    let hash = |analysis: &Analysis| FxBuildHasher.hash_one((&analysis.lemma, analysis.paradigm));
    let mut hashes = Vec::from_iter(entries.iter().flat_map(&analyses_of).map(|own| hash(&own)));
    hashes.sort_unstable();
    let repeated = FxHashSet::from_iter(hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
    let is_kept = |analysis: &Analysis| analysis.kind == Kind::Sure || repeated.contains(&hash(analysis));
    entries.iter().map(|entry| analyses_of(entry).iter().filter(|own| is_kept(own)).cloned().collect()).collect()
}

/// A lemma in a paradigm, with the entries that it may explain.
type Group = (Analysis, Vec<usize>);

/// Sorted.
fn groups_of(analyses: Vec<Vec<Analysis>>) -> Vec<Group> {
    let mut groups = BTreeMap::<(String, usize), (Kind, Vec<usize>)>::new();
    for (entry, own) in analyses.into_iter().enumerate() {
        for Analysis { lemma, paradigm, kind } in own {
            let (best, members) = groups.entry((lemma, paradigm)).or_insert((kind, Vec::new()));
            *best = kind.min(*best);
            members.extend((members.last() != Some(&entry)).then_some(entry));
        }
    }
    groups
        .into_iter()
        .map(|((lemma, paradigm), (kind, members))| (Analysis { lemma, paradigm, kind }, members))
        .collect()
}

fn find(entries: &[Entry], solid: &str) -> Option<usize> {
    entries.binary_search_by(|entry| entry.solid.as_str().cmp(solid)).ok()
}

/// Takes groups, the best first, and calls `take` with what is left of each. `merit` says what that is worth, and may drop some.
fn greedily<M: Ord>(
    groups: &[Group],
    mut is_taken: Vec<bool>,
    merit: impl Fn(&Analysis, &mut Vec<usize>) -> Option<M>,
    mut take: impl FnMut(&Analysis, &[usize]),
) {
    let rate = |group: usize, is_taken: &[bool]| {
        let mut left = Vec::from_iter(groups[group].1.iter().copied().filter(|&entry| !is_taken[entry]));
        let merit = if left.is_empty() { None } else { merit(&groups[group].0, &mut left) };
        Some((merit.filter(|_| !left.is_empty())?, Reverse(group), left))
    };
    let mut queue = BinaryHeap::from_iter((0..groups.len()).filter_map(|group| rate(group, &is_taken)));
    while let Some((_, Reverse(group), members)) = queue.pop() {
        if members.iter().any(|&entry| is_taken[entry]) {
            queue.extend(rate(group, &is_taken));
        } else {
            members.iter().for_each(|&entry| is_taken[entry] = true);
            take(&groups[group].0, &members);
        }
    }
}

/// Common forms count for more, but far from in proportion.
fn weight(entries: &[Entry], members: &[usize]) -> u32 {
    members.iter().map(|&entry| 4 + entries[entry].total.uses.max(1).ilog2()).sum()
}

/// A verb has the most forms, and would take `programa` and `programas` from the noun. So a shorter lemma keeps its
/// forms if they are used far more than the verb's others.
fn without_nouns(entries: &[Entry], groups: &[Group], lemma: &str, members: &mut Vec<usize>) {
    let uses = |own: &mut dyn Iterator<Item = &usize>| own.map(|&entry| entries[entry].total.uses).sum::<u64>();
    let mut nouns = Vec::<usize>::new();
    for base in members.iter().map(|&entry| &entries[entry].total.form).filter(|base| base.len() < lemma.len()) {
        let first = groups.partition_point(|(own, _)| own.lemma < *base);
        let rivals = groups[first..].iter().take_while(|(own, _)| own.lemma == *base);
        for (_, forms) in rivals.filter(|(own, forms)| own.kind == Kind::Sure || forms.len() > 1) {
            if 2 * uses(&mut forms.iter()) > uses(&mut members.iter().filter(|entry| !forms.contains(entry))) * 3 {
                nouns.extend(forms.iter().filter(|&&entry| entries[entry].solid != lemma));
            }
        }
    }
    members.retain(|entry| !nouns.contains(entry));
}

/// Each entry's lemma, if the dictionary has one.
pub(super) fn by_dictionary(entries: &[Entry], analyses: Vec<Vec<Analysis>>) -> Vec<Option<String>> {
    let (groups, mut labels) = (groups_of(analyses.clone()), vec![None; entries.len()]);
    let base_of = |analysis: &Analysis| find(entries, &solid(&analysis.lemma));
    let uses = |entry: usize| entries[entry].total.uses;
    let merit = |analysis: &Analysis, members: &mut Vec<usize>| {
        without_nouns(entries, &groups, &analysis.lemma, members);
        let base = base_of(analysis).filter(|base| members.contains(base));
        let is_other = |entry| base.is_some_and(|base| spread::are_different_words(&entries[base], &entries[entry]));
        members.retain(|&entry| {
            match analyses[entry].iter().filter(|own| own.lemma == analysis.lemma).map(|own| own.kind).min() {
                Some(Kind::Sure) => true,
                _ if Some(entry) == base => true,
                Some(Kind::Guess) => base.is_some_and(|base| 5 * uses(base) >= uses(entry)) && !is_other(entry),
                _ => !is_other(entry),
            }
        });
        let base_uses = base.map_or(0, uses) / if analysis.kind == Kind::Guess { 15 } else { 1 };
        Some((weight(entries, members), base_uses, analysis.kind != Kind::Guess, analysis.lemma.len()))
    };
    let is_taken_by_noun = |base: usize, labels: &[Option<String>]| {
        let Entry { total, .. } = &entries[base];
        total.capitals > total.lowers && labels[base].as_ref().is_some_and(|label| *label != total.form)
    };
    greedily(&groups, vec![false; entries.len()], merit, |analysis, members| {
        let label = match base_of(analysis) {
            // A spelling leads to one node. If `Gründen` is a plural, the verb needs another name.
            Some(base) if is_taken_by_noun(base, &labels) => {
                entries[members.iter().copied().max_by_key(|&entry| uses(entry)).unwrap_or(base)].total.form.clone()
            }
            Some(base) => entries[base].total.form.clone(),
            None => with_hyphens(&analysis.lemma, &entries[members[0]].total.form),
        };
        members.iter().for_each(|&entry| labels[entry] = Some(label.clone()));
    });
    labels
}

/// Labels the entries that have none, if they are one word with others.
pub(super) fn by_corpus(entries: &[Entry], analyses: Vec<Vec<Analysis>>, labels: &mut [Option<String>]) {
    let (groups, endings) = (groups_of(analyses), BaseEndings::of(entries));
    let base_of = |analysis: &Analysis, members: &[usize]| {
        // A stray `Rei` is no singular of `Reis`.
        let is_stray =
            |base: usize| members.iter().any(|&other| entries[other].total.uses > 40 * entries[base].total.uses);
        let base = find(entries, &analysis.lemma).filter(|base| analysis.kind != Kind::Stem && members.contains(base));
        base.filter(|&base| analysis.kind == Kind::Sure || !is_stray(base))
    };
    let merit = |analysis: &Analysis, members: &mut Vec<usize>| {
        if analysis.kind != Kind::Stem {
            without_nouns(entries, &groups, &analysis.lemma, members);
        }
        let base = base_of(analysis, members);
        let centre = base.or_else(|| members.iter().copied().max_by_key(|&entry| entries[entry].total.uses))?;
        members.retain(|&entry| entry == centre || !spread::are_different_words(&entries[centre], &entries[entry]));
        let is_enough = members.len() > 1 || (analysis.kind == Kind::Sure && base.is_none());
        is_enough.then(|| (weight(entries, members) + if base.is_some() { 6 } else { 0 }, Reverse(analysis.paradigm)))
    };
    greedily(&groups, labels.iter().map(Option::is_some).collect(), merit, |analysis, members| {
        let label = match base_of(analysis, members) {
            Some(base) => entries[base].total.form.clone(),
            None if analysis.kind == Kind::Sure => match find(entries, &analysis.lemma) {
                Some(base) => labels[base].clone().unwrap_or_else(|| entries[base].total.form.clone()),
                None => with_hyphens(&analysis.lemma, &entries[members[0]].total.form),
            },
            None if analysis.kind == Kind::Bare && find(entries, &analysis.lemma).is_none() => analysis.lemma.clone(),
            None => endings.likeliest_base(members.iter().map(|&entry| &entries[entry])).to_owned(),
        };
        members.iter().for_each(|&entry| labels[entry] = Some(label.clone()));
    });
}

/// A lemma that the corpus lacks, with the hyphens of one of its forms.
fn with_hyphens(lemma: &str, form: &str) -> String {
    let Some((head, _)) = form.rsplit_once('-') else { return lemma.to_owned() };
    lemma.strip_prefix(&head.replace('-', "")).map_or_else(|| lemma.to_owned(), |tail| format!("{head}-{tail}"))
}
