//! Which hosts a `forget` is at, so that one which is cut short is not taken for done.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Store, layout};
use crate::web::HostPattern;

#[derive(Serialize, Deserialize)]
struct Forgetting {
    hosts: Vec<String>,
}

impl Store {
    pub(crate) async fn hosts_being_forgotten(&self) -> Result<Vec<HostPattern>> {
        let stored: Option<Forgetting> = self.read_json(&layout::forgetting()).await?;
        Ok(stored.iter().flat_map(|own| &own.hosts).filter_map(|host| host.parse().ok()).collect())
    }

    pub(crate) async fn begin_forgetting(&self, hosts: &[HostPattern]) -> Result<()> {
        self.write_json(
            &layout::forgetting(),
            &Forgetting { hosts: hosts.iter().map(HostPattern::to_string).collect() },
        )
        .await
    }

    pub(crate) async fn end_forgetting(&self) -> Result<()> {
        self.delete(&[layout::spare(&layout::forgetting()), layout::forgetting()]).await
    }
}
