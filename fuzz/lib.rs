//! What the fuzz targets of the Topic Maps readers check.

use cxtm::canon::Locator;
use cxtm::syntax::{Limits, Reader, Syntax};

/// No input may make reading, validating or writing panic or hang, and leniency may only ever turn
/// a rejection into a map.
pub fn read(data: &[u8], syntax: Syntax) {
    let mut limits = Limits::default();
    // Reaching the usual limit would take most of the fuzzer's time.
    limits.expansion = 2;
    // The base is not a file, and a `file:` include cannot leave the corpus.
    let base = Locator::new("http://example.org/maps/fuzz").expect("the IRI is absolute");
    let [strict, lenient] = [false, true].map(|lenient| {
        let reader = Reader::new().lenient(lenient).limits(limits);
        let parsed = reader.within("fuzz/corpus").read(data, &base, syntax);
        let parsed = parsed.map_err(|error| error.to_string())?;
        if !lenient {
            let _ = cxtm::tmcl::validate(&parsed.map, &base);
        }
        Ok::<_, String>(
            parsed
                .map
                .canonicalize(&base)
                .with_canonical_dates()
                .to_bytes(),
        )
    });
    assert!(strict.is_err() || strict == lenient);
}
