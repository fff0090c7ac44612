//! Keeps `docs/functions.md` equal to the functions' own docs. `make docs` rewrites it.

use datafusion::logical_expr::Documentation;
use datafusion::prelude::SessionContext;

use super::doc::{INTERNAL, PUBLIC};

const OPENING: &str = "# SQL functions

```sql
SELECT unnest(yake('Glaciers carve valleys. Glaciers store water.', 'en', 3));
```

`wordloom sql` has all of DataFusion's functions, and these. Arguments in brackets may be left out.
`make docs` writes this page from the functions themselves.
";

/// Of every function that `register` adds to DataFusion's.
fn docs() -> Vec<Documentation> {
    let (context, theirs) = (SessionContext::new(), SessionContext::new().state());
    super::register(&context);
    let (state, mut docs) = (context.state(), vec![super::products::DOC.documentation()]);
    for (name, function) in state.scalar_functions().iter().filter(|own| !theirs.scalar_functions().contains_key(own.0))
    {
        docs.push(function.documentation().expect(name).clone());
    }
    for (name, function) in
        state.aggregate_functions().iter().filter(|own| !theirs.aggregate_functions().contains_key(own.0))
    {
        docs.push(function.documentation().expect(name).clone());
    }
    assert_eq!(state.table_functions().len(), theirs.table_functions().len() + 1, "list the new table function here");
    docs.sort_by(|a, b| a.syntax_example.cmp(&b.syntax_example));
    docs
}

#[test]
fn the_function_reference_equals_the_functions_own_docs() {
    let (mut page, docs) = (OPENING.to_owned(), docs());
    for section in [PUBLIC, INTERNAL] {
        page +=
            &format!("\n## {}\n\n{}\n\n| Function | Gives |\n|---|---|\n", section.label, section.description.unwrap());
        for doc in docs.iter().filter(|doc| doc.doc_section == section) {
            page += &format!("| `{}` | {} |\n", doc.syntax_example, doc.description);
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/functions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/functions.md is out of date; run `make docs-reference`"
    );
}
