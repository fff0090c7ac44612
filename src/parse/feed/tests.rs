use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(body: impl AsRef<[u8]>) -> Feed {
    parse(&"https://example.org/news/feed.xml".parse().unwrap(), Some("text/html"), body.as_ref()).unwrap()
}

fn rss(items: &str) -> String {
    format!("<rss xmlns:x='http://purl.org/dc/elements/1.1/'><channel><title>Harbour</title>{items}</channel></rss>")
}

fn titles(feed: &Feed) -> Vec<&str> {
    feed.items.iter().filter_map(|item| item.title.as_deref()).collect()
}

#[test]
fn the_three_formats_give_the_same_item() {
    let in_rss = rss(
        r#"<item><guid isPermaLink="false">7</guid><link>a?x=1&y=2</link><title>Tide &amp;amp; <![CDATA[<b>wind</b>]]></title>
        <modified>2025-01-01</modified><x:creator>Ada</x:creator><pubDate>ven, 03 mai 2024 09:00:00 +0200</pubDate><description>Short.</description>
        <content:encoded>&lt;p>Long.&lt;/p></content:encoded><enclosure url="/p.jpg" type="image/jpeg"/></item>"#,
    );
    let in_atom = r#"<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/other/"><author><name>Ada</name></author>
        <entry xml:base="../news/"><id>7</id><link rel="replies" href="no"/><link href="a?x=1&amp;y=2"/><title type="text">Tide &amp; wind</title>
        <updated>2025-01-01T00:00:00Z</updated><published>2024-05-03T10:30:00+0330</published><content type="xhtml"><p>Long.</p></content>
        <link rel="enclosure" type="image/jpeg" href="/p.jpg"/><source><title>Other</title></source></entry></feed>"#;
    let in_json = r#"{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 7, "url": "a?x=1&y=2", "title": "Tide & wind",
        "content_text": "Long.", "authors": [{"name": "Ada"}], "date_published": "2024-05-03T07:00:00Z", "image": "/p.jpg",
        "date_modified": "2025-01-01T00:00:00Z"}]}"#;
    let expected = serde_json::json!([{
        "id": "7", "url": "https://example.org/news/a?x=1&y=2", "title": "Tide & wind", "html": "<p>Long.</p>",
        "author": "Ada", "published": 1_714_719_600_000_000_i64, "updated": 1_735_689_600_000_000_i64,
        "picture": "https://example.org/p.jpg",
    }]);
    for body in [&in_rss, in_atom, in_json] {
        assert_eq!(serde_json::json!(read(body).items), expected, "{body}");
    }
}

#[test]
fn damage_costs_no_other_item() {
    let items = "<item><title>A\u{1b}&nbsp;Vec&lt;T&gt;</title><pubDate>soon</pubDate></item>\
        <item><title>B</title><description>a <br> b <!bad> <b>c</description>\
        <item><title>C & D</title><link>javascript:alert(1)</link></item><item><title>E</title>";
    let feed = read(format!("Warning: <b>line 3</b>\n{}", rss(items)));
    assert_eq!(titles(&feed), ["A Vec<T>", "B", "C & D", "E"]);
    assert!(feed.items.iter().all(|item| item.url.is_none() && item.published.is_none()) && !feed.is_damaged);
    let cut = read("<rss><channel><item><title>A</title></item><item><title>B</title><link>http://exa");
    assert!(cut.is_damaged && titles(&cut) == ["A"]);
}

#[test]
fn a_feed_is_decoded_once() {
    let text = format!("<?xml version='1.0' encoding='windows-1251'?>{}", rss("<item><title>Волга</title></item>"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for body in [encoding_rs::WINDOWS_1251.encode(&text).0.into_owned(), utf16] {
        assert_eq!(titles(&read(body)), ["Волга"]);
    }
}

#[test]
fn a_page_is_no_feed_but_may_name_some() {
    let page = "<html><base href=/b/><a href=/rss/>RSS</a><a href=https://other.example/feed>Theirs</a>\
        <link rel=alternate type=application/rss+xml href=comments/feed><link rel=alternate type=application/atom+xml href=all.xml>";
    let url = "https://example.org/".parse().unwrap();
    assert!(parse(&url, None, page.as_bytes()).is_none() && parse(&url, None, b"{\"items\": []}").is_none());
    let found: Vec<String> = feeds_of(&url, page).into_iter().map(String::from).collect();
    assert_eq!(found, ["https://example.org/b/all.xml", "https://example.org/rss/"]);
}

#[test]
fn opml_gives_the_feeds_of_every_folder() {
    let text = r#"<opml><body><outline text="News"><outline text="A & B" xmlUrl="http://a/?x&amp;y"/></outline><outline htmlUrl="http://c/"/></body></opml>"#;
    assert_eq!(
        opml::parse(text).unwrap(),
        [("http://a/?x&y".into(), Some("A & B".into())), ("http://c/".into(), None)]
    );
    assert_eq!(opml::parse("http://a/"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn no_damage_in_an_item_takes_the_one_before(noise in r#"(<|>|/|&|;|"|é|!|--|\?|\[CDATA\[|]]|item|title|a| ){0,20}"#) {
        let body = rss(&format!("<item><title>First</title></item><item><title>{noise}</title></item>"));
        let feed = xml::parse(&"https://example.org/".parse().unwrap(), &body).unwrap();
        prop_assert_eq!(titles(&feed)[0], "First");
    }
}

#[test]
fn comments_and_empty_elements_of_xml_cost_no_text() {
    let feed = read(
        "<feed><entry><title>Tide<!-- draft --> tables</title><link href='/log#v7'/>\
        <content type='xhtml'><div><iframe src='a'/><p>High<br/>water.</p></div></content></entry>\
        <entry><title><![CDATA[<meta charset=windows-1251>]]>Волга</title><link href='/a#ref=rss'/></entry></feed>",
    );
    let [first, second] = &feed.items[..] else { panic!("{feed:?}") };
    assert_eq!(first.html.as_deref(), Some("<div><iframe src='a'></iframe><p>High<br/>water.</p></div>"));
    assert!(titles(&feed)[0] == "Tide tables" && titles(&feed)[1].ends_with("Волга"));
    assert_eq!([first.is_part, second.is_part], [true, false]);
}

#[test]
fn midnight_is_a_day_in_a_feed_that_has_no_other_time() {
    let precisions = |times: [&str; 2]| {
        let items =
            times.map(|time| format!("<item><title>A</title><pubDate>3 May 2024 {time} +0200</pubDate></item>"));
        let feed = read(format!("<rss><channel>{}</channel></rss>", items.concat()));
        Vec::from_iter(feed.items.iter().map(|item| item.published.unwrap().precision.name()))
    };
    assert_eq!([precisions(["00:00", "00:00"]), precisions(["00:00", "09:30"])], [["day"; 2], ["time"; 2]]);
}
