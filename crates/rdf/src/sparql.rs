//! What the kit needs to know of SPARQL: whether a text is a query or an update, and what a query
//! says about its own data and result.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use spargebra::algebra::{Expression, OrderExpression};
use spargebra::{SparqlParser, SparqlSyntaxError};

use super::options::{Options, QueryText};
use super::order::{OrderBy, variables_in};
use super::sparql_rules;
use super::syntax::{bad_base, with_text};
use base::ReadError;
use base::decode::Rules;
use base::fault::{self, Source};
use model::outside::Link;

/// The parser recurses at every bracket, and its tree is as deep as a row of operators is long.
const LONGEST: usize = 64 << 10;
const DEEPEST: usize = 64;
/// It also reads the arguments of some functions twice, so each level of those doubles its work.
const MOST_DOUBLINGS: usize = 12;
const STACK: (usize, usize) = (8 << 20, 1 << 10);

#[derive(Clone, Copy)]
pub(super) enum Grammar {
    Query,
    Update,
}

/// What a query says of itself.
#[derive(Debug, Default)]
pub struct Query {
    /// The IRIs in `FROM` and `FROM NAMED`.
    pub graphs: Vec<String>,
    /// How its result is to be read and compared.
    pub options: Options,
}

impl Grammar {
    pub(super) const ALL: [Self; 2] = [Self::Query, Self::Update];

    pub(super) const fn id(self) -> &'static str {
        ["sparql-query-syntax", "sparql-update-syntax"][self as usize]
    }

    pub(super) fn extension(self) -> &'static str {
        ["rq", "ru"][self as usize]
    }

    pub(super) fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.id() == id)
    }

    pub(super) fn check(self, name: &str, bytes: &[u8], base: &str) -> Result<(), ReadError> {
        with_parser(name, bytes, base, |parser, source| {
            let reprint = |text: &str| self.reprint(parser.clone(), text);
            reprint(source.text).map_err(syntax_fault)?;
            sparql_rules::check(source, |text| reprint(text).ok())
        })
    }

    /// The text as the parser understands it, with keywords in capitals and without comments.
    fn reprint(self, parser: SparqlParser, text: &str) -> Result<String, SparqlSyntaxError> {
        Ok(match self {
            Self::Query => parser.parse_query(text)?.to_string(),
            Self::Update => parser.parse_update(text)?.to_string(),
        })
    }
}

impl Query {
    pub fn read(name: &str, bytes: &[u8], base: &str) -> Result<Self, ReadError> {
        static KEYWORDS: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
            regex::bytes::Regex::new(r"(?i-u)order|from|\\u").expect("the pattern is valid")
        });
        let parsed = parse(name, bytes, base, |parser, text| {
            Ok(Self::of(&parser.parse_query(text)?, text, base))
        });
        // A suite may hold queries that our parser refuses. Without these words there is nothing to learn.
        parsed.or_else(|error| match KEYWORDS.is_match(bytes) {
            true => Err(error),
            false => Ok(Self {
                graphs: Vec::new(),
                options: Options {
                    result_set: true,
                    ..Options::default()
                },
            }),
        })
    }

    fn of(query: &spargebra::Query, text: &str, base: &str) -> Self {
        let graphs = query
            .dataset()
            .into_iter()
            .flat_map(|it| it.default.iter().chain(it.named.iter().flatten()));
        let mut options = Options::default();
        if let Some(order_by) = OrderBy::of(query) {
            options = ranking(&order_by);
            options.query = Some(QueryText {
                text: text.to_owned(),
                base: base.to_owned(),
            });
        }
        options.result_set = matches!(
            query,
            spargebra::Query::Select { .. } | spargebra::Query::Ask { .. }
        );
        Self {
            graphs: graphs.map(|iri| iri.as_str().to_owned()).collect(),
            options,
        }
    }
}

/// Whether a query or an update may use `SERVICE` or `LOAD`. The mere word counts, unless the
/// parser reads the text and finds neither.
pub(crate) fn may_be_remote(bytes: &[u8], base: &str) -> bool {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\u([[:xdigit:]]{4})|\\U([[:xdigit:]]{8})").expect("the pattern is valid")
    });
    let unescape = |escape: &Captures<'_>| {
        let code = u32::from_str_radix(escape.extract::<1>().1[0], 16).ok();
        String::from_iter(code.and_then(char::from_u32))
    };
    let may_use_keyword = |text: &str| {
        let has_keyword = |text: &str| text.contains("SERVICE") || text.contains("LOAD");
        let without_comments = || {
            parse("", text.as_bytes(), base, |parser, text| {
                let query = Grammar::Query.reprint(parser.clone(), text);
                query.or_else(|_| Grammar::Update.reprint(parser, text))
            })
        };
        has_keyword(&text.to_ascii_uppercase())
            && without_comments().ok().is_none_or(|it| has_keyword(&it))
    };
    // Some stores undo escapes before they parse, and others only within strings and IRIs.
    let text = String::from_utf8_lossy(bytes);
    may_use_keyword(&text) || may_use_keyword(&ESCAPE.replace_all(&text, unescape))
}

