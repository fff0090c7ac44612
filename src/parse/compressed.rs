//! A file's bytes, whether or not it is compressed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

pub(crate) type Stream = Box<dyn Read + Send>;

const ZSTANDARD: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
/// The frame in which a `.warc.zst` may keep its dictionary.
const DICTIONARY: [u8; 4] = [0x5d, 0x2a, 0x4d, 0x18];
const MAX_DICTIONARY_BYTES: u64 = 64 << 20;
/// Large dumps are written with `--long=31`.
const WINDOW_BITS: u32 = 31;

/// In lower case, and without `.gz` or `.zst`.
pub(crate) fn extension(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let inner = [".gz", ".zst", ".zstd"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    Some(inner.rsplit_once('.')?.1.to_owned())
}

pub(crate) fn unpacked(stream: Stream) -> io::Result<Stream> {
    let mut stream = BufReader::new(without_zstandard(stream)?);
    let is_gzip = stream.fill_buf()?.starts_with(&[0x1f, 0x8b]);
    Ok(if is_gzip { Box::new(flate2::bufread::MultiGzDecoder::new(stream)) } else { Box::new(stream) })
}

pub(crate) fn without_zstandard(stream: Stream) -> io::Result<Stream> {
    let (mut stream, mut dictionary) = (BufReader::new(stream), Vec::new());
    match stream.fill_buf()? {
        head if head.starts_with(&DICTIONARY) => {
            let mut frame = [0; 8];
            stream.read_exact(&mut frame)?;
            let length = u32::from_le_bytes([frame[4], frame[5], frame[6], frame[7]]);
            stream.by_ref().take(MAX_DICTIONARY_BYTES.min(length.into())).read_to_end(&mut dictionary)?;
            if dictionary.starts_with(&ZSTANDARD) {
                dictionary = zstd::bulk::decompress(&dictionary, MAX_DICTIONARY_BYTES as usize)?;
            }
        }
        // pzstd starts with a frame to skip.
        head if head.starts_with(&ZSTANDARD) || head.starts_with(&[0x50, 0x2a, 0x4d, 0x18]) => {}
        _ => return Ok(Box::new(stream)),
    }
    let mut decoder = zstd::Decoder::with_dictionary(stream, &dictionary)?;
    decoder.window_log_max(WINDOW_BITS)?;
    Ok(Box::new(decoder))
}

/// For the formats that have their index at the end.
pub(crate) fn spooled(mut stream: impl Read) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    io::copy(&mut stream, &mut file)?;
    file.rewind()?;
    Ok(file)
}
