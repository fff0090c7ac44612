use super::*;

const STORY: &str = "The harbour froze in January, and the fishing boats stayed at their moorings for three weeks.";

fn html_headers() -> Headers {
    Headers::from_iter([("content-type", "text/html")])
}

fn read(html: &str) -> ParsedPage {
    read_page("http://example.org/a/b.html", &html_headers(), html.as_bytes())
}

fn texts(html: &str) -> Vec<String> {
    read(html).blocks.into_iter().map(|block| block.text).collect()
}

fn links(html: &str) -> Vec<(String, String, bool)> {
    read(html)
        .links
        .into_iter()
        .map(|link| (link.url.replace("http://example.org", ""), link.anchor, link.in_content))
        .collect()
}

fn followed(html: &str, headers: &Headers) -> Vec<String> {
    let (headers, body) = (headers.clone(), Some(html.into()));
    let mut row =
        crate::web::fetch::Fetch { status: Some(200), headers, body, ..crate::web::fetch::Fetch::begin("http://h/") };
    add_leads(&mut row);
    row.outlinks.iter().map(|url| url.replace("http://h", "")).collect()
}

#[test]
fn the_author_and_the_picture_come_from_metadata_or_the_byline() {
    let linked = r##"<script type=application/ld+json>{"@graph": [{"@id": "#a", "name": "Ada Byron"},
        {"headline": "Ice", "author": [{"@id": "#a"}, "Bo Lind"], "image": {"url": "/ld.jpg"}}]}</script>"##;
    let cases = [
        (linked, Some("Ada Byron, Bo Lind"), Some("http://example.org/ld.jpg")),
        (
            "<meta name=author content='By Ada'><meta property=og:image content=p.jpg>",
            Some("Ada"),
            Some("http://example.org/a/p.jpg"),
        ),
        (
            "<meta property=article:author content=https://a.org/ada><meta name=og:image content=javascript:x>",
            None,
            None,
        ),
        ("<h1>Ice</h1><p>By Ada Byron | 3 May 2024", Some("Ada Byron"), None),
        ("<h1>Ice</h1><p>By Monday the ice had gone.", None, None),
    ];
    for (head, author, picture) in cases {
        let reading = read(&format!("{head}<p>{STORY}"));
        assert_eq!((reading.author.as_deref(), reading.picture.as_deref()), (author, picture), "{head}");
    }
}

#[test]
fn bylines_labels_and_pointers_are_trimmings_and_verses_are_not() {
    let trimmed = |html: String| {
        let reading = read(&html);
        let blocks = reading.blocks.into_iter().filter(|block| reading.trimmings.contains(&block_key(&block.text)));
        blocks.map(|block| block.text).collect::<Vec<_>>()
    };
    let page = format!(
        "<h1>Ice</h1><p>Ada Byron, 3 May<p>{STORY}<p>Advert<p><a href=/a>ANOTHER STORY</a><p>Then it thawed.<p>Advert\
         <p>{STORY} Twice.<h2>Boats</h2><ul><li>Maren<li>Ulla</ul><p>Share this"
    );
    assert_eq!(trimmed(page), ["Ada Byron, 3 May", "Advert", "ANOTHER STORY", "Advert", "Share this"]);
    let pointer = format!("<p>{STORY}<p>Read more: <a href=/a>The last ferry has sailed</a><p>{STORY} Twice.[1]");
    assert_eq!(trimmed(pointer), ["Read more: The last ferry has sailed"]);
    assert_eq!(trimmed(format!("<p>{STORY}<p>Ice<p>on rope<p>and rail<p>on mast<p>and sail")), [""; 0]);
}

#[test]
fn a_date_by_the_headline_counts_and_one_in_the_text_does_not() {
    let day = |html: &str| {
        let time = read(&format!("<h1>Ice</h1>{html}<p>{STORY}")).published.map(|date| date.time);
        time.and_then(chrono::DateTime::from_timestamp_micros).map(|time| time.date_naive().to_string())
    };
    let dated = [
        "<div>3 мая 2024, 10:30</div>",
        "<div>تاریخ انتشار: ۱۴ اردیبهشت ۱۴۰۳</div>",
        "<meta name=date content='1403/02/14'>",
        "<p>By Ada | Updated 9 June 2025 | Published 3 May 2024",
        "<p>Updated <time datetime=2025-06-09>today</time><p>By Ada, <time datetime=2024-05-03>last year</time>",
        "<p>Updated 9 June 2025<p>May 3, 2024 (updated June 9, 2025)",
    ];
    dated.iter().for_each(|html| assert_eq!(day(html).as_deref(), Some("2024-05-03"), "{html}"));
    assert_eq!(day("<p>The harbour was opened on 3 May 1924."), None);
}

#[test]
fn blocks_break_words_and_inline_tags_do_not() {
    assert_eq!(texts("<div>red<h3>boat</h3></div><p>har<b>bour</b></p>"), ["red", "boat", "harbour"]);
    assert_eq!(texts("<main><article><p>once<br>only<script>x</script><p hidden>no"), ["once only"]);
}

#[test]
fn blocks_know_their_kind_and_weight() {
    let page = format!(
        "<title>Ice | Port News</title><h1>Ice</h1><h2>Cold</h2><p>{STORY}<ul><li><p>nets</ul><blockquote>brr</blockquote>\
         <figure><figcaption>quay</figcaption></figure><table><td>cod</table><pre>let x</pre>"
    );
    let reading = read(&page);
    let found: Vec<_> = reading.blocks.iter().map(|block| (block.kind, block.weight)).collect();
    use BlockKind::*;
    let expected = [
        (Title, 3.0),
        (Heading, 2.0),
        (Paragraph, 1.0),
        (List, 1.0),
        (Quote, 1.0),
        (Caption, 0.5),
        (Table, 0.5),
        (Code, 0.0),
    ];
    assert_eq!(found, expected);
    assert_eq!((reading.title.as_deref(), reading.language.as_deref()), (Some("Ice"), Some("en")));
}

