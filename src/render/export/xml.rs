//! GraphML and GEXF, written row by row. A node's id is its word.

use std::borrow::Cow;
use std::io::{BufWriter, Write};

use anyhow::Result;
use datafusion::prelude::{DataFrame, col};
use futures::TryStreamExt;
use quick_xml::escape::escape;

use super::destination::Stream;
use crate::base::report::Progress;
use crate::render::export::settings::ExportFormat;
use crate::render::output::for_each_row_of_cells;

/// Each attribute's name and type, which are the same in both formats.
type Attributes = &'static [(&'static str, &'static str)];

const OF_NODES: Attributes = &[("key", "string"), ("pages", "long"), ("community", "long")];
const OF_EDGES: Attributes =
    &[("page_count", "long"), ("link_count", "long"), ("passage_count", "long"), ("score", "double")];

/// Returns the number of edges.
pub(super) async fn write(
    format: ExportFormat,
    nodes: DataFrame,
    edges: DataFrame,
    score_as_weight: bool,
    stream: &mut Stream,
) -> Result<u64> {
    let columns = |attributes: Attributes| attributes.iter().map(|(name, _)| col(*name));
    let nodes = nodes.select([col("word")].into_iter().chain(columns(OF_NODES)))?;
    let weight = col(if score_as_weight { "score" } else { "weight" }).alias("own_weight");
    let edges = edges.select([col("source"), col("target"), weight].into_iter().chain(columns(OF_EDGES)))?;
    let mut out = BufWriter::new(stream);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    let edges = match format {
        ExportFormat::Gexf => gexf(&mut out, nodes, edges).await?,
        _ => graphml(&mut out, nodes, edges).await?,
    };
    out.flush()?;
    Ok(edges)
}

async fn graphml(out: &mut impl Write, nodes: DataFrame, edges: DataFrame) -> Result<u64> {
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    let keys = [
        ("node", &[("label", "string")][..]),
        ("node", OF_NODES),
        ("edge", &[("weight", "double")]),
        ("edge", OF_EDGES),
    ];
    for (class, attributes) in keys {
        for (name, kind) in attributes {
            writeln!(out, r#"<key id="{name}" for="{class}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
    }
    let data = |out: &mut dyn Write, attributes, cells: &[String]| {
        values(attributes, cells).try_for_each(|(name, value)| write!(out, r#"<data key="{name}">{value}</data>"#))
    };
    writeln!(out, r#"<graph edgedefault="undirected">"#)?;
    each_row(nodes, |_, row| {
        write!(out, r#"<node id="{0}"><data key="label">{0}</data>"#, text(&row[0]))?;
        data(out, OF_NODES, &row[1..])?;
        writeln!(out, "</node>")
    })
    .await?;
    let edges = each_row(edges, |_, row| {
        let (source, target, weight) = (text(&row[0]), text(&row[1]), &row[2]);
        write!(out, r#"<edge source="{source}" target="{target}"><data key="weight">{weight}</data>"#)?;
        data(out, OF_EDGES, &row[3..])?;
        writeln!(out, "</edge>")
    })
    .await?;
    writeln!(out, "</graph>\n</graphml>")?;
    Ok(edges)
}

async fn gexf(out: &mut impl Write, nodes: DataFrame, edges: DataFrame) -> Result<u64> {
    writeln!(out, r#"<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">"#)?;
    writeln!(out, r#"<graph mode="static" defaultedgetype="undirected">"#)?;
    for (class, attributes) in [("node", OF_NODES), ("edge", OF_EDGES)] {
        writeln!(out, r#"<attributes class="{class}">"#)?;
        for (name, kind) in attributes {
            writeln!(out, r#"<attribute id="{name}" title="{name}" type="{kind}"/>"#)?;
        }
        writeln!(out, "</attributes>")?;
    }
    let data = |out: &mut dyn Write, attributes, cells: &[String]| {
        values(attributes, cells)
            .try_for_each(|(name, value)| write!(out, r#"<attvalue for="{name}" value="{value}"/>"#))
    };
    writeln!(out, "<nodes>")?;
    each_row(nodes, |_, row| {
        write!(out, r#"<node id="{0}" label="{0}"><attvalues>"#, text(&row[0]))?;
        data(out, OF_NODES, &row[1..])?;
        writeln!(out, "</attvalues></node>")
    })
    .await?;
    writeln!(out, "</nodes>\n<edges>")?;
    let edges = each_row(edges, |id, row| {
        let (source, target, weight) = (text(&row[0]), text(&row[1]), &row[2]);
        write!(out, r#"<edge id="{id}" source="{source}" target="{target}" weight="{weight}"><attvalues>"#)?;
        data(out, OF_EDGES, &row[3..])?;
        writeln!(out, "</attvalues></edge>")
    })
    .await?;
    writeln!(out, "</edges>\n</graph>\n</gexf>")?;
    Ok(edges)
}

/// A null has no value.
fn values(attributes: Attributes, cells: &[String]) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
    attributes.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()).map(|((name, _), cell)| (*name, text(cell)))
}

/// XML has no way to write some characters, so those are spelt out, which keeps two words apart.
fn text(word: &str) -> Cow<'_, str> {
    let is_barred = |c: char| c < ' ' || matches!(c, '\u{fffe}' | '\u{ffff}');
    if !word.contains(is_barred) {
        return escape(word);
    }
    escape(
        word.chars().map(|c| if is_barred(c) { c.escape_unicode().to_string() } else { c.into() }).collect::<String>(),
    )
}

/// Gives each row's number too, and returns how many there are.
async fn each_row(query: DataFrame, mut visit: impl FnMut(u64, &[String]) -> std::io::Result<()>) -> Result<u64> {
    let (mut batches, mut progress, mut rows) =
        (query.execute_stream().await?, Progress::start("export", "rows", None), 0);
    while let Some(batch) = batches.try_next().await? {
        for_each_row_of_cells(&batch, |row| {
            rows += 1;
            Ok(visit(rows, row)?)
        })?;
        progress.advance(batch.num_rows() as u64);
    }
    Ok(rows)
}
