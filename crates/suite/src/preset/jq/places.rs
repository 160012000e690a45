//! Where in a program an error arises.
//!
//! jaq's errors have no place, so each term that can fail is wrapped in a function that notes its
//! offset. No program can call these functions, since their names cannot be written. The same walk
//! over the program collects the keys that it looks up, and rewrites what jaq would run otherwise than jq.

use std::collections::HashSet;
use std::rc::Rc;

use jaq_core::box_iter::box_once;
use jaq_core::load::Arena;
use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Pattern, Term};
use jaq_core::native::{Fun, v};
use jaq_core::path::{Opt, Part};
use jaq_core::{Bind, Ctx, Native, ValXs};
use jaq_std::ValT as _;

use super::lookups::Key;
use super::program::Data;
use super::value::Value;
use super::{folds, remainders};

/// `!at(OFFSET; TERM)` is the term.
const AT: &str = "!at";
/// `!caught` forgets the place of an error that the program has caught.
const CAUGHT: &str = "!caught";

struct Marker<'a> {
    code: &'a str,
    arena: &'a Arena,
    /// The offsets of the words seen so far, in the order of the program.
    words: Vec<usize>,
    /// The functions that the program defines with no filter among their arguments.
    plain_functions: HashSet<(&'a str, usize)>,
    keys: Vec<Key>,
}

/// Wraps the terms that can fail, and gives the keys that the program spells out.
pub(super) fn mark<'a>(program: &mut Term<&'a str>, code: &'a str, arena: &'a Arena) -> Vec<Key> {
    let mut marker = Marker {
        code,
        arena,
        words: Vec::new(),
        plain_functions: HashSet::new(),
        keys: Vec::new(),
    };
    marker.term(program);
    marker.keys
}

/// Where a word starts in the code, if it is a slice of that.
pub(super) fn offset(code: &str, word: &str) -> Option<usize> {
    let offset = word.as_ptr().addr().checked_sub(code.as_ptr().addr())?;
    (offset <= code.len()).then_some(offset)
}

impl<'a> Marker<'a> {
    fn term(&mut self, term: &mut Term<&'a str>) {
        let first_word = self.words.len();
        self.keys_of(term);
        self.parts(term);
        // A term without a word, such as `.[]`, takes the place of the word before it.
        let place = self.words.get(first_word).or(self.words.last());
        if self.can_fail(term) {
            let place = self.arena.alloc(place.unwrap_or(&0).to_string());
            *term = Term::Call(AT, vec![Term::Num(place), std::mem::take(term)]);
        }
    }

    fn keys_of(&mut self, term: &Term<&'a str>) {
        match term {
            Term::Path(_, path) => {
                for (part, opt) in &path.0 {
                    if let Part::Index(key) = part {
                        self.key(key, matches!(opt, Opt::Optional));
                    }
                }
            }
            Term::Obj(members) => {
                for (key, _) in members.iter().filter(|(_, value)| value.is_none()) {
                    self.key(key, false);
                }
            }
            Term::Call("has", keys) => keys.iter().for_each(|key| self.key(key, false)),
            _ => {}
        }
    }

    /// Notes a key, unless the program computes it.
    fn key(&mut self, term: &Term<&'a str>, is_optional: bool) {
        if let Term::Str(None, parts) = term
            && let [StrPart::Str(name)] = parts[..]
        {
            self.keys.push(Key {
                name: name.to_owned(),
                offset: offset(self.code, name),
                is_optional,
            });
        }
    }

    fn can_fail(&self, term: &Term<&'a str>) -> bool {
        use BinaryOp::{Alt, And, Cmp, Comma, Or, Pipe};
        match term {
            // A wrapped call is no tail call, so a long loop by recursion would use up the stack.
            // A function that takes a filter must not make tail calls: the filters that it passes
            // on could form a chain that no limit sees, and whose dropping overflows the stack.
            Term::Call(name, arguments) => !self.plain_functions.contains(&(name, arguments.len())),
            Term::BinOp(_, operator, _) => {
                !matches!(operator, Pipe(_) | Comma | Alt | Or | And | Cmp(_))
            }
            Term::Path(..) | Term::Obj(_) | Term::Neg(_) | Term::Str(Some(_), _) => true,
            _ => false,
        }
    }

