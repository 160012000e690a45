//! What comes before the root element: the XML declaration and the DOCTYPE.

use super::declarations::{
    self, Scanned, eat, opt_external_id, space, spaced_name, take, unqualified_name,
};
use super::dialect::{Dialect, Lapse};
use super::dtd::Dtd;
use super::lexical::{self, Malformed, Reference, expected, malformed, skip_space};
use crate::chars::{ascii_name_chars_length, is_space};
use crate::decode::check_declared_early;
use crate::fault::Source;
use crate::fault::{Fault, Position, Result};
use crate::limits::Budget;

/// `text` without the white space and comments before its XML declaration, if it has one.
pub(super) fn up_to_declaration(text: &str) -> &str {
    let mut rest = skip_space(text);
    while let Some(Ok(after)) = rest.starts_with("<!--").then(|| lexical::comment(rest)) {
        rest = skip_space(after);
    }
    if matches!(rest.as_bytes(), [b'<', b'?', b'x', b'm', b'l', next, ..] if is_space(*next)) {
        rest
    } else {
        text
    }
}

/// The encoding that the XML declaration names, and what follows the declaration.
pub(super) fn declaration(text: &str) -> Scanned<'_, (Option<&str>, &str)> {
    let inner = text.strip_prefix("<?xml");
    let Some(inner) = inner.filter(|inner| inner.bytes().next().is_some_and(is_space)) else {
        return Ok((None, text));
    };
    let Some((mut inner, after)) = inner.split_once("?>") else {
        return malformed(text, "the XML declaration is never closed: expected `?>`");
    };
    let mut next = lexical::attribute(&mut inner)?;
    let mut values = [None; 3];
    for (name, value) in ["version", "encoding", "standalone"]
        .into_iter()
        .zip(&mut values)
    {
        if let Some(attribute) = next.take_if(|attribute| attribute.name == name) {
            (*value, next) = (Some(attribute.value), lexical::attribute(&mut inner)?);
        }
    }
    if next.is_none() && !skip_space(inner).is_empty() {
        return expected("`?>`", skip_space(inner));
    }
    let is_version = |version: &str| {
        let minor = version.strip_prefix("1.").unwrap_or_default();
        !minor.is_empty() && minor.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic) && ascii_name_chars_length(name) == name.len()
    };
    match (values, next) {
        (_, Some(other)) => expected(
            "`version`, `encoding` and `standalone`, in that order",
            other.name,
        ),
        ([None, ..], _) => malformed(text, "the XML declaration needs a `version`"),
        ([Some(version), ..], _) if !is_version(version) => expected("the version `1.0`", version),
        ([.., Some(other)], _) if !matches!(other, "yes" | "no") => {
            expected("`yes` or `no`", other)
        }
        ([_, Some(other), _], _) if !is_name(other) => expected("the name of an encoding", other),
        ([_, encoding, _], None) => Ok((encoding, after)),
    }
}

/// The declarations in the prolog, and the text from the root element on.
pub(super) fn read<'a>(
    document: Source<'a>,
    dialect: Dialect<'_>,
    budget: &Budget,
) -> Result<(Dtd, &'a str)> {
    let place = |error: Malformed<'_>| document.position_of(error.at).syntax(error.message);
    let text = up_to_declaration(document.text);
    if text.len() < document.text.len() {
        let message = "`<?xml` must be the very first thing in the document";
        (dialect.forgive)(Lapse::LateDeclaration, document.position_of(text), message)?;
    }
    let (encoding, rest) = declaration(text).map_err(place)?;
    if encoding.is_some() {
        check_declared_early(document.position_of(rest))?;
    }
    let mut parser = Parser {
        document,
        dialect,
        budget,
        dtd: Dtd::default(),
        expanding: Vec::new(),
        is_skipping: false,
    };
    let mut rest = miscellany(rest).map_err(place)?;
    if let Some(doctype) = rest.strip_prefix("<!DOCTYPE") {
        rest = miscellany(parser.doctype(doctype)?).map_err(place)?;
    }
    if !rest.starts_with('<') {
        return expected("the root element", rest).map_err(place);
    }
    Ok((parser.dtd, rest))
}

/// What follows any white space, comments and processing instructions.
fn miscellany(mut text: &str) -> Scanned<'_, &str> {
    loop {
        text = skip_space(text);
        text = match text.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => lexical::comment(text)?,
            [b'<', b'?', ..] => lexical::processing_instruction(text)?,
            _ => return Ok(text),
        };
    }
}

struct Parser<'p> {
    document: Source<'p>,
    dialect: Dialect<'p>,
    budget: &'p Budget,
    dtd: Dtd,
    /// The parameter entities being read, and where the outermost was referred to.
    expanding: Vec<(String, Position)>,
    /// Whether a parameter entity was not read. It might override the declarations after it, so
    /// those must be left unused.
    is_skipping: bool,
}

