//! The engines that pages name.

use super::read_page;
use crate::web::Headers;

fn targets(source: &str) -> Vec<String> {
    let page = read_page("http://a.test/docs/", &Headers::default(), format!("<html>{source}").as_bytes());
    page.engines.into_iter().map(|own| own.target).collect()
}

#[test]
fn a_form_is_filled_as_a_browser_would() {
    let form = "<base href=/x/><FORM action='find?old=1'><input type=hidden name=in value='a&amp;b'><input name=w>\
        <input type=radio name=op value=or><input type=radio name=op value=and checked><input type=checkbox name=c>\
        <select name=n><option>10<option selected>20</select><button name=go value=1></button><button name=b></FORM>";
    assert_eq!(targets(form), ["http://a.test/x/find?in=a%26b&w={searchTerms}&op=and&n=20&go=1"]);
}

#[test]
fn descriptions_and_search_actions_are_found() {
    let page = r#"<link rel=search type="application/opensearchdescription+xml" href=/o.xml>
        <script type="application/ld+json">{"@graph": [{"potentialAction": {"@type": "SearchAction",
        "target": {"urlTemplate": "https://www.a.test/?s={w}"}, "query-input": "required name=w"}}]}</script>"#;
    assert_eq!(targets(page), ["http://a.test/o.xml", "https://www.a.test/?s={searchTerms}"]);
}

#[test]
fn no_form_that_may_do_more_than_search_is_used() {
    for form in [
        "<form method = POST><input name=q>",
        "<form><input name=q><input type=password name=p>",
        "<form><input name=q><input name=other>",
        "<form><input name=q><button formmethod=post>",
        "<form action=/cart/add><input name=q>",
        "<form action=/addToCart><input name=q>",
        "<form><input name=q><select name=action><option>delete</select>",
        "<form><input name=q><input type=hidden name=do value=delete>",
        "<form><input name=q><input type=hidden name=csrf_token value=1>",
        "<form><input name=q><button>Subscribe</button>",
        "<form action=/research><input name=nickname>",
        "<form action=http://b.test/><input name=q>",
        "<form action=http://10.0.0.1/><input name=q>",
        "<!-- <form><input name=q></form> -->",
        "<script>'<form><input name=q></form>'</script>",
    ] {
        assert_eq!(targets(form), [""; 0], "{form}");
    }
}
