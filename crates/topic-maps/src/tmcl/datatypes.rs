//! How the built-in datatypes of XML Schema derive from one another.

pub(super) const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

/// Whether `datatype` is `ancestor` or is derived from it.
pub(super) fn derives(datatype: &str, ancestor: &str) -> bool {
    match (datatype.strip_prefix(XSD), ancestor.strip_prefix(XSD)) {
        (_, Some("anyType")) => true,
        (Some(name), Some("anySimpleType")) => name != "anyType",
        (Some(name), Some(ancestor)) => {
            std::iter::successors(Some(name), |name| base(name)).any(|name| name == ancestor)
        }
        _ => datatype == ancestor,
    }
}

pub(super) fn label(datatype: &str) -> String {
    match datatype.strip_prefix(XSD) {
        Some(name) => format!("xsd:{name}"),
        None => format!("<{datatype}>"),
    }
}

/// The datatype that `name` restricts, unless it is primitive.
fn base(name: &str) -> Option<&'static str> {
    Some(match name {
        "normalizedString" => "string",
        "token" => "normalizedString",
        "language" | "Name" | "NMTOKEN" => "token",
        "NCName" => "Name",
        "ID" | "IDREF" | "ENTITY" => "NCName",
        "integer" => "decimal",
        "nonPositiveInteger" | "nonNegativeInteger" | "long" => "integer",
        "negativeInteger" => "nonPositiveInteger",
        "int" => "long",
        "short" => "int",
        "byte" => "short",
        "positiveInteger" | "unsignedLong" => "nonNegativeInteger",
        "unsignedInt" => "unsignedLong",
        "unsignedShort" => "unsignedInt",
        "unsignedByte" => "unsignedShort",
        _ => return None,
    })
}
