//! Locators that the data model gives a meaning.

macro_rules! locators {
    ($namespace:literal: $($name:ident = $local:literal),* $(,)?) => {$(
        #[doc = concat!("`", $namespace, $local, "`")]
        pub static $name: crate::Locator<'static> = crate::Locator::known(concat!($namespace, $local));
    )*};
}

/// The subject identifiers of the core subjects.
pub mod psi {
    locators!("http://psi.topicmaps.org/iso13250/model/":
        TYPE_INSTANCE = "type-instance",
        TYPE = "type",
        INSTANCE = "instance",
        SUPERTYPE_SUBTYPE = "supertype-subtype",
        SUPERTYPE = "supertype",
        SUBTYPE = "subtype",
        TOPIC_NAME = "topic-name",
        SORT = "sort",
    );

    pub(crate) static ALL: [&crate::Locator<'static>; 8] = [
        &TYPE_INSTANCE,
        &TYPE,
        &INSTANCE,
        &SUPERTYPE_SUBTYPE,
        &SUPERTYPE,
        &SUBTYPE,
        &TOPIC_NAME,
        &SORT,
    ];
}

/// The datatypes that the syntaxes or the canonical form single out.
pub mod xsd {
    locators!("http://www.w3.org/2001/XMLSchema#":
        STRING = "string",
        ANY_URI = "anyURI",
        ANY_TYPE = "anyType",
        INTEGER = "integer",
        DECIMAL = "decimal",
        DATE = "date",
        DATE_TIME = "dateTime",
    );
}
