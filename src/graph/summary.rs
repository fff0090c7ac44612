//! What `graph` says when it ends.

use std::time::Instant;

use crate::engine::Table;
use crate::report::{self, count};
use crate::store::{Snapshot, Store, layout};

pub(super) fn print(store: &Store, snapshot: &Snapshot, started: Instant) {
    let rows = |table: Table| snapshot.rows.get(table.name()).copied();
    let name = snapshot.name.as_ref().map(|name| format!(" `{name}`")).unwrap_or_default();
    let sizes = [(Table::Words, "word"), (Table::Edges, "edge"), (Table::Communities, "community")];
    let sizes: Vec<String> = sizes.into_iter().filter_map(|(table, noun)| Some(count(rows(table)?, noun))).collect();
    report::say(format!(
        "Built the graph{name} of {} in {}: {}",
        count(snapshot.documents, "document"),
        report::elapsed(started.elapsed()),
        sizes.join(", "),
    ));
    let pruning = snapshot.pruning;
    if pruning.min_pages > 1 || pruning.min_count > 1 {
        let or_passages = pruning.or_passages.map(|passages| format!(" or in {passages} passages")).unwrap_or_default();
        report::say(format!(
            "  kept words that are keywords of {}{or_passages} (--min-pages), and pairs counted {} (--min-count)",
            count(pruning.min_pages.into(), "page"),
            count(pruning.min_count.into(), "time"),
        ));
    }
    if pruning.must_meet {
        report::say("  dropped pairs that share no page and no passage; a --min-count keeps them");
    }
    report::say(format!("  in {}", store.address(&layout::graph(&snapshot.id))));
    if rows(Table::Edges) == Some(0) {
        report::warn("the graph has no edges. Lower --min-pages and --min-count, or collect more pages");
    }
}
