//! Inputs that the fuzzers found.

use cxtm::syntax::Syntax;

use super::read;

#[test]
fn an_ltm_encoding_that_is_no_string_is_an_error() {
    for text in ["@pdr+e\"\"]\n", "@", "@a", "@["] {
        let error = read(text, Syntax::Ltm).err().unwrap().to_string();
        assert!(error.contains("expected"), "{text:?}: {error}");
    }
}
