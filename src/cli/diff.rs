//! `cxtm diff`.

mod form;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use typed_arena::Arena;

use self::form::{AnySyntax, Content, Form};
use super::Status;
use super::input::{self, InputOptions};
use base::text::{counted, one_line};
use model::value;
use topic_maps::explain;
use topic_maps::syntax::cxtm;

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
    let (expected, found) = rayon::join(|| form(0), || form(1));
    let forms = [expected?, found?];
    progress.set_message("comparing");
    let differences = differences(&args, &forms)?;
    drop(progress);

    for warning in forms.iter().flat_map(Form::warnings) {
        super::warn(&warning.to_string());
    }
    let [a, b] = forms.each_ref().map(|form| one_line(&form.name));
    let mut out = anstream::stdout().lock();
    match &differences {
        None => writeln!(
            out,
            "{a} and {b} are the same {}",
            forms[0].rdf_noun().unwrap_or("map")
        )?,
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
            base::byte_diff::labelled_diff([&a, &b], right.as_bytes(), wrong.as_bytes())
        )?;
    } else {
        for line in value::differences(&expected, &found) {
            writeln!(out, "{}", one_line(&line))?;
        }
        writeln!(out, "{} differs from {}", one_line(&b), one_line(&a))?;
    }
    Ok(Status::Failure)
}

/// What to print, unless the bytes are the same.
fn differences(args: &Args, [expected, found]: &[Form; 2]) -> anyhow::Result<Option<String>> {
    if found.has_bytes(&expected.bytes()) {
        // Two copies of something that is not CXTM are not the same map.
        if let (Content::Cxtm(text), Content::Cxtm(_), None) =
            (&expected.content, &found.content, expected.rdf_noun())
        {
            cxtm::parse(text, &expected.name)?;
        }
        return Ok(None);
    }
    let byte_diff = || {
        let names = [expected.name.as_str(), found.name.as_str()];
        base::byte_diff::labelled_diff(names, &expected.bytes(), &found.bytes())
    };
    if args.bytes {
        return Ok(Some(byte_diff()));
    }
    let (count, lines) = match (expected.rdf_noun(), found.rdf_noun()) {
        (Some(_), Some(_)) => {
            let prefixes = rdf::Prefixes::declared_in(&[expected.head(), found.head()]);
            let differences =
                rdf::differences(&expected.bytes(), &found.bytes(), &prefixes, args.limit);
            differences.map_or((0, String::new()), |it| (it.count, it.to_string()))
        }
        (None, None) => {
            // An arena cannot be shared between threads, but each can be lent to one.
            let [first, second] = &mut [Arena::new(), Arena::new()];
            let (right, wrong) = rayon::join(
                move || expected.document(first),
                move || found.document(second),
            );
            let differences = explain::differences(&right?, &wrong?, args.limit);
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
        0 => format!(
            "same {}, but the canonical form is spelled differently:\n{}",
            expected.rdf_noun().unwrap_or("map"),
            byte_diff()
        ),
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
