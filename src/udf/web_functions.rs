//! The crawler's parsers, for queries over `pages`, `robots` and `sitemaps`.

use std::sync::Arc;

use arrow::array::{ArrayRef, AsArray, BooleanArray, Int64Array, ListBuilder, StringArray, StringBuilder};
use arrow::datatypes::DataType::{self, Binary, Boolean, Int64, Utf8};
use datafusion::common::Result;

use super::doc::Doc;
use super::{Function, text_at};
use crate::web::robots::Rules;
use crate::web::{self, sitemap};

pub(super) fn all() -> Vec<Function> {
    vec![
        Function::new(
            Doc::public("url_key(url)", "The same string for every spelling of one page's URL."),
            vec![Utf8],
            Utf8,
            url_key,
        ),
        Function::new(
            Doc::internal("without_www(host)", "The host without a leading `www.`."),
            vec![Utf8],
            Utf8,
            without_www,
        ),
        Function::new(
            Doc::internal(
                "domain_of(host)",
                "The registered domain that a host belongs to, by the Public Suffix List.",
            ),
            vec![Utf8],
            Utf8,
            domain_of,
        ),
        Function::new(
            Doc::internal(
                "hash_of(text)",
                "A 64-bit hash (XXH3), which is the same on every machine and in every version.",
            ),
            vec![Utf8],
            Int64,
            hash_of,
        ),
        Function::new(
            Doc::public("robots_allow(body, agent, url)", "Whether a robots.txt lets that agent fetch the URL."),
            vec![Binary, Utf8, Utf8],
            Boolean,
            robots_allow,
        ),
        Function::new(
            Doc::public("sitemap_entries(body)", "The URLs in a sitemap."),
            vec![Binary],
            DataType::new_list(Utf8, true),
            sitemap_entries,
        ),
        Function::new(
            Doc::public("declared_charset(body)", "The charset that a page names, or null."),
            vec![Binary],
            Utf8,
            declared_charset,
        ),
    ]
}

fn url_key(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(arguments[0].as_string::<i32>().iter().map(|url| url.map(web::url_key)).collect::<StringArray>()))
}

fn without_www(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    Ok(Arc::new(arguments[0].as_string::<i32>().iter().map(|host| host.map(web::without_www)).collect::<StringArray>()))
}

fn domain_of(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let domain = |host: Option<&str>| Some(web::domain_of(&format!("http://{}", host?).parse().ok()?).to_owned());
    Ok(Arc::new(arguments[0].as_string::<i32>().iter().map(domain).collect::<StringArray>()))
}

fn hash_of(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let hash = |text: &str| xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as i64;
    Ok(Arc::new(arguments[0].as_string::<i32>().iter().map(|text| text.map(hash)).collect::<Int64Array>()))
}

fn robots_allow(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let allows = |(row, body): (usize, Option<&[u8]>)| {
        Some(Rules::parse(body?, text_at(&arguments[1], row)?).allow(&text_at(&arguments[2], row)?.parse().ok()?))
    };
    Ok(Arc::new(arguments[0].as_binary::<i32>().iter().enumerate().map(allows).collect::<BooleanArray>()))
}

fn sitemap_entries(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let mut lists = ListBuilder::new(StringBuilder::new());
    for body in arguments[0].as_binary::<i32>() {
        lists.append_option(body.map(|body| sitemap::parse(body).entries.into_iter().map(Some)));
    }
    Ok(Arc::new(lists.finish()))
}

fn declared_charset(arguments: &[ArrayRef]) -> Result<ArrayRef> {
    let name = |body: Option<&[u8]>| Some(web::declared_charset(body?)?.name());
    Ok(Arc::new(arguments[0].as_binary::<i32>().iter().map(name).collect::<StringArray>()))
}
