//! A window on a text file of any size and encoding, with `\n` line ends.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::parse::compressed::Stream;
use crate::web;

const CHUNK_BYTES: usize = 1 << 20;
/// Of one row. Past this, a quote or a brace was never closed.
const MAX_BYTES: usize = 256 << 20;

pub(super) struct TextBuffer {
    input: BufReader<Stream>,
    text: String,
    at: usize,
    /// Of the line in which the rest starts.
    pub(super) line: usize,
    is_at_the_end: bool,
}

impl TextBuffer {
    pub(super) fn new(stream: Stream) -> io::Result<Self> {
        let input = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream));
        let mut buffer =
            Self { input: BufReader::new(input), text: String::new(), at: 0, line: 1, is_at_the_end: false };
        buffer.read_on()?;
        Ok(buffer)
    }

    pub(super) fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    pub(super) fn advance(&mut self, bytes: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.rest().as_bytes()[..bytes]).count();
        self.at += bytes;
    }

    /// What `parse` makes of the rest. It is told whether more may come, and asks for that by returning None.
    pub(super) fn parse<T>(&mut self, parse: impl Fn(&str, bool) -> Option<T>) -> io::Result<Option<T>> {
        loop {
            let has_more = !self.is_at_the_end && self.rest().len() < MAX_BYTES;
            match parse(self.rest(), has_more) {
                None if has_more => self.read_on()?,
                None if !self.is_at_the_end => return Err(io::Error::other("a row is longer than 256 MB")),
                parsed => return Ok(parsed),
            }
        }
    }

    /// Doubles the rest, so that a long row is parsed only a few times.
    fn read_on(&mut self) -> io::Result<()> {
        let (wanted, mut bytes) = (CHUNK_BYTES.max(self.rest().len()), Vec::new());
        self.is_at_the_end = self.input.by_ref().take(wanted as u64).read_to_end(&mut bytes)? < wanted;
        // A chunk must not end inside a character or a line's end.
        while bytes.last().is_some_and(|last| !last.is_ascii() || *last == b'\r')
            && let Some(&next) = self.input.fill_buf()?.first()
        {
            bytes.push(next);
            self.input.consume(1);
        }
        self.text.drain(..std::mem::take(&mut self.at));
        self.text.push_str(&web::decode_file(&bytes));
        Ok(())
    }
}
