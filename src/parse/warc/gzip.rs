//! Decompresses an archive member by member. A damaged member is dropped, and the next one is found by its signature.

use std::io::{self, Cursor, Read};

use flate2::bufread::GzDecoder;

use super::window::Window;

const SIGNATURE: [u8; 3] = [0x1f, 0x8b, 8];
/// A member up to this size is checked before any of it is used. A larger one is usually the whole file.
const CHECKED_BYTES: u64 = 32 << 20;

enum Input<R> {
    Plain(Window<R>),
    Between(Window<R>),
    Inside(Box<GzDecoder<Window<R>>>),
}

pub(super) struct Members<R> {
    input: Option<Input<R>>,
    ready: Cursor<Vec<u8>>,
    /// Whether the last member was damaged. A signature may occur by chance in one that is.
    is_lost: bool,
    pub(super) damaged: u64,
}

impl<R: Read> Members<R> {
    pub(super) fn new(source: R) -> Self {
        let mut window = Window::new(source);
        let input = if window.peek(3).starts_with(&SIGNATURE) { Input::Between(window) } else { Input::Plain(window) };
        Self { input: Some(input), ready: Cursor::default(), is_lost: false, damaged: 0 }
    }

    pub(super) fn failure(&mut self) -> Option<io::Error> {
        match self.input.as_mut()? {
            Input::Plain(window) | Input::Between(window) => window.failure.take(),
            Input::Inside(decoder) => decoder.get_mut().failure.take(),
        }
    }

    fn decode(&mut self, mut decoder: Box<GzDecoder<Window<R>>>) -> Input<R> {
        let mut bytes = Vec::new();
        let result = decoder.by_ref().take(CHECKED_BYTES).read_to_end(&mut bytes);
        if result.is_err() {
            // Of a member with many records, all but the last are probably sound.
            bytes.truncate(memchr::memmem::rfind(&bytes, b"\r\n\r\nWARC/").map_or(0, |end| end + 4));
            self.damaged += u64::from(!self.is_lost);
            // The decoder may have run on into the next member.
            decoder.get_mut().back_to_mark();
            decoder.get_mut().skip(1);
            decoder.get_mut().skip_to(&SIGNATURE);
        }
        decoder.get_mut().set_mark(false);
        (self.ready, self.is_lost) = (Cursor::new(bytes), result.is_err());
        match result {
            Ok(length) if length as u64 == CHECKED_BYTES => Input::Inside(decoder),
            _ => Input::Between(decoder.into_inner()),
        }
    }
}

impl<R: Read> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.ready.read(buffer)?, &mut self.input) {
                (0, Some(Input::Plain(window))) => return window.read(buffer),
                (0, Some(Input::Between(window))) => {
                    if window.peek(16).iter().take(16).all(|byte| b"\0\r\n".contains(byte)) {
                        window.skip_to(&SIGNATURE);
                    }
                    if window.peek(1).is_empty() {
                        return Ok(0);
                    }
                    window.set_mark(true);
                }
                (0, Some(Input::Inside(_))) => {}
                (amount, _) => return Ok(amount),
            }
            self.input = self.input.take().map(|input| match input {
                Input::Between(window) => self.decode(Box::new(GzDecoder::new(window))),
                Input::Inside(decoder) => self.decode(decoder),
                plain => plain,
            });
        }
    }
}
