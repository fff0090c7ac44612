//! The names of the tables that users see.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    Pages,
    Robots,
    Sitemaps,
    Documents,
    Keywords,
    Links,
    Templates,
    Sites,
    Records,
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
}

impl Table {
    pub(crate) const ALL: [Self; 22] = {
        use Table::*;
        [
            Pages,
            Robots,
            Sitemaps,
            Documents,
            Keywords,
            Links,
            Templates,
            Sites,
            Records,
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
        ]
    };

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pages => "pages",
            Self::Robots => "robots",
            Self::Sitemaps => "sitemaps",
            Self::Documents => "documents",
            Self::Keywords => "keywords",
            Self::Links => "links",
            Self::Templates => "templates",
            Self::Sites => "sites",
            Self::Records => "records",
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
        }
    }
}

/// The neighbours that the table `related` keeps. Asking for more reads the edges.
pub(crate) const RELATED_PER_WORD: u32 = 50;
