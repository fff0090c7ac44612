//! What a page's JSON-LD says of the work that it is.

use serde_json::Value;

/// Deeper nodes are other works: comments, related articles, products on a shelf.
const MAX_DEPTH: usize = 3;

/// What the page's nodes describe themselves with, and whether each is a product.
pub(super) fn descriptions(json: &str) -> Vec<(String, bool)> {
    let (root, mut nodes) = (parse(json).unwrap_or_default(), Vec::new());
    gather(&root, MAX_DEPTH + 1, &mut nodes);
    let text = |node: &Value| {
        let own = [&node["description"], &node["articleBody"], &node["text"], &node["acceptedAnswer"]["text"]];
        Some((
            own.into_iter().find_map(Value::as_str)?.to_owned(),
            node["@type"] == "Product" || node["@type"] == "ProductGroup",
        ))
    };
    nodes.into_iter().filter_map(text).collect()
}

fn parse(json: &str) -> Option<Value> {
    serde_json::from_str(&json.replace(['\n', '\r', '\t'], " ")).ok()
}

#[derive(Default)]
pub(super) struct Work {
    pub(super) author: Option<String>,
    pub(super) picture: Option<String>,
    pub(super) body: Option<String>,
}

impl Work {
    pub(super) fn of(json: &str) -> Self {
        let Some(root) = parse(json) else { return Self::default() };
        let mut nodes = Vec::new();
        gather(&root, MAX_DEPTH, &mut nodes);
        let Some(work) = nodes.iter().find(|node| {
            node["headline"].is_string()
                || node["articleBody"].is_string()
                || node["datePublished"].is_string() && !node["author"].is_null()
        }) else {
            return Self::default();
        };
        // A value is text, an object, a list of either, or the id of another node.
        let texts = |value: &Value, key: &str| -> Vec<String> {
            let named = |own: &Value| {
                nodes.iter().find(|node| node["@id"].is_string() && node["@id"] == own["@id"] && node[key].is_string())
            };
            let text = |own: &Value| {
                Some(own.as_str().or(own[key].as_str()).or_else(|| named(own)?[key].as_str())?.to_owned())
            };
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(text).collect()
        };
        let authors = texts(&work["author"], "name");
        Self {
            author: (!authors.is_empty()).then(|| authors.join(", ")),
            picture: texts(&work["image"], "url").into_iter().next(),
            body: work["articleBody"].as_str().or(work["text"].as_str()).map(str::to_owned),
        }
    }
}

fn gather<'a>(value: &'a Value, depth: usize, nodes: &mut Vec<&'a Value>) {
    match value {
        _ if depth == 0 => {}
        Value::Array(values) => values.iter().for_each(|own| gather(own, depth - 1, nodes)),
        Value::Object(_) => {
            nodes.push(value);
            ["@graph", "mainEntity"].iter().for_each(|key| gather(&value[key], depth - 1, nodes));
        }
        _ => {}
    }
}
