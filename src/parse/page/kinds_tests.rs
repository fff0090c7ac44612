//! Pages that are no plain article, and text that is not where a plain article has it.

use super::*;

const ICE: &str = "The harbour froze in January, and the fishing boats stayed at their moorings for three long weeks.";
const THAW: &str =
    "When the thaw came in February, the crews chipped the last ice from the decks and went out at dawn.";

fn read(html: &str) -> ParsedPage {
    read_page("http://example.org/a", &Headers::from_iter([("content-type", "text/html")]), html.as_bytes())
}

fn text(html: &str) -> String {
    read(html).text.replace(ICE, "ICE").replace(THAW, "THAW").replace("\n\n", "|")
}

/// With the menu and the footer of a real site, which the model expects.
fn in_a_site(head: &str, content: &str) -> String {
    let menu =
        (0..40).map(|n| format!("<li class=menu-item><a href=/{n}>Department number {n}</a>")).collect::<String>();
    format!(
        "{head}<header><nav><ul>{menu}</ul></nav></header>{content}<footer><ul>{menu}</ul><p>© 2024 The Post</footer>"
    )
}

#[test]
fn what_a_click_unfolds_is_text_and_what_is_only_hidden_is_not() {
    for folded in [
        format!("<div role=tabpanel hidden>{THAW}</div>"),
        format!("<button role=tab aria-controls=b>Later</button><div id=b style='display: none'>{THAW}</div>"),
        format!("<div class=accordion__content hidden>{THAW}</div>"),
    ] {
        assert_eq!(
            text(&format!("<main><p>{ICE}</p>{folded}<p hidden>Your message is on its way.</main>")),
            "ICE|THAW"
        );
    }
    let question = format!(
        "<h2><button aria-controls=a>The winter</button></h2><div id=a hidden>{ICE}</div><button>Send</button>"
    );
    assert_eq!(text(&question), "The winter|ICE");
}

#[test]
fn text_that_waits_for_a_script_is_found() {
    let linked = format!(r#"<script type=application/ld+json>{{"articleBody": "<p>{ICE}</p><p>{THAW}</p>"}}</script>"#);
    for page in [
        format!("<div id=app></div><noscript><p>{ICE}<p>{THAW}</noscript>"),
        format!("<div style='visibility:hidden'><p>{ICE}<p>{THAW}</div>"),
        format!("{linked}<div id=app></div>"),
        format!(
            "{linked}<p>{ICE}<p>{THAW}<noscript>Please turn JavaScript on to see all that this site has.</noscript>"
        ),
        format!(
            "<main><!--$?--><template id=B:0></template>Loading<!--/$--></main>\
            <div hidden id=S:0><p>{ICE}</p><template id=P:1></template></div><div hidden id=S:1><p>{THAW}</div>"
        ),
    ] {
        assert_eq!(text(&page), "ICE|THAW", "{page}");
    }
}

#[test]
fn a_products_description_counts_once_wherever_it_is() {
    let linked = format!(
        r#"<script type=application/ld+json>{{"@type": "Product", "description": "{THAW}"}}</script><h1>Boots</h1>"#
    );
    assert_eq!([text(&linked), text(&format!("{linked}<p>{THAW}"))], ["Boots|THAW"; 2]);
}

#[test]
fn what_only_a_style_sheet_draws_or_sets_apart_is_read_as_it_is_seen() {
    let line = "<p><i class=material-icons>pets</i><span class=drop>D</span>ogs: <span class=badge>calm</span><span class=badge>old</span>\
        <a href=/a>wet</a><a href=/b>dry</a> <span>big</span>Small <code><span>get</span><span>Name</span></code>\
        <span class=mw-editsection>[edit]</span> and so on, for as long as anyone cares to read.";
    assert_eq!(text(line), "Dogs: calm old wet dry big Small getName and so on, for as long as anyone cares to read.");
}

#[test]
fn a_headline_with_a_dash_is_the_whole_title() {
    let title = |full: &str| read(&format!("<title>{full}</title><h1>Ice - a history</h1><p>{ICE}")).title.unwrap();
    assert_eq!([title("Ice - a history"), title("Ice - a history - The Post")], ["Ice - a history"; 2]);
}

#[test]
fn a_threads_replies_are_its_text_and_an_articles_comments_are_not() {
    let post = |n| {
        format!(
            "<div class='post comment'><a class=user href=/u>ann{n}</a><div class=post-body><p>{THAW} It was {n}.</div></div>"
        )
    };
    let posts = format!(
        "<main><h1>Ice</h1><div class=post-body><p>{ICE}<p>{ICE}</div><div id=comments>{}</div></main>",
        (0..3).map(post).collect::<String>()
    );
    let typed = |kind: &str| format!(r#"<script type=application/ld+json>{{"@type": "{kind}"}}</script>"#);
    for thread in [typed("QAPage") + &posts, in_a_site(&typed("DiscussionForumPosting"), &posts)] {
        assert_eq!((text(&thread).matches("THAW").count(), text(&thread).contains("Department")), (3, false));
    }
    assert_eq!(text(&in_a_site(&typed("NewsArticle"), &posts)), "Ice|ICE|ICE");
}

#[test]
fn a_header_with_the_only_headline_and_a_lead_is_text() {
    let sections = format!("<section><p>{THAW}</section>").repeat(2);
    assert_eq!(
        text(&format!("<title>Acme</title><header><h1>Ice</h1><p>{ICE}</header>{sections}")),
        "Ice|ICE|THAW|THAW"
    );
}

#[test]
fn all_the_sections_of_a_landing_page_are_its_text() {
    let section = |class: &str| {
        format!("<section class={class}><div><h2>On {class}</h2><p>{THAW} So says {class}.</div></section>")
    };
    let sections = ["builder-top-section", "side-by-side", "cmp-text", "features"].map(section).concat();
    let found =
        text(&in_a_site("", &format!("<main><section class=hero><h1>Ice</h1><p>{ICE}</section>{sections}</main>")));
    assert_eq!((found.matches("THAW").count(), found.contains("Department")), (4, false), "{found}");
}
