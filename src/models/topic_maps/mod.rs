//! Topic Maps.

pub(crate) mod explain;
pub(crate) mod generate;
pub mod syntax;
pub mod tmcl;
