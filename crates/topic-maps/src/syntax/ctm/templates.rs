//! The templates that are defined, and how much work a call of one will be. That is known before
//! it starts, since CTM has no conditionals, so one that grows too much is refused in no memory.

use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;

use super::tree::{Call, Clause, Fact, Form, Tail, Template, Term};

/// By name and number of parameters.
pub(super) type Templates<'a> = HashMap<(&'a str, usize), Rc<Defined<'a>>>;

pub(super) struct Defined<'a> {
    pub(super) template: Template<'a>,
    pub(super) file: usize,
    pub(super) is_running: Cell<bool>,
    steps: Cell<Option<u64>>,
}

impl<'a> Defined<'a> {
    pub(super) fn new(template: Template<'a>, file: usize) -> Self {
        Self {
            template,
            file,
            is_running: Cell::new(false),
            steps: Cell::new(None),
        }
    }

    /// How many calls and terms a call evaluates at least. What is undefined, recursive or nested
    /// deeper than `levels` counts for nothing here, and is refused when it is reached.
    pub(super) fn steps(&self, templates: &Templates<'a>, levels: u32) -> u64 {
        if self.steps.get().is_none() && levels > 0 {
            self.steps.set(Some(0));
            let mut count = Count {
                templates,
                levels: levels - 1,
                steps: 1,
            };
            self.template
                .body
                .iter()
                .for_each(|clause| count.clause(clause));
            self.steps.set(Some(count.steps));
        }
        self.steps.get().unwrap_or(0)
    }
}

struct Count<'t, 'a> {
    templates: &'t Templates<'a>,
    levels: u32,
    steps: u64,
}

impl<'a> Count<'_, 'a> {
    fn clause(&mut self, clause: &Clause<'a>) {
        match clause {
            Clause::Topic(identity, facts) => {
                self.terms([identity], None);
                facts.iter().for_each(|fact| self.fact(fact));
            }
            Clause::Association {
                r#type,
                roles,
                tail,
            } => {
                let roles = roles.iter().flat_map(|role| [&role.r#type, &role.player]);
                self.terms(roles.chain([r#type]), Some(tail));
            }
            Clause::Call(call) => self.call(call, 0),
        }
    }

    fn fact(&mut self, fact: &Fact<'a>) {
        match fact {
            Fact::Isa(term) | Fact::Ako(term) | Fact::Identity(_, term) => self.terms([term], None),
            Fact::Name {
                r#type,
                value,
                tail,
                variants,
            } => {
                self.terms(r#type.iter().chain([value]), Some(tail));
                variants
                    .iter()
                    .for_each(|(value, tail)| self.terms([value], Some(tail)));
            }
            Fact::Occurrence {
                r#type,
                value,
                tail,
            } => self.terms([r#type, value], Some(tail)),
            Fact::Call(call) => self.call(call, 1),
        }
    }

    fn call(&mut self, call: &Call<'a>, implied: usize) {
        self.terms(&call.arguments, None);
        let called = self
            .templates
            .get(&(call.name, call.arguments.len() + implied));
        let steps = called.map_or(0, |it| it.steps(self.templates, self.levels));
        self.steps = self.steps.saturating_add(steps);
    }

    fn terms<'t>(
        &mut self,
        terms: impl IntoIterator<Item = &'t Term<'a>>,
        tail: Option<&'t Tail<'a>>,
    ) {
        for term in terms
            .into_iter()
            .chain(tail.into_iter().flat_map(|tail| &tail.themes))
        {
            self.steps = self.steps.saturating_add(1);
            if let (Form::Embedded(facts), 1..) = (&term.form, self.levels) {
                self.levels -= 1;
                facts.iter().for_each(|fact| self.fact(fact));
                self.levels += 1;
            }
        }
    }
}
