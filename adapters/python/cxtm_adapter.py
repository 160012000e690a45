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
    from typing import Any, Callable, Sequence  # noqa: F401, UP035


class Case(object):  # noqa: UP004
    """One input: its suite's syntax, its path, and the IRI to read it under.

    `inputs` has the named inputs: {"NAME": [{"path": ..., "base": ...}]}.
    The methods give the input with a name, or else the first.
    """

    def __init__(self, syntax, path, base, inputs=None):
        # type: (str, str, str, dict[str, list[dict[str, str]]] | None) -> None
        self.syntax = syntax
        self.path = path
        self.base = base
        self.inputs = inputs or {"input": [{"path": path, "base": base}]}

    def input(self, name=None):
        # type: (str | None) -> str
        """The path of an input."""
        return self.path if name is None else self.inputs[name][0]["path"]

    def bytes(self, name=None):
        # type: (str | None) -> bytes
        """The content of an input."""
        with open(self.input(name), "rb") as file:
            return file.read()

    def text(self, name=None):
        # type: (str | None) -> str
        """An input as UTF-8, with its line ends and any byte order mark as they are."""
        return self.bytes(name).decode("utf-8")

    def json(self, name=None):
        # type: (str | None) -> Any
        """The value of an input that is JSON."""
        return json.loads(self.text(name))


class Rejected(Exception):
    """Raise this when the input is invalid. Any other exception is a crash.

    `check` may name the check that refused it, such as "syntax" or "model".
    """

    # By this, the package `cxtm` recognizes it as well.
    cxtm_status = "rejected"

    def __init__(self, message, check=None):
        # type: (object, str | None) -> None
        Exception.__init__(self, message)
        self.reason = message
        self.check = check


class Unsupported(Exception):
    """Raise this when the engine does not read the input's syntax."""

    cxtm_status = "unsupported"


def serve(read, name=None, version=None, syntaxes=None, emits=None):
    # type: (Callable[[Case], object], str | None, str | None, Sequence[str] | None, str | None) -> None
    """Answer cases until cxtm closes standard input.

    `read` takes a Case and returns the output as text or bytes, or any other
    value to have it written as JSON. By default the engine is asked about every
    syntax, and emits what the preset says. What it prints goes to standard error.
    """
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message):
        # type: (dict[str, object]) -> None
        sys.stdout.flush()
        sys.stderr.flush()
        protocol.write(json.dumps(message).encode("ascii") + b"\n")
        protocol.flush()

    claimed = None if syntaxes is None else list(syntaxes)
    identity = {"name": name, "version": version, "syntaxes": claimed}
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
    # type: (Callable[[Case], object], Case) -> dict[str, object]
    try:
        output = read(case)
        if output is None:
            return {"status": "accepted"}
        if not isinstance(output, (bytes, bytearray, type(b"".decode()))):
            output = json.dumps(output)
        if not isinstance(output, (bytes, bytearray)):
            # Half of a surrogate pair is left for the kit to refuse, if the output counts.
            output = output.encode("utf-8", "surrogatepass")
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
        "outputBase64": base64.b64encode(output).decode("ascii"),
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
