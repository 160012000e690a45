//! Explanations of small maps with one mistake each.
