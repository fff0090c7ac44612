//! PDF, DOCX, ODT and EPUB.

use crate::support::{Answer, Site, Workspace, page, zipped};

const PDF: &str = "application/pdf";

/// Each page has a running header, its number, and one of these lines.
fn pdf(lines: &[&str]) -> Vec<u8> {
    let kids: String = (0..lines.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", lines.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        "<</Title(Tide tables)/CreationDate(D:20210304)>>".to_owned(),
    ];
    for (page, line) in lines.iter().enumerate() {
        let at = |height: u32, text: &str| format!("BT /F 11 Tf 72 {height} Td ({text}) Tj ET\n");
        let text = [at(760, "Harbour Office Yearly Report"), at(500, line), at(40, &(page + 1).to_string())].concat();
        let content = match line.strip_prefix("OCR ") {
            _ if line.is_empty() => "0 0 99 99 re f".to_owned(),
            Some(recognised) => format!("3 Tr {}", at(500, recognised).replace("Tf", "Tf 3 Tr")),
            None => text,
        };
        let resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>\
            /Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(answers.docx)>>>>]";
        objects.push(format!("<</Type/Page/Parent 2 0 R{resources}/Contents {} 0 R>>", 6 + 2 * page));
        objects.push(format!("<</Length {}>>stream\n{content}\nendstream", content.len()));
    }
    let (mut file, mut places) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        places += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n{places}trailer\n<</Size {size}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{start}\n%%EOF")
        .into()
}

fn docx() -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let related = |kind: &str, target: &str| {
        format!(
            "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\
            <Relationship Id=\"r1\" Type=\"{kinds}/{kind}\" {target}/></Relationships>"
        )
    };
    let text = format!(
        "<w:document xmlns:w=\"http://schemas.openxmlformats.org/wordprocessingml/2006/main\" xmlns:r=\"{kinds}\"><w:body><w:p>\
        <w:r><w:t xml:space=\"preserve\">A &lt;script&gt; and </w:t></w:r>\
        <w:hyperlink r:id=\"r1\"><w:r><w:t>the tables</w:t></w:r></w:hyperlink></w:p></w:body></w:document>"
    );
    let link = related("hyperlink", "Target=\"https://h.example/tides.pdf\" TargetMode=\"External\"");
    zipped(&[
        ("_rels/.rels", related("officeDocument", "Target=\"word/document.xml\"").as_bytes()),
        ("word/document.xml", text.as_bytes()),
        ("word/_rels/document.xml.rels", link.as_bytes()),
        (
            "docProps/core.xml",
            b"<p><dc:title>Q &amp; A</dc:title><dcterms:created a='b'>2020-01-02T00:00:00Z</dcterms:created></p>",
        ),
    ])
}

const LINES: [&str; 4] =
    ["The moon moves the sea.", "Ferries wait for the flood.", "Gulls follow every boat.", "Nets dry on the quay."];

#[test]
fn documents_give_their_text_title_date_and_links_and_a_bad_one_its_reason() {
    let workspace = Workspace::new();
    workspace.write("in/tides.pdf", pdf(&LINES));
    workspace.write("in/answers.docx", docx());
    workspace.write("in/scan.pdf", pdf(&[""]));
    workspace.write("in/cut.docx", &docx()[..99]);
    workspace.ok(&["import", "in", "--base-url=https://h.example/"]).says("Imported 4 pages");
    workspace.ok(&["extract"]).says("run OCR on it (https://h.example/scan.pdf)").says("a damaged or cut document");
    assert_eq!(
        workspace.sql("SELECT title, published, text FROM documents ORDER BY url"),
        [
            "Q & A 2020-01-02T00:00:00Z A <script> and the tables".to_owned(),
            format!("Tide tables 2021-03-04T00:00:00Z Harbour Office Yearly Report\n\n{}", LINES.join("\n\n"))
        ]
    );
    assert_eq!(
        workspace.sql("SELECT target_url, anchor FROM links ORDER BY 1"),
        ["https://h.example/answers.docx ", "https://h.example/tides.pdf the tables"]
    );
}

#[test]
fn the_text_that_ocr_has_put_behind_a_scan_is_read() {
    let (workspace, text) = (Workspace::new(), LINES.join(" "));
    workspace.write("scan.pdf", pdf(&[&format!("OCR {text}")]));
    workspace.ok(&["import", "scan.pdf"]);
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT text FROM documents"), [text]);
}

#[test]
fn a_crawl_follows_links_to_documents_of_any_type() {
    let site = Site::new([
        ("/", page("These are the reports.", &["a.pdf", "download"])),
        ("/a.pdf", Answer::of(PDF, [pdf(&LINES), vec![b' '; 70_000]].concat())),
        ("/download", Answer::of("application/zip", docx())),
    ]);
    let workspace = Workspace::new();
    workspace.crawl(&site.url("/"), &[]);
    workspace.ok(&["extract"]);
    assert_eq!(
        workspace.sql("SELECT title FROM documents WHERE title IS NOT NULL ORDER BY 1"),
        ["Q & A", "Tide tables"]
    );
}
