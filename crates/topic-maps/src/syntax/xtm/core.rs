//! The subjects that XTM 1.0 and LTM use in place of the data model's.

use std::sync::LazyLock;

use canon::{Builder, Error, Identity, Locator, TopicId};

pub(in crate::syntax) type Subject = LazyLock<Locator<'static>>;

macro_rules! subjects {
    ($($name:ident = $local:literal),*) => {$(
        pub(in crate::syntax) static $name: Subject =
            LazyLock::new(|| known(concat!("http://www.topicmaps.org/xtm/1.0/core.xtm#", $local)));
    )*};
}

subjects!(
    ASSOCIATION = "association",
    OCCURRENCE = "occurrence",
    CLASS_INSTANCE = "class-instance",
    CLASS = "class",
    INSTANCE = "instance",
    SORT = "sort",
    DISPLAY = "display"
);

/// Ontopia's stand-in for a role's type or player, which the old syntaxes may leave out.
pub(in crate::syntax) fn null_topic(builder: &mut Builder) -> Result<TopicId, Error> {
    let subject = known("http://psi.ontopia.net/xtm/1.0/null-topic");
    builder.topic(Identity::SubjectIdentifier, &subject)
}

fn known(iri: &'static str) -> Locator<'static> {
    Locator::new(iri).expect("the IRI is absolute")
}
