"""Connects an engine to cxtm. Until you change `read`, cxtm's own reader stands in."""

import os
import subprocess

# Python 2.7 needs types in comments, where linters miss the use of `Case`.
from cxtm_adapter import Case, Rejected, serve  # noqa: F401

SYNTAXES = ["ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml"]


def read(case):
    # type: (Case) -> bytes
    # Replace this body: parse the file case.path with case.base as its base locator,
    # and return the map. Turn your parser's own errors, and no others, into Rejected.
    command = [os.environ["STAND_IN"], "canon", "--syntax", case.syntax, case.path]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    output, errors = process.communicate()
    if process.returncode == 65:
        raise Rejected(errors.decode("utf-8"))
    if process.returncode != 0:
        raise RuntimeError(errors)
    return output


# With emits="jtm" or "xtm", `read` returns a dump and cxtm writes the canonical form.
serve(read, name="stand-in", version="0.0.0", syntaxes=SYNTAXES, emits="cxtm")
