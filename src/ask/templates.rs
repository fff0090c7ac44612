//! A site's templates, as people read them.

use std::io::Write;

use anyhow::Result;
use serde::Deserialize;

use crate::engine::{self, Catalog, Engine, Table, sql_file};
use crate::output::Output;
use crate::report::{self, count};
use crate::text::printable;
use crate::web::typed_host;

#[derive(Deserialize)]
struct Template {
    host: Option<String>,
    template: u64,
    pages: u64,
    url: String,
    pattern: String,
}

pub(crate) async fn run(engine: &Engine, snapshot: Option<&str>, site: Option<&str>, output: &Output) -> Result<()> {
    Catalog::new(engine, snapshot).add(Table::Templates).await?;
    let host = site.map(typed_host);
    let query = engine.query(sql_file!("ask/patterns"), &[("host", host.as_deref().into())]).await?;
    if !output.is_table() {
        return output.write(query).await.map(drop);
    }
    let templates: Vec<Template> = engine::rows(query).await?;
    let mut out = std::io::stdout().lock();
    for Template { host, template, pages, url, pattern } in &templates {
        let host = host.as_deref().unwrap_or("no host");
        let heading = format!("{host}, template {template}: {}, such as {url}", count(*pages, "page"));
        writeln!(out, "{}", printable(&heading))?;
        pattern.lines().try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
        writeln!(out)?;
    }
    if templates.is_empty() {
        report::say(
            "No template was learnt. One takes five HTML pages of one design on a host; `sites` lists the hosts.",
        );
    }
    Ok(())
}
