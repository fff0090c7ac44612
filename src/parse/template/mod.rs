//! A site's templates: which parts of its pages are always the same, and which hold the content.
//!
//! `docs/templates.md` explains the method. Nothing here sees a page's text, only its layout.

mod groups;
mod layout;
mod learn;
mod pattern;
mod rules;
mod shape;
mod tree;

pub(crate) use layout::{Layout, Line, Node, Verdict};
pub(crate) use learn::learn;
pub(crate) use rules::{Edit, fit};
pub(crate) use shape::Shape;

#[cfg(test)]
mod tests;
