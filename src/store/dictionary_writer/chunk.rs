//! A coded column as a Parquet column chunk: a dictionary page and a data page.

use anyhow::Result;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use super::dictionary::Column;
use crate::algo::varint;

const ZSTD_LEVEL: i32 = 1;
/// Packed codes come in groups of this many.
const GROUP: usize = 8;

pub(super) fn encode(column: &Column, description: ColumnDescPtr) -> Result<(Bytes, ColumnCloseResult)> {
    let ((distinct, plain), rows) = (column.dictionary(), column.rows());
    let data = data_page(column, distinct);
    let compress = |bytes: &[u8]| zstd::bulk::compress(bytes, ZSTD_LEVEL).map(Bytes::from);
    let dictionary_page = Page::DictionaryPage {
        buf: compress(&plain)?,
        num_values: distinct as u32,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    };
    let data_page = Page::DataPage {
        buf: compress(&data)?,
        num_values: rows as u32,
        encoding: Encoding::RLE_DICTIONARY,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };

    let mut chunk = TrackedWrite::new(Vec::new());
    let mut pages = SerializedPageWriter::new(&mut chunk);
    let first = pages.write_page(CompressedPage::new(dictionary_page, plain.len()))?;
    let second = pages.write_page(CompressedPage::new(data_page, data.len()))?;
    pages.close()?;
    let bytes = Bytes::from(chunk.into_inner()?);
    let metadata = ColumnChunkMetaData::builder(description)
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
        .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
        .set_num_values(rows as i64)
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size((first.uncompressed_size + second.uncompressed_size) as i64)
        .set_dictionary_page_offset(Some(first.offset as i64))
        .set_data_page_offset(second.offset as i64)
        .set_statistics(column.statistics())
        .build()?;
    let (bytes_written, rows_written) = (bytes.len() as u64, rows as u64);
    let (bloom_filter, column_index, offset_index) = (None, None, None);
    Ok((bytes, ColumnCloseResult { bytes_written, rows_written, metadata, bloom_filter, column_index, offset_index }))
}

/// Which rows have a value, and then their codes, both in Parquet's hybrid of runs and packed groups.
fn data_page(column: &Column, distinct: usize) -> Vec<u8> {
    let mut levels = Vec::new();
    column.presence.iter().for_each(|&(is_present, length)| push_run(&mut levels, length, &[is_present.into()]));
    let mut page = [&(levels.len() as u32).to_le_bytes()[..], &levels].concat();
    // Whole bytes cost nothing to pack, and zstd then takes out what they waste.
    match distinct {
        0..=0x100 => push_codes::<1>(&mut page, &column.codes),
        0x101..=0x1_0000 => push_codes::<2>(&mut page, &column.codes),
        _ => push_codes::<3>(&mut page, &column.codes),
    }
    page
}

fn push_codes<const BYTES: usize>(page: &mut Vec<u8>, codes: &[u32]) {
    let packed = |code: u32| -> [u8; BYTES] { std::array::from_fn(|byte| (code >> (8 * byte)) as u8) };
    page.push(8 * BYTES as u8);
    let changes = codes.iter().zip(codes.iter().skip(1)).filter(|(a, b)| a != b).count();
    if changes * GROUP <= codes.len() {
        codes.chunk_by(|a, b| a == b).for_each(|run| push_run(page, run.len(), &packed(run[0])));
        return;
    }
    let groups = codes.len().div_ceil(GROUP);
    varint::push(page, (groups << 1 | 1) as u64);
    let start = page.len();
    page.resize(start + groups * GROUP * BYTES, 0);
    page[start..].as_chunks_mut().0.iter_mut().zip(codes).for_each(|(bytes, code)| *bytes = packed(*code));
}

fn push_run(page: &mut Vec<u8>, length: usize, value: &[u8]) {
    varint::push(page, (length << 1) as u64);
    page.extend_from_slice(value);
}
