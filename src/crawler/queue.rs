//! A queue of one site's URLs that takes little memory: lines of text, compressed a few at a time.

use std::collections::VecDeque;
use std::fmt::Write;

const CHUNK_BYTES: usize = 2_048;

#[derive(Default)]
pub(super) struct Queue {
    /// What is left of the oldest chunk starts at `taken`.
    head: String,
    taken: usize,
    chunks: VecDeque<Box<[u8]>>,
    tail: String,
    length: u64,
}

impl Queue {
    /// A URL's path has no space and no line break.
    pub(super) fn push(&mut self, path: &str, label: u64) {
        let room = path.len() + 22;
        if self.tail.capacity() - self.tail.len() < room {
            // Doubling would waste a third of a frontier of many small sites.
            self.tail.reserve_exact(room + self.tail.len() / 4);
        }
        let _ = writeln!(self.tail, "{label} {path}");
        self.length += 1;
        if self.tail.len() >= CHUNK_BYTES
            && let Ok(chunk) = zstd::bulk::compress(self.tail.as_bytes(), 1)
        {
            self.chunks.push_back(chunk.as_slice().into());
            self.tail = String::new();
        }
    }

    pub(super) fn pop(&mut self) -> Option<(String, u64)> {
        if self.head.is_empty() {
            self.head = match self.chunks.pop_front() {
                Some(chunk) => String::from_utf8(zstd::decode_all(&*chunk).ok()?).ok()?,
                None => std::mem::take(&mut self.tail),
            };
        }
        let (line, rest) = self.head[self.taken..].split_once('\n')?;
        let (label, path) = line.split_once(' ')?;
        let entry = (path.to_owned(), label.parse().ok()?);
        (self.taken, self.length) = (self.head.len() - rest.len(), self.length - 1);
        if self.taken == self.head.len() {
            (self.head, self.taken) = (String::new(), 0);
        }
        Some(entry)
    }

    pub(super) fn len(&self) -> u64 {
        self.length
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_out_in_order_whenever_they_are_taken() {
        let (mut queue, mut taken) = (Queue::default(), Vec::new());
        for number in 0..3_000 {
            queue.push(&format!("/page/{number}"), number);
            taken.extend((number % 7 == 0).then(|| queue.pop()).flatten());
        }
        taken.extend(std::iter::from_fn(|| queue.pop()));
        assert!(taken.into_iter().eq((0..3_000).map(|number| (format!("/page/{number}"), number))));
        assert_eq!(queue.len(), 0);
    }
}
