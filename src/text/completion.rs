//! The words that somebody may mean, who has typed only a part of one, or has mistyped it.

/// So many typed characters allow one typing mistake.
const CHARACTERS_PER_MISTAKE: usize = 4;
const MOST_MISTAKES: usize = 2;
/// No word is as long, and comparing would be slow.
const LONGEST_CORRECTED: usize = 64;

/// The places of the words that begin with the text, of those that contain it, and of its near spellings.
/// Failing the first two, a word's beginning may be the near spelling. Ties keep the order given.
pub(crate) fn completions<'a>(typed: &str, words: impl Iterator<Item = &'a str> + Clone, limit: usize) -> Vec<usize> {
    let words = words.enumerate();
    let beginning = words.clone().filter(|(_, word)| word.starts_with(typed));
    let containing = words.clone().filter(|(_, word)| !word.starts_with(typed) && word.contains(typed));
    let mut found = Vec::from_iter(beginning.chain(containing).map(|(place, _)| place).take(limit));
    let mut matcher = Matcher::new(typed);
    if found.len() < limit && matcher.slack > 0 && matcher.typed.len() <= LONGEST_CORRECTED {
        let mut near = Vec::new();
        for (place, word) in words.filter(|(_, word)| !word.contains(typed)) {
            let Distances { whole, beginning } = matcher.distances(word);
            let distance = if found.is_empty() { beginning } else { whole };
            near.extend((distance <= matcher.slack).then_some((distance, whole > distance, place)));
        }
        near.sort_unstable();
        found.extend(near.into_iter().map(|(.., place)| place).take(limit - found.len()));
    }
    found
}

/// Exact up to the slack, and above it otherwise.
struct Distances {
    whole: usize,
    /// To the nearest of the word's prefixes.
    beginning: usize,
}

/// The optimal string alignment distance, whose table also holds the distance to each prefix.
struct Matcher {
    typed: Vec<char>,
    slack: usize,
    /// The last three rows of the table. A row is a prefix of the word.
    rows: [Vec<usize>; 3],
}

impl Matcher {
    fn new(typed: &str) -> Self {
        let typed = Vec::from_iter(typed.chars());
        let rows = std::array::from_fn(|_| vec![0; typed.len() + 1]);
        Self { slack: (typed.len() / CHARACTERS_PER_MISTAKE).min(MOST_MISTAKES), typed, rows }
    }

    fn distances(&mut self, word: &str) -> Distances {
        let (length, mut last_letter) = (self.typed.len(), None);
        let mut found = Distances { whole: length, beginning: length };
        self.rows[2].iter_mut().zip(0..).for_each(|(cell, column)| *cell = column);
        for letter in word.chars() {
            self.rows.rotate_left(1);
            let [earlier, last, row] = &mut self.rows;
            row[0] = last[0] + 1;
            for (place, &own) in self.typed.iter().enumerate() {
                let edited = (last[place] + usize::from(own != letter)).min(last[place + 1] + 1).min(row[place] + 1);
                let is_swapped = place > 0 && last_letter == Some(own) && self.typed[place - 1] == letter;
                row[place + 1] = if is_swapped { edited.min(earlier[place - 1] + 1) } else { edited };
            }
            found = Distances { whole: row[length], beginning: found.beginning.min(row[length]) };
            if row.iter().all(|distance| *distance > self.slack) {
                break;
            }
            last_letter = Some(letter);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WORDS: [&str; 8] =
        ["department", "transaction", "partition", "replication", "parent", "port", "part", "replicate"];

    fn found(typed: &str) -> Vec<&'static str> {
        completions(typed, WORDS.into_iter(), 10).into_iter().map(|place| WORDS[place]).collect()
    }

    #[test]
    fn a_misspelt_beginning_finds_its_word() {
        assert_eq!(found("tranzac"), ["transaction"]);
        assert_eq!(found("replcat"), ["replication", "replicate"]);
        assert_eq!(found("rpelicate"), ["replicate", "replication"]);
        assert!(found("zebra").is_empty() && found("prt").is_empty());
    }

    #[test]
    fn what_was_typed_rightly_comes_first() {
        assert_eq!(found("part"), ["partition", "part", "department", "port"]);
        assert_eq!(completions("part", WORDS.into_iter(), 1), [2]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn the_distances_are_those_of_strsim(typed in "[abc]{4,9}", word in "[abc]{0,12}") {
            let mut matcher = Matcher::new(&typed);
            let (own, far) = (matcher.distances(&word), matcher.slack + 1);
            let to = |end: usize| strsim::osa_distance(&typed, &word[..end]).min(far);
            prop_assert_eq!(own.whole.min(far), to(word.len()));
            prop_assert_eq!(Some(own.beginning.min(far)), (0..=word.len()).map(to).min());
        }
    }
}
