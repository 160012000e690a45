#!/usr/bin/env bash
# The docs' `console ci` blocks, which need more than Rust.
set -euo pipefail

.ci/ignored-test integration docs::commands_that_need_more_than_rust_give_the_output_shown
