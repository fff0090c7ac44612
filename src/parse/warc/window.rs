//! A stream in which a reader can look ahead and go back.

use std::io::{self, BufRead, Read};

const READ_BYTES: u64 = 256 << 10;

pub(super) struct Window<R> {
    pub(super) source: R,
    bytes: Vec<u8>,
    at: usize,
    /// What follows this place is kept.
    mark: Option<usize>,
    has_ended: bool,
    /// A source that fails seems to end, so that its failure is not taken for damage.
    pub(super) failure: Option<io::Error>,
}

impl<R: Read> Window<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), at: 0, mark: None, has_ended: false, failure: None }
    }

    /// At least this many bytes, unless the stream ends first.
    pub(super) fn peek(&mut self, wanted: usize) -> &[u8] {
        while self.bytes.len() - self.at < wanted && !self.has_ended {
            let done = self.mark.unwrap_or(self.at);
            self.bytes.drain(..done);
            (self.at, self.mark) = (self.at - done, self.mark.map(|_| 0));
            let read = self.source.by_ref().take(READ_BYTES).read_to_end(&mut self.bytes);
            self.has_ended = !matches!(read, Ok(1..));
            self.failure = read.err();
        }
        &self.bytes[self.at..]
    }

    pub(super) fn skip(&mut self, mut amount: u64) {
        while amount > 0 && !self.peek(1).is_empty() {
            let step = amount.min((self.bytes.len() - self.at) as u64);
            (self.at, amount) = (self.at + step as usize, amount - step);
        }
    }

    /// Goes to the next place where these bytes stand, or to the end.
    pub(super) fn skip_to(&mut self, sign: &[u8]) {
        loop {
            let ahead = self.peek(sign.len());
            match memchr::memmem::find(ahead, sign) {
                Some(place) => return self.at += place,
                None if ahead.len() < sign.len() => return self.at = self.bytes.len(),
                None => self.at = self.bytes.len() + 1 - sign.len(),
            }
        }
    }

    pub(super) fn set_mark(&mut self, is_set: bool) {
        self.mark = is_set.then_some(self.at);
    }

    pub(super) fn back_to_mark(&mut self) {
        self.at = self.mark.take().unwrap_or(self.at);
    }
}

impl<R: Read> Read for Window<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let amount = self.peek(1).read(buffer)?;
        self.at += amount;
        Ok(amount)
    }
}

impl<R: Read> BufRead for Window<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.peek(1))
    }

    fn consume(&mut self, amount: usize) {
        self.at += amount;
    }
}
