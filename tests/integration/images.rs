//! `crawl --images`.

use std::time::Duration;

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
