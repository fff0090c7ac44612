use std::io::Cursor;

use super::*;

/// Each row's `text` and `label`, or its problem and place.
fn read(bytes: impl Into<Vec<u8>>) -> Vec<String> {
    let knows = |name: &str| matches!(plain_name(name).as_str(), "text" | "label");
    let shown = |row: Result<Row>| match row.unwrap() {
        Row { cells: Ok(cells), .. } => {
            let cell =
                |wanted| cells.iter().find(|(name, _)| plain_name(name) == wanted).and_then(|own| text_of(own.1));
            format!("{}={}", cell("label").unwrap_or_default(), cell("text").unwrap_or_default())
        }
        Row { place, cells: Err(problem), .. } => format!("{place}: {problem}"),
    };
    rows(Box::new(Cursor::new(bytes.into())), false, &knows).unwrap().1.map(shown).collect()
}

#[test]
fn the_same_rows_come_from_every_way_to_save_them() {
    for text in [
        "label,text\n1,\"Tea, \"\"hot\"\"\"\n2,Café\n",
        "My export\r\rLabel;Text;\r1;\"Tea, \"\"hot\"\"\";\r;;\r2;Café;",
        "\u{feff}sep=|\r\nlabel|text\r\n1|Tea, \"hot\"\r\n# a note\r\nlabel|text\r\n2|Café\r\n",
        "Text,,\n,,\n,label,text\n0, 1, \"Tea, \\\"hot\\\"\" \n1,2,Café",
        "label\ttext\n1\tTea, \"hot\"\n2\tCafé",
        "\"label\",\"text\"\n\"1\",1,\"Tea, \"hot\"\"\n\"2\",2,Café",
        r#"{"label": 1, "text": "Tea, \"hot\""}{"label": 2.0, "text": "Café\ud83d", "x": NaN, }"#,
        "// mine\n[\n {\n  \"label\": 1,\n  \"text\": \"Tea, \\\"hot\\\"\"\n },\n {\"label\": 2, \"text\": \"Café\"}\n]",
        "{\"ok\": 1, \"response\": {\"docs\": [\n{\"label\": 1, \"text\": \"Tea, \\\"hot\\\"\"},\n{\"label\": 2, \"text\": \"Café\"}]}}",
        r#"{"label": {"0": 1, "1": 2}, "text": {"0": "Tea, \"hot\"", "1": "Café"}}"#,
        r#"{"0": {"label": 1, "text": "Tea, \"hot\""}, "1": {"label": 2, "text": "Café"}}"#,
        r#"{"columns": ["label", "text"], "data": [[1, "Tea, \"hot\""], [2, "Café"]]}"#,
    ] {
        assert_eq!(read(text), ["1=Tea, \"hot\"", "2=Café"], "{text}");
    }
    let text = "label,text\r\n2,Un café à côté";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, encoding_rs::WINDOWS_1252.encode(text).0.into()] {
        assert_eq!(read(bytes), ["2=Un café à côté"]);
    }
}

#[test]
fn a_quote_that_is_never_closed_swallows_no_row() {
    assert_eq!(read("label,text\n1,\"a\n2,b\n3,\"c, d\"\n"), ["1=\"a", "2=b", "3=c, d"]);
    assert_eq!(read("label,text\n1,\"a\n2,b\n3,c\n4,d\n5,A 12\"\n").len(), 5);
    assert_eq!(
        read("label,text\n1,\"a, b\n2,c")[..],
        ["line 2: a quote that is never closed; close it, or take it out", "2=c"]
    );
    assert_eq!(read("text\tlabel\n\"Yes,\" she said\t1\n\"a\n\nb, c\"\t2"), ["1=\"Yes,\" she said", "2=a\n\nb, c"]);
}

#[test]
fn no_row_is_taken_for_a_header_a_comment_or_several_rows() {
    assert_eq!(read("kind,note\na,Far too long a text to be any name.\ntext,Thanks!\nb,c").len(), 3);
    assert_eq!(read("text,label\n#tide is high,"), ["=#tide is high"]);
    for cell in ["Prices\nA 1,200\nB 2,300\nC 3,400\nD 4,500", "List\na,b\nc,d\ne,f\nend"] {
        assert_eq!(read(format!("label,text\n1,\"{cell}\"")), [format!("1={cell}")]);
    }
}

#[test]
fn every_list_of_a_wrapper_is_read_and_a_row_is_no_wrapper() {
    assert_eq!(read(r#"{"train": [{"text": "a"}], "test": [{"text": "b"}]}"#), ["=a", "=b"]);
    assert_eq!(read(r#"{"text": "a", "replies": [{"text": "b"}]}"#), ["=a"]);
    assert_eq!(read(r#"[{"text": "a"}, null, {"text": "b"}]"#), ["=a", "line 1: not a JSON object", "=b"]);
}

#[test]
fn one_column_keeps_its_commas() {
    assert_eq!(read("text\nYes, please\n\"No, \"\"never\"\"\""), ["=Yes, please", "=No, \"never\""]);
}

#[test]
fn a_damaged_object_costs_only_itself() {
    let lines =
        "{\"text\": \"a\n{\"text\": \n{\"text\": \"b \\ud83d\\ude00 NaN\", \"n\": -Infinity}\nc\n{\"text\": \"d\"}\n{";
    let damaged = |line| format!("line {line}: not a JSON object");
    assert_eq!(read(lines), [damaged(1), damaged(2), "=b 😀 NaN".into(), damaged(4), "=d".into(), damaged(6)]);
}

#[test]
fn a_row_may_be_longer_than_what_is_read_at_once() {
    let long = "é\r\n".repeat(700_000);
    let expected = [format!("1={}", long.replace('\r', "").trim()), "2=b".to_owned()];
    assert!(read(format!("label,text\r\n1,\"{long}\"\r\n2,b")) == expected);
}

#[test]
fn a_parquet_file_is_a_list_with_a_header() {
    let column =
        std::sync::Arc::new(arrow::array::StringArray::from(vec!["sun", "new\nyork"])) as arrow::array::ArrayRef;
    let batch = arrow::array::RecordBatch::try_from_iter([("alias", column.clone()), ("word", column)]).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    let bytes = writer.into_inner().unwrap();
    assert_eq!(as_text(&bytes).unwrap().unwrap(), "alias\tword\nsun\tsun\nnew york\tnew york");
    assert!(as_text(&bytes[..40]).unwrap_err().to_string().contains("cut or damaged"));
}
