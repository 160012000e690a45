//! Which form of a result a request's `Accept` asks for.

use axum::http::{HeaderMap, StatusCode, header};

use super::Refusal;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// The counts and the rows.
    Response,
    /// A line of JSON now and then, and the record at the end.
    Progress,
    Export(&'static Export),
}

#[derive(Debug, PartialEq)]
pub(super) struct Export {
    /// That of a report format, or [`SQLIB`].
    pub name: &'static str,
    pub file: &'static str,
    types: &'static [&'static str],
    /// In lower case. The empty one stands for a type without a profile.
    profiles: &'static [&'static str],
}

pub(super) const SQLIB: &str = "sqlib-json";
const TURTLE: &[&str] = &["text/turtle", "application/x-turtle"];

pub(super) const EXPORTS: &[Export] = &[
    Export::new("html", "test-results.html", &["text/html"]),
    Export::new("json", "run.json", &["application/vnd.cxtm.report+json"]),
    Export::new(
        "junit",
        "test-results.xml",
        &["application/xml", "text/xml"],
    ),
    Export::new(
        "markdown",
        "test-results.md",
        &["text/markdown", "text/x-markdown"],
    ),
    Export::new("csv", "test-results.csv", &["text/csv"]),
    Export {
        profiles: &["earl", "w3c", "https://www.w3.org/tr/earl10-schema/"],
        ..Export::new("earl", "earl-report.ttl", TURTLE)
    },
    Export {
        profiles: &["", "sqlib", "extended"],
        ..Export::new("earl-extended", "test-results.ttl", TURTLE)
    },
    Export::new("badge", "badge.svg", &["image/svg+xml"]),
    Export::new(
        SQLIB,
        "test-results.json",
        &["application/vnd.sqlib.test-report+json"],
    ),
];

impl Export {
    const fn new(name: &'static str, file: &'static str, types: &'static [&'static str]) -> Self {
        Self {
            name,
            file,
            types,
            profiles: &[""],
        }
    }

    pub(super) fn content_type(&self) -> String {
        match self.profiles[0] {
            "" => format!("{}; charset=utf-8", self.types[0]),
            profile => format!("{}; charset=utf-8; profile={profile}", self.types[0]),
        }
    }
}

/// The form with the highest quality, and of those the first that the client wrote.
pub(super) fn negotiate(headers: &HeaderMap) -> Result<Wanted, Refusal> {
    let values = headers.get_all(header::ACCEPT).iter();
    let accept =
        Vec::from_iter(values.map(|value| String::from_utf8_lossy(value.as_bytes()))).join(",");
    if accept.trim().is_empty() {
        return Ok(Wanted::Response);
    }
    let ranges: Vec<_> = accept.to_lowercase().split(',').filter_map(range).collect();
    // A form that is named outright has its own quality, whatever a wildcard says.
    let is_named = |wanted| {
        ranges
            .iter()
            .any(|it| it.wanted == wanted && !it.is_wildcard)
    };
    let offers = ranges
        .iter()
        .filter(|it| it.quality > 0.0 && !(it.is_wildcard && is_named(it.wanted)));
    let best = offers.min_by(|a, b| b.quality.total_cmp(&a.quality));
    best.map(|it| it.wanted).ok_or_else(|| {
        let types = Vec::from_iter(
            EXPORTS
                .iter()
                .map(|it| it.content_type().replace("; charset=utf-8", "")),
        );
        let why = format!(
            "Accept names no format; there are application/json, {}",
            types.join(", ")
        );
        Refusal(StatusCode::NOT_ACCEPTABLE, why)
    })
}

struct Range {
    wanted: Wanted,
    quality: f32,
    is_wildcard: bool,
}

fn range(text: &str) -> Option<Range> {
    let mut parts = text.split(';').map(str::trim);
    let media_type = parts.next()?;
    let parameter = |name: &str| {
        let mut pairs = parts.clone().filter_map(|part| part.split_once('='));
        let (_, value) = pairs.find(|(key, _)| key.trim() == name)?;
        Some(value.trim().trim_matches('"'))
    };
    let profile = parameter("profile").unwrap_or_default();
    let fits = |it: &&Export| it.types.contains(&media_type) && it.profiles.contains(&profile);
    Some(Range {
        wanted: match (media_type, profile) {
            ("application/json" | "application/*" | "*/*", "") => Wanted::Response,
            ("application/x-ndjson", "") => Wanted::Progress,
            _ => Wanted::Export(EXPORTS.iter().find(fits)?),
        },
        quality: parameter("q").map_or(Some(1.0), |it| {
            it.parse().ok().filter(|q| (0.0..=1.0).contains(q))
        })?,
        is_wildcard: media_type.ends_with('*'),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quality_decides_and_then_the_order() {
        for (accept, expected) in [
            ("", "response"),
            ("*/*", "response"),
            ("text/csv, application/xml", "csv"),
            ("text/csv;q=0.4, TEXT/XML; q=0.5", "junit"),
            ("text/csv;q=0, */*;q=0.1", "response"),
            ("application/json;q=0, */*", "406"),
            ("application/json;q=0.1, */*, text/csv;q=0.5", "csv"),
            ("text/turtle", "earl-extended"),
            ("text/turtle;profile=extended", "earl-extended"),
            ("text/turtle; Profile=\"EARL\"", "earl"),
            (
                "application/x-turtle;profile=\"https://www.w3.org/TR/EARL10-Schema/\"",
                "earl",
            ),
            ("text/turtle;profile=other", "406"),
            ("text/csv;q=many", "406"),
            ("text/*, image/png", "406"),
        ] {
            let headers = HeaderMap::from_iter([(header::ACCEPT, accept.parse().unwrap())]);
            let found = match negotiate(&headers) {
                Ok(Wanted::Export(export)) => export.name,
                Ok(_) => "response",
                Err(_) => "406",
            };
            assert_eq!(found, expected, "{accept}");
        }
    }
}
