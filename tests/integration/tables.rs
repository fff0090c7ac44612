//! Tables as a corpus.

use std::sync::Arc;

use arrow::array::{ArrayRef, Date32Array, Float64Array, RecordBatch, StringArray};
use serde_json::json;

use crate::support::Workspace;

const NAMES: [&str; 4] = ["Headline", "Content", "Date", "Desk"];
const ROWS: [[&str; 4]; 2] = [
    ["Tides", "The moon, and the sun, move the sea.", "03/05/2024", "7"],
    ["Ferries", "A ferry waits for the moon.", "13/05/2024", "8"],
];
const DOCUMENTS: &str = "SELECT url, title, text, published, fields['Desk'] FROM documents ORDER BY title";

fn parquet() -> Vec<u8> {
    let texts = |column: usize| Arc::new(StringArray::from_iter_values(ROWS.map(|row| row[column]))) as ArrayRef;
    let columns = [
        texts(0),
        texts(1),
        Arc::new(Date32Array::from(vec![19_846, 19_856])),
        Arc::new(Float64Array::from(vec![7.0, 8.0])),
    ];
    let batch = RecordBatch::try_from_iter(NAMES.into_iter().zip(columns)).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// With a title above its header, and its dates as a spreadsheet counts them.
fn workbook() -> Vec<u8> {
    let text = |cell: &str| format!("<c t=\"inlineStr\"><is><t>{cell}</t></is></c>");
    let row = |(own, day): (&[&str; 4], u32)| {
        format!("<row>{}{}<c s=\"1\"><v>{day}</v></c><c><v>{}</v></c></row>", text(own[0]), text(own[1]), own[3])
    };
    let rows: String = ROWS.iter().zip([45_415, 45_425]).map(row).collect();
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row><row>{}</row>{rows}</sheetData></worksheet>",
        text("Our archive"),
        NAMES.map(text).concat()
    );
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let related = |kind: &str, target: &str| {
        format!("<Relationships><Relationship Id=\"r1\" Type=\"{kinds}/{kind}\" Target=\"{target}\"/></Relationships>")
    };
    let book = format!("<workbook xmlns:r=\"{kinds}\"><sheets><sheet name=\"A\" r:id=\"r1\"/></sheets></workbook>");
    crate::support::zipped(&[
        ("_rels/.rels", related("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", book.as_bytes()),
        ("xl/_rels/workbook.xml.rels", related("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/styles.xml", b"<styleSheet><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs></styleSheet>"),
        ("xl/worksheets/sheet1.xml", sheet.as_bytes()),
    ])
}

#[test]
fn every_format_gives_the_same_documents() {
    let lines = |separator: &str| [NAMES, ROWS[0], ROWS[1]].map(|row| row.join(separator)).join("\n");
    let objects = ROWS.map(|row| json!({"Headline": row[0], "Content": row[1], "Date": row[2], "Desk": row[3]}));
    let mut files = vec![
        ("a.csv", format!("\"{}\"", lines("\",\"").replace('\n', "\"\r\n\"")).into_bytes()),
        ("a.tsv.zst", zstd::encode_all(lines("\t").as_bytes(), 1).unwrap()),
        ("b.tsv", format!("\t{}", lines("\t").replace('\n', "\n0\t")).into_bytes()),
        ("a.json", serde_json::to_vec_pretty(&objects).unwrap()),
        ("a.parquet", parquet()),
    ];
    files.extend(cfg!(feature = "office").then(|| ("a.xlsx", workbook())));
    let documents = files.into_iter().map(|(name, bytes)| {
        let workspace = Workspace::new();
        workspace.write(name, bytes);
        let said = workspace.ok(&["import", name]).says("Imported 2 pages");
        said.says("title from `Headline`, text from `Content`, published from `Date`; in `fields`: Desk");
        workspace.ok(&["extract"]);
        workspace.sql(DOCUMENTS)
    });
    let documents = Vec::from_iter(documents);
    assert!(documents[0][1].ends_with(" Tides The moon, and the sun, move the sea. 2024-05-03T00:00:00Z 7"));
    assert!(documents.iter().all(|own| *own == documents[0]), "{documents:#?}");
}

#[test]
fn a_column_can_be_chosen_and_the_others_select_a_graph() {
    let workspace = Workspace::new();
    workspace.write("a.csv", "text,blurb,desk\nx,Gulls chase ferries.,sea\ny,Larks sing.,land\nz,,land\n");
    workspace
        .run(&["import", "a.csv", "--column=text=blub"])
        .exits(2)
        .says("no column `blub`. Its columns are `text`,");
    workspace.ok(&["import", "a.csv", "--column=text=Blurb"]).says("1 row without a text").says("a.csv, line 4");
    workspace.ok(&["graph", "--name=land", "--where=fields['desk'] = 'land'"]);
    assert_eq!(workspace.sql("SELECT fields['text'] FROM documents ORDER BY 1"), ["x", "y"]);
    assert_eq!(workspace.rows(&["sql", "SELECT word FROM words ORDER BY 1", "--snapshot=land"]), ["larks", "sing"]);
}

#[test]
fn rows_that_share_a_number_both_stay_and_a_second_try_replaces_the_first() {
    let workspace = Workspace::new();
    workspace.write(
        "a.csv",
        "id,content,hit\n1,News,The ferry waits for the flood today.\n1,News,Gulls follow each boat out to sea.\n",
    );
    workspace.write("b.csv", "text,date\nLarks sing.,03/05/2024\n");
    workspace
        .ok(&["import", "a.csv", "b.csv", "--dates=day-first"])
        .says("under an id of ours")
        .says("text from `hit`");
    workspace.ok(&["import", "b.csv", "--dates=month-first"]);
    workspace.ok(&["extract"]);
    let documents = workspace.sql("SELECT left(text, 5), published, fields['id'] FROM documents ORDER BY 1");
    assert_eq!(documents, ["Gulls null 1", "Larks 2024-03-05T00:00:00Z null", "The f null null"]);
}

#[test]
fn what_cannot_be_told_is_asked() {
    let workspace = Workspace::new();
    workspace.write("codes.csv", "a,b\nred,blue\n");
    workspace.run(&["import", "codes.csv"]).exits(2).says("--column text=NAME");
    workspace.write("a.csv", "Notiz;Datum\nDie Fähre wartet heute lange auf die Flut.;03/05/2024\n");
    workspace
        .run(&["import", "a.csv"])
        .exits(2)
        .says("line 2: the date 03/05/2024 may have its day or its month first");
    workspace.ok(&["import", "a.csv", "--dates=month-first"]).says("text from `Notiz`");
    workspace.ok(&["extract"]);
    assert_eq!(workspace.sql("SELECT published FROM documents"), ["2024-03-05T00:00:00Z"]);
}
