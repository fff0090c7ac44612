//! The checksums of a Parquet file. They stand between its last row group and its footer, where other readers never look.
//!
//! `docs/checking.md` gives the layout.

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// What a reader of a single value has to fetch.
pub(super) const BLOCK: usize = 64 << 10;
const MARK: &[u8; 8] = b"wordloom";
/// After the blocks' sums: the footer's sum, the digest, the body's length, the sum of all these, and the mark.
const TRAILER: usize = 4 + 8 + 8 + 4 + MARK.len();
const POLYNOMIAL: u32 = 0xedb8_8320;

#[derive(Debug, PartialEq)]
pub(super) struct Checksums {
    /// The CRC-32 of each block of the body.
    pub(super) blocks: Vec<u32>,
    pub(super) footer: u32,
    /// Of the body and the footer. It proves a mended file right.
    digest: u64,
    /// The length of what comes before the checksums.
    pub(super) body: u64,
}

/// The bytes of a footer, with its length and Parquet's last four, if these are the end of such a file.
pub(crate) fn footer_length(end: &[u8]) -> Option<usize> {
    let (length, magic) = end.last_chunk::<8>()?.split_first_chunk::<4>()?;
    (magic == b"PAR1").then(|| u32::from_le_bytes(*length) as usize + 8)
}

/// Whether these bytes, which come before the footer, end with checksums.
pub(crate) fn are_before(bytes: &[u8], footer_start: u64) -> bool {
    Checksums::locate(bytes, footer_start).is_some()
}

fn length_for(body: u64) -> u64 {
    4 * body.div_ceil(BLOCK as u64) + TRAILER as u64
}

impl Checksums {
    /// Where they start, if the bytes before the footer end as they do. Either of two signs will do, since one may be damaged.
    pub(super) fn locate(before: &[u8], footer_start: u64) -> Option<u64> {
        let trailer = before.last_chunk::<TRAILER>()?;
        let body = u64::from_le_bytes(*trailer[12..].first_chunk()?);
        if body < footer_start && footer_start - body == length_for(body) {
            return Some(body);
        }
        let blocks = footer_start.checked_sub(TRAILER as u64)?.div_ceil(BLOCK as u64 + 4);
        trailer.ends_with(MARK).then(|| (footer_start - TRAILER as u64).saturating_sub(4 * blocks))
    }

    fn read(bytes: &[u8], body: u64) -> Option<Self> {
        let (blocks, trailer) = bytes.split_last_chunk::<TRAILER>()?;
        Some(Self {
            blocks: blocks.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
            footer: u32::from_le_bytes(*trailer.first_chunk()?),
            digest: u64::from_le_bytes(*trailer[4..].first_chunk()?),
            body,
        })
    }

    /// None if they are damaged themselves.
    pub(super) fn parse(bytes: &[u8], body: u64) -> Option<Self> {
        Self::read(bytes, body).filter(|own| own.to_bytes() == bytes)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.blocks.iter().chain([&self.footer]).flat_map(|sum| sum.to_le_bytes()).collect();
        bytes.extend([self.digest, self.body].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes.extend(MARK);
        bytes
    }
}

/// Works out the checksums of a file while it is written.
#[derive(Default)]
pub(crate) struct Summer {
    blocks: Vec<u32>,
    open: crc32fast::Hasher,
    digest: Box<Xxh3>,
    body: u64,
}

impl Summer {
    pub(crate) fn add(&mut self, mut bytes: &[u8]) {
        self.digest.update(bytes);
        while !bytes.is_empty() {
            let room = BLOCK - (self.body % BLOCK as u64) as usize;
            let (own, rest) = bytes.split_at(room.min(bytes.len()));
            self.open.update(own);
            if own.len() == room {
                self.blocks.push(std::mem::take(&mut self.open).finalize());
            }
            (self.body, bytes) = (self.body + own.len() as u64, rest);
        }
    }

