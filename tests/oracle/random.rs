//! Small random maps drawn from so few identities and values that merges, duplicates, ties and
//! broken constraints are common.

use cxtm::canon::unmerged::Unmerged;
use cxtm::canon::{Builder, Error, Identity, ItemId, Locator, TopicId};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::second::Input;

pub const BASE: &str = "file:///maps/random/m.xtm";

const LOCATORS: &[&str] = &[
    "file:///maps/random/m.xtm#a",
    "file:///maps/random/m.xtm#B",
    "file:///maps/random/m.xtm#t10",
    "file:///maps/random/m.xtm#t2",
    "file:///maps/random/m.xtm",
    "file:///maps/random/b.xtm#a",
    "file:///maps/other/p.png",
    "file:///elsewhere",
    "http://example.org/a",
    "http://example.org/A",
    "http://example.org/a/",
    "http://example.org/?a&b",
    "http://example.org/e\u{301}",
    "http://example.org/f",
    "http://example.org/\u{FF21}",
    "http://example.org/\u{10400}",
    "http://psi.topicmaps.org/iso13250/model/topic-name",
    "urn:example:a",
];
const STRINGS: &[&str] = &[
    "",
    "a",
    "A",
    "a ",
    "f",
    "<>&\"",
    "1",
    "\r\n\t",
    "e\u{301}",
    "\u{E9}",
    "\u{FB01}",
    "\u{10400}",
];
const NUMBERS: &[&str] = &[
    "1",
    "01",
    "+1",
    "-0",
    "10",
    "9",
    " 7\n",
    "-.50",
    "3.",
    "-0.00",
    ".",
    "-",
    "",
    "1e3",
    "+-1",
    "1.2.3",
    "0123456789012345678901234567890",
    "0123456789012345678901234567890.10",
];
/// Names in XML Schema. The empty one stands for a datatype under the base, which is written whole.
const DATATYPES: &[(&str, &[&str])] = &[
    ("string", STRINGS),
    ("string", &["a", "1"]),
    ("token", &["a", "1"]),
    ("anyURI", LOCATORS),
    ("integer", NUMBERS),
    ("decimal", NUMBERS),
    ("int", &["01"]),
    ("boolean", &["1", "true"]),
    ("", &["a", "1"]),
];
const IDENTITIES: [Identity; 3] = [
    Identity::SubjectIdentifier,
    Identity::SubjectLocator,
    Identity::ItemIdentifier,
];

pub fn map(seed: u64) -> Result<Builder, Error> {
    let mut draw = Draw {
        random: ChaCha8Rng::seed_from_u64(seed),
        map: Builder::new(),
        topics: Vec::new(),
        serial: 0,
    };
    for _ in 0..=draw.below(6) {
        draw.declare_topic()?;
    }
    draw.decorate(draw.map.map())?;
    if draw.below(10) == 0 {
        draw.cascade()?;
    }
    for _ in 0..draw.below(16) {
        // The same seed gives a statement again, and the rest of the map a fresh start.
        let (statement, rest) = (draw.random.next_u64(), draw.random.next_u64());
        for repeat in 0..=draw.below(2) {
            draw.random = ChaCha8Rng::seed_from_u64(statement);
            draw.statement(repeat)?;
        }
        draw.random = ChaCha8Rng::seed_from_u64(rest);
    }
    Ok(draw.map)
}

pub fn input(map: &Builder) -> Input {
    Input {
        statements: Unmerged::of(map),
        reifiers_of_merged_maps: Vec::new(),
        base: BASE.to_owned(),
    }
}

struct Draw {
    random: ChaCha8Rng,
    map: Builder,
    topics: Vec<TopicId>,
    serial: usize,
}

impl Draw {
    fn declare_topic(&mut self) -> Result<(), Error> {
        let topic = self.map.new_topic()?;
        for _ in 0..=self.below(3) {
            let (identity, locator) = (self.pick(&IDENTITIES), self.pick(LOCATORS));
            self.map
                .add_identity(topic, identity, &locator_of(locator))?;
        }
        self.topics.push(topic);
        Ok(())
    }

