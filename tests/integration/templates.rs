//! Templates: learnt, shown, and learnt again.

use crate::support::Workspace;

fn paragraph(page: usize, part: usize) -> String {
    let words: String = (0..30).map(|word| format!(" p{page}q{part}w{word}")).collect();
    format!("<p>This is about{words}.</p>")
}

/// Alone, a page loses its aside for the name of its box.
fn old_design(page: usize) -> String {
    let [first, aside, last] = [0, 1, 2].map(|part| paragraph(page, part));
    let text = format!(
        "{first}<div class=sidebar>{aside}</div>{last}<div class=related><a href=/r{page}>Pointer {page}</a></div>"
    );
    format!("<nav>Old menu</nav><div class=page><h1>Page {page}</h1><div class=text>{text}</div></div>")
}

/// Too few pages have its plea for the site to be repeating it.
fn new_design(page: usize) -> String {
    format!(
        "<header>New menu</header><main><article><h1>Page {page}</h1>{}<p>Join us.</article></main>",
        paragraph(page, 0)
    )
}

fn publish(workspace: &Workspace, pages: std::ops::Range<usize>, design: fn(usize) -> String) {
    pages.for_each(|page| workspace.write(&format!("site/{page}.html"), design(page)));
    workspace.ok(&["import", "site", "--base-url", "http://a.test/"]);
}

#[test]
fn a_template_mends_its_pages_and_follows_a_redesign() {
    let workspace = Workspace::new();
    let having =
        |words: &str| workspace.sql(&format!("SELECT count(*) FROM documents WHERE text LIKE '%{words}%'")).concat();
    publish(&workspace, 0..25, old_design);
    workspace.ok(&["extract", "--no-templates"]);
    assert_eq!(having("q1w0"), "0");
    workspace.ok(&["templates"]).says("No template was learnt");

    workspace.ok(&["extract"]).says("templates are turned on").says("changed the text of 25 documents");
    assert_eq!([having("q0w0%q1w0%q2w0"), having("Pointer")], ["25", "0"]);
    assert_eq!(workspace.sql("SELECT count(*) FROM keywords WHERE keyword = 'p3q1w0'"), ["1"]);
    let shown = "a.test, template 1: 25 pages, such as http://a.test/0.html\n  html > body\n    nav  \"Old menu\"\n    \
                 div.page\n      h1  * title\n      div.text  * content\n\n";
    assert_eq!(workspace.ok(&["templates", "a.test"]).stdout, shown);

    publish(&workspace, 20..25, new_design);
    workspace.ok(&["extract"]).says("Extracted 5 new pages");
    assert_eq!(
        workspace.sql("SELECT pages, pattern LIKE '%New menu%' FROM templates ORDER BY template"),
        ["20 false", "5 true"]
    );
    assert_eq!([having("q1w0"), having("Join us")], ["20", "0"]);

    publish(&workspace, 0..20, new_design);
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT pages, pattern LIKE '%New menu%' FROM templates"), ["25 true"]);
}
