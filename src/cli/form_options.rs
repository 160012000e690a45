//! The flags of `canon` and `diff` that are options of one model, as in a manifest's `[compare]`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use model::{Comparison, Model};
use serde::{Serialize, Serializer};

#[derive(Debug, clap::Args)]
pub(super) struct FormOptions {
    #[command(flatten)]
    maps: MapOptions,
    #[command(flatten)]
    rdf: RdfOptions,
    #[command(flatten)]
    json: JsonOptions,
}

#[derive(Debug, clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
struct MapOptions {
    /// Write dates and times in XML Schema's canonical form [default: as they are]
    #[arg(long, help_heading = "Topic Maps")]
    canonical_dates: bool,
}

#[derive(Debug, clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
struct RdfOptions {
    /// Compare numbers by value, and not as terms
    #[arg(long, help_heading = "RDF")]
    numbers_by_value: bool,
    /// Let the order of a query's solutions count
    #[arg(long, help_heading = "RDF")]
    ordered: bool,
    /// Take all statements as one graph, whichever graph each is in
    #[arg(long, help_heading = "RDF")]
    ignore_graph_names: bool,
}

#[derive(Debug, clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
struct JsonOptions {
    /// Keep only this part, such as /data
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    part: Option<String>,
    /// Ignore the order of the lists here, such as /data/*/tags (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    unordered: Vec<String>,
    /// Put strings and keys in Unicode normalization form C
    #[arg(long, help_heading = "JSON")]
    normalize: bool,
    /// Ignore the order of the lists here, and their repeats (repeatable)
    #[arg(long = "set", value_name = "POINTER", help_heading = "JSON")]
    sets: Vec<String>,
    /// Let the order of the lists here count although others are unordered (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    keep_order: Vec<String>,
    /// Ignore the letter case of the strings here, such as /**/language (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    any_case: Vec<String>,
    /// Compare numbers as exact decimals or as 64-bit floats [default: decimal]
    #[arg(long, value_name = "METHOD", help_heading = "JSON", value_parser = ["decimal", "float64"])]
    numbers: Option<String>,
    /// Drop the members here, such as /**/id (repeatable)
    #[arg(long, value_name = "POINTER", help_heading = "JSON")]
    ignore: Vec<String>,
    /// Compare the tagged scalars of a type by value, as in float=float64 (repeatable)
    #[arg(long, value_name = "TYPE=METHOD", help_heading = "JSON", value_parser = type_and_method)]
    #[serde(serialize_with = "as_table", skip_serializing_if = "Vec::is_empty")]
    tagged: Vec<(String, String)>,
    /// Take JSON as the body of an answer with this status, as a request case's baseline has it
    #[arg(long, value_name = "STATUS", help_heading = "JSON",
          value_parser = clap::value_parser!(u16).range(200..400))]
    http_status: Option<u16>,
}

impl FormOptions {
    /// The options of `model`. It fails if an option of another model was given.
    pub(super) fn comparison(&self, model: &'static dyn Model) -> Result<Comparison> {
        let mut own = Comparison::default();
        for (name, options, rule) in [
            (
                "topic-maps",
                Comparison::of(&self.maps),
                "--canonical-dates applies only to topic maps",
            ),
            (
                "rdf",
                Comparison::of(&self.rdf),
                "the RDF options apply only to RDF and to SPARQL results",
            ),
            (
                "value",
                Comparison::of(&self.json),
                "the JSON options apply only to a .json file, or with --syntax json",
            ),
        ] {
            if name == model.name() {
                own = options;
            } else {
                ensure!(options.settings().is_empty(), rule);
            }
        }
        Ok(own)
    }
}

fn type_and_method(text: &str) -> Result<(String, String), &'static str> {
    let (tag, method) = text.split_once('=').ok_or("expected TYPE=METHOD")?;
    Ok((tag.to_owned(), method.to_owned()))
}

fn as_table<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(pairs.iter().cloned()).serialize(serializer)
}
