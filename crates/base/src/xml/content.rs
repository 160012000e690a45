//! Following a content model: a reader asks for the children that may come next, in order, and a
//! mistake is reported with all that would have fitted.

use std::borrow::Cow;

use super::cursor::{Cursor, Event};
use super::namespaces::Namespace;
use crate::chars::is_space;
use crate::fault::{Fault, Position, Result, quoted};
use crate::text::one_of;

#[derive(Default)]
pub(super) struct Model<'a> {
    /// The namespace of the elements that are asked for.
    vocabulary: Namespace,
    peeked: Option<Next<'a>>,
    /// The children that were asked for but not found since the last one was taken. A message lists
    /// them.
    expected: Vec<&'static str>,
}

#[derive(Clone, Copy)]
enum Next<'a> {
    Child,
    End(Position, &'a str),
}

/// A start tag, with the values of the attributes that were asked for.
pub struct Tag<'a, const N: usize> {
    pub at: Position,
    pub values: [Option<Cow<'a, str>>; N],
}

impl<'a> Cursor<'a> {
    pub fn use_vocabulary(&mut self, namespace: Namespace) {
        self.model.vocabulary = namespace;
    }

    /// Enters the next child if it is called `local`.
    #[inline(always)]
    pub fn eat(&mut self, local: &'static str) -> Result<bool> {
        if self.is_before(local)? {
            self.take();
            return Ok(true);
        }
        self.model.expected.push(local);
        Ok(false)
    }

    /// Whether the next child is called `local`. Unlike `eat`, this does not add it to the names
    /// that a message suggests.
    #[inline(always)]
    pub fn is_before(&mut self, local: &str) -> Result<bool> {
        Ok(self.has_child()? && self.is_in(local))
    }

    /// Enters the next child, whatever it is called, or else leaves the open element.
    pub fn child(&mut self) -> Result<bool> {
        let has_child = self.has_child()?;
        self.take();
        Ok(has_child)
    }

    /// Leaves the open element, which must have no more children.
    #[inline]
    pub fn end(&mut self) -> Result<()> {
        if self.has_child()? {
            return Err(self.unexpected(true));
        }
        self.take();
        Ok(())
    }

    /// The fault to report when a child is required, and none of those asked for is next.
    pub fn missing(&self) -> Fault {
        self.unexpected(false)
    }

    /// Whether the element that started last is the vocabulary's `local`.
    #[inline(always)]
    pub fn is_in(&self, local: &str) -> bool {
        self.element.local == local && self.element.namespace == self.model.vocabulary
    }

    /// The tag of the element just entered, which may have the attributes `allowed` and those of
    /// other namespaces.
    #[inline(always)]
    pub fn tag<const N: usize>(&mut self, allowed: [&str; N]) -> Result<Tag<'a, N>> {
        let mut values = [const { None }; N];
        for (number, attribute) in self.attributes.iter_mut().enumerate() {
            let name = &attribute.name;
            if name.namespace != Namespace::NONE && name.namespace != self.model.vocabulary {
                continue;
            }
            match allowed
                .iter()
                .position(|allowed| *allowed == name.qualified)
            {
                Some(slot) => values[slot] = Some(std::mem::take(&mut attribute.value)),
                None => return Err(self.unknown_attribute(number, &allowed)),
            }
        }
        let at = self.element.at;
        Ok(Tag { at, values })
    }

    /// An attribute in a namespace, of the element just entered.
    #[inline]
    pub fn attribute(&self, namespace: Namespace, local: &str) -> Option<Cow<'a, str>> {
        let mut attributes = self.attributes.iter();
        let found =
            attributes.find(|one| one.name.namespace == namespace && one.name.local == local);
        found.map(|attribute| attribute.value.clone())
    }

    /// The fault to report when the element just entered has no attribute `name`.
    #[cold]
    pub fn lacks(&self, name: &str) -> Fault {
        let element = self.element.qualified;
        (self.element.at).syntax(format!("<{element}> needs the attribute `{name}`"))
    }

    /// All the content of the element just entered, which must be text.
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        match self.text_up_to_child()? {
            (text, false) => Ok(text),
            (_, true) => Err(self.element.at.syntax(self.only_text())),
        }
    }

    /// The message for when the element just entered stands where only text may.
    pub fn only_text(&self) -> String {
        let (parent, child) = (self.open[self.open.len() - 2], self.element.qualified);
        format!("expected only text in <{parent}>, found <{child}>")
    }

    /// The text up to the first child, which is entered, or the end; and whether it was a child.
    pub fn text_up_to_child(&mut self) -> Result<(Cow<'a, str>, bool)> {
        let mut text = Cow::Borrowed("");
        loop {
            match self.next()? {
                Event::Text(_, more) if text.is_empty() => text = more,
                Event::Text(_, more) => text.to_mut().push_str(&more),
                Event::Start => return Ok((text, true)),
                Event::End(..) => return Ok((text, false)),
            }
        }
    }

    /// Whether a child is next, and not the end of the open element.
    #[inline(always)]
    fn has_child(&mut self) -> Result<bool> {
        if self.model.peeked.is_none() {
            self.advance()?;
        }
        Ok(matches!(self.model.peeked, Some(Next::Child)))
    }

    fn advance(&mut self) -> Result<()> {
        let next = loop {
            match self.event::<false>()? {
                Event::Start => break Next::Child,
                Event::End(at, name) => break Next::End(at, name),
                Event::Text(_, text) if text.bytes().all(is_space) => {}
                Event::Text(at, text) => {
                    let parent = self.open.last().copied().unwrap_or_default();
                    let found = quoted(text.trim());
                    return Err(
                        at.syntax(format!("<{parent}> cannot hold text, but holds {found}"))
                    );
                }
            }
        };
        self.model.peeked = Some(next);
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self) {
        self.model.peeked = None;
        self.model.expected.clear();
    }

    #[cold]
    fn unexpected(&self, may_end: bool) -> Fault {
        let mut expected: Vec<_> = self
            .model
            .expected
            .iter()
            .map(|local| format!("<{local}>"))
            .collect();
        let (at, parent, found) = match self.model.peeked {
            Some(Next::End(at, parent)) => (at, parent, "its end".to_owned()),
            _ => {
                let parent = self.open[self.open.len().saturating_sub(2)];
                let namespace = match self.element.namespace {
                    namespace if namespace == self.model.vocabulary => String::new(),
                    Namespace::NONE => " in no namespace".to_owned(),
                    namespace => format!(" in the namespace <{}>", self.namespaces.iri(namespace)),
                };
                (
                    self.element.at,
                    parent,
                    format!("<{}>{namespace}", self.element.qualified),
                )
            }
        };
        expected.extend(may_end.then(|| "nothing more".to_owned()));
        at.syntax(format!(
            "expected {} in <{parent}>, found {found}",
            one_of(&expected)
        ))
    }

    #[cold]
    fn unknown_attribute(&self, number: usize, allowed: &[&str]) -> Fault {
        let (element, name) = (self.element.qualified, self.attributes[number].name);
        let allowed: Vec<_> = allowed.iter().map(|name| format!("`{name}`")).collect();
        let expected = match allowed.is_empty() {
            true => String::new(),
            false => format!(": expected {}", one_of(&allowed)),
        };
        name.at.syntax(format!(
            "<{element}> cannot have the attribute `{}`{expected}",
            name.qualified
        ))
    }
}
