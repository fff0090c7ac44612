//! Rows as something to look at or take away: printed tables, drawings, the explorer and exports.

pub(crate) mod draw;
pub(crate) mod export;
pub(crate) mod output;
pub(crate) mod serve;
