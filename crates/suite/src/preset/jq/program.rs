//! Compiling a program and running it, with errors that name their place in the preset.

use std::cell::Cell;
use std::iter;
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use jaq_core::compile::Undefined;
use jaq_core::data::HasLut;
use jaq_core::load::lex::{StrPart, Tok, Token};
use jaq_core::load::parse::{Def, Expect, Term};
use jaq_core::load::{Arena, File, Lexer, Loader, Parser};
use jaq_core::{Compiler, Ctx, DataT, Filter, Lut, Vars};

use super::lookups::{self, Key, Missing};
use super::patterns::Patterns;
use super::read::Documents;
use super::value::{Error, Value};
use super::{functions, meter, places, remainders};
use crate::preset::file::Code;
use crate::preset::found::Remark;
use base::text::{clipped, one_line};

/// jaq's lexer recurses on each bracket, and its parser and compiler on each operator. This much
/// fits on the stack.
const LONGEST_PROGRAM: usize = 32 << 10;
const LONGEST_EXPRESSION: usize = 4000;
/// The name under which the preset's program is defined, after the standard library.
const MAIN: &str = "__main";
const VARIABLES: [&str; 3] = ["$path", "$dir", "$stem"];
/// What jq has, and a preset must not.
const WITHHELD: [&str; 12] = [
    "env",
    "$ENV",
    "input",
    "inputs",
    "now",
    "localtime",
    "strflocaltime",
    "halt",
    "halt_error",
    "input_line_number",
    "$__prog_args",
    "get_search_list",
];

pub(super) struct Program<'a> {
    code: &'a Code,
    filter: Filter<Data>,
    keys: Vec<Key>,
}

/// Tells jaq the types that a program works on.
pub(super) struct Data;

impl DataT for Data {
    type V<'a> = Value;
    type Data<'a> = Rc<Session<'a>>;
}

/// What the functions of a program share. Each call that has not finished holds a reference.
pub(super) struct Session<'a> {
    program: &'a Program<'a>,
    pub documents: &'a Documents<'a>,
    pub patterns: Patterns,
    /// The offset in the program of the term that was begun last.
    pub reached: Cell<Option<usize>>,
    /// The offset of the innermost term that an error has come out of.
    pub failed_at: Cell<Option<usize>>,
}

impl<'a> HasLut<'a, Data> for Rc<Session<'a>> {
    /// jaq asks for this each time that it runs a term, which is the chance to count steps.
    fn lut(&self) -> &'a Lut<Data> {
        meter::step(Rc::strong_count(self));
        &self.program.filter.lut
    }
}

impl<'a> Program<'a> {
    pub(super) fn compile(code: &'a Code) -> Result<Self> {
        ensure!(
            code.text.len() <= LONGEST_PROGRAM,
            "the program is longer than the limit of {} KiB",
            LONGEST_PROGRAM >> 10
        );
        let arena = Arena::default();
        let mut body = parse(code)?;
        let keys = places::mark(&mut body, &code.text, &arena);
        let main = Def {
            name: MAIN,
            args: Vec::new(),
            body,
        };
        let mut definitions: Vec<Def<&str>> = Vec::from_iter(functions::definitions());
        definitions.push(main);
        let call = File {
            code: MAIN,
            path: (),
        };
        let modules = Loader::new(definitions).load(&arena, call);
        let modules = modules.unwrap_or_else(|_| unreachable!("a name is a program"));
        let compiler = Compiler::default().with_funs(functions::natives());
        match compiler.with_global_vars(VARIABLES).compile(modules) {
            Ok(filter) => Ok(Self { code, filter, keys }),
            Err(errors) => {
                let (name, kind) = &errors[0].1[0];
                let message = undefined(name, kind);
                Err(anyhow!(at(
                    code,
                    places::offset(&code.text, name),
                    &message
                )))
            }
        }
    }

    pub(super) fn session(&'a self, documents: &'a Documents<'a>) -> Rc<Session<'a>> {
        lookups::watch(&self.keys);
        Rc::new(Session {
            program: self,
            documents,
            patterns: Patterns::default(),
            reached: Cell::new(None),
            failed_at: Cell::new(None),
        })
    }
}

impl<'a> Session<'a> {
    pub(super) fn begin_file(&self) {
        self.documents.begin_file();
        self.reached.set(None);
    }

    /// What the program yields for one value of the file at `path`. It goes on after an error.
    pub(super) fn run(
        self: &Rc<Self>,
        path: &str,
        input: Value,
    ) -> impl Iterator<Item = Result<Value>> + use<'a> {
        let (dir, file) = path.rsplit_once('/').unwrap_or((".", path));
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let variables = Vars::new([path, dir, stem].map(Value::text));
        let context = Ctx::<Data>::new(Rc::clone(self), variables);
        let (session, program) = (Rc::clone(self), self.program);
        let outputs = program.filter.id.run((context, input));
        let outputs = outputs.map(move |output| {
            output.map_err(|exception| {
                let message = match (lookups::take_refusal(), exception.get_err()) {
                    (Some(why), _) => why,
                    (None, Ok(error)) => message_of(error),
                    (None, Err(_)) => "a `break` has left its `label`".to_owned(),
                };
                anyhow!(at(program.code, session.failed_at.take(), &message))
            })
        });
        let caught = iter::from_fn(lookups::take_refusal);
        outputs.chain(caught.map(|why| Err(anyhow!(why))))
    }

