//! Checks the `toml` crate against TOML 1.0 in one test, which needs none of the kit's features.

mod engine;

#[test]
fn only_the_known_failures_fail() -> Result<(), cxtm::harness::Error> {
    let summary = engine::check().run(&engine::Toml)?;
    summary.assert_passed();
    println!("{summary}");
    Ok(())
}
