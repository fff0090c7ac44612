use serde_json::json;

use crate::support::Workspace;

#[test]
fn a_folder_is_a_site_and_only_its_changes_are_imported_again() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", "<p>The harbour has a <a href='notes/tide table.txt'>list</a> of tides.</p>");
    workspace.write("site/notes/tide table.txt", "High water is at noon.");
    workspace.write("site/logo.png", [0x89, b'P', b'N', b'G']);
    let import = ["import", "site", "--base-url", "https://example.org/docs"];
    workspace.ok(&import).says("Imported 2 pages").says("skipped 1: not HTML");
    workspace.write("site/notes/tide table.txt", "High water is at dusk.");
    workspace.ok(&import).says("Imported 1 page").says("1 already stored");
    workspace.ok(&["extract"]);
    assert_eq!(
        workspace.sql("SELECT url, text FROM links JOIN documents ON url = target_url"),
        ["https://example.org/docs/notes/tide%20table.txt High water is at dusk."]
    );
}

#[test]
fn a_citation_network_is_a_corpus() {
    let workspace = Workspace::new();
    workspace.import(&[
        json!({"id": 1, "title": "Ice", "keywords": ["Glacier", "ice"], "published": "1998", "links": [2]}),
        json!({"id": 2, "title": "Rock", "keywords": ["moraine"]}),
    ]);
    workspace.ok(&["graph"]);
    assert_eq!(
        workspace.sql("SELECT source, target, page_count, link_count FROM edges ORDER BY 1, 2"),
        ["glacier ice 1 0", "glacier moraine 0 1", "ice moraine 0 1"]
    );
    assert_eq!(workspace.sql("SELECT date_part('year', published) FROM documents WHERE url = '1'"), ["1998"]);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let workspace = Workspace::new();
    let lines = ["{\"url\": \"a\", \"text\": \"One.\"}", "{\"url\": ", "", "{\"text\": \"Two.\"}", "{\"url\": \"b\"}"];
    workspace.write("posts.jsonl", lines.join("\r\n"));
    let outcome = workspace.ok(&["import", "posts.jsonl"]).says("Imported 1 page");
    outcome.says("not a JSON object").says("posts.jsonl, line 2").says("no `url` or `id`").says("line 5");
}

#[test]
fn nothing_to_import_is_an_error() {
    let workspace = Workspace::new();
    workspace.run(&["import", "missing"]).exits(2).says("cannot import missing");
    workspace.write("folder/a.pdf", "%PDF-");
    workspace.run(&["import", "folder"]).exits(1).says("reads HTML");
    assert!(!workspace.path("store").exists());
}
