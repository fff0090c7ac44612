//! The three functions that yake-rust calls to cut a text, for the text that `src/text/yake.rs` writes.
//!
//! That text has a space between its tokens and a blank line between its sentences. The real segtok finds just those,
//! but its backtracking expressions take half of `extract`. A build from the packaged crate has no patches, and uses it.

pub mod segmenter {
    pub fn split_multi(text: &str, _settings: ()) -> Vec<String> {
        text.split("\n\n").map(str::to_owned).collect()
    }
}

pub mod tokenizer {
    pub fn web_tokenizer(sentence: &str) -> Vec<String> {
        sentence.split(' ').map(str::to_owned).collect()
    }

    pub fn split_contractions(tokens: Vec<String>) -> Vec<String> {
        tokens
    }
}
