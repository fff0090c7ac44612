//! How pictures come into `images`: by `crawl --images`, and by `import`.

use std::time::Duration;

use crate::archives::record;
use crate::support::{Answer, Site, Workspace};

#[test]
fn main_pictures_are_fetched_once_politely_and_within_limits() {
    let picture = |bytes: usize| Answer::of("image/jpeg", vec![7; bytes]);
    let home = "<nav><img src=/menu.jpg></nav><p>The bay at low water. <a href=/next>Next</a><img src=/moved.jpg>\
                <img src=/private/a.jpg><img src=/t.gif width=1><img src=/logo.png><img src=/huge.jpg>";
    let site = Site::new([
        ("/robots.txt", Answer::text("User-agent: *\nDisallow: /private/")),
        ("/", Answer::html(home)),
        ("/next", Answer::html("<img src=/bay.jpg><img src=/gone.jpg>")),
        ("/moved.jpg", Answer::redirect("/bay.jpg")),
        ("/bay.jpg", picture(100_000)),
        ("/huge.jpg", picture(1_000_000)),
    ]);
    let (workspace, home) = (Workspace::new(), site.url("/"));
    let pictures = || {
        site.requests()
            .into_iter()
            .filter(|own| own.path.ends_with('g') || own.path.ends_with("gif"))
            .collect::<Vec<_>>()
    };
    workspace.crawl(&home, &[]);
    assert!(pictures().is_empty());
    workspace.crawl(&home, &["--images", "--max-images", "1"]).says("Some pictures are left");
    assert_eq!(pictures().len(), 1);

    let crawl = || workspace.ok(&["crawl", &home, "--images", "--max-image-size", "200KB", "--delay", "100ms"]);
    crawl().says("Fetched 1 picture").says("over --max-image-size").says("HTTP 404").says("disallowed by robots.txt");
    crawl().says("Fetched 0 pictures");
    assert!(
        pictures().len() == 4
            && pictures().windows(2).all(|two| two[1].arrived - two[0].arrived >= Duration::from_millis(100))
    );
    let stored = site.relative(workspace.sql("SELECT url, status, truncated FROM images ORDER BY url"));
    assert_eq!(stored, ["/bay.jpg 200 false", "/gone.jpg 404 false", "/huge.jpg 200 true", "/moved.jpg 301 false"]);
    workspace.crawl(&home, &["--images"]).says("Fetched 1 picture");
    workspace.ok(&["extract"]).says("2 documents");
}

/// Only a vision model looks beyond the first bytes.
fn gif(content: &str) -> String {
    format!("GIF89a{content}")
}

#[test]
fn the_pictures_of_an_imported_site_belong_to_its_pages_and_only_changes_are_stored() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", "<p>The bay at low water.<img src='photos/the bay.JPG'>");
    workspace.write("site/photos/the bay.JPG", gif("ebb"));
    workspace.write("site/huge.gif", gif(&"x".repeat(2_000)));
    workspace.write("site/error.png", "<h1>Not found</h1>");
    let import = || workspace.ok(&["import", "site", "--base-url", "http://a.test/", "--max-body", "1KB"]);
    import().says("Imported 1 page").says("and 1 picture (0 already").says("larger than --max-body").says("convert it");
    import().says("and 0 pictures (1 already");
    for content in ["flood", "ebb"] {
        workspace.write("site/photos/the bay.JPG", gif(content));
        import().says("Imported 0 pages").says("and 1 picture (0 already");
    }
    let newest = workspace.sql("SELECT url, CAST(body AS TEXT) FROM images ORDER BY fetch_time DESC LIMIT 1");
    assert_eq!(newest, ["http://a.test/photos/the%20bay.JPG GIF89aebb"]);
    workspace.ok(&["extract"]).says("1 document");
    workspace.run(&["sql", "SELECT * FROM descriptions"]).exits(1).says("--vision-model smolvlm");
    workspace.ok(&["check"]);
}

#[test]
fn a_picture_that_comes_without_pages_is_a_document() {
    let workspace = Workspace::new();
    workspace.write("photos/2025/logo.gif", gif("a"));
    workspace.write("photos/2026/logo.gif", gif("b"));
    workspace.write("photos/notes.txt", "Taken at the bay.");
    workspace.ok(&["import", "photos", "--base-url", "http://a.test/"]).says("Imported 3 pages").says("and 2 pictures");
    workspace.ok(&["import", "photos", "--base-url", "http://a.test/"]).says("Imported 0 pages").says("and 0 pictures");
    workspace.ok(&["extract"]);
    let pictures =
        workspace.sql("SELECT url FROM documents JOIN images USING (url) WHERE duplicate_of IS NULL ORDER BY url");
    assert_eq!(pictures, ["http://a.test/2025/logo.gif", "http://a.test/2026/logo.gif"]);
}

#[test]
fn an_archive_gives_its_pictures_with_their_redirects_and_revisits() {
    let answer =
        |name: &str, rest: &str| record("response", &format!("http://h/{name}"), format!("HTTP/1.1 {rest}").as_bytes());
    let revisit = String::from_utf8(record("revisit", "http://h/copy", b"")).unwrap().replace(
        "WARC-Date",
        "WARC-Refers-To-Target-URI: http://h/bay\r\nWARC-Refers-To-Date: 2020-05-17T10:00:00Z\r\nWARC-Date",
    );
    let records = [
        answer("", "200 OK\r\nContent-Type: text/html\r\n\r\n<p>The bay.<img src=old.gif>"),
        answer("old.gif", "301 Moved\r\nLocation: /bay\r\n\r\n"),
        answer("bay", &format!("200 OK\r\nContent-Type: application/octet-stream\r\n\r\n{}", gif("ebb"))),
        revisit.into_bytes(),
    ];
    let workspace = Workspace::new();
    for name in ["first.warc", "second.warc"] {
        workspace.write(name, records.concat());
    }
    workspace.ok(&["import", "first.warc"]).says("Imported 4 pages").says("and 2 pictures");
    workspace.ok(&["import", "second.warc"]).says("Imported 0 pages").says("and 0 pictures (2 already");
    assert_eq!(
        workspace.sql("SELECT url, coalesce(redirect_to, CAST(body AS TEXT)) FROM images ORDER BY url"),
        ["http://h/bay GIF89aebb", "http://h/copy GIF89aebb", "http://h/old.gif http://h/bay"]
    );
}
