//! Naming items in messages.

use std::fmt::{self, Display, Formatter};

use super::{Item, Topic};
use crate::Identity;

/// How many identifiers or roles are shown, of what may be thousands.
const SHOWN: usize = 3;

impl Display for Topic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let identifiers = Identity::ALL
            .into_iter()
            .flat_map(|identity| self.identifiers(identity));
        list(f, " = ", identifiers, |f, locator| write!(f, "<{locator}>"))
    }
}

impl Display for Item<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Map => f.write_str("the map"),
            Self::Name(name) => write!(f, "the name {:?} of {}", name.value(), name.parent()),
            Self::Variant(variant) => write!(
                f,
                "the variant {:?} of {}",
                variant.value(),
                Self::Name(variant.parent())
            ),
            Self::Occurrence(occurrence) => {
                write!(
                    f,
                    "the {} occurrence {:?} of {}",
                    occurrence.r#type(),
                    occurrence.value(),
                    occurrence.parent()
                )
            }
            Self::Association(association) => {
                write!(f, "the association {}(", association.r#type())?;
                list(f, ", ", association.roles(), |f, role| {
                    write!(f, "{}: {}", role.r#type(), role.player())
                })?;
                f.write_str(")")
            }
            Self::Role(role) => write!(
                f,
                "the role {}: {} in {}",
                role.r#type(),
                role.player(),
                Self::Association(role.parent())
            ),
        }
    }
}

fn list<T>(
    f: &mut Formatter<'_>,
    separator: &str,
    members: impl Iterator<Item = T>,
    show: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    for (position, member) in members.enumerate() {
        f.write_str(if position == 0 { "" } else { separator })?;
        if position == SHOWN {
            return f.write_str("…");
        }
        show(f, member)?;
    }
    Ok(())
}
