//! The value model.
