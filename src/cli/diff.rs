//! `cxtm diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::Status;
use super::input::{self, InputOptions};
use crate::base::text::{counted, one_line};
use crate::models::{rdf, topic_maps::explain, value};
use crate::syntax::cxtm::document::Document;
use crate::syntax::{Diagnostic, Syntax, cxtm};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Each map is taken relative to its own location. A CXTM file is taken as it is written.
--syntax applies to both inputs, or names one for each: --syntax ctm,cxtm
Two .json files are compared as values. RDF is compared up to the renaming of blank nodes,
and both inputs are read under the first one's address."
)]
pub(super) struct Args {
    /// The map that is taken to be right; `-` is standard input
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// The map whose differences are described
    #[arg(value_name = "B")]
    found: PathBuf,
    /// Show a diff of the canonical bytes instead of an explanation
    #[arg(long)]
    bytes: bool,
    /// List at most this many differences between maps; all are counted
    #[arg(
        long,
        value_name = "N",
        default_value_t = 100,
        conflicts_with = "bytes"
    )]
    limit: usize,
    #[command(flatten)]
    input: InputOptions,
    #[command(flatten)]
    rdf: super::rdf_options::RdfOptions,
    #[command(flatten)]
    json: super::json_options::JsonOptions,
}

pub(super) fn run(mut args: Args) -> anyhow::Result<Status> {
    let paths = [args.expected.as_path(), args.found.as_path()];
    ensure!(
        paths != [Path::new("-"); 2],
        "only one map can come from standard input"
    );
    let is_json = |path: &&Path| {
        let id = args
            .input
            .syntax
            .as_deref()
            .map(AsRef::as_ref)
            .or(path.extension());
        id.is_some_and(|id| id.eq_ignore_ascii_case("json"))
    };
    if paths.iter().all(is_json) {
        args.rdf.check(None, &args.input)?;
        return compare_values(&args, paths);
    }
    ensure!(
        !args.json.is_given(),
        "the JSON options apply only to two .json files, or with --syntax json"
    );
    let syntaxes = syntaxes(&mut args.input, paths)?;
    args.rdf
        .check(syntaxes.iter().find_map(|it| it.rdf()), &args.input)?;

    let progress = super::progress::spinner("reading");
    let form = |side: usize| Form::read(&args, paths[side], syntaxes[side], syntaxes[1 - side]);
    // One map is read after the other, since each keeps two cores busy and needs the memory.
    let (expected, found) = match syntaxes[0] {
        AnySyntax::TopicMaps(_) => (form(0)?, form(1)),
        AnySyntax::Rdf(_) => {
            let (expected, found) = rayon::join(|| form(0), || form(1));
            (expected?, found)
        }
    };
    let mut forms = [expected, found?];
    let noun = rdf::noun(forms[0].text.as_bytes()).unwrap_or("map");
    progress.set_message("comparing");
    let differences = differences(&args, &mut forms, noun)?;
    drop(progress);

    for warning in forms.iter().flat_map(|form| &form.warnings) {
        super::warn(&warning.to_string());
    }
    let [a, b] = forms.each_ref().map(|form| one_line(&form.name));
    let mut out = anstream::stdout().lock();
    match &differences {
        None => writeln!(out, "{a} and {b} are the same {noun}")?,
        Some(differences) => write!(out, "{differences}")?,
    }
    Ok(differences.map_or(Status::Success, |_| Status::Failure))
}

fn compare_values(args: &Args, paths: [&Path; 2]) -> anyhow::Result<Status> {
    let [a, b] = paths.map(input::name);
    let expected = args.json.read(&args.input.bytes(paths[0])?, &a)?;
    let found = args.json.read(&args.input.bytes(paths[1])?, &b)?;
    let (right, wrong) = (expected.to_xml()?, found.to_xml()?);
    let mut out = anstream::stdout().lock();
    if right == wrong {
        writeln!(
            out,
            "{} and {} are the same value",
            one_line(&a),
            one_line(&b)
        )?;
        return Ok(Status::Success);
    }
    if args.bytes {
        write!(
            out,
            "{}",
            crate::base::byte_diff::labelled_diff([&a, &b], right.as_bytes(), wrong.as_bytes())
        )?;
    } else {
        for line in value::differences(&expected, &found) {
            writeln!(out, "{}", one_line(&line))?;
        }
        writeln!(out, "{} differs from {}", one_line(&b), one_line(&a))?;
    }
    Ok(Status::Failure)
}

