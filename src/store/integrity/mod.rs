//! How damage is noticed: checksums in each file, a reader that verifies them, and the error that names the file.

pub(crate) mod checksums;
mod damage;
pub(crate) mod json;
mod verified;

pub(crate) use damage::{Damage, Flaw, again_if_gone, is_gone};
pub(super) use verified::Verified;
