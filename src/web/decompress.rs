//! Undoes `Content-Encoding`, with a cap on what comes out.

use std::io::Read;

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

pub(crate) const ACCEPTED: &str = "gzip, deflate, br, zstd";

pub(crate) struct Decoded {
    pub(crate) bytes: Vec<u8>,
    pub(crate) over_cap: bool,
    /// The stream was damaged or cut, and `bytes` is what came before that.
    pub(crate) damaged: bool,
}

pub(crate) fn decompress(body: Vec<u8>, encodings: &str, cap: usize) -> Decoded {
    let mut decoded = Decoded { bytes: body, over_cap: false, damaged: false };
    for encoding in encodings.rsplit(',').map(|name| name.trim().to_ascii_lowercase()).take(3) {
        let input = decoded.bytes.as_slice();
        // Servers mislabel plain bodies, so a format that has a signature must show it.
        let decoder: Box<dyn Read> = match (encoding.as_str(), input) {
            (_, []) => break,
            ("gzip" | "x-gzip" | "deflate", [0x1f, 0x8b, ..]) => Box::new(MultiGzDecoder::new(input)),
            ("deflate", &[a, b, ..]) if a & 0x0f == 8 && u16::from_be_bytes([a, b]) % 31 == 0 => {
                Box::new(ZlibDecoder::new(input))
            }
            ("deflate", _) => Box::new(DeflateDecoder::new(input)),
            ("br", _) => Box::new(brotli::Decompressor::new(input, 4096)),
            ("zstd", [0x28, 0xb5, ..]) => match zstd::Decoder::new(input) {
                Ok(decoder) => Box::new(decoder),
                Err(_) => continue,
            },
            _ => continue,
        };
        let mut output = Vec::new();
        let is_damaged = decoder.take(cap as u64 + 1).read_to_end(&mut output).is_err();
        // Brotli and raw deflate have no signature, but what they write is never text.
        if is_damaged && is_text(input) {
            continue;
        }
        decoded.damaged |= is_damaged;
        decoded.over_cap |= output.len() > cap;
        decoded.bytes = output;
    }
    decoded.over_cap |= decoded.bytes.len() > cap;
    decoded.bytes.truncate(cap);
    decoded
}

fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().take(1_024).all(|byte| !byte.is_ascii_control() || byte.is_ascii_whitespace())
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

    use super::*;

    fn all(mut reader: impl Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn every_encoding_is_undone_and_capped() {
        let plain = b"<p>harbour</p>".repeat(500);
        let (text, level) = (plain.as_slice(), Compression::default());
        for (name, body) in [
            ("x-gzip", all(GzEncoder::new(text, level))),
            ("deflate", all(ZlibEncoder::new(text, level))),
            ("deflate", all(DeflateEncoder::new(text, level))),
            ("br", all(brotli::CompressorReader::new(text, 4096, 5, 20))),
            ("zstd", zstd::encode_all(text, 1).unwrap()),
            ("gzip", plain.clone()),
            ("br", plain.clone()),
            ("deflate", plain.clone()),
        ] {
            let whole = decompress(body.clone(), name, plain.len());
            assert!(whole.bytes == plain && !whole.over_cap && !whole.damaged, "{name}");
            let cut = decompress(body, name, 100);
            assert!(cut.bytes == plain[..100] && cut.over_cap, "{name}");
        }
    }

    #[test]
    fn a_cut_stream_is_reported() {
        let body = all(GzEncoder::new(b"harbour".repeat(500).as_slice(), Compression::default()));
        assert!(decompress(body[..body.len() - 12].to_vec(), "gzip", 10_000).damaged);
    }
}
