//! The bytes of each element.

use std::borrow::Cow;

use super::Canonical;
use super::normalize::{Normalizer, nfc};
use super::order::Order;
use crate::TopicMap;
use crate::rows::{ItemKind, Key};
use crate::scan::any_byte;

pub(super) struct Renderer<'a> {
    map: &'a TopicMap,
    normalizer: &'a Normalizer,
    order: &'a Order<'a>,
    out: Vec<u8>,
    /// These lists are reused from topic to topic, to save allocations.
    sibling_buffers: Vec<Vec<(Cow<'a, str>, u32)>>,
    roles_played: Vec<[u32; 3]>,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(canonical: &'a Canonical<'_>, out: Vec<u8>) -> Self {
        let Canonical {
            map,
            normalizer,
            order,
        } = canonical;
        Self {
            map,
            normalizer,
            order,
            out,
            sibling_buffers: Vec::new(),
            roles_played: Vec::new(),
        }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.out
    }

    pub(super) fn start_map(&mut self) {
        self.raw("<topicMap");
        self.end_start_tag((ItemKind::Map, 0));
        self.item_identifiers((ItemKind::Map, 0));
    }

    pub(super) fn end_map(&mut self) {
        self.raw("</topicMap>\n");
    }

    pub(super) fn topic(&mut self, number: u32) {
        let (order, id) = (self.order, self.order.topics[number as usize - 1]);
        self.number("<topic number=\"", number, "\">\n");
        for (group, element) in
            (id * 3..).zip(["subjectIdentifiers", "subjectLocators", "itemIdentifiers"])
        {
            self.locators(element, order.identifiers.get(group));
        }
        self.characteristics(ItemKind::Name, id);
        self.characteristics(ItemKind::Occurrence, id);

        // Roles are ordered by player, type and association, and here all have the same player.
        let mut played = std::mem::take(&mut self.roles_played);
        played.extend_from_slice(order.roles_played.get(number - 1));
        played.sort_unstable();
        for [_, association, role] in played.drain(..) {
            self.number("<rolePlayed ref=\"association.", association, "");
            self.number(".role.", role, "\"></rolePlayed>\n");
        }
        self.roles_played = played;
        self.raw("</topic>\n");
    }

    pub(super) fn association(&mut self, number: u32) {
        let (order, (id, row)) = (self.order, self.order.associations[number as usize - 1]);
        self.number("<association number=\"", number, "\"");
        self.end_start_tag((ItemKind::Association, id));
        self.r#type(order.numbers[row.r#type as usize]);
        for (number, role) in (1..).zip(order.roles.get(number - 1)) {
            self.number("<role number=\"", number, "\"");
            self.end_start_tag((ItemKind::Role, role.id));
            self.number("<player topicref=\"", role.player, "\"></player>\n");
            self.r#type(role.r#type);
            self.item_identifiers((ItemKind::Role, role.id));
            self.raw("</role>\n");
        }
        self.scope(row.scope);
        self.item_identifiers((ItemKind::Association, id));
        self.raw("</association>\n");
    }

    /// Writes a parent's names, occurrences or variants. They are sorted by value, datatype, type
    /// and scope, as far as their kind has these.
    fn characteristics(&mut self, kind: ItemKind, parent: u32) {
        let Self {
            map,
            normalizer,
            order,
            ..
        } = *self;
        let (table, start, end) = match kind {
            ItemKind::Name => (&map.names, "<name number=\"", "</name>\n"),
            ItemKind::Variant => (&map.variants, "<variant number=\"", "</variant>\n"),
            _ => (&map.occurrences, "<occurrence number=\"", "</occurrence>\n"),
        };
        if table.get(parent).is_empty() {
            return;
        }
        let row = |id: u32| table.items[id as usize];
        let stored = |id: u32| map.values.get(row(id).value);
        let datatype =
            |id: u32| (kind != ItemKind::Name).then(|| normalizer.datatype(row(id).datatype));
        let r#type =
            |id: u32| (kind != ItemKind::Variant).then(|| order.numbers[row(id).r#type as usize]);
        let written = |id: u32| {
            if kind == ItemKind::Name {
                nfc(stored(id))
            } else {
                normalizer.value(stored(id), row(id).datatype)
            }
        };
        // Distinct items can be written alike ("01" and "1"), and the standard does not order them.
        let unnormalised = |id: u32| {
            (
                stored(id),
                (kind != ItemKind::Name).then(|| map.datatypes.get(row(id).datatype)),
            )
        };

        let mut siblings = self.sibling_buffers.pop().unwrap_or_default();
        siblings.extend(table.range(parent).map(|id| (written(id), id)));
        siblings.sort_unstable_by(|&(ref a_value, a), &(ref b_value, b)| {
            a_value
                .cmp(b_value)
                .then_with(|| (datatype(a), r#type(a)).cmp(&(datatype(b), r#type(b))))
                .then_with(|| order.compare_scopes(row(a).scope, row(b).scope))
                .then_with(|| unnormalised(a).cmp(&unnormalised(b)))
        });
        for (number, (value, id)) in (1..).zip(siblings.drain(..)) {
            self.number(start, number, "\"");
            self.end_start_tag((kind, id));
            self.text("<value>", &value, "</value>\n");
            if let Some(datatype) = datatype(id) {
                self.text("<datatype>", datatype, "</datatype>\n");
            }
            if let Some(number) = r#type(id) {
                self.r#type(number);
            }
            self.scope(row(id).scope);
            if kind == ItemKind::Name {
                self.characteristics(ItemKind::Variant, id);
            }
            self.item_identifiers((kind, id));
            self.raw(end);
        }
        self.sibling_buffers.push(siblings);
    }

    fn end_start_tag(&mut self, item: Key) {
        if let Some(reifier) = self.map.reifier_of(item) {
            self.number(" reifier=\"", self.order.numbers[reifier.index()], "\"");
        }
        self.raw(">\n");
    }

    fn r#type(&mut self, number: u32) {
        self.number("<type topicref=\"", number, "\"></type>\n");
    }

    fn scope(&mut self, scope: u32) {
        let themes = self.order.scopes.get(scope);
        if !themes.is_empty() {
            self.raw("<scope>\n");
            themes.iter().for_each(|&theme| {
                self.number("<scopingTopic topicref=\"", theme, "\"></scopingTopic>\n")
            });
            self.raw("</scope>\n");
        }
    }

    fn item_identifiers(&mut self, item: Key) {
        let locators = self.map.item_identifiers_of(item);
        if locators.len() > 0 {
            let mut locators: Vec<_> = locators
                .map(|locator| self.normalizer.locator(locator))
                .collect();
            locators.sort_unstable();
            self.locators("itemIdentifiers", &locators);
        }
    }

    fn locators(&mut self, element: &str, locators: &[Cow<'_, str>]) {
        if !locators.is_empty() {
            ["<", element, ">\n"]
                .into_iter()
                .for_each(|part| self.raw(part));
            locators
                .iter()
                .for_each(|locator| self.text("<locator>", locator, "</locator>\n"));
            ["</", element, ">\n"]
                .into_iter()
                .for_each(|part| self.raw(part));
        }
    }

    #[inline(always)]
    fn text(&mut self, before: &str, text: &str, after: &str) {
        self.raw(before);
        match any_byte(text, is_escaped) {
            true => self.escaped(text),
            false => self.raw(text),
        }
        self.raw(after);
    }

    fn escaped(&mut self, mut text: &str) {
        while let Some(at) = text.bytes().position(is_escaped) {
            self.raw(&text[..at]);
            self.raw(match text.as_bytes()[at] {
                b'&' => "&amp;",
                b'<' => "&lt;",
                b'>' => "&gt;",
                _ => "&#xD;",
            });
            text = &text[at + 1..];
        }
        self.raw(text);
    }

    // Inlined so that the lengths of the literals are known and they are copied without a call.
    #[inline(always)]
    fn number(&mut self, before: &str, number: u32, after: &str) {
        self.raw(before);
        self.raw(itoa::Buffer::new().format(number));
        self.raw(after);
    }

    #[inline(always)]
    fn raw(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }
}

/// CXTM escapes only these four. Characters that XML forbids are written as they are.
fn is_escaped(byte: u8) -> bool {
    (byte == b'&') | (byte == b'<') | (byte == b'>') | (byte == b'\r')
}
