//! What a suite compares: the one place where the runner's work depends on the model.

use anyhow::Result;
use serde::Deserialize;

use crate::engine::Output;
use crate::models::topic_maps::explain::{self, Explanation};
use crate::models::value::{self, Comparison};
use crate::syntax::cxtm;

/// The check that refuses a map which breaks its TMCL schema.
pub(crate) const VIOLATION: &str = "violation";
/// The check that refuses a TMCL schema.
pub(crate) const BAD_SCHEMA: &str = "schema";

/// The checks that refuse a document.
const READING: [&str; 4] = ["encoding", "syntax", "reference", "model"];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Model {
    /// Topic maps, compared as CXTM.
    #[default]
    TopicMaps,
    /// Values such as JSON holds, compared in their canonical form.
    Value,
    /// Topic maps with a schema in them, of which only the verdict is compared.
    Tmcl,
}

/// Which part of a value is compared and how, as a manifest and a row write it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Compared {
    pub part: Option<String>,
    pub unordered: Vec<String>,
    pub normalize: bool,
}

impl Model {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::TopicMaps => "topic-maps",
            Self::Value => "value",
            Self::Tmcl => "tmcl",
        }
    }

    pub(crate) fn has_baselines(self) -> bool {
        self != Self::Tmcl
    }

    /// The checks that every suite of this model has.
    pub(crate) fn checks(self) -> impl Iterator<Item = &'static str> {
        READING.iter().chain(self.verdicts()).copied()
    }

    /// The checks that are answers of their own: a rejection that names none is not one of them.
    pub(crate) fn verdicts(self) -> &'static [&'static str] {
        match self {
            Self::Tmcl => &[VIOLATION, BAD_SCHEMA],
            Self::TopicMaps | Self::Value => &[],
        }
    }

    /// The bytes that are compared with a baseline, or why the output has none.
    pub(crate) fn canonicalize(self, output: Output, compared: &Compared) -> Result<Vec<u8>> {
        Ok(match (self, output) {
            (Self::Tmcl, _) => Vec::new(),
            (
                Self::TopicMaps,
                Output::Canonical(canonical) | Output::FromDump { canonical, .. },
            ) => canonical,
            (Self::Value, Output::Canonical(xml)) => {
                compared.comparison()?.canonicalize_xml(&xml)?
            }
            (Self::Value, Output::Json { json, http_status }) => compared
                .comparison()?
                .canonicalize_json(&json, http_status)?,
            (Self::TopicMaps, Output::Json { .. }) => {
                anyhow::bail!("the result is a JSON value, not a topic map")
            }
            (Self::Value, Output::FromDump { .. }) => {
                anyhow::bail!("the result is a topic map, not a value")
            }
        })
    }

    /// Whether an output reads as a result of this model at all, be it right or wrong.
    pub(crate) fn read(self, output: &Output) -> Result<()> {
        match (self, output) {
            (Self::TopicMaps, Output::Canonical(bytes)) => {
                cxtm::parse(&encoding_rs::UTF_8.decode(bytes).0, "output")?;
            }
            (
                _,
                Output::Json {
                    http_status: Some(status @ 300..),
                    ..
                },
            ) => {
                anyhow::bail!("status {status} gives no result")
            }
            _ => drop(self.canonicalize(output.clone(), &Compared::default())?),
        }
        Ok(())
    }

    /// How two canonical forms differ in the model's own terms, if they do.
    pub(crate) fn explain(self, baseline: &[u8], output: &[u8]) -> Option<Explanation> {
        match self {
            Self::TopicMaps => explain::topic_maps(baseline, output),
            Self::Value => {
                let lines = value::explain(baseline, output)?;
                Some(Explanation {
                    summary: lines.first()?.clone(),
                    detail: lines.join("\n"),
                })
            }
            Self::Tmcl => None,
        }
    }
}

impl Compared {
    pub(crate) fn comparison(&self) -> Result<Comparison> {
        let part = self.part.as_deref().unwrap_or_default();
        Ok(Comparison::new(part, &self.unordered, self.normalize)?)
    }
}
