//! A build from the packaged crate has the real segtok, and must give the keywords of one that has the patch.

#[path = "../../../../patches/segtok/src/lib.rs"]
mod patch;
// Its own tests run here too, and compare stand-ins with real words as the real segtok reads them.
#[expect(dead_code)]
#[path = "../../../../src/text/yake.rs"]
mod yake;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use term::{Case, Role};
use tokens::Gap;

// What `yake.rs` takes from its neighbours, which would bring all of wordloom with them.
mod term {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Role {
        Content,
        Function,
        Number,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Case {
        Lower,
        Capital,
        Upper,
    }
}

mod tokens {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Gap {
        Space,
        Pause,
        SentenceEnd,
    }
}

/// Enough for stand-ins of four letters.
const WORDS: usize = 8_000;

fn any_use() -> impl Strategy<Value = yake::Use> {
    let case = prop::sample::select(&[Case::Lower, Case::Capital, Case::Upper]);
    let gap = prop::sample::select(&[Gap::Space, Gap::Space, Gap::Pause, Gap::SentenceEnd]);
    (prop_oneof![0..12_usize, 0..WORDS], case, gap).prop_map(|(word, case, gap)| yake::Use { word, case, gap })
}

fn assert_cut_alike(uses: &[yake::Use]) {
    let roles = Vec::from_iter((0..WORDS).map(|word| [Role::Content, Role::Function, Role::Number][word % 3]));
    let text = yake::text_of(uses, &roles);
    let sentences = patch::segmenter::split_multi(&text, ());
    assert_eq!(sentences, segtok::segmenter::split_multi(&text, Default::default()));
    for sentence in &sentences {
        let ours = patch::tokenizer::split_contractions(patch::tokenizer::web_tokenizer(sentence));
        // As yake-rust does.
        let ours = Vec::from_iter(ours.into_iter().filter(|token| !token.is_empty()));
        assert_eq!(ours, segtok::tokenizer::split_contractions(segtok::tokenizer::web_tokenizer(sentence)));
    }
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_patch_cuts_our_text_as_segtok_does(uses in prop::collection::vec(any_use(), 1..300)) {
        assert_cut_alike(&uses);
    }
}

/// The real one panics on a sentence that is long enough. A part of a page has 16,000 tokens at most.
#[test]
fn a_whole_part_may_be_one_sentence() {
    let word = |place: usize| yake::Use { word: 3 * place % WORDS, case: Case::Capital, gap: Gap::Pause };
    assert_cut_alike(&Vec::from_iter((0..16_000).map(word)));
}
