//! Holds `src/` to the layers of `docs/architecture.md`, by the paths that its files name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

/// From the bottom up. `query` and `stages` stand side by side, and so on.
const LAYERS: [&[&str]; 8] = [
    &["base"],
    &["algo", "text", "web"],
    &["models", "parse", "store"],
    &["crawler", "engine"],
    &["tables", "udf"],
    &["query", "stages"],
    &["render"],
    &["cli"],
];

type Module = Vec<String>;

/// Opens the braces of a `use` into one path for each item.
fn paths_in(tree: &str) -> Vec<String> {
    let Some((prefix, rest)) = tree.split_once('{') else { return vec![tree.trim().to_owned()] };
    let mut depth = 0;
    let is_cut = |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    };
    let items = rest.rsplit_once('}').unwrap().0.split(is_cut).filter(|item| !item.trim().is_empty());
    items.flat_map(paths_in).map(|path| format!("{}{path}", prefix.trim())).collect()
}

/// What a module's source names of this crate, as paths from its root.
fn named_by(module: &[String], source: &str) -> Vec<Module> {
    static USES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^ *(?:pub\S* )?use ([^;]+);").unwrap());
    static INLINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)\b(crate|super)(::\w+)+").unwrap());
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = code.join("\n");
    let (own, tests) = code.split_once("#[cfg(test)]\nmod tests {").unwrap_or((&code, ""));
    let mut named = Vec::new();
    for (code, module) in [(own, module.to_vec()), (tests, [module, &["tests".to_owned()]].concat())] {
        let used = USES.captures_iter(code).flat_map(|found| paths_in(&found[1]));
        for path in used.chain(INLINE.find_iter(code).map(|found| found.as_str().to_owned())) {
            let parts: Module = path.split(" as ").next().unwrap().split("::").map(str::to_owned).collect();
            match parts.iter().take_while(|part| *part == "super").count() {
                0 if parts[0] == "crate" => named.push(parts[1..].to_vec()),
                0 => {}
                ups => named.push([&module[..module.len() - ups], &parts[ups..]].concat()),
            }
        }
    }
    named
}

fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let module = |path: &Path| {
        let path = path.strip_prefix(&root).unwrap().with_extension("");
        path.iter().map(|part| part.to_string_lossy().into_owned()).filter(|part| part != "mod").collect()
    };
    let files = files.filter(|path| path.parent() != Some(&root));
    files.map(|path| (module(&path), std::fs::read_to_string(path).unwrap())).collect()
}

/// The items that a folder's `mod.rs` passes on, each with the file that defines it.
fn re_exports(sources: &BTreeMap<Module, String>) -> BTreeMap<Module, Module> {
    let (uses, mut homes) = (Regex::new(r"(?m)^(?:pub\S* )?use ([^;]+);").unwrap(), BTreeMap::new());
    for (module, source) in sources {
        let inside = |name: &str| [module.as_slice(), &[name.to_owned()]].concat();
        for path in uses.captures_iter(source).flat_map(|found| paths_in(&found[1])) {
            let (home, item) =
                (inside(path.split("::").next().unwrap()), inside(path.rsplit([':', ' ']).next().unwrap()));
            if sources.contains_key(&home) {
                homes.insert(item, home);
            }
        }
    }
    homes
}

/// Each import, as one between the two modules of one folder that hold its ends. A folder and its own files are one.
fn imports(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let (homes, mut imports) = (re_exports(sources), BTreeSet::new());
    for (module, source) in sources {
        for path in named_by(module, source) {
            let path = (1..=path.len()).find_map(|length| homes.get(&path[..length])).unwrap_or(&path);
            let shared = module.iter().zip(path).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(path.len()) && sources.contains_key(&path[..=shared]) {
                imports.insert((module[..=shared].to_vec(), path[..=shared].to_vec()));
            }
        }
    }
    imports
}

fn faults(sources: &BTreeMap<Module, String>) -> Vec<String> {
    let layer = |module: &Module| LAYERS.iter().position(|own| own.contains(&module[0].as_str())).expect(&module[0]);
    let (imports, mut faults) = (imports(sources), Vec::new());
    for (from, to) in &imports {
        let mut reached = BTreeSet::from([to]);
        while let Some((_, next)) = imports.iter().find(|(a, b)| reached.contains(a) && !reached.contains(b)) {
            reached.insert(next);
        }
        let is_other_stage = from[0] == "stages" && from.len() == 2 && to[1] != "extract";
        let fault = match (layer(from) < layer(to), reached.contains(from), is_other_stage) {
            (true, ..) => "a higher layer",
            (_, true, _) => "which leads back to it",
            (.., true) => "another stage",
            _ => continue,
        };
        faults.push(format!("{} imports {}, {fault}", from.join("::"), to.join("::")));
    }
    faults
}

#[test]
fn no_import_points_upward_or_closes_a_ring() {
    let sources = sources();
    assert!(imports(&sources).len() > 100);
    assert_eq!(faults(&sources), [""; 0]);
}

#[test]
fn only_the_command_line_knows_clap() {
    let knowing = sources().into_iter().filter(|(_, source)| source.contains("clap::"));
    assert_eq!(knowing.map(|(module, _)| module[0].clone()).collect::<BTreeSet<_>>(), ["cli".to_owned()].into());
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    let faults = |files: &[(&str, &str)]| {
        let file = |(path, code): &(&str, &str)| (path.split('/').map(str::to_owned).collect(), (*code).to_owned());
        faults(&files.iter().map(file).collect())
    };
    for code in ["use crate::cli::run;", "use crate::{base::{a, b}, cli};", "crate::cli::run()", "use super::cli::*;"] {
        assert_eq!(faults(&[("text", code), ("cli", "")]), ["text imports cli, a higher layer"]);
    }
    let ring = [("web/a", "use super::b::B;"), ("web/b", "use super::c;"), ("web/c", "use crate::web::a::A;")];
    assert_eq!(faults(&ring).len(), 3);
    let ring = [("web", "pub use a::A;"), ("web/a", "use super::b::B;"), ("web/b", "use super::A;")];
    assert_eq!(faults(&ring).len(), 2);
    let stages = [("stages/graph", "use crate::stages::{extract, news};"), ("stages/extract", ""), ("stages/news", "")];
    assert_eq!(faults(&stages), ["stages::graph imports stages::news, another stage"]);
}
