//! The differences between two maps, whatever their order.

use std::borrow::Cow;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::Differences;
use super::kind::{Kind, Property, Thing};
use super::side::Side;
use super::subjects::Subjects;
use super::words::{self, Owner};
use crate::syntax::cxtm::document::{Identity, Item, ItemKind, Topic, TopicId};

/// Identity comes first, since a mistake there is often the cause of the others.
pub(super) fn compare(sides: [&Side<'_>; 2], subjects: &Subjects, differences: &mut Differences) {
    let mut comparison = Comparison {
        sides,
        differences,
        merging_differs: false,
    };
    let all = || (0..subjects.count).map(|subject| subjects.topics(subject));
    let is_implied = |topics: &[&[TopicId]; 2]| match topics {
        [[topic], []] => sides[0].is_bare_core_topic(*topic),
        [[], [topic]] => sides[1].is_bare_core_topic(*topic),
        _ => false,
    };
    for topics in all().filter(|topics| !is_implied(topics)) {
        comparison.subject(topics);
    }
    comparison.attachments(&Owner::Map, sides.map(|side| &side.document.map));
    for topics in all().filter(|topics| topics.iter().all(|topics| !topics.is_empty())) {
        comparison.statements(topics);
    }
    let associations =
        sides.map(|side| (0..side.document.items(ItemKind::Association).len()).collect());
    comparison.items(&Owner::Map, ItemKind::Association, associations);

    // Core topics, such as the default name type, exist only because statements use them. They are
    // reported only if nothing else differs.
    if comparison.differences.count() == 0 {
        all()
            .filter(is_implied)
            .for_each(|topics| comparison.subject(topics));
    }
}

/// The first side is taken to be right, and the second is described.
struct Comparison<'c> {
    sides: [&'c Side<'c>; 2],
    differences: &'c mut Differences,
    /// Whether topics merged on one side only. The other side then repeats statements, and that is
    /// not reported again.
    merging_differs: bool,
}

impl<'c> Comparison<'c> {
    fn subject(&mut self, topics: [&[TopicId]; 2]) {
        let [expected, found] = self.sides;
        match topics {
            [missing, []] => {
                for &topic in missing {
                    self.differences.add(Kind::Missing(Thing::Topic), |it| {
                        it.at(Owner::Map).expected(expected.topic(topic))
                    });
                }
                return;
            }
            [[], extra] => {
                for &topic in extra {
                    self.differences.add(Kind::Extra(Thing::Topic), |it| {
                        it.at(Owner::Map).found(found.topic(topic))
                    });
                }
                return;
            }
            [[_], [_]] => {}
            [right, wrong] => {
                self.merging_differs = true;
                let kind = match (right, wrong) {
                    ([_], _) => Kind::NotMerged,
                    (_, [_]) => Kind::WronglyMerged,
                    _ => Kind::SharedOutWrongly,
                };
                self.differences.add(kind, |it| {
                    it.expected(expected.topics(right))
                        .found(found.topics(wrong))
                });
            }
        }
        let owner = Owner::Topic(expected, topics[0][0]);
        for identity in Identity::ALL {
            let locators = |side: usize| {
                let document = self.sides[side].document;
                self.topics(side, topics[side])
                    .flat_map(move |topic| document.locators(topic, identity))
            };
            if !locators(0).eq(locators(1)) {
                let locators = [0, 1].map(|side| locators(side).collect());
                self.locators(&owner, identity, locators);
            }
        }
    }

    fn statements(&mut self, topics: [&[TopicId]; 2]) {
        for (which, kind) in [ItemKind::Name, ItemKind::Occurrence]
            .into_iter()
            .enumerate()
        {
            let items = |side: usize| {
                self.topics(side, topics[side])
                    .flat_map(move |topic| topic.statements()[which].1.range())
            };
            let wholes = |side: usize| {
                let of = self.sides[side];
                items(side).map(move |index| of.whole(kind, index))
            };
            if !wholes(0).eq(wholes(1)) {
                let items = [0, 1].map(|side| items(side).collect());
                self.items(&Owner::Topic(self.sides[0], topics[0][0]), kind, items);
            }
        }
    }

