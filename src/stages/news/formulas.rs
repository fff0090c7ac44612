//! Takes apart a group whose reports share only a formula, as those of different firms' earnings do.

use rustc_hash::FxHashMap;

use super::vectors::Article;

/// An article is a stranger to its group if the other parts have less than this share of its subjects' weight.
const KNOWN_SHARE: f32 = 1.0 / 3.0;
/// In a group of this size, lesser names are shared by chance, so only the first subjects count.
const CROWD: usize = 5;
const SUBJECTS_IN_A_CROWD: usize = 3;

/// For each subject of a group, the members that have the term.
type Holders = FxHashMap<u32, Vec<usize>>;

/// The group itself, or if most of its members are strangers, its parts.
pub(super) fn split(articles: &[Article], members: Vec<usize>) -> Vec<Vec<usize>> {
    if members.len() == 1 {
        return vec![members];
    }
    let subjects = members.iter().flat_map(|own| &articles[*own].subjects);
    let mut holders: Holders = subjects.map(|(term, _)| (*term, Vec::new())).collect();
    for &member in &members {
        for (term, _) in &articles[member].vector {
            holders.entry(*term).and_modify(|own| own.push(member));
        }
    }
    let (parts, part_of) = parts(articles, &members, &holders);
    let counted = if members.len() >= CROWD { SUBJECTS_IN_A_CROWD } else { usize::MAX };
    let is_stranger = |member: &&usize| {
        let weigh = |(known, all): (f32, f32), (term, weight): &(u32, f32)| {
            let is_known = holders[term].iter().any(|other| part_of[other] != part_of[member]);
            (if is_known { known + weight * weight } else { known }, all + weight * weight)
        };
        let (known, all) = articles[**member].subjects.iter().take(counted).fold((0.0, 0.0), weigh);
        known < KNOWN_SHARE * all
    };
    if 2 * members.iter().filter(is_stranger).count() > members.len() { parts } else { vec![members] }
}

/// Members are of one part if they name each other's chief subject. Also gives each member's part.
fn parts(articles: &[Article], members: &[usize], holders: &Holders) -> (Vec<Vec<usize>>, FxHashMap<usize, usize>) {
    let chief = |member: usize| articles[member].subjects.first().map(|own| own.0);
    let names_the_chief_of = |one: usize, other: usize| {
        chief(other).is_some_and(|term| articles[one].vector.binary_search_by_key(&term, |own| own.0).is_ok())
    };
    let (mut parts, mut part_of) = (Vec::<Vec<usize>>::new(), FxHashMap::<usize, usize>::default());
    for &member in members {
        let others = chief(member).into_iter().flat_map(|term| &holders[&term]);
        let kin = others.filter(|other| names_the_chief_of(member, **other)).find_map(|other| part_of.get(other));
        let part = kin.copied().unwrap_or(parts.len());
        parts.resize_with(parts.len().max(part + 1), Vec::new);
        parts[part].push(member);
        part_of.insert(member, part);
    }
    (parts, part_of)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stories(names: &[[u32; 2]]) -> Vec<Vec<usize>> {
        let article = |[common, own]: &[u32; 2]| {
            let [common, own] = [(*common, 1.0), (*own, 2.0)];
            Article { vector: vec![(0, 1.0), common, own], subjects: vec![own, common], ..Article::default() }
        };
        split(&Vec::from_iter(names.iter().map(article)), Vec::from_iter(0..names.len()))
    }

    #[test]
    fn reports_on_different_subjects_part_and_those_on_one_stay() {
        assert_eq!(stories(&[[1, 10], [1, 11], [1, 12], [1, 10], [1, 11]]), [vec![0, 3], vec![1, 4], vec![2]]);
        assert_eq!(stories(&[[1, 10], [1, 10], [10, 12]]), [[0, 1, 2]]);
    }
}
