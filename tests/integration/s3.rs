//! What S3 does and MinIO does not, on a mock. `services/minio.rs` has the real server.

use std::time::Duration;

use crate::support::{Answer, Request, Site, Workspace};

const TOKEN: &str = "a-session-token";

fn with_endpoint(server: &Site) -> Workspace {
    let mut workspace = Workspace::new();
    workspace.set("AWS_ENDPOINT_URL", &server.url(""));
    workspace.set("AWS_ACCESS_KEY_ID", "test-id");
    workspace.set("AWS_SECRET_ACCESS_KEY", "test-secret");
    workspace.set("AWS_SESSION_TOKEN", TOKEN);
    workspace
}

fn refusal(status: u16, code: &str) -> Answer {
    Answer::of("text/xml", format!("<Error><Code>{code}</Code><Token-0>{TOKEN}</Token-0></Error>")).with_status(status)
}

fn header<'a>(request: &'a Request, name: &str) -> &'a str {
    request.headers.get(name).map_or("", |value| value.to_str().unwrap())
}

/// Any path but a listing's is three records. At most `most` bytes of a range come before the connection is cut.
fn object(request: &Request, most: usize) -> Answer {
    let whole: String = (0..3).map(|id| format!("{{\"id\": \"{id}\", \"text\": \"The tide {id}.\"}}\n")).collect();
    let start =
        header(request, "range").strip_prefix("bytes=").map(|own| own.split('-').next().unwrap().parse().unwrap());
    let answer = match start {
        _ if request.path.contains("list-type") => return refusal(403, "AccessDenied"),
        None => Answer::text(&*whole),
        Some(start) => {
            let part = Answer::text(&whole[start..whole.len().min(start + most)]).with_status(206);
            let part = part.with("content-length", (whole.len() - start).to_string());
            let part = part.with("content-range", format!("bytes {start}-{}/{}", whole.len() - 1, whole.len()));
            if start + most < whole.len() { part.cut() } else { part }
        }
    };
    answer.with("etag", "\"1\"").with("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT")
}

#[test]
fn one_object_comes_from_another_region_through_cuts_and_with_no_right_to_list() {
    let server = Site::new([]).with_rule(|request| {
        Some(match header(request, "authorization").contains("/ap-south-1/") {
            false => Answer::status(301).with("x-amz-bucket-region", "ap-south-1"),
            true if header(request, "x-amz-request-payer") != "requester" => refusal(403, "AccessDenied"),
            true if (1..5).contains(&request.repeats) => refusal(503, "SlowDown"),
            true => object(request, 40),
        })
    });
    let mut workspace = with_endpoint(&server);
    workspace.run(&["import", "s3://open/a.jsonl"]).exits(1).says("may not read or list the bucket `open`");
    workspace.set("AWS_REQUEST_PAYER", "requester");
    workspace.ok(&["import", "s3://open/b.jsonl"]).says("Imported 3 pages");
}

#[test]
fn a_store_outlasts_slow_down_encrypts_and_never_shows_an_expired_token() {
    let server = Site::new([]).with_rule(|request| {
        Some(match request.path.as_str() {
            path if path.contains("list-type") && request.repeats < 3 => refusal(503, "SlowDown"),
            path if path.contains("list-type") => Answer::of("text/xml", "<ListBucketResult></ListBucketResult>"),
            "/bucket/wordloom.json" if request.repeats == 0 => Answer::status(404),
            _ => refusal(400, "ExpiredToken"),
        })
    });
    let mut workspace = with_endpoint(&server);
    workspace.set("AWS_SERVER_SIDE_ENCRYPTION", "aws:kms");
    workspace.set("RUST_LOG", "info");
    workspace.write("a.txt", "The tide.");
    let outcome = workspace.run(&["--store=s3://bucket", "import", "a.txt"]).exits(1).says("keys have expired");
    assert!(!outcome.stderr.contains(TOKEN), "{}", outcome.stderr);
    assert_eq!(header(server.requests().last().unwrap(), "x-amz-server-side-encryption"), "aws:kms");
}

#[test]
#[ignore = "slow: `make test-slow` runs it"]
fn a_request_that_stalls_is_made_again() {
    let server = Site::new([]).with_rule(|request| {
        Some(object(request, 999).after(Duration::from_secs(if request.repeats == 2 { 3_600 } else { 0 })))
    });
    with_endpoint(&server).ok(&["import", "s3://open/a.jsonl"]).says("Imported 3 pages");
    assert_eq!(server.requests().iter().filter(|request| !header(request, "range").is_empty()).count(), 2);
}
