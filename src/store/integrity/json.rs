//! The store's JSON files. Each begins with a checksum, and has a spare copy, since nothing could rebuild it.

use std::sync::Once;

use anyhow::Result;
use bytes::Bytes;
use object_store::path::Path;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Flaw;
use crate::base::report;
use crate::store::{Store, layout};

/// Eight hexadecimal digits follow: the CRC-32 of all that comes after them.
const START: &[u8] = b"{\n  \"checksum\": \"";
const DIGITS: usize = 8;

/// For a value that is written as an object.
pub(crate) fn encode(value: &impl Serialize) -> Result<Bytes> {
    let rest = [b"\",", &serde_json::to_vec_pretty(value)?[1..]].concat();
    Ok([START, sum_of(&rest).as_bytes(), &rest].concat().into())
}

fn sum_of(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

/// Even if the damage is to its name. A file of format 1 has none.
pub(crate) fn has_checksum(bytes: &[u8]) -> bool {
    bytes.len() > START.len() + DIGITS && START.iter().zip(bytes).filter(|(own, other)| own != other).count() <= 2
}

/// None if it is damaged.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let sum = |rest: &[u8]| [START, sum_of(rest).as_bytes()].concat();
    let is_sound = !has_checksum(bytes) || bytes.starts_with(&sum(&bytes[START.len() + DIGITS..]));
    serde_json::from_slice(bytes).ok().filter(|_| is_sound)
}

impl Store {
    pub(in crate::store) async fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        let first = self.get(path).await?;
        if let Some(value) = first.as_deref().and_then(decode) {
            return Ok(Some(value));
        }
        let Some(spare) = self.get(&layout::spare(path)).await? else {
            return first.map_or(Ok(None), |_| Err(self.damage(path, Flaw::Altered).into()));
        };
        // Both may have been written since the first look.
        if let Some(value) = self.get(path).await?.as_deref().and_then(decode) {
            return Ok(Some(value));
        }
        let damage = self.damage(path, if first.is_some() { Flaw::Altered } else { Flaw::Missing });
        let value = decode(&spare).ok_or_else(|| damage.clone())?;
        static ONCE: Once = Once::new();
        ONCE.call_once(|| report::warn(format!("{damage}. Until then, its spare copy stands in")));
        Ok(Some(value))
    }

    /// The spare is written last and deleted first, so a kill never leaves it by itself.
    pub(in crate::store) async fn write_json(&self, path: &Path, value: &impl Serialize) -> Result<()> {
        self.raise_format().await?;
        let bytes = encode(value)?;
        self.put(path, bytes.clone()).await?;
        self.put(&layout::spare(path), bytes).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_flipped_bit_is_noticed_and_a_file_without_a_checksum_is_read() {
        let bytes = encode(&json!({"id": "a", "rows": 17})).unwrap();
        assert_eq!(decode::<Value>(&bytes).unwrap()["rows"], 17);
        for bit in 0..8 * bytes.len() {
            let mut damaged = bytes.to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(decode::<Value>(&damaged), None, "bit {bit}");
        }
        assert_eq!(decode::<Value>(b"{\n  \"id\": \"20260101T000000000Z\"\n}").unwrap()["id"], "20260101T000000000Z");
    }
}
