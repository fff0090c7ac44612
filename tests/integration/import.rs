use serde_json::json;

use crate::support::Workspace;

#[test]
fn a_folder_is_a_site_and_only_its_changes_are_imported_again() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", "<p>The harbour has a <a href='notes/tide table.txt'>list</a> of tides.</p>");
    workspace.write("site/notes/tide table.txt", "High water is at noon.");
    workspace.write("site/style.css", "p { margin: 0 }");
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
fn the_last_page_with_a_url_stands_however_often_it_is_imported() {
    let workspace = Workspace::new();
    let versions = [json!({"id": "a", "text": "Old."}), json!({"id": "a", "text": "New."})];
    workspace.import(&versions).says("in place of an earlier page with the same URL");
    workspace.import(&versions).says("Imported 0 pages");
    workspace.import(&versions[..1]).says("Imported 1 page");
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT text FROM documents"), ["Old."]);
}

#[test]
fn markdown_is_read_as_its_html_and_a_folder_link_finds_its_index() {
    let workspace = Workspace::new();
    workspace.write("site/notes.md", "# Tides\n\nThe moon moves the sea, as [the guide](guide/) says.\n");
    workspace.write("site/guide/index.html", "<title>Guide</title><p>Read the tide table first.</p>");
    workspace.ok(&["import", "site"]);
    workspace.ok(&["extract"]);
    let query = "SELECT a.title, anchor, b.title FROM links \
        JOIN documents a ON a.url = source_url JOIN documents b ON b.url = target_url";
    assert_eq!(workspace.sql(query), ["Tides the guide Guide"]);
}

#[test]
fn a_bad_line_costs_only_itself() {
    let workspace = Workspace::new();
    let lines = ["{\"url\": \"a\", \"text\": \"One.\"}", "{\"url\": ", "", "{\"text\": \"Two.\"}", "{\"url\": \"b\"}"];
    workspace.write("posts.jsonl", lines.join("\r\n"));
    let outcome = workspace.ok(&["import", "posts.jsonl"]).says("Imported 2 pages");
    outcome.says("not a JSON object").says("posts.jsonl, line 2").says("no `text`").says("line 5");
}

#[test]
fn lines_are_read_as_people_save_them() {
    let text = "[\n// posts\n{\"url\": \"a\", \"text\": \"Café.\"},\n{\"url\": \"b\", \"text\": \"Tea.\"}\n]\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, text.replace('\n', "\r").into(), format!("\u{feff}{}", text.replace('\n', "\r\n")).into()] {
        let workspace = Workspace::new();
        workspace.write("posts.json", bytes);
        assert!(!workspace.ok(&["import", "posts.json"]).says("Imported 2 pages").stderr.contains("skipped"));
        assert_eq!(workspace.sql("SELECT url FROM pages WHERE CAST(body AS TEXT) LIKE '%Café%'"), ["a"]);
    }
}

#[test]
fn nothing_to_import_is_an_error() {
    let workspace = Workspace::new();
    workspace.run(&["import", "missing"]).exits(2).says("cannot import missing");
    workspace.write("folder/a.mp3", "ID3");
    workspace.run(&["import", "folder"]).exits(1).says("reads HTML");
    assert!(!workspace.path("store").exists());
}
