//! Where a pattern is used in one segment, and which words stand around it.

use std::ops::Range;

use anyhow::Result;
use arrow::array::{AsArray, RecordBatch, StringArray};

use super::pattern::{Pattern, Slot};
use super::settings::Window;
use crate::store::Span;
use crate::tables::segments::Reader;
use crate::text::Code;

#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    /// Of its first token.
    pub(super) place: u32,
    /// Its document's place among the reader's spans.
    span: u32,
}

impl Hit {
    pub(super) fn span(self, reader: &Reader) -> &Span {
        &reader.spans[self.span as usize]
    }

    /// A pattern's places, with so many more on its left and right as its document has.
    pub(super) fn widened(self, reader: &Reader, length: u32, [left, right]: [u32; 2]) -> Range<u32> {
        let whole = &self.span(reader).places;
        self.place.saturating_sub(left).max(whole.start)..(self.place + length + right).min(whole.end)
    }
}

/// Each document that has any of these hits, with how many.
pub(super) fn by_document<'a>(reader: &'a Reader, hits: &'a [Hit]) -> impl Iterator<Item = (&'a Span, usize)> {
    hits.chunk_by(|one, next| one.span == next.span).map(|own| (own[0].span(reader), own.len()))
}

/// A segment with the spelling of each of its types.
pub(super) struct Searcher {
    pub(super) reader: Reader,
    types: RecordBatch,
}

impl Searcher {
    pub(super) async fn open(reader: Reader, patterns: &[Pattern]) -> Result<Self> {
        let needs_case = patterns.iter().flat_map(|own| &own.slots).any(|slot| slot.written.is_some());
        let columns: &[&str] = if needs_case { &["form", "written"] } else { &["form"] };
        Ok(Self { types: reader.segment.types(&reader.store, columns, None).await?, reader })
    }

    pub(super) fn forms(&self) -> &StringArray {
        self.types["form"].as_string()
    }

    /// In order.
    pub(super) fn types_of(&self, slot: &Slot) -> Vec<u32> {
        // Most forms are told by their length, which costs far less than a hash.
        let bit = |length: usize| 1_u64 << (length % 64);
        let (forms, lengths) = (self.forms(), slot.forms.iter().fold(0, |lengths, form| lengths | bit(form.len())));
        let fits = |own: &usize| {
            let form = forms.value(*own);
            lengths & bit(form.len()) != 0
                && slot.forms.contains(form)
                && slot.written.as_ref().is_none_or(|text| self.types["written"].as_string::<i32>().value(*own) == text)
        };
        (0..self.types.num_rows()).filter(fits).map(|own| own as u32).collect()
    }

    /// In order.
    pub(super) async fn hits(&self, pattern: &Pattern) -> Result<Vec<Hit>> {
        let (Reader { store, segment, spans }, mut starts) = (&self.reader, Vec::new());
        for (slot, offset) in pattern.slots.iter().zip(0..) {
            let types = self.types_of(slot);
            if types.is_empty() || (offset > 0 && starts.is_empty()) {
                return Ok(Vec::new());
            }
            let places = segment.places(store, &types).await?;
            let has = |place: u32, pause: u32| places.binary_search(&(place << 1 | pause)).is_ok();
            match offset {
                0 => starts.extend(places.iter().map(|own| own >> 1)),
                _ => starts.retain(|start| has(start + offset, 0) || (slot.may_follow_pause && has(start + offset, 1))),
            }
        }
        let mut span = 0;
        let hit = |place: u32| {
            span += spans[span..].iter().take_while(|own| own.places.end <= place).count();
            spans.get(span)?.places.contains(&place).then_some(Hit { place, span: span as u32 })
        };
        Ok(starts.into_iter().filter_map(hit).collect())
    }

    /// Shows each hit with the tokens to its left and right that are within the window and the paragraph.
    pub(super) async fn each_window(
        &self,
        hits: &[Hit],
        length: u32,
        window: Window,
        mut visit: impl FnMut(Hit, [&[Code]; 2]),
    ) -> Result<()> {
        let Reader { store, segment, .. } = &self.reader;
        for hits in hits.chunks(HITS_AT_ONCE) {
            let ranges = Vec::from_iter(hits.iter().map(|hit| hit.widened(&self.reader, length, window.reach())));
            let codes = segment.codes(store, &ranges).await?;
            for (hit, range) in hits.iter().zip(ranges) {
                let left = codes.at(range.start..hit.place).rsplit(|code| *code == Code::BREAK).next();
                let right = codes.at(hit.place + length..range.end).split(|code| *code == Code::BREAK).next();
                visit(*hit, [left, right].map(Option::unwrap_or_default));
            }
        }
        Ok(())
    }
}

/// Each brings a kilobyte or so of tokens into memory.
pub(super) const HITS_AT_ONCE: usize = 30_000;
