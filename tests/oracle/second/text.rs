//! How strings, locators and numbers are written.

use unicode_normalization::UnicodeNormalization;

use super::Fault;
use super::model::{Statement, StatementKind};

const XSD: &str = "http://www.w3.org/2001/XMLSchema#";

#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub base: &'a str,
    pub fault: Fault,
}

impl Text<'_> {
    pub fn value(self, statement: &Statement) -> String {
        let value = statement.value.as_str();
        if self.fault == Fault::VariantValuesWrittenAsStored
            && statement.kind == StatementKind::Variant
        {
            return self.string(value);
        }
        let special = match (statement.datatype.strip_prefix(XSD), self.fault) {
            (Some("anyURI"), Fault::IriValuesKeepTheirBase)
            | (Some("integer"), Fault::IntegersWrittenAsStored)
            | (Some("decimal"), Fault::DecimalsWrittenAsStored) => None,
            (Some("integer"), Fault::LongIntegersWrittenAsStored) => value
                .trim()
                .parse::<i64>()
                .ok()
                .map(|number| number.to_string()),
            (Some("decimal"), Fault::DecimalsAsDoubles) => value
                .trim()
                .parse::<f64>()
                .ok()
                .and_then(|number| decimal(&number.to_string())),
            (Some("decimal"), Fault::WholeDecimalsWithoutPoint) if !value.contains('.') => {
                integer(value)
            }
            (Some("int"), Fault::DerivedIntegersRewritten) => integer(value),
            (Some("boolean"), Fault::BooleansRewritten) => {
                Some(matches!(value, "1" | "true").to_string())
            }
            (_, Fault::ValuesTrimmed) if value.trim() != value => Some(self.string(value.trim())),
            (Some("anyURI"), _) => Some(self.locator(value)),
            (Some("integer"), _) => integer(value),
            (Some("decimal"), _) => decimal(value),
            _ => None,
        };
        special.unwrap_or_else(|| self.string(value))
    }

    pub fn locator(self, locator: &str) -> String {
        let short = self.without_base(locator);
        if self.fault == Fault::NoNfcInLocators {
            short.to_owned()
        } else {
            self.string(short)
        }
    }

    pub fn string(self, string: &str) -> String {
        match self.fault {
            // ASCII is in every normal form, and normalizing it would take most of the tests' time.
            _ if string.is_ascii() => string.to_owned(),
            Fault::NoNfc => string.to_owned(),
            Fault::NfkcForNfc => string.nfkc().collect(),
            _ => string.nfc().collect(),
        }
    }

    fn without_base(self, locator: &str) -> &str {
        let document = self.base.split(['#', '?']).next().unwrap_or_default();
        let after_scheme = document.find(':').map_or(0, |colon| colon + 1);
        let path_start = match document[after_scheme..].strip_prefix("//") {
            Some(rest) => after_scheme + 2 + rest.find('/').unwrap_or(rest.len()),
            None => after_scheme,
        };
        let mut prefix = document.trim_end_matches('/');
        loop {
            if let Some(rest) = locator.strip_prefix(prefix) {
                return rest.strip_prefix('/').unwrap_or(rest);
            }
            match prefix.rfind('/') {
                Some(slash) if slash >= path_start && self.fault != Fault::BaseFolderKept => {
                    prefix = &prefix[..slash]
                }
                _ => return locator,
            }
        }
    }
}

pub fn escape(text: &str, fault: Fault) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' if fault != Fault::GreaterThanNotEscaped => escaped += "&gt;",
            '\r' if fault != Fault::CarriageReturnNotEscaped => escaped += "&#xD;",
            '"' if fault == Fault::QuotationMarksEscaped => escaped += "&quot;",
            '\t' if fault == Fault::TabAndLineFeedEscaped => escaped += "&#x9;",
            '\n' if fault == Fault::TabAndLineFeedEscaped => escaped += "&#xA;",
            _ => escaped.push(character),
        }
    }
    escaped
}

fn integer(value: &str) -> Option<String> {
    let canonical = decimal(value).filter(|_| !value.contains('.'))?;
    canonical.strip_suffix(".0").map(str::to_owned)
}

fn decimal(value: &str) -> Option<String> {
    let value = value.trim_matches([' ', '\t', '\r', '\n']);
    let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let is_negative = value.starts_with('-') && digits.bytes().any(|digit| digit != b'0');
    let sign = if is_negative { "-" } else { "" };
    Some(format!(
        "{sign}{:0>1}.{:0>1}",
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0')
    ))
}
