//! The document being written, and the losses so far.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use canon::{Item, Topic};

use super::loss::{Loss, Losses};
use super::references::References;

/// The first I/O error is kept for [`finish`](Self::finish), so that writers need not pass it on.
pub(super) struct Output<'a> {
    out: BufWriter<&'a mut dyn Write>,
    result: io::Result<()>,
    losses: Losses,
    pub(super) references: References<'a>,
}

impl<'a> Output<'a> {
    pub(super) fn new(out: &'a mut dyn Write, references: References<'a>) -> Self {
        Self {
            out: BufWriter::with_capacity(1 << 16, out),
            result: Ok(()),
            losses: Losses::default(),
            references,
        }
    }

    pub(super) fn put(&mut self, text: &str) {
        if self.result.is_ok() {
            self.result = self.out.write_all(text.as_bytes());
        }
    }

    pub(super) fn put_all(&mut self, parts: &[&str]) {
        parts.iter().for_each(|part| self.put(part));
    }

    /// The IRI reference from which a reader makes `locator`.
    pub(super) fn iri<'l>(&mut self, locator: &'l str) -> Cow<'l, str> {
        self.check_reachable(locator);
        if self.references.extends_name(locator) {
            self.note_name_dependence(locator);
        }
        self.references.to(locator)
    }

    /// Like [`iri`](Self::iri), where a relative reference is not allowed.
    pub(super) fn absolute_iri<'l>(&mut self, locator: &'l str) -> Cow<'l, str> {
        self.check_reachable(locator);
        self.references.escape(locator)
    }

    pub(super) fn note_name_dependence(&mut self, locator: &str) {
        self.losses
            .tied_locator
            .get_or_insert_with(|| locator.to_owned());
    }

    pub(super) fn lose(&mut self, loss: Loss, example: impl Display) {
        self.losses.add(loss, example, self.references.document());
    }

    pub(super) fn lose_item_identifiers<'l>(
        &mut self,
        item: Item<'_>,
        locators: impl IntoIterator<Item = &'l str>,
    ) {
        for locator in locators {
            self.lose(Loss::ItemIdentifier, format_args!("<{locator}> of {item}"));
        }
    }

    pub(super) fn lose_topic_item_identifier(&mut self, topic: Topic<'_>, locator: &str) {
        let example = format_args!("<{locator}> of the topic {topic}");
        self.lose(Loss::TopicItemIdentifier, example);
    }

    pub(super) fn finish(mut self) -> io::Result<Losses> {
        self.result?;
        self.out.flush()?;
        Ok(self.losses)
    }

    fn check_reachable(&mut self, locator: &str) {
        if !self.references.can_reach(locator) {
            self.lose(Loss::Locator, format_args!("<{locator}>"));
        }
    }
}