/// Whether a query's result is a graph, if the parser can read the query.
pub(crate) fn gives_graph(bytes: &[u8], base: &str) -> Option<bool> {
    use spargebra::Query::{Construct, Describe};
    let gives_graph = parse("", bytes, base, |parser, text| {
        Ok(matches!(
            parser.parse_query(text)?,
            Construct { .. } | Describe { .. }
        ))
    });
    gives_graph.ok()
}

/// The `file:` IRIs of a request that may make a store read them.
pub(super) fn local_files(text: &str) -> Vec<Link> {
    static READS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(load|from|using|service)\b").expect("the pattern is valid")
    });
    static FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)<((?:jar:)?file:[^<>]*)>").expect("the pattern is valid")
    });
    if !READS.is_match(text) {
        return Vec::new();
    }
    let files = FILE.captures_iter(text);
    files.map(|it| Link::Entity(it[1].to_owned())).collect()
}

/// Solutions share a rank in the canonical form only where the result shows all that the keys are
/// made of. Any other order that the query allows is found when an answer is fitted.
fn ranking(order_by: &OrderBy<'_>) -> Options {
    let (mut sort_keys, mut sort_inputs) = (Vec::new(), Vec::new());
    for OrderExpression::Asc(key) | OrderExpression::Desc(key) in order_by.conditions {
        match key {
            Expression::Variable(variable) => sort_keys.push(variable.as_str().to_owned()),
            _ => sort_inputs.extend(variables_in(key)),
        }
    }
    let is_shown = |name: &String| order_by.selected_as(name).is_some();
    if !sort_keys.iter().chain(&sort_inputs).all(is_shown) {
        (sort_keys, sort_inputs) = Default::default();
    }
    Options {
        ordered: true,
        sort_keys,
        sort_inputs,
        ..Options::default()
    }
}

/// Has `read` look at the query that [`Options::query`] holds.
pub(super) fn with_query<T>(
    query: &QueryText,
    read: impl FnOnce(&spargebra::Query) -> T,
) -> Result<T, ReadError> {
    parse(
        "the query",
        query.text.as_bytes(),
        &query.base,
        |parser, text| Ok(read(&parser.parse_query(text)?)),
    )
}

fn parse<T>(
    name: &str,
    bytes: &[u8],
    base: &str,
    read: impl FnOnce(SparqlParser, &str) -> Result<T, SparqlSyntaxError>,
) -> Result<T, ReadError> {
    with_parser(name, bytes, base, |parser, source| {
        read(parser, source.text).map_err(syntax_fault)
    })
}

/// The parser's message holds the line and the column.
fn syntax_fault(error: SparqlSyntaxError) -> fault::Fault {
    fault::Position::default().syntax(error.to_string())
}

/// `read` must drop the tree that it parses, since only it has the stack for that.
fn with_parser<T>(
    name: &str,
    bytes: &[u8],
    base: &str,
    read: impl FnOnce(SparqlParser, Source<'_>) -> fault::Result<T>,
) -> Result<T, ReadError> {
    with_text(name, bytes.to_vec(), Rules::UTF_8_ONLY, |source| {
        check_size(source)?;
        let parser = SparqlParser::new().with_base_iri(base);
        let parser = parser.map_err(|error| bad_base(base, error))?;
        stacker::grow(STACK.0 + STACK.1 * source.text.len(), || {
            read(parser, source)
        })
    })
}

fn check_size(source: Source<'_>) -> fault::Result<()> {
    if source.text.len() > LONGEST {
        let message = format!(
            "the text is longer than the limit of {} KiB for SPARQL",
            LONGEST >> 10
        );
        return Err(fault::Position::default().limit(message));
    }
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let tokens = [
            r#""""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''"#,
            r#""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
            r"<[^<>()\s]*>|#[^\r\n]*|\\.",
            r"substr|regex|replace|group_concat|[()\[\]{}]",
        ];
        Regex::new(&format!("(?is){}", tokens.join("|"))).expect("the pattern is valid")
    });
    // For each open bracket, how many of those up to it belong to such a function.
    let (mut open, mut follows_function) = (Vec::new(), false);
    for token in TOKEN.find_iter(source.text) {
        match token.as_str().as_bytes()[0] {
            b'#' => continue,
            b'(' | b'[' | b'{' => {
                open.push(open.last().unwrap_or(&0) + usize::from(follows_function))
            }
            b')' | b']' | b'}' => drop(open.pop()),
            _ => {}
        }
        follows_function = token.as_str().starts_with(char::is_alphabetic);
        let (what, limit) = match open.last() {
            _ if open.len() > DEEPEST => ("brackets", DEEPEST),
            Some(&calls) if calls > MOST_DOUBLINGS => {
                ("SUBSTR, REGEX, REPLACE and GROUP_CONCAT", MOST_DOUBLINGS)
            }
            _ => continue,
        };
        return Err((source.at(token.start())).limit(format!(
            "{what} are nested deeper than the limit of {limit} levels"
        )));
    }
    Ok(())
}
