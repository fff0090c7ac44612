//! Which segments stay. The documents of the others are read again, together with the new ones.

use serde::Deserialize;

use crate::store::Segment;

/// A row of `sql/index/segment_sizes.sql`.
#[derive(Deserialize)]
pub(super) struct Size {
    segment: Option<i64>,
    documents: u64,
}

/// A segment goes when a third of its documents have, or when it is no larger than what is read anyway.
/// So a document's segment at least doubles with each merge, and there are few. One that takes half of the `room` is full.
pub(super) fn kept(segments: &[Segment], sizes: &[Size], room: usize) -> Vec<Segment> {
    let current = |number| sizes.iter().find(|own| own.segment == number).map_or(0, |own| own.documents);
    let mut sized: Vec<(u64, &Segment)> = segments.iter().map(|own| (current(Some(own.number)), own)).collect();
    let worn = sized.extract_if(.., |(current, own)| 3 * *current <= 2 * own.documents);
    let mut to_read = current(None) + worn.map(|(current, _)| current).sum::<u64>();
    sized.sort_by_key(|(current, _)| *current);
    sized.retain(|(current, own)| {
        let stays = 2 * own.text_bytes > room || *current > to_read;
        to_read += if stays { 0 } else { *current };
        stays
    });
    sized.sort_by_key(|(_, own)| own.number);
    sized.into_iter().map(|(_, own)| own.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each segment is given as its documents at first and now. Those of 100 are full.
    fn staying(segments: &[(u64, u64)], new: u64) -> Vec<i64> {
        let segment = |(number, &(documents, _)): (i64, &(u64, u64))| Segment {
            documents,
            text_bytes: documents as usize,
            ..Segment::blank(number, String::new(), None)
        };
        let sizes = (0..).zip(segments).map(|(number, own)| Size { segment: Some(number), documents: own.1 });
        let sizes = Vec::from_iter(sizes.chain([Size { segment: None, documents: new }]));
        kept(&Vec::from_iter((0..).zip(segments).map(segment)), &sizes, 100).iter().map(|own| own.number).collect()
    }

    #[test]
    fn small_segments_merge_and_worn_ones_are_read_again() {
        assert_eq!(staying(&[(100, 100), (40, 40), (2, 2)], 1), [0, 1, 2]);
        assert_eq!(staying(&[(100, 100), (40, 40), (4, 4), (2, 2)], 2), [0, 1]);
        assert_eq!(staying(&[(100, 100), (40, 40)], 500), [0]);
        assert_eq!(staying(&[(100, 60), (100, 70), (40, 40)], 0), [1]);
    }
}
