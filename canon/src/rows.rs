//! How items are stored, before and after merging: rows of numbers that point into tables.

/// A name, an occurrence or a variant.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Characteristic {
    /// A topic, or a variant's name.
    pub(crate) parent: u32,
    /// A topic; unused in a variant.
    pub(crate) r#type: u32,
    pub(crate) scope: u32,
    pub(crate) value: u32,
    /// Unused in a name.
    pub(crate) datatype: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AssociationRow {
    pub(crate) r#type: u32,
    pub(crate) scope: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RoleRow {
    pub(crate) parent: u32,
    pub(crate) r#type: u32,
    pub(crate) player: u32,
}

/// The kinds of item that are not topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ItemKind {
    Map,
    Name,
    Variant,
    Occurrence,
    Association,
    Role,
}

/// An item that is not a topic: its table and its row there.
pub(crate) type Key = (ItemKind, u32);

/// An item identifier or a reifier of an item. Most items have neither, so these are kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Attachment {
    /// A locator or a topic.
    pub(crate) target: u32,
    pub(crate) item: Key,
    pub(crate) origin: u64,
}
