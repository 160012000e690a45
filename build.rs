//! Rebuilds the crate when the embedded suites change, which `include_dir!` cannot ask for itself.

fn main() {
    for folder in ["suites", "in", "invalid", "baseline", "editions", "presets"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
