//! What a drawing shows, before anything has a place: its words, the edges worth a line, and their colours.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::Deserialize;

use crate::algo::leiden::{WeightedEdge as Bond, group};
use crate::base::report::{count, number};
use crate::engine::{self, Engine, Tuning};
use crate::query::communities;
use crate::query::lookup::Lookup;
use crate::query::selection::{self, Focus, Measure, Selection, Subject, Word};
use crate::store::manifest::Snapshot;
use crate::tables::Table;

/// All edges would be a grey disc, so each word keeps its strongest.
const TIES_PER_WORD: usize = 3;
/// Each colour also keeps its strongest edges to other colours, which show how the parts hang together.
const BRIDGES_PER_GROUP: usize = 3;

/// They can be told apart on white and on black. Earlier ones differ more.
pub(super) const COLOURS: [&str; 20] = [
    "#3b76c4", "#e8802a", "#3a9f5c", "#d6404d", "#8d62c9", "#16a7b8", "#de5ca8", "#bfa213", "#96613f", "#84b52b",
    "#5c7291", "#f0907f", "#1f7a6d", "#a3336b", "#6f8df0", "#7d7a2e", "#c58be0", "#b5541c", "#5ec9a0", "#5548a8",
];
pub(super) const GREY: &str = "#98a0aa";

pub(crate) struct Sketch {
    pub(super) title: String,
    pub(super) caption: String,
    pub(super) language: Option<String>,
    /// What a tie's strength is.
    pub(super) measure: &'static str,
    /// Whether the first node is the subject.
    pub(super) has_centre: bool,
    pub(super) nodes: Vec<Node>,
    /// The other spellings of their words, by which a reader may look for them.
    pub(super) forms: HashMap<String, Vec<String>>,
    pub(super) ties: Vec<WeightedEdge>,
    pub(super) groups: Vec<Group>,
}

pub(super) struct Node {
    pub(super) word: Word,
    pub(super) group: Option<usize>,
    /// Nodes of one cluster are kept together.
    pub(super) cluster: Option<usize>,
}

#[derive(Clone)]
pub(super) struct WeightedEdge {
    pub(super) ends: [usize; 2],
    pub(super) strength: f64,
    pub(super) group: Option<usize>,
    pub(super) note: String,
    /// Its passages are in the older snapshot.
    pub(super) is_past: bool,
}

/// An entry of the legend.
pub(crate) struct Group {
    pub(crate) label: String,
    pub(crate) colour: &'static str,
    pub(crate) is_dashed: bool,
}

pub(crate) async fn sketch(job: &Engine, snapshot: &Snapshot, focus: &Focus) -> Result<Sketch> {
    let engine = job.fresh(Tuning::AsWritten);
    let mut lookup = Lookup::of(&engine, snapshot);
    let Selection { subject, words } = selection::select(&mut lookup, focus, focus.size()).await?;
    let edges = edges_among(&mut lookup, &words, focus.by).await?;
    let (all, has_centre) = (communities::all(&mut lookup).await?, matches!(subject, Subject::Word));

    let mut members = BTreeMap::<u32, Vec<usize>>::new();
    for (node, word) in words.iter().enumerate() {
        word.community.into_iter().for_each(|community| members.entry(community).or_default().push(node));
    }
    let communities = members.len();
    // The commonest words are not what their communities are named for.
    let by_community = communities > 1 && !has_centre && focus.by == Measure::Score;
    let colours = colours(members.keys().filter(|_| by_community).map(|number| *number as usize - 1).collect());
    let parts: Vec<(Vec<usize>, String)> = if by_community {
        let label = |number: u32| all.iter().find(|own| own.community == number).map(|own| own.label.clone());
        members.into_iter().map(|(number, nodes)| (nodes, label(number).unwrap_or_default())).collect()
    } else {
        own_clusters(&words, &edges, has_centre)?
    };

    let mut nodes: Vec<Node> = words.into_iter().map(|word| Node { word, group: None, cluster: None }).collect();
    for (part, (own, _)) in parts.iter().enumerate() {
        for &node in own {
            (nodes[node].group, nodes[node].cluster) = (Some(part).filter(|part| *part < COLOURS.len()), Some(part));
        }
    }
    let shown = match &subject {
        Subject::Graph if by_community && communities < all.len() => {
            format!(" from {communities} of {}", count(all.len() as u64, "community"))
        }
        Subject::Community(own) => format!(" of the {} in community {}", number(own.size), own.community),
        _ => String::new(),
    };
    let groups = parts.into_iter().zip(colours).map(|((_, label), colour)| Group { label, colour, is_dashed: false });
    let measure = if focus.by == Measure::Weight || snapshot.counts_only { "weight" } else { "score" };
    Ok(Sketch {
        title: match subject {
            Subject::Graph => "Related words".to_owned(),
            Subject::Community(own) => own.label,
            Subject::Word => format!("Around “{}”", isolated(&nodes[0].word.word)),
        },
        caption: format!(
            "{}{shown}, in {}. A word's size shows its pages, and a line's width its {measure}.",
            count(nodes.len() as u64, "word"),
            corpus_of(snapshot),
        ),
        language: snapshot.language.clone(),
        measure,
        has_centre,
        forms: lookup.forms(nodes.iter().map(|node| &node.word.word)).await?,
        ties: strongest(edges, &nodes, has_centre),
        nodes,
        groups: groups.collect(),
    })
}

