//! A site's templates, as people read them.

use anyhow::Result;
use datafusion::prelude::DataFrame;

use crate::engine::{Engine, sql_file};
use crate::tables::{Catalog, Table};
use crate::web::typed_host;

pub(crate) async fn patterns(engine: &Engine, snapshot: Option<&str>, site: Option<&str>) -> Result<DataFrame> {
    Catalog::new(engine, snapshot).add(Table::Templates).await?;
    engine.query(sql_file!("queries/site_templates"), &[("host", site.map(typed_host).into())]).await
}
