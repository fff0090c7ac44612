//! A fetch as Arrow columns, and back.

use std::sync::{Arc, LazyLock};

use anyhow::Result;
use arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, BooleanArray, Int32Array, Int64Array, ListBuilder, RecordBatch, StringArray,
    StringBuilder, StructBuilder, TimestampMicrosecondArray,
};
use arrow::datatypes::{
    DataType, Field, Fields, Int32Type, Int64Type, Schema, SchemaRef, TimeUnit, TimestampMicrosecondType,
};
use arrow::row::{RowConverter, SortField};
use xxhash_rust::xxh3::xxh3_64;

use crate::web;
use crate::web::fetch::{Fetch, Fingerprint, Kind};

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
        ("kind", DataType::Utf8),
        ("fingerprint", DataType::Int64),
    ];
    Arc::new(Schema::new(columns.map(|(name, kind)| Field::new(name, kind, true)).to_vec()))
});

/// Together they tell one fetch from every other.
pub(super) const IDENTIFYING: [&str; 4] = ["url", "crawl", "fetch_time", "content_digest"];

/// A hash of those columns for each row.
pub(super) fn identities(batch: &RecordBatch) -> Result<Vec<u64>> {
    let columns: Vec<ArrayRef> = IDENTIFYING.iter().filter_map(|name| batch.column_by_name(name).cloned()).collect();
    let fields = columns.iter().map(|column| SortField::new(column.data_type().clone())).collect();
    Ok(RowConverter::new(fields)?.convert_columns(&columns)?.iter().map(|row| xxh3_64(row.as_ref())).collect())
}

pub(super) fn to_batch(fetches: &[Fetch], crawl: &str) -> Result<RecordBatch> {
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
        strings(&|fetch| Some(fetch.kind.name().to_owned())),
        Arc::new(fetches.iter().map(|fetch| fetch.fingerprint.map(packed)).collect::<Int64Array>()),
    ];
    Ok(RecordBatch::try_new(Arc::clone(&SCHEMA), columns)?)
}

fn packed(Fingerprint { wording, exact }: Fingerprint) -> i64 {
    (u64::from(wording) << 32 | u64::from(exact)) as i64
}

/// A column that the batch lacks leaves its field empty.
pub(super) fn from_batch(batch: &RecordBatch) -> Vec<Fetch> {
    let fetch = |row: usize| {
        let cell = |name: &str| batch.column_by_name(name).filter(|column| column.is_valid(row));
        let text = |name: &str| Some(cell(name)?.as_string_opt::<i32>()?.value(row));
        let number = |name: &str| Some(cell(name)?.as_primitive_opt::<Int32Type>()?.value(row));
        let list = |name: &str| Some(cell(name)?.as_list_opt::<i32>()?.value(row));
        let time = cell("fetch_time").and_then(|times| times.as_primitive_opt::<TimestampMicrosecondType>());
        let headers = list("headers").and_then(|pairs| {
            let [names, values] = pairs.as_struct_opt()?.columns() else { return None };
            Some(texts(names).into_iter().zip(texts(values)).collect())
        });
        let fingerprint =
            cell("fingerprint").and_then(|column| Some(column.as_primitive_opt::<Int64Type>()?.value(row)));
        Fetch {
            url: text("url").unwrap_or("").to_owned(),
            kind: Kind::ALL.into_iter().find(|kind| Some(kind.name()) == text("kind")).unwrap_or_default(),
            time: time.map_or(0, |times| times.value(row)),
            status: number("status").and_then(|status| status.try_into().ok()),
            error: text("error").map(str::to_owned),
            headers: headers.unwrap_or_default(),
            body: cell("body").and_then(|bodies| Some(bodies.as_binary_opt::<i32>()?.value(row).to_vec())),
            redirect_to: text("redirect_to").map(str::to_owned),
            truncated: cell("truncated").and_then(|flags| flags.as_boolean_opt()).is_some_and(|flags| flags.value(row)),
            depth: number("depth").and_then(|depth| depth.try_into().ok()),
            outlinks: list("outlinks").as_ref().map(texts).unwrap_or_default(),
            fingerprint: fingerprint.map(|both| Fingerprint { wording: (both >> 32) as u32, exact: both as u32 }),
        }
    };
    (0..batch.num_rows()).map(fetch).collect()
}

fn texts(column: &ArrayRef) -> Vec<String> {
    column.as_string_opt::<i32>().into_iter().flatten().map(|text| text.unwrap_or("").to_owned()).collect()
}