    fn statement(&mut self, repeat: usize) -> Result<(), Error> {
        let (parent, r#type, scope) = (self.topic(), self.topic(), self.scope());
        match self.below(3) {
            0 => {
                let (value, is_typed) = (self.pick(STRINGS), self.below(2) == 0);
                let name = self
                    .map
                    .name(parent, is_typed.then_some(r#type), value, &scope)?;
                for _ in 0..self.below(3) {
                    let ((value, datatype), mut themes) = (self.typed_value(), self.scope());
                    if self.below(12) > 0 {
                        themes.push(
                            self.map.topic(
                                Identity::SubjectIdentifier,
                                &locator_of("urn:example:sort"),
                            )?,
                        );
                    }
                    let variant = self.map.variant(name, value, &datatype, &themes)?;
                    self.decorate(variant)?;
                }
                self.decorate(name.into())
            }
            1 => {
                let (value, datatype) = self.typed_value();
                let occurrence = self
                    .map
                    .occurrence(parent, r#type, value, &datatype, &scope)?;
                self.decorate(occurrence)
            }
            _ => {
                let association = self.map.association(r#type, &scope)?;
                let mut roles: Vec<_> = (0..=self.below(3))
                    .map(|_| (self.topic(), self.topic()))
                    .collect();
                roles.rotate_left(repeat);
                for (r#type, player) in roles {
                    let role = self.map.role(association, r#type, player)?;
                    self.decorate(role)?;
                }
                self.decorate(association.into())
            }
        }
    }

    /// Pairs of associations, each equal only once the reifiers of the pair before have merged.
    fn cascade(&mut self) -> Result<(), Error> {
        let r#type = self.topic();
        let mut players = [self.topic(); 2];
        for _ in 0..self.below(7) {
            for player in &mut players {
                let association = self.map.association(r#type, &[])?;
                self.map.role(association, r#type, *player)?;
                *player = self.new_reifier(association.into())?;
            }
        }
        Ok(())
    }

    /// Perhaps gives `item` an item identifier or a reifier: mostly new ones, which keep the map valid.
    fn decorate(&mut self, item: ItemId) -> Result<(), Error> {
        // Moved by the serial number, so that a repeated statement is not decorated as the first was.
        match (self.below(60) + 13 * self.serial) % 60 {
            0 => {
                let locator = locator_of(self.pick(LOCATORS));
                self.map.add_item_identifier(item, &locator)
            }
            1 => {
                let reifier = self.topic();
                self.map.reify(item, reifier)
            }
            2..12 => {
                let locator = self.new_locator();
                self.map.add_item_identifier(item, &locator)
            }
            12..32 => self.new_reifier(item).map(drop),
            _ => Ok(()),
        }
    }

    fn new_reifier(&mut self, item: ItemId) -> Result<TopicId, Error> {
        let locator = self.new_locator();
        let reifier = self.map.topic(Identity::ItemIdentifier, &locator)?;
        self.topics.push(reifier);
        self.map.reify(item, reifier)?;
        Ok(reifier)
    }

    fn new_locator(&mut self) -> Locator<'static> {
        self.serial += 1;
        locator_of(&format!("{BASE}#item{}", self.serial))
    }

    fn typed_value(&mut self) -> (&'static str, Locator<'static>) {
        let (datatype, values) = self.pick(DATATYPES);
        let document = if datatype.is_empty() {
            BASE
        } else {
            "http://www.w3.org/2001/XMLSchema"
        };
        (
            self.pick(values),
            locator_of(&format!("{document}#{datatype}")),
        )
    }

    fn scope(&mut self) -> Vec<TopicId> {
        (0..self.below(5).saturating_sub(1))
            .map(|_| self.topic())
            .collect()
    }

    /// One of the first two or last two topics. A repeated statement thus often differs from the
    /// first only in reifiers that will merge, which makes cascades.
    fn topic(&mut self) -> TopicId {
        let last = self.topics.len() - 1;
        let at = self.pick(&[0, 1.min(last), last.saturating_sub(1), last]);
        self.topics[at]
    }

    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())]
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }
}

fn locator_of(text: &str) -> Locator<'static> {
    Locator::new(text.to_owned()).expect("the locators here are absolute")
}
