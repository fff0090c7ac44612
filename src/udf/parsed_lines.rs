//! A long setting, parsed once. Every batch of a query brings it again, and a large one is slow to index.

use std::sync::{Arc, Mutex, PoisonError};

use arrow::array::{ArrayRef, AsArray};

pub(super) struct ParsedLines<T> {
    parse: fn(&str) -> T,
    last: Mutex<Option<(ArrayRef, Arc<T>)>>,
}

impl<T> ParsedLines<T> {
    pub(super) const fn new(parse: fn(&str) -> T) -> Self {
        Self { parse, last: Mutex::new(None) }
    }

    /// The argument is a list of one text, since DataFusion copies a constant text for each batch, but shares a list.
    pub(super) fn of(&self, argument: &ArrayRef) -> Arc<T> {
        fn lines(texts: &ArrayRef) -> &str {
            texts.as_string::<i32>().iter().flatten().next().unwrap_or("")
        }
        let texts = argument.as_list::<i32>().value(0);
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |own: &ArrayRef| std::ptr::eq(lines(own), lines(&texts)) || lines(own) == lines(&texts);
        let parsed = match last.take().filter(|(own, _)| is_same(own)) {
            Some((_, parsed)) => parsed,
            None => Arc::new((self.parse)(lines(&texts))),
        };
        Arc::clone(&last.insert((texts, parsed)).1)
    }
}