impl Parser<'_> {
    // doctype ::= '<!DOCTYPE' name external-id? ('[' subset ']')? '>'
    fn doctype<'t>(&mut self, mut rest: &'t str) -> Result<&'t str> {
        let head = spaced_name(&mut rest).and_then(|_| opt_external_id(&mut rest));
        let external = head.map_err(|error| self.fault(error))?;
        self.dtd.is_partial = external.is_some();
        if let Some(subset) = skip_space(rest).strip_prefix('[') {
            rest = self.subset(subset)?;
            take(&mut rest, "]", "a declaration or `]`").map_err(|error| self.fault(error))?;
        }
        take(&mut rest, ">", "the end of the DOCTYPE").map_err(|error| self.fault(error))?;
        let defaults = external.map(|[public, system]| (self.dialect.defaults)(public, system));
        for [element, name, value] in defaults.unwrap_or_default() {
            self.dtd
                .declare_attribute(element, name, true, Some((*value).to_owned()));
        }
        Ok(rest)
    }

    /// Reads declarations, and returns what follows them.
    fn subset<'t>(&mut self, mut rest: &'t str) -> Result<&'t str> {
        loop {
            rest = miscellany(rest).map_err(|error| self.fault(error))?;
            let at = self.position_of(rest);
            if eat(&mut rest, "%") {
                let name = declarations::parameter_reference(&mut rest);
                self.parameter_entity(name.map_err(|error| self.fault(error))?, at)?;
            } else if eat(&mut rest, "<!ENTITY") {
                self.entity(&mut rest).map_err(|error| self.fault(error))?;
            } else if eat(&mut rest, "<!ATTLIST") {
                self.attribute_list(&mut rest)?;
            } else if eat(&mut rest, "<!ELEMENT") {
                declarations::element(&mut rest).map_err(|error| self.fault(error))?;
            } else if eat(&mut rest, "<!NOTATION") {
                declarations::notation(&mut rest).map_err(|error| self.fault(error))?;
            } else {
                return Ok(rest);
            }
        }
    }

    fn parameter_entity(&mut self, name: &str, at: Position) -> Result<()> {
        let Some(Some(text)) = self.dtd.parameter_entities.get(name).cloned() else {
            (self.dtd.is_partial, self.is_skipping) = (true, true);
            return Ok(());
        };
        if self.expanding.iter().any(|(open, _)| open == name) {
            return Err(at.syntax(format!("the entity `%{name};` refers to itself")));
        }
        self.expanding.push((name.to_owned(), at));
        Dtd::account(&text, self.expanding.len(), self.budget, at)?;
        let rest = self.subset(&text)?;
        if !rest.is_empty() {
            return expected("a declaration", rest).map_err(|error| self.fault(error));
        }
        self.expanding.pop();
        Ok(())
    }

    // entity ::= '<!ENTITY' '%'? name (literal | external-id ('NDATA' name)?) '>'
    fn entity<'t>(&mut self, rest: &mut &'t str) -> Scanned<'t, ()> {
        space(rest)?;
        let is_parameter = eat(rest, "%");
        if is_parameter {
            space(rest)?;
        }
        let name = unqualified_name(rest)?;
        space(rest)?;
        let text = if let Some([_, system]) = opt_external_id(rest)? {
            if !is_parameter && rest.bytes().next().is_some_and(is_space) && eat(rest, "NDATA") {
                space(rest)?;
                unqualified_name(rest)?;
                if !self.dtd.entities.contains_key(name) {
                    self.dtd.unparsed.insert(name.to_owned());
                }
                None
            } else {
                self.external_text(system).filter(|_| !is_parameter)
            }
        } else {
            Some(self.replacement_text(lexical::literal(rest)?)?)
        };
        declarations::end(rest)?;
        let entities = match is_parameter {
            true => &mut self.dtd.parameter_entities,
            false => &mut self.dtd.entities,
        };
        // If an entity is declared twice, the first declaration counts.
        if !self.is_skipping {
            entities.entry(name.to_owned()).or_insert(text);
        }
        Ok(())
    }

    /// The replacement text of an external entity, if the dialect reads those.
    fn external_text(&self, system: &str) -> Option<String> {
        let text = (self.dialect.external_entity)(system)?;
        self.budget.earn(text.len());
        let rest = text
            .strip_prefix("<?xml")
            .filter(|it| it.bytes().next().is_some_and(is_space));
        let after_declaration = rest.and_then(|it| it.split_once("?>")).map(|it| it.1);
        Some(lexical::normalize_line_ends(after_declaration.unwrap_or(&text)).into_owned())
    }

    /// Character references are replaced now, and entities only on use.
    fn replacement_text<'t>(&self, mut rest: &'t str) -> Scanned<'t, String> {
        let mut text = String::new();
        loop {
            let (plain, reference) = rest.split_at(rest.find(['&', '%']).unwrap_or(rest.len()));
            match self.expanding.is_empty() {
                true => text.push_str(&lexical::normalize_line_ends(plain)),
                false => text.push_str(plain),
            }
            rest = reference;
            match rest.as_bytes() {
                [] => return Ok(text),
                [b'%', ..] => {
                    return malformed(
                        rest,
                        "an entity's value cannot hold `%` here: write it as `&#37;`",
                    );
                }
                _ => match lexical::take_reference(&mut rest)? {
                    Reference::Character(c) => text.push(c),
                    _ => text.push_str(&reference[..reference.len() - rest.len()]),
                },
            }
        }
    }

    // attribute-list ::= '<!ATTLIST' name (name type default)* '>'
    fn attribute_list(&mut self, rest: &mut &str) -> Result<()> {
        let element = spaced_name(rest).map_err(|error| self.fault(error))?;
        while !eat(rest, ">") {
            let definition = declarations::attribute(rest);
            let (name, is_text, default) = definition.map_err(|error| self.fault(error))?;
            if self.is_skipping {
                continue;
            }
            let normalize = |value: &str| {
                let value = lexical::normalize_line_ends(value);
                self.dtd.attribute_value(
                    &value,
                    self.dialect.forgive,
                    self.budget,
                    self.position_of(name),
                )
            };
            let default = default.map(normalize).transpose()?;
            self.dtd.declare_attribute(element, name, is_text, default);
        }
        Ok(())
    }

    fn position_of(&self, text: &str) -> Position {
        match self.expanding.first() {
            Some(&(_, at)) => at,
            None => self.document.position_of(text),
        }
    }

    fn fault(&self, error: Malformed<'_>) -> Fault {
        self.position_of(error.at).syntax(error.message)
    }
}
