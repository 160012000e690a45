//! A CTM statement as it was parsed. Templates are kept in this form until they are called.

use std::borrow::Cow;

use canon::{Identity, Locator};

use base::fault::Position;

pub(super) enum Statement<'a> {
    Include(Position, Locator<'a>),
    MergeMap {
        at: Position,
        target: Locator<'a>,
        syntax: (Position, Locator<'a>),
    },
    Reifier(Term<'a>),
    Template(Template<'a>),
    Clause(Clause<'a>),
}

#[derive(Default)]
pub(super) struct Template<'a> {
    pub(super) at: Position,
    pub(super) name: &'a str,
    pub(super) arity: usize,
    pub(super) body: Vec<Clause<'a>>,
}

pub(super) enum Clause<'a> {
    Topic(Term<'a>, Vec<Fact<'a>>),
    Association {
        r#type: Term<'a>,
        roles: Vec<Role<'a>>,
        tail: Tail<'a>,
    },
    Call(Call<'a>),
}

pub(super) struct Role<'a> {
    pub(super) r#type: Term<'a>,
    pub(super) player: Term<'a>,
    pub(super) reifier: Option<Box<Term<'a>>>,
}

/// What a topic block says about its topic.
pub(super) enum Fact<'a> {
    Isa(Term<'a>),
    Ako(Term<'a>),
    Identity(Identity, Term<'a>),
    Name {
        r#type: Option<Term<'a>>,
        value: Term<'a>,
        tail: Tail<'a>,
        variants: Vec<(Term<'a>, Tail<'a>)>,
    },
    Occurrence {
        r#type: Term<'a>,
        value: Term<'a>,
        tail: Tail<'a>,
    },
    Call(Call<'a>),
}

/// The scope and reifier that may follow a statement.
pub(super) struct Tail<'a> {
    pub(super) themes: Vec<Term<'a>>,
    pub(super) reifier: Option<Box<Term<'a>>>,
}

pub(super) struct Call<'a> {
    pub(super) at: Position,
    pub(super) name: &'a str,
    pub(super) arguments: Vec<Term<'a>>,
}

/// A topic reference or a value.
pub(super) struct Term<'a> {
    pub(super) at: Position,
    pub(super) form: Form<'a>,
}

pub(super) enum Form<'a> {
    Id(&'a str),
    /// A subject identifier or an `xsd:anyURI` value, according to where it stands.
    Iri(Locator<'a>),
    /// `=` or `^`, and an IRI or a variable.
    Identified(Identity, Box<Term<'a>>),
    Wildcard,
    NamedWildcard(&'a str),
    /// A parameter of the enclosing template, by position and name.
    Variable(usize, &'a str),
    Embedded(Vec<Fact<'a>>),
    String(Cow<'a, str>),
    Typed(Box<(Cow<'a, str>, Locator<'a>)>),
}
