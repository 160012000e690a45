//! The models.

pub(crate) mod topic_maps;
pub(crate) mod value;
