//! What `graph` says when it ends.

use std::time::Instant;

use crate::base::report::{self, count};
use crate::store::manifest::Snapshot;
use crate::store::{Store, layout};
use crate::tables::Table;

pub(super) fn print_sizes(snapshot: &Snapshot, started: Instant) {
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
}

pub(super) fn print(store: &Store, snapshot: &Snapshot, started: Instant) {
    print_sizes(snapshot, started);
    let (pruning, dropped) = (snapshot.pruning, snapshot.dropped);
    if pruning.min_pages > 1 {
        let in_passages = pruning.or_passages.map(|passages| format!(" and in fewer than {passages} passages"));
        report::say(format!(
            "  dropped {} that are keywords of fewer than {} pages{} (--min-pages)",
            count(dropped.words, "word"),
            pruning.min_pages,
            in_passages.unwrap_or_default(),
        ));
    }
    if pruning.min_count > 1 {
        report::say(format!(
            "  dropped {} counted fewer than {} times{} (--min-count)",
            count(dropped.pairs, "pair"),
            pruning.min_count,
            if pruning.must_meet { ", or that share no page and no passage" } else { "" },
        ));
    }
    report::say(format!("  in {}", store.address(&layout::graph(&snapshot.id))));
    if snapshot.rows.get(Table::Edges.name()) == Some(&0) {
        report::warn("the graph has no edges. Lower --min-pages and --min-count, or collect more pages");
    }
}
