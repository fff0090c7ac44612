//! The names of the tables that users see.

use std::sync::LazyLock;

use super::jobs;
use crate::base::suggest::did_you_mean;
use crate::engine::{Materialize, SqlFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Pages,
    Robots,
    Sitemaps,
    Documents,
    Keywords,
    Keyphrases,
    Links,
    Templates,
    Sites,
    Records,
    Engines,
    Words,
    Edges,
    Related,
    Communities,
    Spellings,
    Vectors,
    Sources,
    Feeds,
    Items,
    Articles,
    Stories,
    Images,
    Topics,
    Descriptions,
    /// Any other step of the graph job that has `@materialize table`.
    OfGraph(&'static str),
}

impl Table {
    const FIXED: [Self; 25] = {
        use Table::*;
        [
            Pages,
            Robots,
            Sitemaps,
            Documents,
            Keywords,
            Keyphrases,
            Links,
            Templates,
            Sites,
            Records,
            Engines,
            Words,
            Edges,
            Related,
            Communities,
            Spellings,
            Vectors,
            Sources,
            Feeds,
            Items,
            Articles,
            Stories,
            Images,
            Topics,
            Descriptions,
        ]
    };

    pub(crate) fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Table>> = LazyLock::new(|| {
            let is_table = |file: &SqlFile| file.header().is_ok_and(|header| header.materialize == Materialize::Table);
            let names = jobs::GRAPH.files().filter(is_table).map(SqlFile::name);
            let added = names.filter(|name| Table::FIXED.iter().all(|table| table.name() != *name));
            Table::FIXED.into_iter().chain(added.map(Table::OfGraph)).collect()
        });
        &ALL
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|table| table.name() == name)
    }

    pub(crate) fn names() -> Vec<&'static str> {
        Self::all().iter().map(|table| table.name()).collect()
    }

    /// For a name that no table has.
    pub(crate) fn complaint(name: &str) -> String {
        let names = Self::names();
        format!("there is no table `{name}`.{} The tables are: {}.", did_you_mean(name, &names), names.join(", "))
    }

    /// Whether `graph` writes it.
    pub(crate) fn is_of_snapshot(self) -> bool {
        use Table::*;
        matches!(self, Words | Edges | Related | Communities | Spellings | Vectors | OfGraph(_))
    }

    /// Its name in a snapshot's manifest and folder.
    pub(super) fn stored_name(self) -> &'static str {
        jobs::GRAPH.files().find(|file| file.name() == self.name()).map_or(self.name(), SqlFile::stored_name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pages => "pages",
            Self::Robots => "robots",
            Self::Sitemaps => "sitemaps",
            Self::Documents => "documents",
            Self::Keywords => "keywords",
            Self::Keyphrases => "keyphrases",
            Self::Links => "links",
            Self::Templates => "templates",
            Self::Sites => "sites",
            Self::Records => "records",
            Self::Engines => "engines",
            Self::Words => "words",
            Self::Edges => "edges",
            Self::Related => "related",
            Self::Communities => "communities",
            Self::Spellings => "spellings",
            Self::Vectors => "vectors",
            Self::Sources => "sources",
            Self::Feeds => "feeds",
            Self::Items => "items",
            Self::Articles => "articles",
            Self::Stories => "stories",
            Self::Images => "images",
            Self::Topics => "topics",
            Self::Descriptions => "descriptions",
            Self::OfGraph(name) => name,
        }
    }
}

/// The neighbours that the table `related` keeps. Asking for more reads the edges.
pub(crate) const RELATED_PER_WORD: u32 = 50;
