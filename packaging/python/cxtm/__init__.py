"""Connects an engine to cxtm, a conformance kit for any standard.

Write one function, `read(case)`. `suite` makes a pytest test of each case with
it, and `serve` lets `cxtm check` ask it.
"""

from ._engine import Case, Input, Read, Rejected, Unsupported
from ._serve import serve
from ._suite import Options, suite

__all__ = [
    "Case",
    "Input",
    "Options",
    "Read",
    "Rejected",
    "Unsupported",
    "serve",
    "suite",
]
