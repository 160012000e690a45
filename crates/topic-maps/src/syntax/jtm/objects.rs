//! The members of JTM's objects. Strings stay raw until they are used: a raw value is a slice of
//! the document, and so tells its own position.

use serde::{Deserialize, Deserializer};

use super::json::{Object, Raw};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Map<'a> {
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Topic<'a> {
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) subject_identifiers: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) subject_locators: Vec<Raw<'a>>,
    pub(super) instance_of: Option<Vec<Raw<'a>>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) names: Vec<Object<Name<'a>>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) occurrences: Vec<Object<Occurrence<'a>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Name<'a> {
    pub(super) value: Raw<'a>,
    pub(super) r#type: Option<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) scope: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) variants: Vec<Object<Variant<'a>>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Variant<'a> {
    pub(super) value: Raw<'a>,
    pub(super) datatype: Option<Raw<'a>>,
    pub(super) scope: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Occurrence<'a> {
    pub(super) value: Raw<'a>,
    pub(super) r#type: Raw<'a>,
    pub(super) datatype: Option<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) scope: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Association<'a> {
    pub(super) r#type: Raw<'a>,
    pub(super) roles: Vec<Object<Role<'a>>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) scope: Vec<Raw<'a>>,
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "'de: 'a"))]
pub(super) struct Role<'a> {
    pub(super) r#type: Raw<'a>,
    pub(super) player: Raw<'a>,
    #[serde(default, deserialize_with = "list")]
    pub(super) item_identifiers: Vec<Raw<'a>>,
    pub(super) reifier: Option<Raw<'a>>,
}

/// A list that is `null` counts as absent. Whether that is allowed is judged for the whole document.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(json: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}
