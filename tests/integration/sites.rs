//! `sites` and `records`.

use crate::support::Workspace;

const GOODS: [(&str, &str); 4] = [("Kettle", "24.50"), ("Toaster", "1,299.00"), ("Whisk", "3"), ("Iron pan", "45")];
const MENU: &str = "<nav><ul><li><a href=/a>About our company today</a><li><a href=/b>Jobs in all our offices</a>\
                    <li><a href=/c>Write to the editors</a></ul></nav>";
const PROSE: &str = "The council voted on Tuesday to rebuild the bridge over the Arle, which has been closed since the \
                     floods of last spring. Work will begin in May, and should take two years, the mayor told a crowded hall.";

fn imported(pages: &[(&str, String)]) -> Workspace {
    let workspace = Workspace::new();
    for (path, html) in pages {
        let host = path.split('/').next().unwrap();
        workspace.write(path, format!("{MENU}{html}"));
        workspace.ok(&["import", host, "--base-url", &format!("http://{host}/")]);
    }
    workspace
}

fn each(block: impl Fn(usize, &str, &str) -> String) -> String {
    GOODS.iter().enumerate().map(|(number, (name, price))| block(number, name, price)).collect()
}

#[test]
fn a_site_has_its_kind_and_a_listing_is_no_article() {
    let card = |number, name: &str, price: &str| {
        format!(
            "<div class='card c{number}'><a href=/p{number}><img alt=''></a><h3><a href=/p{number}>{name}</a></h3>\
             <p>A fine {name} for every kitchen, made to last for many years to come.<p><s>$2,000</s> ${price}</p>\
             <a href=/cart?add={number}>Add to your shopping cart</a></div>"
        )
    };
    let teaser = |number, name: &str, _: &str| {
        format!("<h2><a href=/n{number}>{name} prices fall again</a></h2><p>Teaser {number}.")
    };
    let workspace = imported(&[
        ("shop.test/all.html", each(card)),
        ("shop.test/p0.html", format!("<h1>Kettle</h1><p>$24.50<p>{}", PROSE.replace("council", "kettle"))),
        ("news.test/home.html", each(teaser)),
        (
            "news.test/n0.html",
            format!("<h1>Bridge</h1><time datetime=2026-03-03>Today</time><p>{PROSE}{}", each(teaser)),
        ),
        (
            "news.test/about.html",
            format!("<h1>About us</h1><p>{}", PROSE.split(' ').rev().collect::<Vec<_>>().join(" ")),
        ),
        (
            "find.test/r.html",
            format!(
                "<title>Search results</title><ol>{}</ol>",
                each(|number, name, _| format!(
                    "<li><a href=http://x.test/{number}>{name}</a> - all about the {name} and its history"
                ))
            ),
        ),
        ("docs.test/a.html", "<h1>Install</h1><p>Run the program.".to_owned()),
    ]);
    workspace.ok(&["news", "build"]);
    let kinds = ["docs.test other", "find.test search results", "news.test news", "shop.test shop"];
    assert_eq!(workspace.sql("SELECT host, kind FROM sites ORDER BY host"), kinds);
    assert_eq!(workspace.sql("SELECT url FROM articles"), ["http://news.test/n0.html"]);
    let expected = [
        "find.test 4 Toaster http://x.test/1 all about the Toaster null",
        "news.test 4 Toaster prices fall again http://news.test/n1 Teaser 1. null",
        "shop.test 4 Toaster http://shop.test/p1 A fine Toaster for ev 1299.0",
    ];
    let second = "WITH own AS (SELECT host, count(*) OVER (PARTITION BY host), title, link, left(text, 21), price, place FROM records) \
                  SELECT * EXCEPT (place) FROM own WHERE place = 2 ORDER BY host";
    assert_eq!(workspace.sql(second), expected);
}

#[test]
fn records_are_found_in_tables_grids_and_whole_links() {
    let row =
        |number, name: &str, price: &str| format!("<tr><td>{number}<td><a href=/p{number}>{name}</a><td>{price} €");
    let link = |number, name: &str, price: &str| format!("<a href=/p{number}><div>{name}</div><div>£{price}</div></a>");
    let cell = |number, name: &str, price: &str| {
        let next_row = if number == 2 { "</div><div class=row>" } else { "" };
        format!("{next_row}<div class=col><h4>{name}</h4><span>USD {price}</span><p><a href=/p{number}>View</a></div>")
    };
    let tile = |number, name: &str, price: &str| {
        let (whole, cents) = price.split_once('.').unwrap_or((price, "00"));
        format!(
            "<a href=/p{number}><span>{name}</span><span>${whole}</span><span class=price-fraction>{cents}</span></a>"
        )
    };
    let workspace = imported(&[
        ("a.test/tiles.html", format!("<div>{}</div>", each(tile))),
        ("a.test/table.html", format!("<table>{}</table>", each(row))),
        ("a.test/links.html", format!("<div>{}</div>", each(link))),
        ("a.test/grid.html", format!("<div class=row>{}</div>", each(cell))),
    ]);
    workspace.ok(&["news", "build"]).says("no stored page is an article");
    let query = "SELECT string_agg(concat_ws(' ', title, right(link, 2), price), ', ' ORDER BY place) FROM records GROUP BY url";
    assert_eq!(workspace.sql(query), ["Kettle p0 24.5, Toaster p1 1299.0, Whisk p2 3.0, Iron pan p3 45.0"; 4]);
    assert_eq!(workspace.rows(&["news", "top"]), [""; 0]);
}
