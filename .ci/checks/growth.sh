#!/usr/bin/env bash
# The work on inputs of awkward shapes grows in step with their size, or is refused.
set -euo pipefail

.ci/ignored-test integration growth::work_is_near_linear
.ci/ignored-test lib rdf::tests::graphs_near_the_released_limit_keep_their_labels
.ci/ignored-test integration readers::bad_input::doubling_merges_are_refused_at_the_default_limit
