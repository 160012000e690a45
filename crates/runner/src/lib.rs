//! Asks engines about cases, judges the answers, and assesses, audits and reports the results.
//!
//! It knows no model by name. Use it through the crate `cxtm`: nothing here is promised.

#![allow(missing_docs, reason = "only the kit's other crates use this one")]
#![cfg_attr(not(feature = "http"), allow(dead_code))]

pub mod assessment;
pub mod audit;
pub mod engine;
pub mod record;
pub mod report;
pub mod run;
