//! Groups forms by their stemmer's stems or, where a language has none, by the endings that take turns on many of the corpus's stems.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Entry;
use super::analysis::{Analysis, Kind};

const LONGEST_ENDING: usize = 3;
const SHORTEST_STEM: usize = 3;
/// For stems of three letters and up: on how many stems two endings must take turns, and on what share of the commonest two's.
/// The longer a stem is, the less likely it is shared by chance.
const NEEDS: [(usize, f64); 4] = [(12, 0.25), (4, 0.08), (2, 0.04), (1, 0.02)];

pub(super) fn analyses(entries: &[Entry], has_stemmer: bool) -> Vec<Vec<Analysis>> {
    let stems =
        if has_stemmer { entries.iter().map(|entry| &entry.total.key).collect() } else { learnt_stems(entries) };
    stems.into_iter().map(|stem| vec![Analysis { lemma: stem.clone(), paradigm: 0, kind: Kind::Stem }]).collect()
}

/// The length of the stem that two sorted forms share, and their endings, if those are short.
fn alternation<'a>(one: &'a str, other: &'a str) -> Option<(usize, [&'a str; 2])> {
    let shared = || one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    let bytes = shared().map(|(c, _)| c.len_utf8()).sum();
    let endings = [&one[bytes..], &other[bytes..]];
    let is_short = |ending: &&str| ending.chars().count() <= LONGEST_ENDING && ending.chars().all(|c| !c.is_numeric());
    Some((shared().count(), endings)).filter(|(stem, _)| *stem >= SHORTEST_STEM && endings.iter().all(is_short))
}

/// Calls `visit` with the places of each two entries that alternate.
fn for_each_pair<'a>(entries: &'a [Entry], mut visit: impl FnMut([usize; 2], usize, [&'a str; 2])) {
    for (place, entry) in entries.iter().enumerate() {
        let letters = entry.solid.chars().count().saturating_sub(LONGEST_ENDING).max(SHORTEST_STEM);
        let start: String = entry.solid.chars().take(letters).collect();
        let later = entries.iter().enumerate().skip(place + 1).take_while(|(_, other)| other.solid.starts_with(&start));
        for (other, own) in later {
            alternation(&entry.solid, &own.solid)
                .into_iter()
                .for_each(|(stem, endings)| visit([place, other], stem, endings));
        }
    }
}

/// For each entry, the commonest form of its group.
fn learnt_stems(entries: &[Entry]) -> Vec<&String> {
    let mut stems = FxHashMap::<[&str; 2], usize>::default();
    for_each_pair(entries, |_, _, endings| *stems.entry(endings).or_default() += 1);
    let most = stems.values().copied().max().unwrap_or(0) as f64;
    let mut partners = vec![Vec::new(); entries.len()];
    for_each_pair(entries, |[one, other], stem, endings| {
        let (least, share) = NEEDS[(stem - SHORTEST_STEM).min(NEEDS.len() - 1)];
        // Seen once, only the shortest endings are believed.
        let least = if endings.iter().any(|ending| ending.chars().count() > 2) { least.max(2) } else { least };
        if stems[&endings] >= least && stems[&endings] as f64 >= share * most {
            partners[one].push(other);
            partners[other].push(one);
        }
    });
    // Each form joins a commoner one directly, since chains of endings would lead from any word to any other.
    let mut order = Vec::from_iter(0..entries.len());
    order.sort_by_key(|&place| Reverse(entries[place].total.uses));
    let mut heads: Vec<Option<usize>> = vec![None; entries.len()];
    for place in order {
        if heads[place].is_none() {
            heads[place] = Some(place);
            partners[place].iter().for_each(|&other| _ = heads[other].get_or_insert(place));
        }
    }
    heads.into_iter().flatten().map(|head| &entries[head].solid).collect()
}

/// How often the forms with each ending open a sentence or a heading. Base forms do so most.
pub(super) struct BaseEndings<'a>(FxHashMap<&'a str, [f64; 2]>);

fn ending_of(entry: &Entry) -> &str {
    &entry.solid[entry.solid.char_indices().nth_back(1).map_or(0, |(at, _)| at)..]
}

impl<'a> BaseEndings<'a> {
    pub(super) fn of(entries: &'a [Entry]) -> Self {
        let mut counts = FxHashMap::<&str, [f64; 2]>::default();
        for entry in entries {
            let ([openings, all], own) = (counts.entry(ending_of(entry)).or_default(), &entry.total);
            *openings += own.uses.saturating_sub(own.capitals + own.lowers) as f64 / own.uses.max(1) as f64;
            *all += 1.0;
        }
        Self(counts)
    }

    /// A base form is also common, and often the start of the other forms.
    pub(super) fn likeliest_base(&self, forms: impl Iterator<Item = &'a Entry> + Clone) -> &'a str {
        let merit = |entry: &Entry| {
            let [openings, all] = self.0[ending_of(entry)];
            let is_bare = forms.clone().all(|other| other.solid.starts_with(&entry.solid));
            (openings + 0.05) / (all + 2.0) * (entry.total.uses as f64).sqrt() * if is_bare { 4.0 } else { 1.0 }
        };
        forms.clone().max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or("", |entry| &entry.total.form)
    }
}
