//! One column of a row group, as its distinct values and a code for each row.

use anyhow::{Result, bail};
use arrow::array::{Array, ArrayRef, AsArray, MAX_INLINE_VIEW_LEN, StringViewArray};
use arrow::compute::{cast, filter, is_not_null};
use arrow::datatypes::{DataType, Float64Type, Int64Type};
use parquet::data_type::ByteArray;
use parquet::file::statistics::Statistics;
use rustc_hash::FxHashMap;

pub(super) struct Column {
    values: Values,
    /// Of the rows that are not null.
    pub(super) codes: Vec<u32>,
    /// Runs of rows: whether they have a value, and how many they are.
    pub(super) presence: Vec<(bool, usize)>,
}

enum Values {
    Strings(Strings),
    Integers(Numbers),
    Doubles(Numbers),
}

impl Column {
    pub(super) fn new(kind: &DataType) -> Result<Self> {
        let values = match kind {
            DataType::Utf8 | DataType::Utf8View => Values::Strings(Strings::default()),
            DataType::Int64 => Values::Integers(Numbers::default()),
            DataType::Float64 => Values::Doubles(Numbers::default()),
            other => bail!("a coded column cannot be of {other}"),
        };
        Ok(Self { values, codes: Vec::new(), presence: Vec::new() })
    }

    pub(super) fn extend(&mut self, rows: &ArrayRef) -> Result<()> {
        let mut note = |is_present: bool, length: usize| match self.presence.last_mut() {
            Some((own, run)) if *own == is_present => *run += length,
            _ => self.presence.extend((length > 0).then_some((is_present, length))),
        };
        match rows.null_count() {
            0 => note(true, rows.len()),
            nulls if nulls == rows.len() => note(false, nulls),
            _ => (0..rows.len()).for_each(|row| note(rows.is_valid(row), 1)),
        }
        let present = if rows.null_count() == 0 { rows.clone() } else { filter(rows, &is_not_null(rows)?)? };
        match &mut self.values {
            Values::Strings(strings) => {
                strings.code(cast(&present, &DataType::Utf8View)?.as_string_view(), &mut self.codes);
            }
            Values::Integers(numbers) => {
                let values = present.as_primitive::<Int64Type>().values();
                self.codes.extend(values.iter().map(|value| numbers.code(*value as u64)));
            }
            Values::Doubles(numbers) => {
                let values = present.as_primitive::<Float64Type>().values();
                self.codes.extend(values.iter().map(|value| numbers.code(value.to_bits())));
            }
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.codes.clear();
        self.presence.clear();
        match &mut self.values {
            Values::Strings(strings) => *strings = Strings::default(),
            Values::Integers(numbers) | Values::Doubles(numbers) => *numbers = Numbers::default(),
        }
    }

    pub(super) fn rows(&self) -> usize {
        self.presence.iter().map(|(_, length)| length).sum()
    }

    /// The number of distinct values, and their plain encoding.
    pub(super) fn dictionary(&self) -> (usize, Vec<u8>) {
        match &self.values {
            Values::Strings(Strings { distinct, .. }) => {
                let mut plain = Vec::new();
                for text in distinct {
                    plain.extend((text.len() as u32).to_le_bytes().iter().chain(text.as_bytes()));
                }
                (distinct.len(), plain)
            }
            Values::Integers(Numbers { distinct, .. }) | Values::Doubles(Numbers { distinct, .. }) => {
                (distinct.len(), distinct.iter().flat_map(|bits| bits.to_le_bytes()).collect())
            }
        }
    }

    pub(super) fn statistics(&self) -> Statistics {
        let nulls = Some((self.rows() - self.codes.len()) as u64);
        match &self.values {
            Values::Strings(Strings { distinct, .. }) => {
                let [least, greatest] = [distinct.iter().min(), distinct.iter().max()]
                    .map(|text| text.map(|text| ByteArray::from(&**text)));
                Statistics::byte_array(least, greatest, None, nulls, false)
            }
            Values::Integers(Numbers { distinct, .. }) => {
                let values = || distinct.iter().map(|bits| *bits as i64);
                Statistics::int64(values().min(), values().max(), None, nulls, false)
            }
            Values::Doubles(Numbers { distinct, .. }) => {
                let values = || distinct.iter().map(|bits| f64::from_bits(*bits)).filter(|value| !value.is_nan());
                Statistics::double(values().min_by(f64::total_cmp), values().max_by(f64::total_cmp), None, nulls, false)
            }
        }
    }
}

#[derive(Default)]
struct Strings {
    distinct: Vec<Box<str>>,
    /// A short string is all in its view.
    short: FxHashMap<u128, u32>,
    long: FxHashMap<Box<str>, u32>,
}

impl Strings {
    fn code(&mut self, strings: &StringViewArray, codes: &mut Vec<u32>) {
        let mut last = None;
        codes.extend(strings.views().iter().enumerate().map(|(row, &view)| match last {
            Some((same, code)) if same == view => code,
            _ => {
                let is_short = view as u32 <= MAX_INLINE_VIEW_LEN;
                let known = if is_short { self.short.get(&view) } else { self.long.get(strings.value(row)) };
                let code = known.copied().unwrap_or_else(|| self.add(strings.value(row), is_short.then_some(view)));
                last = Some((view, code));
                code
            }
        }));
    }

    #[cold]
    fn add(&mut self, text: &str, view: Option<u128>) -> u32 {
        let code = self.distinct.len() as u32;
        self.distinct.push(text.into());
        match view {
            Some(view) => self.short.insert(view, code),
            None => self.long.insert(text.into(), code),
        };
        code
    }
}

const RECENT_BITS: u32 = 10;

/// By their bits.
struct Numbers {
    distinct: Vec<u64>,
    codes: FxHashMap<u64, u32>,
    /// Most counts are small, and are found here with one probe.
    recent: Box<[Option<(u64, u32)>; 1 << RECENT_BITS]>,
}

impl Default for Numbers {
    fn default() -> Self {
        Self { distinct: Vec::new(), codes: FxHashMap::default(), recent: Box::new([None; 1 << RECENT_BITS]) }
    }
}

impl Numbers {
    #[inline]
    fn code(&mut self, bits: u64) -> u32 {
        let slot = ((bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - RECENT_BITS)) as usize;
        match self.recent[slot] {
            Some((same, code)) if same == bits => code,
            _ => self.look_up(bits, slot),
        }
    }

    fn look_up(&mut self, bits: u64, slot: usize) -> u32 {
        let code = *self.codes.entry(bits).or_insert_with(|| {
            self.distinct.push(bits);
            self.distinct.len() as u32 - 1
        });
        self.recent[slot] = Some((bits, code));
        code
    }
}
