//! The `pages` table: one row for each fetch or imported page.

mod writer;

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use arrow::array::{
    ArrayRef, BinaryArray, BooleanArray, Int32Array, ListBuilder, RecordBatch, StringArray, StringBuilder,
    StructBuilder, TimestampMicrosecondArray,
};
use arrow::datatypes::{DataType, Field, Fields, Schema, SchemaRef, TimeUnit};
use sha2::{Digest, Sha256};

pub(crate) use writer::PageWriter;

use crate::web::{self, Headers};

#[derive(Debug, Default)]
pub(crate) struct Fetch {
    pub(crate) url: String,
    /// Microseconds since 1970.
    pub(crate) time: i64,
    pub(crate) status: Option<u16>,
    pub(crate) error: Option<String>,
    pub(crate) headers: Headers,
    pub(crate) body: Option<Vec<u8>>,
    pub(crate) redirect_to: Option<String>,
    pub(crate) truncated: bool,
    pub(crate) depth: Option<u32>,
    pub(crate) outlinks: Vec<String>,
}

impl Fetch {
    /// A fetch that starts now. No two get the same time, so "the newest" is never a tie.
    pub(crate) fn begin(url: impl Into<String>) -> Self {
        static LAST: AtomicI64 = AtomicI64::new(0);
        let now = chrono::Utc::now().timestamp_micros();
        let later = |last: i64| now.max(last + 1);
        let last = LAST.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |last| Some(later(last)));
        Self { url: url.into(), time: later(last.unwrap_or(0)), ..Self::default() }
    }

    pub(crate) fn succeeded(&self) -> bool {
        matches!(self.status, Some(200..300))
    }

    pub(crate) fn digest(&self) -> Option<String> {
        self.body.as_deref().map(digest)
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    let hex: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex}")
}

pub(crate) fn timestamp_type() -> DataType {
    DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()))
}

fn header_fields() -> Fields {
    vec![Field::new("name", DataType::Utf8, true), Field::new("value", DataType::Utf8, true)].into()
}

pub(crate) fn headers_type() -> DataType {
    DataType::new_list(DataType::Struct(header_fields()), true)
}

pub(crate) static SCHEMA: LazyLock<SchemaRef> = LazyLock::new(|| {
    let columns = [
        ("url", DataType::Utf8),
        ("host", DataType::Utf8),
        ("crawl", DataType::Utf8),
        ("fetch_time", timestamp_type()),
        ("status", DataType::Int32),
        ("error", DataType::Utf8),
        ("headers", headers_type()),
        ("content_type", DataType::Utf8),
        ("body", DataType::Binary),
        ("content_digest", DataType::Utf8),
        ("redirect_to", DataType::Utf8),
        ("truncated", DataType::Boolean),
        ("depth", DataType::Int32),
        ("outlinks", DataType::new_list(DataType::Utf8, true)),
    ];
    Arc::new(Schema::new(columns.map(|(name, kind)| Field::new(name, kind, true)).to_vec()))
});

fn to_batch(fetches: &[Fetch], crawl: &str) -> Result<RecordBatch> {
    let strings = |value: &dyn Fn(&Fetch) -> Option<String>| -> ArrayRef {
        Arc::new(fetches.iter().map(value).collect::<StringArray>())
    };
    let mut headers = ListBuilder::new(StructBuilder::from_fields(header_fields(), 0));
    let mut outlinks = ListBuilder::new(StringBuilder::new());
    for fetch in fetches {
        for (name, value) in fetch.headers.iter() {
            for (index, text) in [name, value].into_iter().enumerate() {
                if let Some(column) = headers.values().field_builder::<StringBuilder>(index) {
                    column.append_value(text);
                }
            }
            headers.values().append(true);
        }
        headers.append(true);
        outlinks.append_value(fetch.outlinks.iter().map(Some));
    }
    let columns: Vec<ArrayRef> = vec![
        strings(&|fetch| Some(fetch.url.clone())),
        strings(&|fetch| web::host_of(&fetch.url)),
        strings(&|_| Some(crawl.to_owned())),
        Arc::new(
            TimestampMicrosecondArray::from_iter_values(fetches.iter().map(|fetch| fetch.time)).with_timezone("UTC"),
        ),
        Arc::new(fetches.iter().map(|fetch| fetch.status.map(i32::from)).collect::<Int32Array>()),
        strings(&|fetch| fetch.error.clone()),
        Arc::new(headers.finish()),
        strings(&|fetch| fetch.headers.get("content-type").map(str::to_owned)),
        Arc::new(fetches.iter().map(|fetch| fetch.body.as_deref()).collect::<BinaryArray>()),
        strings(&Fetch::digest),
        strings(&|fetch| fetch.redirect_to.clone()),
        Arc::new(fetches.iter().map(|fetch| Some(fetch.truncated)).collect::<BooleanArray>()),
        Arc::new(
            fetches.iter().map(|fetch| fetch.depth.and_then(|depth| depth.try_into().ok())).collect::<Int32Array>(),
        ),
        Arc::new(outlinks.finish()),
    ];
    Ok(RecordBatch::try_new(Arc::clone(&SCHEMA), columns)?)
}