    fn parts(&mut self, term: &mut Term<&'a str>) {
        remainders::restore(term);
        match term {
            Term::Id | Term::Recurse | Term::Arr(None) => {}
            Term::Num(word) | Term::Var(word) | Term::Break(word) => self.word(word),
            Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Label(_, inner) => self.term(inner),
            Term::Str(_, parts) => {
                for part in parts {
                    match part {
                        StrPart::Str(word) => self.word(word),
                        StrPart::Term(inner) => self.term(inner),
                        StrPart::Char(_) => {}
                    }
                }
            }
            Term::Obj(members) => {
                for (key, value) in members {
                    self.term(key);
                    value.iter_mut().for_each(|value| self.term(value));
                }
            }
            Term::BinOp(left, operator, right) => {
                use BinaryOp::{Assign, Update, UpdateAlt, UpdateMath};
                match operator {
                    // An update through a wrapper would copy what it could change in place.
                    Assign | Update | UpdateMath(_) | UpdateAlt => self.parts(left),
                    _ => self.term(left),
                }
                self.term(right);
            }
            Term::Fold(word, source, pattern, arguments) => {
                self.word(word);
                self.term(source);
                self.pattern(pattern);
                arguments.iter_mut().for_each(|it| self.term(it));
                folds::follow_jq(word, arguments);
            }
            Term::TryCatch(body, handler) => {
                self.term(body);
                handler.iter_mut().for_each(|it| self.term(it));
                let call = |name| Box::new(Term::Call(name, Vec::new()));
                let then = handler.take().unwrap_or_else(|| call("!empty"));
                *handler = Some(Term::BinOp(call(CAUGHT), BinaryOp::Pipe(None), then).into());
            }
            Term::IfThenElse(branches, otherwise) => {
                for (condition, then) in branches {
                    self.term(condition);
                    self.term(then);
                }
                otherwise.iter_mut().for_each(|it| self.term(it));
            }
            Term::Def(definitions, body) => {
                let outer = self.plain_functions.clone();
                definitions.iter_mut().for_each(|it| self.definition(it));
                self.term(body);
                self.plain_functions = outer;
            }
            Term::Call(name, arguments) => {
                self.word(name);
                arguments.iter_mut().for_each(|it| self.term(it));
            }
            Term::Path(start, path) => {
                self.term(start);
                for (part, _) in &mut path.0 {
                    match part {
                        Part::Index(index) => self.term(index),
                        Part::Range(from, to) => {
                            from.iter_mut().chain(to).for_each(|it| self.term(it));
                        }
                    }
                }
            }
        }
        if let Term::BinOp(_, BinaryOp::Pipe(Some(pattern)), _) = term {
            self.pattern(pattern);
        }
    }

    fn pattern(&mut self, pattern: &mut Pattern<&'a str>) {
        match pattern {
            Pattern::Var(_) => {}
            Pattern::Arr(items) => items.iter_mut().for_each(|it| self.pattern(it)),
            Pattern::Obj(members) => {
                for (key, inner) in members {
                    self.key(key, false);
                    self.term(key);
                    self.pattern(inner);
                }
            }
        }
    }

    fn definition(&mut self, definition: &mut Def<&'a str>) {
        let signature = (definition.name, definition.args.len());
        if definition.args.iter().all(|it| it.starts_with('$')) {
            self.plain_functions.insert(signature);
        } else {
            self.plain_functions.remove(&signature);
        }
        self.term(&mut definition.body);
    }

    /// A word is noted with any dot, bracket or quotation mark before it.
    fn word(&mut self, word: &str) {
        if let Some(offset) = offset(self.code, word) {
            let before = &self.code[..offset];
            let marks = [".[\"", ".[", ".\"", ".", "\""];
            let start = marks.iter().find_map(|mark| before.strip_suffix(mark));
            self.words.push(start.unwrap_or(before).len());
        }
    }
}

pub(super) fn natives() -> [Fun<Data>; 2] {
    let at = Native::<Data>::new(|(mut context, input)| {
        let ((term, inner), place) = (context.pop_fun(), enter(&mut context));
        watch(term.run((inner, input)), &context, place)
    });
    let at = at.with_paths(|(mut context, input)| {
        let ((term, inner), place) = (context.pop_fun(), enter(&mut context));
        watch(term.paths((inner, input)), &context, place)
    });
    let at = at.with_update(|(mut context, input), update| {
        let ((term, inner), place) = (context.pop_fun(), enter(&mut context));
        watch(term.update((inner, input), update), &context, place)
    });
    let caught = Native::<Data>::new(|(context, error)| {
        context.data().failed_at.set(None);
        box_once(Ok(error))
    });
    [
        (AT, [Bind::Var(()), Bind::Fun(())].into(), at),
        (CAUGHT, v(0), caught),
    ]
}

/// Notes the offset that is the argument, and gives it.
fn enter(context: &mut Ctx<'_, Data>) -> Option<usize> {
    let place = context.pop_var().as_isize().map(isize::unsigned_abs);
    context.data().reached.set(place);
    place
}

fn watch<'a, T: 'a>(
    outputs: ValXs<'a, T, Value>,
    context: &Ctx<'a, Data>,
    place: Option<usize>,
) -> ValXs<'a, T, Value> {
    let session = Rc::clone(context.data());
    Box::new(outputs.map(move |output| {
        output.map_err(|exception| match exception.get_err() {
            Ok(error) => {
                session.failed_at.set(session.failed_at.get().or(place));
                error.into()
            }
            Err(jump) => jump,
        })
    }))
}
