//! What a dictionary, a paradigm or the corpus proposes for a form.

/// One way to read a form.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Analysis {
    pub(super) lemma: String,
    /// Forms go together only within one. Of equals, the lower wins.
    pub(super) paradigm: usize,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// The lemma is a word, even if the corpus has this form alone.
    Sure,
    /// It is the form without a clitic, and a word if two forms lead to it.
    Bare,
    /// It is a word if the corpus has it.
    Likely,
    /// A dictionary has it as another word, so the corpus must use it often.
    Guess,
    /// It only names a group of forms.
    Stem,
}
