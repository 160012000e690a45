"""The engine's end of cxtm's JSON-lines protocol, version 1.

Copy this file beside your adapter. It needs only the standard library of
Python 2.7 or 3, which is why its types are in comments.
"""

import base64
import json
import os
import sys
import traceback

MYPY = False
if MYPY:
    from typing import Callable, Sequence  # noqa: F401, UP035


class Case(object):  # noqa: UP004
    """One input: its suite's syntax, its path, and the IRI to read it under.

    `inputs` has the named inputs: {"NAME": [{"path": ..., "base": ...}]}.
    """

    def __init__(self, syntax, path, base, inputs=None):
        # type: (str, str, str, dict[str, list[dict[str, str]]] | None) -> None
        self.syntax = syntax
        self.path = path
        self.base = base
        self.inputs = inputs or {"input": [{"path": path, "base": base}]}

    def input(self, name):
        # type: (str) -> str
        """The path of the input with this name."""
        return self.inputs[name][0]["path"]


class Rejected(Exception):
    """Raise this when the input is invalid. Any other exception is a crash.

    `check` may name the check that refused it, such as "syntax" or "model".
    """

    def __init__(self, message, check=None):
        # type: (object, str | None) -> None
        Exception.__init__(self, message)
        self.reason = message
        self.check = check


class Unsupported(Exception):
    """Raise this when the engine does not read the input's syntax."""


def serve(read, name, version, syntaxes, emits="cxtm"):
    # type: (Callable[[Case], bytes | str], str, str, Sequence[str], str) -> None
    """Answer cases until cxtm closes standard input.

    `read` takes a Case and returns what `emits` says: "cxtm", "jtm", "xtm",
    "json", "text" or "rdf". Whatever the engine prints goes to standard error.
    """
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message):
        # type: (dict[str, object]) -> None
        sys.stdout.flush()
        sys.stderr.flush()
        protocol.write(json.dumps(message).encode("ascii") + b"\n")
        protocol.flush()

    identity = {"name": name, "version": version, "syntaxes": list(syntaxes)}
    send(dict(identity, protocol=1, emits=emits))
    for line in iter(os.fdopen(os.dup(0), "rb").readline, b""):
        request = json.loads(line.decode("utf-8"))
        inputs = None
        if request.get("inputs"):
            with open(request["inputs"], "rb") as index:
                inputs = json.loads(index.read().decode("utf-8"))
        case = Case(request["syntax"], request["path"], request["base"], inputs)
        send(dict(_answer(read, case), id=request["id"]))


def _answer(read, case):
    # type: (Callable[[Case], bytes | str], Case) -> dict[str, object]
    try:
        output = read(case)
        data = output if isinstance(output, bytes) else output.encode("utf-8")
    except Rejected as error:
        message = _text(error.reason)
        return {"status": "rejected", "error": message, "check": error.check}
    except Unsupported as error:
        return {"status": "unsupported", "error": _text(error)}
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        return {
            "status": "crashed",
            "error": type(error).__name__ + ": " + _text(error),
        }
    return {
        "status": "accepted",
        "outputBase64": base64.b64encode(data).decode("ascii"),
    }


def _text(value):
    # type: (object) -> str
    """A message that JSON can carry: an engine's may quote bytes that are not text."""
    try:
        text = value if isinstance(value, type(b"".decode())) else str(value)
    except UnicodeError:
        text = repr(value)
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    return data.decode("utf-8", "replace")
