//! The meaning of CTM statements. Everything is evaluated once, from left to right, since that
//! is the order in which wildcards are numbered.

use std::rc::Rc;

use canon::{Identity, ItemId, Locator, TopicId, xsd};
use foldhash::{HashMap, HashSet};

use super::GRAMMAR;
use super::parser::Parser;
use super::templates::{Defined, Templates};
use super::tree::{Call, Clause, Fact, Form, Statement, Tail, Template, Term};
use crate::syntax::document::Document;
use crate::syntax::load::Load;
use crate::syntax::xtm;
use base::ahead::for_each_ahead;
use base::fault::{Fault, Position, Result};
use base::limits::DEEPEST;
use base::text::one_of;

/// What `%mergemap` may name as the syntax.
const SYNTAXES: [(&str, Merge); 2] = [
    (
        "http://psi.topicmaps.org/iso13250/ctm",
        |load, target, at| load.merge(target, GRAMMAR, at),
    ),
    ("http://psi.topicmaps.org/iso13250/xtm", xtm::merge),
];

/// What a step inside a template counts against the expansion limit: the length of a short word.
const STEP: usize = 4;

type Merge = fn(&mut Load<'_>, &Locator<'_>, Position) -> Result<()>;

pub(super) fn read<'a>(load: &mut Load<'a>, root: &'a Document<'a>) -> Result<()> {
    let mut shared = Shared::default();
    Evaluator {
        load,
        shared: &mut shared,
    }
    .document(vec![root])
}

struct Evaluator<'e, 'a> {
    load: &'e mut Load<'a>,
    shared: &'e mut Shared<'a>,
}

/// What a root document shares with all that it includes.
#[derive(Default)]
struct Shared<'a> {
    /// The root comes first.
    files: Vec<File<'a>>,
    included: HashSet<Locator<'static>>,
    templates: Templates<'a>,
    wildcards: u64,
    /// How deeply embedded topics and calls are nested at present.
    depth: usize,
    /// The outermost call that is running.
    call: Option<Position>,
}

struct File<'a> {
    /// The documents from the root to this one, each including the next.
    chain: Vec<&'a Document<'a>>,
    ids: HashMap<&'a str, TopicId>,
}

/// The top level of a file, or one call of a template.
struct Frame<'t, 'a> {
    file: usize,
    arguments: Vec<Argument<'t>>,
    wildcards: HashMap<&'a str, TopicId>,
}

#[derive(Clone, Copy)]
enum Argument<'t> {
    Topic(TopicId),
    /// An IRI makes no topic unless it is used as one.
    Iri(&'t Locator<'t>),
    Literal(&'t str, &'t Locator<'t>),
}