/// What to print, unless the bytes are the same. The texts may be used up.
fn differences(
    args: &Args,
    [expected, found]: &mut [Form; 2],
    noun: &str,
) -> anyhow::Result<Option<String>> {
    let (right, wrong) = (expected.text.as_bytes(), found.text.as_bytes());
    if right == wrong {
        // Two copies of something that is not CXTM are not the same map.
        if expected.is_as_written && found.is_as_written && rdf::noun(right).is_none() {
            cxtm::parse(&expected.text, &expected.name)?;
        }
        return Ok(None);
    }
    let names = [expected.name.as_str(), found.name.as_str()];
    let byte_diff = crate::base::byte_diff::labelled_diff(names, right, wrong);
    if args.bytes {
        return Ok(Some(byte_diff));
    }
    let (count, lines) = match (rdf::noun(right), rdf::noun(wrong)) {
        (Some(_), Some(_)) => {
            let prefixes = rdf::Prefixes::declared_in(&[&expected.head, &found.head]);
            let differences = rdf::differences(right, wrong, &prefixes, args.limit);
            differences.map_or((0, String::new()), |it| (it.count, it.to_string()))
        }
        (None, None) => {
            let (mut first, mut second) = Default::default();
            let (right, wrong) = (expected.take_map(&mut first)?, found.take_map(&mut second)?);
            let differences = explain::differences(&right, &wrong, args.limit);
            (differences.count, differences.lines().to_string())
        }
        _ => bail!(
            "only one of {} and {} holds RDF or a query's result",
            expected.name,
            found.name
        ),
    };
    let (a, b) = (one_line(&expected.name), one_line(&found.name));
    Ok(Some(match count {
        0 => format!("same {noun}, but the canonical form is spelled differently:\n{byte_diff}"),
        count => format!("{lines}{b} has {} from {a}\n", counted(count, "difference")),
    }))
}

fn syntaxes(options: &mut InputOptions, paths: [&Path; 2]) -> anyhow::Result<[AnySyntax; 2]> {
    let given = options.syntax.take();
    let given = given
        .as_deref()
        .map(|ids| ids.split_once(',').unwrap_or((ids, ids)));
    let mut syntax_of = |path, id: Option<&str>| {
        options.syntax = id.map(|id| id.trim().to_owned());
        match options.rdf_syntax_of(path) {
            Some(syntax) => Ok(AnySyntax::Rdf(syntax)),
            None => options.syntax_of(path).map(AnySyntax::TopicMaps),
        }
    };
    let (first, second) = given.unzip();
    Ok([syntax_of(paths[0], first)?, syntax_of(paths[1], second)?])
}

#[derive(Clone, Copy)]
enum AnySyntax {
    TopicMaps(Syntax),
    Rdf(rdf::Syntax),
}

impl AnySyntax {
    fn rdf(self) -> Option<rdf::Syntax> {
        match self {
            Self::Rdf(syntax) => Some(syntax),
            Self::TopicMaps(_) => None,
        }
    }
}

/// The canonical form of one input.
#[derive(Default)]
struct Form {
    name: String,
    text: String,
    /// The input is CXTM. Reading it into the model would mend the mistakes that are looked for.
    is_as_written: bool,
    warnings: Vec<Diagnostic>,
    /// The start of an RDF document, for its prefixes.
    head: Vec<u8>,
}

impl Form {
    fn read(args: &Args, path: &Path, syntax: AnySyntax, other: AnySyntax) -> anyhow::Result<Self> {
        let may_be_result = other.rdf().is_some_and(|it| !it.holds_graphs());
        let of_rdf = |document: rdf::Document<'_>| {
            Ok(Self {
                name: document.name.to_owned(),
                head: rdf::Prefixes::head(&document.bytes).to_vec(),
                text: String::from_utf8(
                    args.rdf.canonicalize(document, may_be_result)?.to_bytes(),
                )?,
                ..Self::default()
            })
        };
        match syntax {
            AnySyntax::Rdf(syntax) => args.input.with_rdf([path, &args.expected], syntax, of_rdf),
            AnySyntax::TopicMaps(syntax) => Self::of_map(&args.input, path, syntax),
        }
    }

    /// Parses the text and gives up its memory. The map's own texts move to `store`.
    fn take_map<'a>(&mut self, store: &'a mut String) -> anyhow::Result<Document<'a>> {
        let text = std::mem::take(&mut self.text);
        Ok(cxtm::parse(&text, &self.name)?.moved_to(store))
    }

    fn of_map(options: &InputOptions, path: &Path, syntax: Syntax) -> anyhow::Result<Self> {
        let (name, bytes) = (input::name(path), options.bytes(path)?);
        let reader = options.reader().named(&name);
        let is_as_written = syntax == Syntax::Cxtm;
        let (text, warnings) = if is_as_written {
            (reader.exact_text(bytes, &name)?, Vec::new())
        } else {
            let parsed = reader.read(bytes, &options.base_of(path)?, syntax)?;
            let canonical = parsed.map.canonicalize(&parsed.base).to_bytes();
            (String::from_utf8(canonical)?, parsed.warnings)
        };
        Ok(Self {
            name,
            text,
            is_as_written,
            warnings,
            head: Vec::new(),
        })
    }
}
