//! The grammar of the declarations in a DTD. Most matter only to a validating processor, but every
//! processor must refuse those that are ill-formed.

use super::lexical::{self, Malformed, expected, malformed, skip_space};
use crate::chars::{is_name_char, is_space, name_chars_length};

pub(super) type Scanned<'a, T> = Result<T, Malformed<'a>>;

// element ::= '<!ELEMENT' name ('EMPTY' | 'ANY' | mixed | children) '>'
pub(super) fn element<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    spaced_name(rest)?;
    space(rest)?;
    if !eat(rest, "EMPTY") && !eat(rest, "ANY") {
        take(rest, "(", "`EMPTY`, `ANY` or `(`")?;
        if eat(rest, "#PCDATA") {
            mixed(rest)?
        } else {
            children(rest)?
        }
    }
    end(rest)
}

// mixed ::= '(' '#PCDATA' ('|' name)* ')*' | '(' '#PCDATA' ')'
fn mixed<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    if eat(rest, ")") {
        *rest = rest.strip_prefix('*').unwrap_or(rest);
        return Ok(());
    }
    while eat(rest, "|") {
        *rest = skip_space(rest);
        name(rest)?;
    }
    take(rest, ")*", "`|` or `)*`")
}

// children ::= '(' particle (('|' particle)* | (',' particle)*) ')' ('?' | '*' | '+')?
// particle ::= children | name ('?' | '*' | '+')?
fn children<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    // For each open group, its separator once that is known.
    let mut groups = vec![None];
    loop {
        while eat(rest, "(") {
            groups.push(None);
        }
        *rest = skip_space(rest);
        name(rest)?;
        loop {
            *rest = rest.strip_prefix(['?', '*', '+']).unwrap_or(rest);
            let Some(separator) = groups.last_mut() else {
                return Ok(());
            };
            if eat(rest, ")") {
                groups.pop();
                continue;
            }
            match *separator.get_or_insert(if skip_space(rest).starts_with(',') {
                ","
            } else {
                "|"
            }) {
                "," => take(rest, ",", "`,` or `)`")?,
                _ => take(rest, "|", "`|` or `)`")?,
            }
            break;
        }
    }
}

// notation ::= '<!NOTATION' name (external-id | 'PUBLIC' literal) '>'
pub(super) fn notation<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    space(rest)?;
    unqualified_name(rest)?;
    space(rest)?;
    if eat(rest, "PUBLIC") {
        public_id(rest)?;
        if eat(rest, ">") {
            return Ok(());
        }
    } else {
        take(rest, "SYSTEM", "`SYSTEM` or `PUBLIC`")?;
    }
    space(rest)?;
    lexical::literal(rest)?;
    end(rest)
}

/// An attribute's name, whether its type is `CDATA`, and its default.
pub(super) fn attribute<'t>(rest: &mut &'t str) -> Scanned<'t, (&'t str, bool, Option<&'t str>)> {
    const TYPES: [&str; 8] = [
        "CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS",
    ];
    let name = spaced_name(rest)?;
    space(rest)?;
    let (r#type, after) = rest.split_at(name_chars_length(rest));
    *rest = after;
    match r#type {
        "" => choices(rest, name_token)?,
        "NOTATION" => space(rest).and_then(|()| choices(rest, unqualified_name))?,
        _ if TYPES.contains(&r#type) => {}
        _ => return expected("an attribute's type", r#type),
    }
    space(rest)?;
    if eat(rest, "#REQUIRED") || eat(rest, "#IMPLIED") {
        return Ok((name, r#type == "CDATA", None));
    }
    if eat(rest, "#FIXED") {
        space(rest)?;
    }
    Ok((name, r#type == "CDATA", Some(lexical::literal(rest)?)))
}

// choices ::= '(' choice ('|' choice)* ')'
fn choices<'t>(
    rest: &mut &'t str,
    choice: fn(&mut &'t str) -> Scanned<'t, &'t str>,
) -> Scanned<'t, ()> {
    take(rest, "(", "an attribute's type")?;
    loop {
        *rest = skip_space(rest);
        choice(rest)?;
        if !eat(rest, "|") {
            return take(rest, ")", "`|` or `)`");
        }
    }
}

// external-id ::= 'SYSTEM' literal | 'PUBLIC' literal literal
/// The public identifier, which may be empty, and the system identifier.
pub(super) fn opt_external_id<'t>(rest: &mut &'t str) -> Scanned<'t, Option<[&'t str; 2]>> {
    let public = match () {
        () if eat(rest, "PUBLIC") => public_id(rest)?,
        () if eat(rest, "SYSTEM") => "",
        () => return Ok(None),
    };
    space(rest)?;
    Ok(Some([public, lexical::literal(rest)?]))
}

fn public_id<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    space(rest)?;
    let id = lexical::literal(rest)?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " \r\n-'()+,./:=?;!*#@$_%".contains(c);
    match id.char_indices().find(|&(_, c)| !is_allowed(c)) {
        Some((at, c)) => malformed(&id[at..], format!("a public identifier cannot hold {c:?}")),
        None => Ok(id),
    }
}

/// The name between `%` and `;`.
pub(super) fn parameter_reference<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    let name = unqualified_name(rest)?;
    *rest = rest
        .strip_prefix(';')
        .map_or_else(|| expected("`;`", rest), Ok)?;
    Ok(name)
}

pub(super) fn end<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    take(rest, ">", "the end of the declaration")
}

fn name_token<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    let after = rest.trim_start_matches(|c| c == ':' || is_name_char(c));
    let token = &rest[..rest.len() - after.len()];
    *rest = after;
    if token.is_empty() {
        expected("a name", after)
    } else {
        Ok(token)
    }
}

/// With namespaces, the name of an entity or a notation has no colon.
pub(super) fn unqualified_name<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    match name(rest)? {
        name if name.contains(':') => expected("a name without a colon", name),
        name => Ok(name),
    }
}

fn name<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    let (name, _) = lexical::qualified_name(rest, "a name")?;
    *rest = &rest[name.len()..];
    Ok(name)
}

pub(super) fn spaced_name<'t>(rest: &mut &'t str) -> Scanned<'t, &'t str> {
    space(rest)?;
    name(rest)
}

pub(super) fn space<'t>(rest: &mut &'t str) -> Scanned<'t, ()> {
    if !rest.bytes().next().is_some_and(is_space) {
        return expected("a space", rest);
    }
    *rest = skip_space(rest);
    Ok(())
}

/// Takes `word`, and any space before it, if it is next.
pub(super) fn eat(rest: &mut &str, word: &str) -> bool {
    let after = skip_space(rest).strip_prefix(word);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

pub(super) fn take<'t>(rest: &mut &'t str, word: &str, what: &str) -> Scanned<'t, ()> {
    match eat(rest, word) {
        true => Ok(()),
        false => expected(what, skip_space(rest)),
    }
}
