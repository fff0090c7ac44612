//! WARC in and out.

use serde_json::json;

use crate::support::{Answer, Site, Workspace, gzip, page, zipped};

pub(crate) fn record(kind: &str, url: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <{url}>\r\nWARC-Date: 2020-05-17T10:00:00Z\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

pub(crate) fn response(name: &str) -> Vec<u8> {
    record(
        "response",
        &format!("http://h/{name}"),
        format!("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>The {name}.").as_bytes(),
    )
}

#[test]
fn records_of_one_second_keep_their_date_and_a_damaged_one_costs_only_itself() {
    let packed = gzip("<p>The oak.");
    let head = format!(
        "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n",
        packed.len()
    );
    let mut members = [
        record("request", "http://h/ash", b"GET /ash HTTP/1.1\r\n\r\n"),
        response("ash"),
        response("elm"),
        record("response", "http://h/oak", &[head.as_bytes(), &packed, b"\r\n0\r\n\r\n"].concat()),
        record("conversion", "http://h/yew", b"Yews\nThe yew.\nIts bark."),
    ]
    .map(gzip);
    members[2][40] ^= 0xff;
    let workspace = Workspace::new();
    workspace.write("crawl.bin", members.concat());
    workspace.ok(&["import", "crawl.bin"]).says("Imported 3 pages").says("skipped 1: a damaged record");
    workspace.ok(&["import", "crawl.bin"]).says("Imported 0 pages").says("3 already stored");
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT DISTINCT fetch_time FROM pages"), ["2020-05-17T10:00:00Z"]);
    let documents = workspace.sql("SELECT title, text FROM documents ORDER BY url");
    assert_eq!(documents, ["null The ash.", "null The oak.", "Yews The yew.\n\nIts bark."]);
}

#[test]
fn a_list_on_a_server_is_shared_out_resumed_and_not_read_twice() {
    let (whole, names) = (gzip(response("ash")), "data/1.warc.gz\ndata/2.warc\ndata/3.wet\n");
    let site = Site::new([
        ("/root/data/warc.paths.gz", Answer::text(gzip(names))),
        ("/root/data/2.warc", Answer::text(response("elm")).with("etag", "\"2\"")),
    ]);
    let site = site.with_rule(move |request| match (request.path.ends_with("1.warc.gz"), request.repeats) {
        (false, _) => None,
        (_, 0) => Some(Answer::status(503)),
        _ if request.headers.get("range").is_some_and(|range| range == "bytes=50-") => {
            Some(Answer::text(&whole[50..]).with_status(206))
        }
        _ => Some(Answer::text(&whole[..50]).with("etag", "\"1\"").cut()),
    });
    let (workspace, list) = (Workspace::new(), site.url("/root/data/warc.paths.gz"));
    workspace.ok(&["import", &list, "--shard=2/2"]).says("Imported 1 page");
    workspace.run(&["import", &list, "--shard=1/2"]).exits(1).says("Imported 1 page").says("failed 1: HTTP 404");
    site.set("/root/data/3.wet", Answer::text(record("conversion", "http://h/yew", b"The yew.")));
    workspace.ok(&["import", &list]).says("Imported 1 page").says("passed over 2 archives");
    assert_eq!(workspace.sql("SELECT url FROM pages ORDER BY 1"), ["http://h/ash", "http://h/elm", "http://h/yew"]);

    workspace.write("mine.txt", "# downloaded\r\ndata/2.warc\r\n");
    workspace.run(&["import", "mine.txt"]).exits(2).says("line 2").says("--base-url");
    workspace.ok(&["import", "mine.txt", "--base-url", &site.url("/root")]).says("passed over 1 archive");
    site.set("/other.paths", Answer::text(site.url_at_localhost("/root/data/2.warc")));
    workspace.run(&["import", &site.url("/other.paths")]).exits(2).says("on another server");
}

#[test]
fn an_export_imports_as_the_same_tables() {
    let site = Site::new([
        ("/", page("The harbour and its boats.", &["/old", "/packed", "/gone", "/cut", "/stub", "/wall"])),
        ("/old", Answer::redirect("/packed")),
        (
            "/packed",
            Answer::of("text/html; charset=koi8-r", gzip(b"<p>\xed\xcf\xd2\xc5")).with("content-encoding", "gzip"),
        ),
        ("/cut", Answer::html("<p>Half a tide").cut()),
        ("/stub", Answer::html("<meta http-equiv=refresh content='0;url=/packed'>")),
        ("/wall", Answer::html("<p>Verify you are human.")),
    ]);
    let (first, second) = (Workspace::new(), Workspace::new());
    first.crawl(&site.url("/"), &["--retries=0"]);
    first.import(&[json!({"id": "paper 1\n<é>", "text": "Tides and moons.", "links": [site.url("/")]})]);
    let archive = second.path("out.warc.gz");
    first.ok(&["export", "-o", archive.to_str().unwrap()]).says("Wrote 8 records");
    second.ok(&["import", "out.warc.gz"]).says("Imported 8 pages");
    first.ok(&["import", archive.to_str().unwrap()]).says("Imported 0 pages");
    first.ok(&["graph"]);
    second.ok(&["graph"]);
    let pages = "(SELECT url, fetch_time, status, error, content_digest, redirect_to, truncated FROM pages)";
    for table in [pages, "documents", "links", "edges"] {
        let query = format!("SELECT * FROM {table} ORDER BY 1, 2");
        assert_eq!(first.sql(&query), second.sql(&query));
    }
    first.run(&["export", "-o", "out.zip"]).exits(2).says(".warc.gz");
}

#[test]
fn zstandard_and_wacz_hold_archives_and_a_browsers_notes_are_no_pages() {
    let workspace = Workspace::new();
    let notes = record("resource", "urn:text:http://h/ash", b"The ash.");
    workspace.write(
        "a.wacz",
        zipped(&[("archive/a.warc.gz", &gzip([response("ash"), notes].concat())), ("pages/pages.jsonl", b"{}")]),
    );
    workspace.write("b.warc.zst", zstd::encode_all(&response("elm")[..], 1).unwrap());
    let dictionary = response("dictionary");
    let packed = zstd::bulk::Compressor::with_dictionary(1, &dictionary).unwrap().compress(&response("oak")).unwrap();
    let length = (dictionary.len() as u32).to_le_bytes();
    workspace.write("c.warc.zst", [&[0x5d, 0x2a, 0x4d, 0x18], &length, &dictionary[..], &packed].concat());
    workspace.ok(&["import", "a.wacz", "b.warc.zst", "c.warc.zst"]);
    assert_eq!(workspace.sql("SELECT url FROM pages ORDER BY 1"), ["http://h/ash", "http://h/elm", "http://h/oak"]);
}

#[test]
fn a_revisit_under_another_url_gets_the_body_of_its_original() {
    let workspace = Workspace::new();
    let names = "revisit\r\nWARC-Refers-To-Target-URI: http://h/ash\r\nWARC-Refers-To-Date: 2020-05-17T10:00:00Z";
    workspace.write("first.warc", response("ash"));
    workspace.write("second.warc", record(names, "http://h/moved", b"HTTP/1.1 200 OK\r\n\r\n"));
    workspace.run(&["import", "second.warc"]).says("a revisit of a page that is not imported");
    workspace.ok(&["import", "first.warc"]);
    workspace.ok(&["import", "second.warc"]).says("Imported 1 page");
    assert_eq!(workspace.sql("SELECT CAST(body AS TEXT) FROM pages WHERE url = 'http://h/moved'"), ["<p>The ash."]);
}