#[test]
fn marked_boilerplate_is_left_out() {
    let page = format!(
        "<header><h1><a href=/>Port News</a></h1></header><nav>Sections</nav><div class='has-sidebar'><h1>Ice</h1><p>{STORY}</p>\
         <div class=shareButtons>Share this story with all of your friends today.</div></div>\
         <aside>Our weather page is updated every hour of the day.</aside><footer>Made in the port.</footer>"
    );
    assert_eq!(texts(&page), ["Ice", STORY]);
}

#[test]
fn furniture_in_nameless_divs_is_left_out() {
    let page = format!(
        "<div><div><a href=/>Home</a></div><div><a href=/shop>Shop</a></div><div>Free delivery</div></div>\
         <div><div><h1>Ice</h1><div>{STORY}</div></div><div>Support our reporters: donate today.</div></div>\
         <div>Privacy policy | Terms of use</div><div>This site uses cookies to improve your experience.</div>"
    );
    assert_eq!(texts(&page), ["Ice", STORY]);
    let flat = format!(
        "<div><a href=/>Home</a> <a href=/shop>Shop</a></div><div>{STORY}</div><div>{STORY}</div><div>© Port</div>"
    );
    assert_eq!(texts(&flat), [STORY, STORY]);
}

#[test]
fn a_short_story_beats_a_long_cookie_dialog() {
    let terms = "<p>Partners process personal data for advertising, measurement and audience research.</p>".repeat(30);
    for dialog in [
        format!("<div id=cookie-notice>{terms}</div>"),
        format!("<div role=dialog>{terms}</div>"),
        format!("<div><p>We use cookies on every page.</p>{terms}</div>"),
    ] {
        assert_eq!(texts(&format!("{dialog}<div><h1>Ice</h1><p>{STORY}</p></div>")), ["Ice", STORY]);
        assert_eq!(texts(&format!("{dialog}<div><p>{STORY}</p></div>")), [STORY]);
    }
}

#[test]
fn a_page_about_cookies_keeps_its_text() {
    let page =
        format!("<section id=cookie-objects><h2>Cookie objects</h2><p>Servers accept cookies. {STORY}</p></section>");
    assert_eq!(texts(&page).len(), 2);
}

#[test]
fn one_long_section_does_not_push_out_the_others() {
    let long = format!("<p>{STORY}</p>").repeat(20);
    let page = format!(
        "<div><h1>Ice</h1><p>A short and true opening sentence.</p><section><h2>Long</h2>{long}</section></div>"
    );
    assert_eq!(texts(&page).len(), 23);
}

#[test]
fn links_are_resolved_distinct_and_placed() {
    let page = format!(
        "<base href=/docs/><nav><a href=x.html>Menu</a><a href=/about>About</a></nav>\
         <p>{STORY} <a href='x.html#top'>the <b>ice</b></a> <a href=#note>1</a> <a href='javascript:go()'>go</a>\
         <a href=map><img alt='A map'></a>"
    );
    let link = |url: &str, anchor: &str, in_content| (url.to_owned(), anchor.to_owned(), in_content);
    assert_eq!(
        links(&page),
        [link("/docs/x.html", "the ice", true), link("/about", "About", false), link("/docs/map", "A map", true)]
    );
}

#[test]
fn robots_directives_are_obeyed() {
    let tagged = |value| Headers::from_iter([("content-type", "text/html"), ("X-Robots-Tag", value)]);
    let page = "<p>text <a href=/a>a</a> <a rel='external nofollow' href=/b>b</a>";
    assert_eq!(followed(page, &html_headers()), ["/a"]);
    assert_eq!(followed(page, &tagged("otherbot: noindex, nofollow")), ["/a"]);
    assert!(followed(page, &tagged("max-snippet: 5, nofollow")).is_empty());
    assert!(followed(&format!("<meta name=ROBOTS content=none>{page}"), &html_headers()).is_empty());
    assert_eq!(read_page("http://h/", &tagged("wordloom: noindex"), page.as_bytes()).problem, Some(Problem::NoIndex));
    assert_eq!(read("<meta name=robots content='noindex,follow'><p>text").problem, Some(Problem::NoIndex));
}

#[test]
fn a_listing_does_not_take_its_first_teasers_date() {
    let teaser = |own| format!("<div><h2><a href=/{own}>The whole story of the {own}</a></h2><p>3 May 2024</div>");
    let page = read(&format!("<h1>Sea</h1>{}", ["tide", "fog", "ice"].map(teaser).concat()));
    assert!(page.is_listing() && page.published.is_none());
}

#[test]
fn the_date_is_when_the_page_was_published() {
    let page = "<meta property=article:modified_time content=2024-01-01><meta property=article:published_time content=2018-01-01><p>x";
    assert_eq!(read(page).published, crate::parse::dates::parse_on_the_web("2018-01-01"));
    assert_eq!(read("<p>Updated 2024-01-01").published, None);
}

#[test]
fn a_bad_page_gives_its_reason() {
    assert_eq!(read("<div id=app></div><script>start()</script>").problem, Some(Problem::Shell));
    assert_eq!(read("<div id=app></div>").problem, Some(Problem::NoContent));
    assert_eq!(read(&"<div>".repeat(100_000)).problem, Some(Problem::TooDeep));
    assert_eq!(read("\u{89}PNG\0\0").problem, Some(Problem::NotText));
    assert_eq!(texts(&format!("{}{STORY}", "<div>".repeat(2_000))), [STORY]);
}