    /// A key that no object has had is a mistake if they have one like it. Otherwise it may be one
    /// that the suite's format allows and no case uses. A `?` after it lessens either by a degree.
    pub(super) fn missing_keys(&self) -> Vec<Remark> {
        const ADVICE: &str = "if the key is optional, put `?` after it, as in `.key?`";
        let mut remarks = Vec::new();
        for Missing { key, meant } in lookups::missing(&self.program.keys) {
            let message = format!("no object has the key `{}`", key.name);
            let message = at(self.program.code, key.offset, &message);
            let question = meant.map(|it| format!("{message}; is `{}` meant?", one_line(&it)));
            remarks.push(match (question, key.is_optional) {
                (Some(question), false) => Remark::Mistake(format!("{question} Or {ADVICE}")),
                (Some(question), true) => Remark::Doubt(question),
                (None, false) => Remark::Doubt(format!("{message}; {ADVICE}")),
                (None, true) => continue,
            });
        }
        remarks
    }

    /// The error for a program that a limit has stopped.
    pub(super) fn stopped(&self, why: meter::Stop) -> anyhow::Error {
        anyhow!(at(self.program.code, self.reached.get(), &why.to_string()))
    }
}

fn parse(code: &Code) -> Result<Term<&str>> {
    let text = code.text.as_str();
    let expected = |what: &str, found: &str| {
        let offset = places::offset(text, found).unwrap_or(text.len());
        let (start, (before, rest)) = (text.trim_start(), text.split_at(offset));
        let message = if start.starts_with("import ") || start.starts_with("include ") {
            return anyhow!(at(code, Some(0), "a preset's program cannot load modules"));
        } else if rest.starts_with("?//") {
            "there is no `?//`; choose a pattern with `if type == …`"
        } else if before.ends_with("\\u") && rest.starts_with(['d', 'D']) {
            "a surrogate cannot be an escape here; write the character, or `[55296] | implode`"
        } else {
            &format!("expected {what}")
        };
        anyhow!(at(code, Some(offset), message))
    };
    let tokens = Lexer::new(text).lex();
    let mut tokens = tokens.map_err(|errors| expected(errors[0].0.as_str(), errors[0].1))?;
    remainders::disguise(&mut tokens);
    ensure!(
        longest_expression(&tokens) <= LONGEST_EXPRESSION,
        "the program has more than the limit of {LONGEST_EXPRESSION} tokens in one expression and those around it"
    );
    let term = Parser::new(&tokens).parse(|parser| parser.term());
    term.map_err(|errors| {
        let found = Token::opt_as_str(errors[0].1, text);
        let what = match &errors[0].0 {
            Expect::Nothing => "an operator, or the end of the program",
            Expect::CommaOrRBrace if found.starts_with('-') => {
                "quotation marks around a name with a hyphen"
            }
            what => what.as_str(),
        };
        expected(what, found)
    })
}

/// How deep a term of these tokens could be.
fn longest_expression(tokens: &[Token<&str>]) -> usize {
    let mut longest_inside = 0;
    for token in tokens {
        match &token.1 {
            Tok::Block(inner) => longest_inside = longest_inside.max(longest_expression(inner)),
            // The parts of a string are joined by one operator each.
            Tok::Str(parts) => {
                longest_inside = longest_inside.max(parts.len());
                for part in parts {
                    if let StrPart::Term(inner) = part {
                        let length = longest_expression(std::slice::from_ref(inner));
                        longest_inside = longest_inside.max(parts.len() + length);
                    }
                }
            }
            _ => {}
        }
    }
    tokens.len() + longest_inside
}

fn undefined(name: &str, kind: &Undefined) -> String {
    match kind {
        _ if WITHHELD.contains(&name) => {
            format!("there is no `{name}`: a preset's program sees only the files under the root")
        }
        _ if matches!(name, "debug" | "stderr") => {
            format!("there is no `{name}`; yield the value, and `cxtm show --yields` prints it")
        }
        Undefined::Filter(arity) => format!("there is no function `{name}/{arity}`"),
        _ => format!("there is no {} `{name}`", kind.as_str()),
    }
}

fn message_of(error: Error) -> String {
    const LONGEST: usize = 400;
    match error.into_val() {
        Value::Text(text) => clipped(&String::from_utf8_lossy(&text), LONGEST),
        other => other.to_string(),
    }
}

/// A message, with the place in the preset's file of an offset in its program.
fn at(code: &Code, offset: Option<usize>, message: &str) -> String {
    const QUOTED: usize = 30;
    let message = one_line(message);
    let Some((before, after)) = offset.and_then(|it| code.text.split_at_checked(it)) else {
        return format!(
            "{message} (in the program at line {} of the preset)",
            code.line
        );
    };
    let line = code.line + before.matches('\n').count();
    let column = match before.rsplit_once('\n') {
        Some((_, start)) => 1 + start.chars().count(),
        None => code.column + before.chars().count(),
    };
    let place = format!("line {line}, column {column} of the preset");
    match after.lines().next().unwrap_or_default().trim_end() {
        "" => format!("{message} ({place})"),
        rest => format!(
            "{message} ({place}, at `{}`)",
            one_line(&clipped(rest, QUOTED))
        ),
    }
}