    /// Takes the file's last bytes, which hold all of its footer, and puts the checksums among them.
    pub(crate) fn finish(mut self, mut end: Vec<u8>) -> Vec<u8> {
        let start = end.len().saturating_sub(footer_length(&end).unwrap_or(0));
        self.add(&end[..start]);
        self.blocks.extend((!self.body.is_multiple_of(BLOCK as u64)).then(|| self.open.finalize()));
        self.digest.update(&end[start..]);
        let (footer, digest) = (crc32fast::hash(&end[start..]), self.digest.digest());
        end.splice(start..start, Checksums { blocks: self.blocks, footer, digest, body: self.body }.to_bytes());
        end
    }
}

/// The file as it was written, if at most one bit of each block has flipped since.
pub(crate) fn mend(file: &[u8]) -> Option<Vec<u8>> {
    let by_length = footer_length(file).and_then(|length| file.len().checked_sub(length));
    let by_mark = memchr::memmem::rfind_iter(file, MARK).map(|start| start + MARK.len());
    by_length.into_iter().chain(by_mark.take(8)).find_map(|footer_start| {
        let body = Checksums::locate(&file[..footer_start], footer_start as u64)?;
        let stated = Checksums::read(&file[body as usize..footer_start], body)?;
        let mut plain = [&file[..body as usize], &file[footer_start..]].concat();
        // Otherwise the flip is in the checksums.
        if (xxh3_64(&plain) ^ stated.digest).count_ones() > 1 {
            let (blocks, footer) = plain.split_at_mut(body as usize);
            let parts = blocks.chunks_mut(BLOCK).zip(stated.blocks).chain([(footer, stated.footer)]);
            parts.for_each(|(bytes, sum)| flip_back(bytes, sum));
            if xxh3_64(&plain) != stated.digest {
                return None;
            }
        }
        Some(Summer::default().finish(plain))
    })
}

/// A CRC is linear, so the difference of two sums tells which one bit would account for it.
fn flip_back(bytes: &mut [u8], sum: u32) {
    let (difference, mut effect) = (crc32fast::hash(bytes) ^ sum, 1);
    for bit in (0..8 * bytes.len()).rev().take_while(|_| difference != 0) {
        effect = (effect >> 1) ^ if effect & 1 == 1 { POLYNOMIAL } else { 0 };
        if effect == difference {
            bytes[bit / 8] ^= 1 << (bit % 8);
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(body: usize) -> Vec<u8> {
        (0..body + 20).map(|place| (place * 31 % 251) as u8).chain(20_u32.to_le_bytes()).chain(*b"PAR1").collect()
    }

    #[test]
    fn they_are_the_same_however_the_file_is_handed_over() {
        for body in [4, BLOCK - 1, BLOCK, 2 * BLOCK + 5] {
            let (file, mut summer) = (plain(body), Summer::default());
            file[..body - 2].chunks(40_000).for_each(|part| summer.add(part));
            let (end, whole) = (summer.finish(file[body - 2..].to_vec()), Summer::default().finish(file.clone()));
            assert_eq!([&file[..body - 2], &end].concat(), whole);
            let start = whole.len() - 28;
            assert_eq!(Checksums::locate(&whole[..start], start as u64), Some(body as u64));
            assert_eq!(Checksums::parse(&whole[body..start], body as u64).unwrap().blocks.len(), body.div_ceil(BLOCK));
            assert_eq!(Checksums::locate(&file[..body], body as u64), None);
        }
    }

    #[test]
    fn any_one_flipped_bit_is_mended_and_two_in_a_block_are_not() {
        let file = Summer::default().finish(plain(70));
        for bit in 0..8 * file.len() {
            let mut damaged = file.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(mend(&damaged).as_ref(), Some(&file), "bit {bit}");
        }
        let file = Summer::default().finish(plain(2 * BLOCK));
        let mut damaged = file.clone();
        [9, BLOCK + 9].into_iter().for_each(|place| damaged[place] ^= 4);
        assert_eq!(mend(&damaged).as_ref(), Some(&file));
        damaged[10] ^= 1;
        assert_eq!((mend(&damaged), mend(&file[..file.len() - 3]), mend(&plain(70))), (None, None, None));
    }
}
