//! The addresses of the explorer's pages.

use url::form_urlencoded::Serializer;

use super::request::Asked;

impl Asked {
    /// `snapshot`, if the store has it. A wrong one would make every link and form fail.
    pub(super) fn kept_snapshot(&self) -> Option<&str> {
        self.given("snapshot").filter(|name| self.snapshot(Some(name)).is_ok())
    }

    /// It stays in the chosen snapshot, unless it names another.
    pub(super) fn link(&self, path: &str, parameters: &[(&str, &str)]) -> String {
        let kept = self.kept_snapshot().filter(|_| parameters.iter().all(|(name, _)| *name != "snapshot"));
        let query = Serializer::new(String::new())
            .extend_pairs(parameters)
            .extend_pairs(kept.map(|name| ("snapshot", name)))
            .finish();
        if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
    }

    /// With this request's parameters, and these in their place. An empty one goes.
    pub(super) fn changed(&self, path: &str, changes: &[(&str, &str)]) -> String {
        let own = self.parameters.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let kept = own.filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
        self.link(path, &Vec::from_iter(kept.chain(changes.iter().copied()).filter(|(_, value)| !value.is_empty())))
    }

    pub(super) fn page_link(&self, path: &str) -> String {
        self.link(path, &[])
    }

    pub(super) fn word_link(&self, word: &str) -> String {
        self.link("/word", &[("word", word)])
    }

    pub(super) fn pair_link(&self, path: &str, a: &str, b: &str) -> String {
        self.link(path, &[("a", a), ("b", b)])
    }

    pub(super) fn evidence_link(&self, a: &str, b: &str, snapshot: &str) -> String {
        self.link("/edge", &[("a", a), ("b", b), ("snapshot", snapshot)])
    }

    /// To all the words that are like this text, even if it is a word itself.
    pub(super) fn matches_link(&self, text: &str) -> String {
        self.link("/search", &[("q", text), ("all", "true")])
    }

    pub(super) fn community_link(&self, number: &u32) -> String {
        self.link("/community", &[("id", &number.to_string())])
    }

    /// One of the questions about a word's uses.
    pub(super) fn uses_link(&self, path: &str, word: &str) -> String {
        self.link(path, &[("word", word)])
    }

    pub(super) fn documents_link(&self, query: &str) -> String {
        self.link("/documents", &[("q", query)])
    }

    pub(super) fn topic_link(&self, topic: &str) -> String {
        self.link("/topic", &[("name", topic)])
    }

    pub(super) fn document_link(&self, url: &str) -> String {
        self.link("/page", &[("url", url)])
    }
}
