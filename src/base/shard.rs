//! One of several machines' shares of a job.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, of: 1 };

    /// Every machine and every version must share names out alike.
    pub(crate) fn owns(self, name: &str) -> bool {
        self.of == 1 || self.owns_place(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }

    pub(crate) fn owns_place(self, place: u64) -> bool {
        place % u64::from(self.of) + 1 == u64::from(self.number)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.of != other.of || self.number == other.number
    }
}

impl FromStr for Shard {
    type Err = String;

    /// `0/N` is `N/N`, so shards may be counted from 0 or from 1.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(own, all)| own.trim().parse().ok().zip(all.trim().parse().ok()));
        match numbers {
            Some((number, of @ 1..=10_000)) if number <= of => {
                Ok(Self { number: if number == 0 { of } else { number }, of })
            }
            _ => Err(format!("`{text}` is not a shard; for two machines write 1/2 and 2/2")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_counted_either_way_own_each_name_once() {
        for texts in [["0/3", "1/3", "2/3"], ["1/3", "2/3", "3/3"]] {
            let shards = texts.map(|text| text.parse::<Shard>().unwrap());
            for name in ('a'..='z').map(String::from) {
                assert_eq!(shards.iter().filter(|shard| shard.owns(&name)).count(), 1);
            }
        }
        assert!(["4/3", "1/0", "2", "-1/2"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}