impl<'a> Evaluator<'_, 'a> {
    fn document(&mut self, chain: Vec<&'a Document<'a>>) -> Result<()> {
        let (document, limits) = (chain[chain.len() - 1], self.load.budget.limits);
        let mut parser = Parser::new(document, limits)?;
        let file = self.shared.files.len();
        let ids = HashMap::default();
        self.shared.files.push(File { chain, ids });
        let mut wildcards = HashMap::default();
        let statements = std::iter::from_fn(move || parser.statement().transpose());
        for_each_ahead(document.text.len(), limits, statements, |statement| {
            let mut frame = Frame {
                file,
                arguments: Vec::new(),
                wildcards: std::mem::take(&mut wildcards),
            };
            self.statement(statement, &mut frame)?;
            wildcards = frame.wildcards;
            Ok(())
        })
    }

    fn statement<'t>(
        &mut self,
        statement: &'t mut Statement<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<()> {
        match statement {
            Statement::Clause(clause) => self.clause(clause, frame),
            Statement::Reifier(reifier) => {
                let topic = self.topic(reifier, frame)?;
                self.load.reify_map(topic, reifier.at)
            }
            Statement::Include(at, target) => self.include(target, frame.file, *at),
            Statement::MergeMap { at, target, syntax } => {
                let (syntax_at, iri) = syntax;
                let known = SYNTAXES.iter().find(|known| known.0 == iri.as_str());
                let (_, merge) = known.ok_or_else(|| {
                    let known = one_of(&SYNTAXES.map(|known| format!("<{}>", known.0)));
                    syntax_at.reference(format!("<{iri}> is not a known syntax: expected {known}"))
                })?;
                merge(self.load, target, *at)
            }
            Statement::Template(template) => self.define(std::mem::take(template), frame.file),
        }
    }

    fn include(&mut self, target: &Locator<'_>, includer: usize, at: Position) -> Result<()> {
        let target = &self.load.address(target, at)?;
        // A document is included only once, or it would define its templates again.
        if !(self.shared.included).insert(target.clone()) {
            return Ok(());
        }
        let shared = &mut *self.shared;
        self.load
            .follow(target, GRAMMAR.encoding, at, |load, document| {
                let chain = [&shared.files[includer].chain[..], &[document]].concat();
                Evaluator { load, shared }.document(chain)
            })
    }

    fn define(&mut self, template: Template<'a>, file: usize) -> Result<()> {
        let Template {
            at, name, arity, ..
        } = template;
        let defined = Rc::new(Defined::new(template, file));
        match self.shared.templates.insert((name, arity), defined) {
            None => Ok(()),
            Some(_) => Err(at.reference(format!(
                "the template `{name}` with {} is already defined",
                base::text::counted(arity, "parameter")
            ))),
        }
    }

    fn clause<'t>(&mut self, clause: &'t Clause<'a>, frame: &mut Frame<'t, 'a>) -> Result<()> {
        match clause {
            Clause::Topic(identity, facts) => {
                let topic = self.topic(identity, frame)?;
                facts
                    .iter()
                    .try_for_each(|fact| self.fact(topic, fact, frame))
            }
            Clause::Association {
                r#type,
                roles,
                tail,
            } => {
                let (at, r#type) = (r#type.at, self.topic(r#type, frame)?);
                let mut evaluated = Vec::with_capacity(roles.len());
                for role in roles {
                    let r#type = self.topic(&role.r#type, frame)?;
                    let player = self.topic(&role.player, frame)?;
                    evaluated.push((r#type, player, self.reifier(&role.reifier, frame)?));
                }
                let scope = self.scope(tail, frame)?;
                let association = self.load.at(at).association(r#type, &scope)?;
                for (r#type, player, reifier) in evaluated {
                    let role = self.load.builder.role(association, r#type, player)?;
                    self.attach(role, reifier)?;
                }
                self.reify(association.into(), tail, frame)
            }
            Clause::Call(call) => self.call(call, None, frame),
        }
    }

    fn fact<'t>(
        &mut self,
        topic: TopicId,
        fact: &'t Fact<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<()> {
        match fact {
            Fact::Isa(r#type) => {
                let r#type = self.topic(r#type, frame)?;
                self.load.builder.type_instance(r#type, topic)?;
            }
            Fact::Ako(supertype) => {
                let supertype = self.topic(supertype, frame)?;
                self.load.builder.supertype_subtype(supertype, topic)?;
            }
            Fact::Identity(identity, target) => {
                let locator = self.iri(target, frame)?;
                self.load.identify(topic, *identity, locator, target.at)?;
            }
            Fact::Name {
                r#type,
                value,
                tail,
                variants,
            } => {
                let r#type = r#type
                    .as_ref()
                    .map(|r#type| self.topic(r#type, frame))
                    .transpose()?;
                let string = match self.argument(value, frame)? {
                    Argument::Literal(string, datatype) if *datatype == xsd::STRING => string,
                    other => return Err(self.wrong_type(value, other, "a string")),
                };
                let scope = self.scope(tail, frame)?;
                let name = self.load.builder.name(topic, r#type, string, &scope)?;
                self.reify(name.into(), tail, frame)?;
                for (value, tail) in variants {
                    let (at, (value, datatype)) = (value.at, self.value(value, frame)?);
                    let themes = self.scope(tail, frame)?;
                    let variant = self.load.variant(name, (value, datatype), &themes, at)?;
                    self.reify(variant, tail, frame)?;
                }
            }
            Fact::Occurrence {
                r#type,
                value,
                tail,
            } => {
                let r#type = self.topic(r#type, frame)?;
                let (value, datatype) = self.value(value, frame)?;
                let scope = self.scope(tail, frame)?;
                let occurrence = self
                    .load
                    .builder
                    .occurrence(topic, r#type, value, datatype, &scope)?;
                self.reify(occurrence, tail, frame)?;
            }
            Fact::Call(call) => self.call(call, Some(topic), frame)?,
        }
        Ok(())
    }

    /// A call inside a topic block passes that topic first.
    fn call<'t>(
        &mut self,
        call: &'t Call<'a>,
        block: Option<TopicId>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<()> {
        let mut arguments = Vec::from_iter(block.map(Argument::Topic));
        for argument in &call.arguments {
            arguments.push(self.argument(argument, frame)?);
        }
        let defined = self.shared.templates.get(&(call.name, arguments.len()));
        let defined = Rc::clone(defined.ok_or_else(|| self.undefined(call, arguments.len()))?);
        if defined.is_running.replace(true) {
            // CTM has no conditionals, so a recursion could never end.
            let message = format!("the template `{}` calls itself without end", call.name);
            return Err(call.at.reference(message));
        }
        let outer = self.shared.call;
        if outer.is_none() {
            let levels = self.load.budget.limits.depth.min(DEEPEST);
            let steps = defined.steps(&self.shared.templates, levels);
            let least = steps.saturating_mul(STEP as u64);
            self.load.budget.foresee(least, "templates grow", call.at)?;
        }
        self.shared.call = outer.or(Some(call.at));
        self.spend(call.name.len() / 8)?;
        let mut frame = Frame {
            file: defined.file,
            arguments,
            wildcards: HashMap::default(),
        };
        self.nested(call.at, |this| {
            let mut body = defined.template.body.iter();
            body.try_for_each(|clause| this.clause(clause, &mut frame))
        })?;
        self.shared.call = outer;
        defined.is_running.set(false);
        Ok(())
    }

    fn scope<'t>(&mut self, tail: &'t Tail<'a>, frame: &mut Frame<'t, 'a>) -> Result<Vec<TopicId>> {
        tail.themes
            .iter()
            .map(|theme| self.topic(theme, frame))
            .collect()
    }

    fn reify<'t>(
        &mut self,
        item: ItemId,
        tail: &'t Tail<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<()> {
        let reifier = self.reifier(&tail.reifier, frame)?;
        self.attach(item, reifier)
    }

    fn reifier<'t>(
        &mut self,
        reifier: &'t Option<Box<Term<'a>>>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<Option<(TopicId, Position)>> {
        let evaluate = |reifier: &'t Term<'a>| Ok((self.topic(reifier, frame)?, reifier.at));
        reifier.as_deref().map(evaluate).transpose()
    }

    fn attach(&mut self, item: ItemId, reifier: Option<(TopicId, Position)>) -> Result<()> {
        if let Some((reifier, at)) = reifier {
            self.load.at(at).reify(item, reifier)?;
        }
        Ok(())
    }

    fn topic<'t>(&mut self, term: &'t Term<'a>, frame: &mut Frame<'t, 'a>) -> Result<TopicId> {
        match self.argument(term, frame)? {
            Argument::Topic(topic) => Ok(topic),
            Argument::Iri(iri) => Ok(self.load.builder.topic(Identity::SubjectIdentifier, iri)?),
            other => Err(self.wrong_type(term, other, "a topic")),
        }
    }

    fn iri<'t>(
        &mut self,
        term: &'t Term<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<&'t Locator<'t>> {
        match self.argument(term, frame)? {
            Argument::Iri(iri) => Ok(iri),
            other => Err(self.wrong_type(term, other, "an IRI")),
        }
    }

    fn value<'t>(
        &mut self,
        term: &'t Term<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<(&'t str, &'t Locator<'t>)> {
        match self.argument(term, frame)? {
            Argument::Literal(value, datatype) => Ok((value, datatype)),
            Argument::Iri(iri) => Ok((iri.as_str(), &xsd::ANY_URI)),
            other => Err(self.wrong_type(term, other, "a value")),
        }
    }

    fn argument<'t>(
        &mut self,
        term: &'t Term<'a>,
        frame: &mut Frame<'t, 'a>,
    ) -> Result<Argument<'t>> {
        let argument = match &term.form {
            Form::Iri(iri) => Argument::Iri(iri),
            Form::String(value) => Argument::Literal(value, &xsd::STRING),
            Form::Typed(typed) => Argument::Literal(&typed.0, &typed.1),
            Form::Variable(position, _) => frame.arguments[*position],
            Form::Id(id) => Argument::Topic(self.id(id, frame.file, term.at)?),
            Form::Identified(identity, target) => {
                let locator = self.iri(target, frame)?;
                Argument::Topic(self.load.builder.topic(*identity, locator)?)
            }
            Form::Wildcard => Argument::Topic(self.new_topic(None, term.at)?),
            Form::NamedWildcard(name) => {
                self.spend(name.len() / 8)?;
                let known = frame.wildcards.get(name).copied();
                let topic = known.map_or_else(|| self.new_topic(Some(name), term.at), Ok)?;
                frame.wildcards.insert(name, topic);
                Argument::Topic(topic)
            }
            Form::Embedded(facts) => {
                let topic = self.new_topic(None, term.at)?;
                self.nested(term.at, |this| {
                    facts
                        .iter()
                        .try_for_each(|fact| this.fact(topic, fact, frame))
                })?;
                Argument::Topic(topic)
            }
        };
        // A value counts in full against the limit, since it is stored each time. A locator counts
        // less, since it is only looked up.
        self.spend(match argument {
            Argument::Topic(_) => 0,
            Argument::Iri(iri) => iri.as_str().len() / 8,
            Argument::Literal(value, datatype) => value.len() + datatype.as_str().len() / 8,
        })?;
        Ok(argument)
    }

    fn id(&mut self, id: &'a str, file: usize, at: Position) -> Result<TopicId> {
        self.spend(id.len() / 8)?;
        let file = &mut self.shared.files[file];
        if let Some(&topic) = file.ids.get(id) {
            return Ok(topic);
        }
        let topic = self.load.topic_by_id(&file.chain, id, at)?;
        file.ids.insert(id, topic);
        Ok(topic)
    }

    /// A new topic, identified in the root document alone.
    fn new_topic(&mut self, name: Option<&str>, at: Position) -> Result<TopicId> {
        self.shared.wildcards += 1;
        let fragment = match (self.shared.wildcards, name) {
            (number, None) => format!("$__{number}"),
            (number, Some(name)) => format!("$__{number}.{name}"),
        };
        self.spend(fragment.len())?;
        self.load
            .topic_by_id(&self.shared.files[0].chain, &fragment, at)
    }

    fn nested(
        &mut self,
        at: Position,
        evaluate: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.shared.depth += 1;
        let limits = self.load.budget.limits;
        limits.check_depth(self.shared.depth, "template calls and embedded topics", at)?;
        evaluate(self)?;
        self.shared.depth -= 1;
        Ok(())
    }

    /// Counts a step inside a template, and `bytes` more, against the expansion limit.
    #[inline]
    fn spend(&self, bytes: usize) -> Result<()> {
        match self.shared.call {
            Some(at) => self.load.budget.spend(STEP + bytes, "templates grow", at),
            None => Ok(()),
        }
    }

    /// The fault for an argument of the wrong type. Only a variable can have one, since the grammar
    /// rules out the rest.
    #[cold]
    fn wrong_type(&self, term: &Term<'_>, found: Argument<'_>, expected: &str) -> Fault {
        let found = match found {
            Argument::Topic(_) => "a topic".to_owned(),
            Argument::Iri(iri) => format!("the IRI <{iri}>"),
            Argument::Literal(value, datatype) if *datatype == xsd::STRING => {
                format!("the string {value:?}")
            }
            Argument::Literal(value, datatype) => format!("the <{datatype}> value {value:?}"),
        };
        let variable = match term.form {
            Form::Variable(_, name) => name,
            _ => "this",
        };
        // The fault is reported at the call, which is in the user's file, while the template may be
        // in a library.
        let at = self.shared.call.unwrap_or(term.at);
        at.reference(format!(
            "this call makes `{variable}` {found}, but a template uses it as {expected}"
        ))
    }

    #[cold]
    fn undefined(&self, call: &Call<'_>, arity: usize) -> Fault {
        let name = call.name;
        let mut others: Vec<_> = self
            .shared
            .templates
            .keys()
            .filter(|key| key.0 == name)
            .collect();
        others.sort_unstable();
        let others: Vec<_> = others.iter().map(|key| key.1.to_string()).collect();
        if others.is_empty() {
            return call
                .at
                .reference(format!("no template `{name}` has been defined"));
        }
        let fault = call.at.reference(format!(
            "the template `{name}` is given {}, but takes {}",
            base::text::counted(arity, "argument"),
            one_of(&others)
        ));
        match arity > call.arguments.len() {
            true => fault.with_help("inside a topic block, the topic is the first argument"),
            false => fault,
        }
    }
}