/// All colours, with the wished ones first, so that a community has the same colour in every drawing.
fn colours(wishes: Vec<usize>) -> Vec<&'static str> {
    let others = (0..COLOURS.len()).filter(|colour| !wishes.contains(colour));
    wishes.iter().copied().chain(others).filter_map(|colour| COLOURS.get(colour).copied()).collect()
}

/// Keeps a right-to-left word from turning the sentence round it.
pub(super) fn isolated(word: &str) -> String {
    if super::labels::is_right_to_left(word) { format!("\u{200e}{word}\u{200e}") } else { word.to_owned() }
}

fn corpus_of(snapshot: &Snapshot) -> String {
    let name = snapshot.name.as_deref().map(|name| format!(" ({})", isolated(name))).unwrap_or_default();
    format!("{}{name}", count(snapshot.documents, "document"))
}

/// The strongest first.
pub(super) async fn edges_among(lookup: &mut Lookup<'_>, words: &[Word], by: Measure) -> Result<Vec<WeightedEdge>> {
    #[derive(Deserialize)]
    struct Edge {
        source: String,
        target: String,
        weight: u64,
        page_count: u64,
        passage_count: Option<u64>,
        score: f64,
    }
    let names = || words.iter().map(|word| &word.word);
    lookup.add_rows(Table::Edges, "source", names(), "their_edges").await?;
    lookup.engine.add_matching("among", "their_edges", "target", names()).await?;
    let (nodes, mut ties): (HashMap<&String, usize>, _) = (names().zip(0..).collect(), Vec::new());
    let add = |edge: Edge| {
        let strength = if by == Measure::Weight { edge.weight as f64 } else { edge.score };
        let note = match edge.passage_count {
            Some(passages) if by == Measure::Score => {
                format!("score {:.2}, {}", edge.score, count(passages, "passage"))
            }
            _ => format!("weight {}, {}", number(edge.weight), count(edge.page_count, "page")),
        };
        let ends = [nodes[&edge.source], nodes[&edge.target]];
        ties.push(WeightedEdge { ends, strength, group: None, note, is_past: false });
    };
    engine::for_each_row(lookup.engine.context().table("among").await?, add).await?;
    ties.retain(|tie| tie.strength > 0.0);
    ties.sort_by(|a, b| b.strength.total_cmp(&a.strength).then(a.ends.cmp(&b.ends)));
    Ok(ties)
}

/// Each end's first `most` of these.
pub(super) fn each_words_best(edges: &[WeightedEdge], most: usize) -> impl Iterator<Item = (&WeightedEdge, bool)> {
    let mut seen = HashMap::<usize, usize>::new();
    edges.iter().map(move |tie| {
        let ranks = tie.ends.map(|end| *seen.entry(end).and_modify(|rank| *rank += 1).or_default());
        (tie, ranks.iter().any(|rank| *rank < most))
    })
}

/// The drawn words, grouped among themselves: the senses of one word, or the parts of one community.
fn own_clusters(words: &[Word], edges: &[WeightedEdge], has_centre: bool) -> Result<Vec<(Vec<usize>, String)>> {
    let others: Vec<WeightedEdge> =
        edges.iter().filter(|tie| !(has_centre && tie.ends.contains(&0))).cloned().collect();
    let best = each_words_best(&others, TIES_PER_WORD + 1).filter(|(_, is_best)| *is_best);
    let bonds =
        best.map(|(tie, _)| Bond { word: tie.ends[0] as i64, related: tie.ends[1] as i64, score: tie.strength });
    let labelled = |nodes: Vec<i64>| {
        let nodes: Vec<usize> = nodes.into_iter().map(|node| node as usize).collect();
        let label = nodes.iter().take(3).map(|&node| words[node].word.as_str()).collect::<Vec<_>>().join(", ");
        (nodes, label)
    };
    Ok(group(&bonds.collect::<Vec<_>>())?.into_iter().map(labelled).collect())
}

fn strongest(edges: Vec<WeightedEdge>, nodes: &[Node], has_centre: bool) -> Vec<WeightedEdge> {
    let (mut ties, others): (Vec<WeightedEdge>, Vec<WeightedEdge>) =
        edges.into_iter().partition(|tie| has_centre && tie.ends.contains(&0));
    let mut bridges = HashMap::<usize, Vec<usize>>::new();
    for (tie, mut is_kept) in each_words_best(&others, TIES_PER_WORD - usize::from(has_centre)) {
        if let [Some(a), Some(b)] = tie.ends.map(|end| nodes[end].cluster)
            && a != b
            && !has_centre
        {
            for (own, other) in [(a, b), (b, a)] {
                let reached = bridges.entry(own).or_default();
                if reached.len() < BRIDGES_PER_GROUP && !reached.contains(&other) {
                    reached.push(other);
                    is_kept = true;
                }
            }
        }
        ties.extend(is_kept.then(|| tie.clone()));
    }
    for tie in &mut ties {
        let [a, b] = tie.ends.map(|end| nodes[end].group);
        let outer = nodes[tie.ends[0].max(tie.ends[1])].group;
        tie.group = if has_centre && tie.ends.contains(&0) { outer } else { a.filter(|_| a == b) };
    }
    ties
}
