#!/usr/bin/env bash
# The work on inputs of awkward shapes grows in step with their size.
set -euo pipefail

.ci/ignored-test integration growth::work_is_near_linear
