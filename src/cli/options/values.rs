//! Values that are written the same way in a flag and in a job file.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::base::time::parse_duration;
use crate::engine::LEAST_PER_CORE;

/// A length of time, such as `500ms` or `2h`. A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Span(pub(crate) Duration);

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_duration(text)
            .map(Span)
            .ok_or_else(|| format!("`{text}` is not a length of time; write one like 500ms, 1s or 2h"))
    }
}

/// A number of bytes, such as `10MB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodySize(pub(crate) usize);

/// A Parquet value holds 2 GB at most, and a batch of bodies must fit in that too.
const LARGEST_BODY: u64 = 100_000_000;

impl FromStr for BodySize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<bytesize::ByteSize>().map(|size| size.as_u64()) {
            Ok(bytes @ 1..=LARGEST_BODY) => Ok(BodySize(bytes as usize)),
            _ => Err(format!("`{text}` is not a size from 1B to 100MB; write one like 500KB or 10MB")),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct UrlPattern(pub(super) regex::Regex);

impl FromStr for UrlPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = |_| format!("`{text}` is not a regular expression; write one like /docs/ or \\.pdf$");
        regex::Regex::new(text).map(Self).map_err(wrong)
    }
}

/// A value that a job file writes as a string, just as a flag does.
#[derive(Clone, Debug)]
pub(crate) struct Text<T>(pub(crate) T);

impl<T: FromStr> FromStr for Text<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        text.parse().map(Self)
    }
}

impl<'de, T: FromStr<Err = String>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text_or_number(input)
    }
}

fn from_text_or_number<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(input: D) -> Result<T, D::Error> {
    let text = match toml::Value::deserialize(input)? {
        toml::Value::String(text) => text,
        toml::Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    };
    text.parse().map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text_or_number(input)
    }
}

impl<'de> Deserialize<'de> for BodySize {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text_or_number(input)
    }
}

/// A limit, such as `2GB`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Memory(pub(crate) usize);

impl FromStr for Memory {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<bytesize::ByteSize>().map(|size| usize::try_from(size.as_u64())) {
            Ok(Ok(bytes @ LEAST_PER_CORE..)) => Ok(Self(bytes)),
            Ok(Ok(_)) => Err(format!("`{text}` is too little memory for any job; allow at least 250MB")),
            _ => Err(format!("`{text}` is not an amount of memory; write one like 500MB or 4GB")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_and_sizes_are_read_as_people_write_them() {
        assert_eq!("0.5".parse(), Ok(Span(Duration::from_millis(500))));
        assert_eq!("1m 30s".parse(), Ok(Span(Duration::from_secs(90))));
        assert_eq!("2KiB".parse(), Ok(BodySize(2048)));
        for wrong in ["-1", "inf", "soon", "1000years"] {
            assert!(wrong.parse::<Span>().is_err(), "{wrong}");
        }
        assert!("0".parse::<BodySize>().is_err() && "3GB".parse::<BodySize>().is_err());
    }

    #[test]
    fn a_limit_is_a_size_that_a_job_can_work_in() {
        assert_eq!(" 1.5 gb".parse(), Ok(Memory(1_500_000_000)));
        assert!("1MB".parse::<Memory>().unwrap_err().contains("at least 250MB"));
        assert!("plenty".parse::<Memory>().unwrap_err().contains("like 500MB"));
    }
}