    fn items(&mut self, owner: &Owner<'_>, kind: ItemKind, items: [Vec<usize>; 2]) {
        let sides @ [expected, found] = self.sides;
        let (_, unequal) = match_up(&items, |side, index| sides[side].whole(kind, index));
        let (equal, unequal) = match_up(&unequal, |side, index| sides[side].key(kind, index));
        for [right, wrong] in equal {
            let item = Owner::Item {
                side: expected,
                kind,
                index: right,
                owner,
            };
            let pair = [expected.item(kind, right), found.item(kind, wrong)];
            self.attachments(&item, pair);
            if let Some(part) = kind.part() {
                self.items(&item, part, pair.map(|item| item.parts.range().collect()));
            }
        }

        let [(missing, too_few), (extra, repeated)] =
            split_repeats(&items, unequal, |side, index| sides[side].key(kind, index));
        if let Some(property) = self.changed_property(kind, &missing, &extra) {
            self.differences.suspect(Kind::Changed(property));
        }
        // Missing and extra items are listed in turns, so that a changed statement shows as two
        // neighbouring lines.
        for turn in 0..missing.len().max(extra.len()) {
            let (missing, extra) = (missing.get(turn).copied(), extra.get(turn).copied());
            let value = |side: &Side<'c>, index: Option<usize>| {
                side.document.value(side.item(kind, index?))
            };
            if let Some(index) = missing {
                self.missing(Kind::Missing, owner, (kind, index), value(found, extra));
            }
            if let Some(index) = extra {
                self.extra(Kind::Extra, owner, (kind, index), value(expected, missing));
            }
        }
        if !self.merging_differs {
            for index in too_few {
                self.missing(Kind::MissingSecond, owner, (kind, index), None);
            }
            for index in repeated {
                self.extra(Kind::Duplicate, owner, (kind, index), None);
            }
        }
    }

    /// The one property in which a missing statement differs from an extra one, if there is such a pair.
    fn changed_property(
        &self,
        kind: ItemKind,
        missing: &[usize],
        extra: &[usize],
    ) -> Option<Property> {
        if missing.is_empty() || extra.is_empty() {
            return None;
        }
        let [expected, found] = self.sides;
        Property::ALL.into_iter().find(|&property| {
            let keys = missing
                .iter()
                .map(|&it| expected.key_without(kind, it, property));
            let keys = HashSet::from_iter(keys);
            extra
                .iter()
                .any(|&it| keys.contains(&found.key_without(kind, it, property)))
        })
    }

    /// Reports an item of the expected map. `other` is a value to tell the item's own from.
    fn missing(
        &mut self,
        how: fn(Thing) -> Kind,
        owner: &Owner<'_>,
        (kind, index): (ItemKind, usize),
        other: Option<&str>,
    ) {
        let side = self.sides[0];
        self.differences.add(how(side.thing(kind, index)), |it| {
            let (owner, item) = side.owner_and_item(owner, kind, index, other);
            it.at(owner).expected(item)
        });
    }

    /// Like [`Self::missing`], for an item of the map that was found.
    fn extra(
        &mut self,
        how: fn(Thing) -> Kind,
        owner: &Owner<'_>,
        (kind, index): (ItemKind, usize),
        other: Option<&str>,
    ) {
        let side = self.sides[1];
        self.differences.add(how(side.thing(kind, index)), |it| {
            let (owner, item) = side.owner_and_item(owner, kind, index, other);
            it.at(owner).found(item)
        });
    }

    /// Compares the reifiers and the item identifiers, which take no part in equality.
    fn attachments(&mut self, owner: &Owner<'_>, [right, wrong]: [&Item; 2]) {
        let [expected, found] = self.sides;
        match (right.reifier, wrong.reifier) {
            (None, None) => {}
            (Some(right), Some(wrong)) if expected.subject(right) == found.subject(wrong) => {}
            (Some(right), Some(wrong)) => self.differences.add(Kind::WrongReifier, |it| {
                it.at(owner)
                    .expected(expected.topic(right))
                    .found(found.topic(wrong))
            }),
            (Some(right), None) => self.differences.add(Kind::Missing(Thing::Reifier), |it| {
                it.at(owner).expected(expected.topic(right))
            }),
            (None, Some(wrong)) => self.differences.add(Kind::Extra(Thing::Reifier), |it| {
                it.at(owner).found(found.topic(wrong))
            }),
        }
        let locators = [(expected, right), (found, wrong)]
            .map(|(side, item)| side.document.texts(item.item_identifiers).iter().collect());
        self.locators(owner, Identity::ItemIdentifier, locators);
    }

    fn locators(
        &mut self,
        owner: &Owner<'_>,
        identity: Identity,
        locators: [Vec<&Cow<'_, str>>; 2],
    ) {
        let (_, unequal) = match_up(&locators, |_, locator| locator);
        let [(missing, too_few), (extra, repeated)] =
            split_repeats(&locators, unequal, |_, locator| locator);
        if let ([right], [wrong]) = (&missing[..], &extra[..]) {
            return self.differences.add(Kind::WrongIdentifier(identity), |it| {
                it.at(owner)
                    .expected(words::locator(right, Some(wrong)))
                    .found(words::locator(wrong, Some(right)))
            });
        }
        let thing = Thing::Identifier(identity);
        let mut lists = vec![(Kind::Missing(thing), missing), (Kind::Extra(thing), extra)];
        if !self.merging_differs {
            lists.push((Kind::MissingSecond(thing), too_few));
            lists.push((Kind::Duplicate(thing), repeated));
        }
        for (kind, locators) in lists {
            for locator in locators {
                self.differences.add(kind, |it| match kind {
                    Kind::Missing(_) | Kind::MissingSecond(_) => {
                        it.at(owner).expected(words::locator(locator, None))
                    }
                    _ => it.at(owner).found(words::locator(locator, None)),
                });
            }
        }
    }

    fn topics<'t>(
        &self,
        side: usize,
        ids: &'t [TopicId],
    ) -> impl Iterator<Item = &'c Topic> + use<'c, 't> {
        let topics = &self.sides[side].document.topics;
        ids.iter().map(move |&id| &topics[id as usize])
    }
}

