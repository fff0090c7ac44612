//! React sends a placeholder first, and the part that it stands for later, in a hidden box. A script then swaps them.

use ego_tree::NodeId;
use rustc_hash::FxHashMap;
use scraper::{Html, Node};

use super::attributes::Attributes;

/// Does that script's work. The box `S:1` belongs where the template `B:1` or `P:1` is.
pub(super) fn assemble(document: &mut Html) {
    let (mut places, mut parts) = (FxHashMap::<String, (NodeId, bool)>::default(), Vec::new());
    for node in document.tree.nodes() {
        let Some(element) = node.value().as_element() else { continue };
        match (element.name(), element.attribute("id").and_then(|id| id.split_once(':'))) {
            ("template", Some((kind @ ("B" | "P"), number))) => {
                _ = places.insert(number.to_owned(), (node.id(), kind == "B"))
            }
            (_, Some(("S", number))) if element.attribute("hidden").is_some() => {
                parts.push((node.id(), number.to_owned()))
            }
            _ => {}
        }
    }
    for (part, number) in parts {
        let Some((place, has_placeholder)) = places.remove(&number) else { continue };
        let Some((template, hidden)) = document.tree.get(place).zip(document.tree.get(part)) else { continue };
        if template.parent().is_none() || template.ancestors().any(|own| own.id() == part) {
            continue;
        }
        // The placeholder ends at the comment `/$`, and may have others inside it.
        let mut depth = i32::from(has_placeholder);
        let is_placeholder = |node: &ego_tree::NodeRef<Node>| {
            let comment = node.value().as_comment().map_or("", |own| own);
            depth += i32::from(comment.starts_with('$')) - i32::from(comment == "/$");
            depth > 0 && has_placeholder && node.id() != part
        };
        let placeholder = Vec::from_iter(template.next_siblings().take_while(is_placeholder).map(|own| own.id()));
        // Where the comments were stripped, there is no telling.
        let placeholder = if depth == 0 { placeholder } else { Vec::new() };
        let children = Vec::from_iter(hidden.children().map(|own| own.id()));
        for id in placeholder {
            document.tree.get_mut(id).into_iter().for_each(|mut node| node.detach());
        }
        for id in children {
            document.tree.get_mut(place).into_iter().for_each(|mut template| _ = template.insert_id_before(id));
        }
    }
}
