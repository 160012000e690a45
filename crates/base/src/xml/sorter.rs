//! Putting children in the order of their content model, as tokens. Tokens are slices of the
//! document, so every fault keeps its place.

use super::dialect::Order;
use super::tokens::{Batch, Token, TokenKind};

pub(super) struct Sorter<'a, 'o, I> {
    batches: I,
    order: &'o Order,
    /// Deeper elements are refused anyway, and sorting at each level takes time.
    deepest: usize,
    /// The tokens that cannot be passed on until their element has ended.
    held: Vec<Token<'a>>,
    open: Vec<Element<'a>>,
    /// How many of the open elements sort their children.
    sorting: usize,
    /// Those in the tokens that have been passed on, or are held.
    pub(super) found: Vec<Misplaced<'a>>,
}

struct Element<'a> {
    name: &'a str,
    is_root: bool,
    /// `None` if their order is to be left alone.
    children: Option<Vec<Child<'a>>>,
}

#[derive(Clone, Copy)]
struct Child<'a> {
    name: &'a str,
    rank: usize,
    /// Where its tokens start among those held. They last until the next child starts.
    start: usize,
}

pub(super) struct Misplaced<'a> {
    /// The parent's name in its start tag, and in its end tag.
    pub(super) parent: [&'a str; 2],
    pub(super) child: &'a str,
    after: &'a str,
}

impl Misplaced<'_> {
    pub(super) fn message(&self) -> String {
        let (child, after, [parent, _]) = (self.child, self.after, self.parent);
        format!("<{child}> must come before <{after}> in <{parent}>")
    }
}

impl<'a, 'o, I> Sorter<'a, 'o, I> {
    pub(super) fn new(batches: I, order: &'o Order, deepest: usize) -> Self {
        Self {
            batches,
            order,
            deepest,
            held: Vec::new(),
            open: Vec::new(),
            sorting: 0,
            found: Vec::new(),
        }
    }

    fn start(&mut self, token: Token<'a>) {
        let (name, local) = (token.text, &token.text[token.local as usize..]);
        let is_attribute = |token: &&Token<'_>| {
            matches!(
                token.kind,
                TokenKind::Attribute | TokenKind::PlainValue | TokenKind::Value
            )
        };
        let start = self.held.len() - self.held.iter().rev().take_while(is_attribute).count();
        let is_within_limit = self.open.len() < self.deepest;
        let is_in_vocabulary = match self.open.last_mut() {
            Some(Element {
                children: Some(siblings),
                ..
            }) => {
                // An unknown child stays behind its neighbour, for the reader to refuse.
                let rank = self
                    .order
                    .children
                    .iter()
                    .position(|group| group.contains(&local));
                let rank = rank.or(siblings.last().map(|last| last.rank)).unwrap_or(0);
                siblings.push(Child { name, rank, start });
                true
            }
            parent => parent.is_some_and(|parent| parent.is_root),
        };
        let sorts = is_in_vocabulary && is_within_limit && self.order.parents.contains(&local);
        let is_root = self.sorting == 0 && local == self.order.root;
        self.sorting += usize::from(sorts);
        self.open.push(Element {
            name,
            is_root,
            children: sorts.then(Vec::new),
        });
    }

    fn end(&mut self, end_tag: &'a str) {
        let Some(Element {
            name,
            children: Some(children),
            ..
        }) = self.open.pop()
        else {
            return;
        };
        self.sorting -= 1;
        let Some([after, child]) = children.array_windows().find(|[a, b]| a.rank > b.rank) else {
            return;
        };
        self.found.push(Misplaced {
            parent: [name, end_tag],
            child: child.name,
            after: after.name,
        });
        let ends = children[1..]
            .iter()
            .map(|next| next.start)
            .chain([self.held.len()]);
        let mut spans = Vec::from_iter(children.iter().zip(ends));
        spans.sort_by_key(|(child, _)| child.rank);
        let sorted = spans
            .iter()
            .flat_map(|&(child, end)| &self.held[child.start..end]);
        let sorted = Vec::from_iter(sorted.copied());
        self.held[children[0].start..].copy_from_slice(&sorted);
    }
}

impl<'a, I: Iterator<Item = Batch<'a>>> Iterator for Sorter<'a, '_, I> {
    type Item = Batch<'a>;

    fn next(&mut self) -> Option<Batch<'a>> {
        let mut ready = Vec::new();
        while ready.is_empty() {
            let (tokens, error) = self.batches.next()?;
            for token in tokens {
                match token.kind {
                    TokenKind::Start => self.start(token),
                    TokenKind::End => self.end(token.text),
                    _ => {}
                }
                self.held.push(token);
                if self.sorting == 0 && matches!(token.kind, TokenKind::End | TokenKind::Eof) {
                    ready.append(&mut self.held);
                }
            }
            if error.is_some() {
                ready.append(&mut self.held);
                return Some((ready, error));
            }
        }
        Some((ready, None))
    }
}