/// The pairs with equal keys, one from each list, and what is left of each. Order is kept.
fn match_up<T: Copy, K: Hash + Eq>(
    lists: &[Vec<T>; 2],
    key: impl Fn(usize, T) -> K,
) -> (Vec<[T; 2]>, [Vec<T>; 2]) {
    // For each key the first free position in the second list, and for each position the next.
    let mut first = HashMap::with_capacity_and_hasher(lists[1].len(), Default::default());
    let mut next = vec![None; lists[1].len()];
    for (position, &member) in lists[1].iter().enumerate().rev() {
        next[position] = first
            .insert(key(1, member), Some(position as u32))
            .flatten();
    }
    let mut others: Vec<_> = lists[1].iter().copied().map(Some).collect();
    let (mut pairs, mut left) = (Vec::new(), Vec::new());
    for &member in &lists[0] {
        let other = first.get_mut(&key(0, member)).and_then(|free| {
            let position = (*free)? as usize;
            *free = next[position];
            others[position].take()
        });
        match other {
            Some(other) => pairs.push([member, other]),
            None => left.push(member),
        }
    }
    (pairs, [left, others.into_iter().flatten().collect()])
}

/// Splits what is left of each list into what the other list does not have at all, and what it
/// has fewer times.
fn split_repeats<T: Copy, K: Hash + Eq>(
    lists: &[Vec<T>; 2],
    left: [Vec<T>; 2],
    key: impl Fn(usize, T) -> K,
) -> [(Vec<T>, Vec<T>); 2] {
    [0, 1].map(|side| {
        let mut absent: HashSet<_> = left[side].iter().map(|&member| key(side, member)).collect();
        for &other in &lists[1 - side] {
            if absent.is_empty() {
                break;
            }
            absent.remove(&key(1 - side, other));
        }
        left[side]
            .iter()
            .partition(|&&member| absent.contains(&key(side, member)))
    })
}
