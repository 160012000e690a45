//! What makes a merged map invalid.

use crate::rows::{Attachment, ItemKind};
use crate::tables::NONE;
use crate::{Builder, Error, ErrorKind, Identity, TopicMap};

/// `variants` and `associations` give the row in `map` of each recorded one.
pub(super) fn check(
    map: &TopicMap,
    recorded: &Builder,
    variants: &[u32],
    associations: &[u32],
) -> Result<(), Error> {
    if let Some(topic) = map.topics().find(|topic| {
        Identity::ALL
            .iter()
            .all(|&identity| topic.identifiers(identity).len() == 0)
    }) {
        let declaration = recorded
            .declared
            .iter()
            .find(|&&(id, _)| map.topic_of_id[id as usize] as usize == topic.index());
        let named = topic
            .names()
            .next()
            .map(|name| format!("the topic named {:?}", name.value()));
        let message = format!(
            "{} has no item identifier, subject identifier or subject locator",
            named.as_deref().unwrap_or("a topic")
        );
        return Err(Error::new(
            ErrorKind::TopicWithoutIdentity,
            declaration.map_or(0, |&(_, origin)| origin),
            message,
        ));
    }

    for (&id, &origin) in associations.iter().zip(&recorded.association_origins) {
        if map.roles.get(id).is_empty() {
            let message = format!("{} has no roles", map.item((ItemKind::Association, id)));
            return Err(Error::new(
                ErrorKind::AssociationWithoutRoles,
                origin,
                message,
            ));
        }
    }

    for (&id, &origin) in variants.iter().zip(&recorded.variant_origins) {
        let variant = map.variants.items[id as usize];
        if variant.scope == map.names.items[variant.parent as usize].scope {
            let message = format!(
                "{} must have a theme that its name does not have",
                map.item((ItemKind::Variant, id))
            );
            return Err(Error::new(ErrorKind::VariantScope, origin, message));
        }
    }

    let shared = |attachment: &Attachment, other: &dyn std::fmt::Display| {
        let (locator, item) = (
            map.locators.get(attachment.target),
            map.item(attachment.item),
        );
        let message = format!(
            "the item identifier <{locator}> belongs to two different items: {other} and {item}"
        );
        Error::new(ErrorKind::SharedItemIdentifier, attachment.origin, message)
    };
    for attachment in &recorded.item_identifiers {
        let topic = map.owners[attachment.target as usize][Identity::ItemIdentifier as usize];
        if topic != NONE {
            return Err(shared(
                attachment,
                &format_args!("the topic {}", map.topic_at(topic)),
            ));
        }
    }
    if let Some((first, second)) = clash(&recorded.item_identifiers) {
        return Err(shared(second, &map.item(first.item)));
    }

    if let Some((first, second)) = clash(&recorded.reifiers) {
        let (topic, one, other) = (
            map.topic_at(first.target),
            map.item(first.item),
            map.item(second.item),
        );
        let message = format!("the topic {topic} reifies two different items: {one} and {other}");
        return Err(Error::new(ErrorKind::SharedReifier, second.origin, message));
    }
    Ok(())
}

/// Finds two attachments with the same target, and returns the earlier one first. The list must be
/// sorted and free of repeats.
fn clash(attachments: &[Attachment]) -> Option<(&Attachment, &Attachment)> {
    let [a, b] = attachments
        .array_windows()
        .find(|[a, b]| a.target == b.target)?;
    Some(if a.origin <= b.origin { (a, b) } else { (b, a) })
}
