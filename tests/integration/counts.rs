//! The graph's counts against a count by brute force, on random sites crawled over HTTP.

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Answer, Site, Workspace};

const WORDS: [&str; 8] = ["anchor", "barge", "canal", "dock", "estuary", "ferry", "gull", "harbour"];
/// With so few paths and words, every site has mutual links, self links or duplicates, and most have all.
const PATHS: usize = 10;

#[derive(Clone, Debug)]
enum Resource {
    Page {
        words: BTreeSet<usize>,
        links: Vec<usize>,
        menu: Vec<usize>,
    },
    /// The text of another path, with links of its own.
    Copy {
        of: usize,
        links: Vec<usize>,
    },
    Redirect(usize),
    Missing,
}

fn resource() -> impl Strategy<Value = Resource> {
    let links = || vec(0..PATHS, 0..6);
    prop_oneof![
        6 => (btree_set(0..WORDS.len(), 1..5), links(), links())
            .prop_map(|(words, links, menu)| Resource::Page { words, links, menu }),
        2 => (0..PATHS, links()).prop_map(|(of, links)| Resource::Copy { of, links }),
        2 => (0..PATHS).prop_map(Resource::Redirect),
        1 => Just(Resource::Missing),
    ]
}

/// A path's words and the links in its content, if it is a page.
fn content(site: &[Resource], path: usize) -> Option<(&BTreeSet<usize>, &[usize])> {
    match &site[path] {
        Resource::Page { words, links, .. } => Some((words, links)),
        Resource::Copy { of, links } => match &site[*of] {
            Resource::Page { words, .. } => Some((words, links)),
            _ => None,
        },
        _ => None,
    }
}

fn answer(site: &[Resource], path: usize) -> Answer {
    let anchors = |links: &[usize]| links.iter().map(|link| format!("<a href=/{link}></a>")).collect::<String>();
    let menu = match &site[path] {
        Resource::Redirect(target) => return Answer::redirect(&format!("/{target}")),
        Resource::Page { menu, .. } => anchors(menu),
        _ => String::new(),
    };
    content(site, path).map_or(Answer::status(404), |(words, links)| {
        let text: String = words.iter().map(|&word| format!("The {} and ", WORDS[word])).collect();
        Answer::html(format!("<html lang=en><nav>menu {menu}</nav><main><p>{text}so on.{}</main>", anchors(links)))
    })
}

fn brute_force(site: &[Resource], min_pages: usize, min_count: u32, is_scored: bool) -> Vec<String> {
    let mut pages: BTreeMap<usize, (&BTreeSet<usize>, &[usize])> = BTreeMap::new();
    for path in 0..PATHS {
        // Of pages with one text, the smallest URL counts.
        if let Some(page) = content(site, path).filter(|page| pages.values().all(|earlier| earlier.0 != page.0)) {
            pages.insert(path, page);
        }
    }
    let follow = |link: &usize| {
        (0..PATHS).fold(*link, |path, _| if let Resource::Redirect(next) = site[path] { next } else { path })
    };
    let is_kept = |word: &usize| pages.values().filter(|page| page.0.contains(word)).count() >= min_pages;

    let mut rows = Vec::new();
    for a in (0..WORDS.len()).filter(is_kept) {
        for b in (a + 1..WORDS.len()).filter(is_kept) {
            let (mut on_pages, mut on_links) = (0, 0);
            for (path, (words, links)) in &pages {
                on_pages += u32::from(words.contains(&a) && words.contains(&b));
                let targets: BTreeSet<usize> = links.iter().map(follow).filter(|target| target != path).collect();
                for (others, _) in targets.iter().filter_map(|target| pages.get(target)) {
                    on_links += u32::from(words.contains(&a) && others.contains(&b));
                    on_links += u32::from(words.contains(&b) && others.contains(&a));
                }
            }
            // Each page is one passage.
            let (passages, weight) = (is_scored.then_some(on_pages), on_pages + on_links);
            if weight + passages.unwrap_or(0) >= min_count {
                let passages = serde_json::json!(passages);
                rows.push(format!("{} {} {on_pages} {on_links} {weight} {passages}", WORDS[a], WORDS[b]));
            }
        }
    }
    rows
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2), cases: 12, max_shrink_iters: 40, failure_persistence: None,
        ..ProptestConfig::default()
    })]
    #[test]
    #[ignore = "slow: `make test-slow` runs it"]
    fn the_counts_are_exact(resources in vec(resource(), PATHS), min_pages in 1..3_usize, min_count in 1..4_u32) {
        prop_assume!((0..PATHS).any(|path| content(&resources, path).is_some()));
        let (site, workspace) = (Site::new([]), Workspace::new());
        (0..PATHS).for_each(|path| site.set(&format!("/{path}"), answer(&resources, path)));
        workspace.write("seeds", (0..PATHS).map(|path| site.url(&format!("/{path}\n"))).collect::<String>());
        workspace.ok(&["crawl", "--seeds", "seeds", "--delay", "0s"]);
        let limits = [min_pages.to_string(), min_count.to_string()];
        for mode in [&["--counts-only"][..], &[]] {
            workspace.ok(&[&["graph", "--min-pages", &limits[0], "--min-count", &limits[1]], mode].concat());
            let found = workspace.sql("SELECT * EXCEPT (score) FROM edges ORDER BY 1, 2");
            prop_assert_eq!(found, brute_force(&resources, min_pages, min_count, mode.is_empty()));
        }
        let defined = workspace.sql(&format!("SELECT *, NULL FROM (\n{}) ORDER BY 1, 2", crate::dataflow::DEFINITION));
        prop_assert_eq!(defined, brute_force(&resources, 1, 1, false));
    }
}
