//! The differences between two documents that hold the same map.

use super::Differences;
use super::kind::{Kind, Sorted, Thing};
use super::side::Side;
use super::words::{self, Owner};
use crate::syntax::cxtm::document::{Identity, Item, ItemKind, RolePlayed, Span, TopicId};

pub(super) fn compare(sides: [&Side<'_>; 2], differences: &mut Differences) {
    let mut order = Order { sides, differences };
    let all = sides.map(|side| (0..side.document.topics.len() as TopicId).collect::<Vec<_>>());
    // Everything else is sorted by the numbers of topics, so it is compared only if the topics are
    // in order.
    if !order.topics(&Owner::Map, Sorted::All(Thing::Topic), [&all[0], &all[1]]) {
        return;
    }
    let [expected, found] = sides.map(|side| side.document);
    order.locators(
        &Owner::Map,
        Identity::ItemIdentifier,
        [&expected.map, &found.map].map(|map| map.item_identifiers),
    );
    for ((right, wrong), id) in expected.topics.iter().zip(&found.topics).zip(0..) {
        let owner = Owner::Topic(sides[0], id);
        for identity in Identity::ALL {
            order.locators(
                &owner,
                identity,
                [right, wrong].map(|topic| topic.identities[identity as usize]),
            );
        }
        for ((kind, right), (_, wrong)) in right.statements().into_iter().zip(wrong.statements()) {
            order.items(&owner, kind, [right.range(), wrong.range()]);
        }
    }
    let before = order.differences.count();
    order.items(
        &Owner::Map,
        ItemKind::Association,
        [expected, found].map(|side| 0..side.items(ItemKind::Association).len()),
    );
    // `rolePlayed` is sorted by the numbers of associations and roles, so it is compared only if
    // those are in order.
    if order.differences.count() == before {
        for ((right, wrong), id) in expected.topics.iter().zip(&found.topics).zip(0..) {
            order.roles_played(
                id,
                [expected.roles_played(right), found.roles_played(wrong)],
            );
        }
    }
}

struct Order<'c> {
    sides: [&'c Side<'c>; 2],
    differences: &'c mut Differences,
}

impl Order<'_> {
    /// Whether the topics are in order.
    fn topics(&mut self, owner: &Owner<'_>, what: Sorted, [right, wrong]: [&[TopicId]; 2]) -> bool {
        let [expected, found] = self.sides;
        let mut pairs = right.iter().zip(wrong);
        let swapped =
            pairs.find(|&(&right, &wrong)| expected.subject(right) != found.subject(wrong));
        if let Some((&right, &wrong)) = swapped {
            self.report(owner, what, || [expected.topic(right), found.topic(wrong)]);
        }
        swapped.is_none()
    }

    fn locators(&mut self, owner: &Owner<'_>, identity: Identity, spans: [Span; 2]) {
        let [right, wrong] = [0, 1].map(|side| self.sides[side].document.texts(spans[side]));
        if let Some((right, wrong)) = right
            .iter()
            .zip(wrong)
            .find(|(right, wrong)| right != wrong)
        {
            let pair = || {
                [
                    words::locator(right, Some(wrong)),
                    words::locator(wrong, Some(right)),
                ]
            };
            self.report(owner, Sorted::All(Thing::Identifier(identity)), pair);
        }
    }

    fn items(
        &mut self,
        owner: &Owner<'_>,
        kind: ItemKind,
        [right, wrong]: [std::ops::Range<usize>; 2],
    ) {
        let [expected, found] = self.sides;
        for (right, wrong) in right.zip(wrong) {
            if expected.whole(kind, right) != found.whole(kind, wrong) {
                let pair = || {
                    [
                        expected.statement(kind, right, None),
                        found.statement(kind, wrong, None),
                    ]
                };
                return self.report(owner, Sorted::All(Thing::Item(kind)), pair);
            }
            let item = Owner::Item {
                side: expected,
                kind,
                index: right,
                owner,
            };
            self.within(
                &item,
                kind,
                [expected.item(kind, right), found.item(kind, wrong)],
            );
        }
    }

    fn within(&mut self, owner: &Owner<'_>, kind: ItemKind, items: [&Item; 2]) {
        self.topics(
            owner,
            Sorted::Themes,
            [0, 1].map(|side| self.sides[side].document.themes(items[side])),
        );
        if let Some(part) = kind.part() {
            self.items(owner, part, items.map(|item| item.parts.range()));
        }
        self.locators(
            owner,
            Identity::ItemIdentifier,
            items.map(|item| item.item_identifiers),
        );
    }

    fn roles_played(&mut self, topic: TopicId, [right, wrong]: [&[RolePlayed]; 2]) {
        if right == wrong {
            return;
        }
        let expected = self.sides[0];
        let sorted = |played: &[RolePlayed]| {
            let mut played: Vec<_> = played
                .iter()
                .map(|played| (played.association, played.role))
                .collect();
            played.sort_unstable();
            played
        };
        let role = |played: &RolePlayed| match expected.document.role(*played) {
            Some((association, role)) => format!(
                "{} in {}",
                expected.statement(ItemKind::Role, role, None),
                expected.statement(ItemKind::Association, association, None)
            ),
            None => format!("association.{}.role.{}", played.association, played.role),
        };
        let owner = Owner::Topic(expected, topic);
        match right
            .iter()
            .zip(wrong)
            .find(|(right, wrong)| right != wrong)
        {
            Some((first, second)) if sorted(right) == sorted(wrong) => {
                self.report(&owner, Sorted::RolesPlayed, || [role(first), role(second)]);
            }
            _ => self
                .differences
                .add(Kind::RolesPlayed, |it| it.at(owner.short())),
        }
    }

    fn report(&mut self, owner: &Owner<'_>, what: Sorted, pair: impl FnOnce() -> [String; 2]) {
        self.differences.add(Kind::Order(what), |it| {
            let [first, second] = pair();
            match owner {
                Owner::Map => it.expected(first).found(second),
                _ => it.at(owner.short()).expected(first).found(second),
            }
        });
    }
}
