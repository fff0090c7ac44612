//! yake-rust by itself, on all cores: the best 100 single words of each text on standard input.
//!
//! It is a crate of its own, so that it has the real segtok. Each line is JSON with `text` and `language`.
//! It prints how many keywords it found.

use std::io::{self, BufRead};

use rayon::prelude::*;
use serde::Deserialize;
use yake_rust::{Config, StopWords};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Deserialize)]
struct Page {
    text: String,
    language: Option<String>,
}

fn main() -> anyhow::Result<()> {
    let pages = io::stdin().lock().lines().map(|line| Ok(serde_json::from_str(&line?)?));
    let pages: Vec<Page> = pages.collect::<anyhow::Result<_>>()?;
    let config = Config { ngrams: 1, remove_duplicates: false, ..Config::default() };
    let keywords = |Page { text, language }: &Page| {
        let stop_words = StopWords::predefined(language.as_deref()?)?;
        // It panics on a very long sentence.
        std::panic::catch_unwind(|| yake_rust::get_n_best(100, text, &stop_words, &config).len()).ok()
    };
    println!("{}", pages.par_iter().with_max_len(1).filter_map(keywords).sum::<usize>());
    Ok(())
}
