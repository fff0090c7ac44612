//! How often each type of token is used in some texts.

use rustc_hash::FxHashMap;

use super::token_stream::Code;

pub(crate) struct TypeCounts {
    pub(crate) uses: Vec<i64>,
    /// The texts in which it is the first with its terms. Over the types of a term, they add up to that term's documents.
    pub(crate) firsts: Vec<i64>,
    /// For each type, the first one that has the same terms.
    heads: Vec<u32>,
    /// For each of those, the last text that used it.
    last_texts: Vec<u32>,
    texts: u32,
}

impl TypeCounts {
    pub(crate) fn new<'a>(terms_of_types: impl Iterator<Item = &'a str>) -> Self {
        let mut known = FxHashMap::default();
        let heads = Vec::from_iter(terms_of_types.zip(0..).map(|(terms, own)| *known.entry(terms).or_insert(own)));
        let types = heads.len();
        Self { uses: vec![0; types], firsts: vec![0; types], heads, last_texts: vec![0; types], texts: 0 }
    }

    pub(crate) fn add(&mut self, text: &[Code]) {
        self.texts += 1;
        for own in text.iter().filter(|code| **code != Code::BREAK).map(|code| code.of_type()) {
            let last = std::mem::replace(&mut self.last_texts[self.heads[own] as usize], self.texts);
            self.uses[own] += 1;
            self.firsts[own] += i64::from(last != self.texts);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_counts_once_for_a_term() {
        let mut counts = TypeCounts::new(["", "tide", "tide", "moon"].into_iter());
        for text in [&[0, 1, 2, 1][..], &[0, 2, 3]] {
            counts.add(&Vec::from_iter(text.iter().map(|own| Code(own << 1))));
        }
        assert_eq!((counts.uses, counts.firsts), (vec![0, 2, 2, 1], vec![0, 1, 1, 1]));
    }
}
