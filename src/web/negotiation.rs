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
    media_type: &'static str,
    /// In lower case. The empty one stands for a type without a profile.
    profiles: &'static [&'static str],
}

pub(super) const SQLIB: &str = "sqlib-json";

const JUNIT: Export = Export::new("junit", "test-results.xml", "application/xml");
const MARKDOWN: Export = Export::new("markdown", "test-results.md", "text/markdown");
const EARL: Export = Export {
    profiles: &["earl", "w3c", "https://www.w3.org/tr/earl10-schema/"],
    ..Export::new("earl", "earl-report.ttl", "text/turtle")
};
const EARL_EXTENDED: Export = Export {
    profiles: &["", "sqlib", "extended"],
    ..Export::new("earl-extended", "test-results.ttl", "text/turtle")
};

pub(super) const EXPORTS: &[Export] = &[
    Export::new("html", "test-results.html", "text/html"),
    Export::new("json", "run.json", "application/vnd.cxtm.report+json"),
    JUNIT,
    MARKDOWN,
    Export::new("csv", "test-results.csv", "text/csv"),
    EARL,
    EARL_EXTENDED,
    Export::new("badge", "badge.svg", "image/svg+xml"),
    Export::new(
        SQLIB,
        "test-results.json",
        "application/vnd.sqlib.test-report+json",
    ),
];

/// Exports under a second media type. A client may accept one type and refuse the other, so the
/// response carries the one that it asked for.
const ALIASES: &[Export] = &[
    JUNIT.served_as("text/xml"),
    MARKDOWN.served_as("text/x-markdown"),
    EARL.served_as("application/x-turtle"),
    EARL_EXTENDED.served_as("application/x-turtle"),
];

impl Export {
    const fn new(name: &'static str, file: &'static str, media_type: &'static str) -> Self {
        Self {
            name,
            file,
            media_type,
            profiles: &[""],
        }
    }

    const fn served_as(self, media_type: &'static str) -> Self {
        Self { media_type, ..self }
    }

    pub(super) fn content_type(&self) -> String {
        match self.profiles[0] {
            "" => format!("{}; charset=utf-8", self.media_type),
            profile => format!("{}; charset=utf-8; profile={profile}", self.media_type),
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
    let accept = accept.to_lowercase();
    // One range for each form, in the order in which the client wrote them.
    let mut ranges: Vec<Range> = Vec::new();
    for range in split_outside_quotes(&accept, ',').filter_map(Range::parse) {
        ranges.retain(|earlier| !range.overrides(earlier));
        if ranges.iter().all(|earlier| earlier.wanted != range.wanted) {
            ranges.push(range);
        }
    }
    let acceptable = ranges.iter().filter(|range| range.quality > 0.0);
    let best = acceptable.min_by(|a, b| b.quality.total_cmp(&a.quality));
    best.map(|range| range.wanted).ok_or_else(not_acceptable)
}

fn not_acceptable() -> Refusal {
    let mut why = "Accept names no format; there are application/json".to_owned();
    for export in EXPORTS {
        why += ", ";
        why += &export.content_type().replace("; charset=utf-8", "");
    }
    Refusal(StatusCode::NOT_ACCEPTABLE, why)
}

/// One item of `Accept` that stands for a form of ours.
struct Range {
    wanted: Wanted,
    quality: f32,
    precision: Precision,
}

/// How closely a range describes its form, from least to most.
#[derive(PartialEq, PartialOrd)]
enum Precision {
    /// It has a parameter that the form lacks, so it counts only if no other range fits.
    OtherParameter,
    AnyType,
    AnySubtype,
    MediaType,
    Profile,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let mut parts = split_outside_quotes(text, ';');
        let media_type = parts.next()?;
        let (mut quality, mut profile, mut has_other_parameter) = (1.0, "", false);
        for (name, value) in parts.filter_map(|part| part.split_once('=')) {
            match (name.trim(), value.trim().trim_matches('"')) {
                ("q", value) => quality = value.parse().ok().filter(|q| (0.0..=1.0).contains(q))?,
                ("profile", value) => profile = value,
                ("charset", "utf-8") => {}
                _ => has_other_parameter = true,
            }
        }
        let precision = match media_type {
            _ if has_other_parameter => Precision::OtherParameter,
            "*/*" => Precision::AnyType,
            "application/*" => Precision::AnySubtype,
            _ if profile.is_empty() => Precision::MediaType,
            _ => Precision::Profile,
        };
        Some(Self {
            wanted: form_named(media_type, profile)?,
            quality,
            precision,
        })
    }

    /// The most precise range gives a form its quality (RFC 9110, section 12.5.1). Between equally
    /// precise ones the lower quality holds, so that nothing is sent that the client has refused.
    fn overrides(&self, other: &Self) -> bool {
        self.wanted == other.wanted
            && (self.precision > other.precision
                || self.precision == other.precision && self.quality < other.quality)
    }
}

fn form_named(media_type: &str, profile: &str) -> Option<Wanted> {
    match (media_type, profile) {
        // As in sqlib's API, a wildcard never asks for an export.
        ("application/json" | "application/*" | "*/*", "") => Some(Wanted::Response),
        ("application/x-ndjson", "") => Some(Wanted::Progress),
        _ => (EXPORTS.iter().chain(ALIASES))
            .find(|it| it.media_type == media_type && it.profiles.contains(&profile))
            .map(Wanted::Export),
    }
}

fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let is_separator = move |character| {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = is_quoted,
            '"' => is_quoted = !is_quoted,
            _ => {}
        }
        character == separator && !is_quoted
    };
    text.split(is_separator).map(str::trim)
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
            ("text/csv;q=0", "406"),
            ("text/csv;Q=0.000, text/csv", "406"),
            ("application/*;q=0, */*", "406"),
            ("*/*;q=0, application/*", "response"),
            ("application/*;q=0, application/json;q=0.1", "response"),
            ("application/*;q=0.1, */*, text/csv;q=0.5", "csv"),
            ("text/turtle;profile=extended;q=0, text/turtle", "406"),
            (
                "text/turtle;q=0, text/turtle;profile=sqlib",
                "earl-extended",
            ),
            (
                "text/turtle;profile=earl;q=0, text/turtle;profile=w3c",
                "406",
            ),
            ("text/html;level=1;q=0, text/html", "html"),
            ("text/csv;header=present", "csv"),
            ("text/csv;charset=UTF-8;q=0, text/csv", "406"),
            (r#"text/csv;note="a\",b;q=1";q=0"#, "406"),
            (r#"image/png;note="a, text/csv, b""#, "406"),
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

    #[test]
    fn a_refused_media_type_is_not_sent_for_its_alias() {
        let accept = "application/xml;q=0, text/xml".parse().unwrap();
        let Ok(Wanted::Export(export)) =
            negotiate(&HeaderMap::from_iter([(header::ACCEPT, accept)]))
        else {
            panic!("no export was chosen");
        };
        assert_eq!(export.name, "junit");
        assert_eq!(export.content_type(), "text/xml; charset=utf-8");
    }
}
