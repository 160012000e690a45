"""What an engine is given, and how its `read` becomes an answer."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

Message = dict[str, Any]


class Input(TypedDict):
    """Where a file or folder lies, and the IRI to read it under."""

    path: str
    base: str


@dataclass(frozen=True)
class Case:
    """One case's inputs. Nothing in it tells what the case expects.

    `path` and `base` are those of the first input, which is also the one that
    the methods give if they get no name. The files last until `read` returns.
    """

    syntax: str
    path: str
    base: str
    inputs: Mapping[str, Sequence[Input]] = field(repr=False)

    def input(self, name: str | None = None) -> str:
        """The path of an input."""
        if name is None:
            return self.path
        if name not in self.inputs:
            names = ", ".join(self.inputs)
            raise KeyError(f"the case has no input {name!r}, only {names}")
        return self.inputs[name][0]["path"]

    def bytes(self, name: str | None = None) -> bytes:
        """The content of an input."""
        return Path(self.input(name)).read_bytes()

    def text(self, name: str | None = None) -> str:
        """An input as UTF-8, with its line ends and any byte order mark as they are.

        Raises UnicodeDecodeError if it is not UTF-8.
        """
        return self.bytes(name).decode("utf-8")

    def json(self, name: str | None = None) -> Any:
        """The value of an input that is JSON."""
        return json.loads(self.text(name))


Read = Callable[[Case], object]
"""Returns the output as text or bytes, or any other value to have it written as JSON."""


class Rejected(Exception):
    """Raise this when the input is invalid. Any other exception is a crash.

    `check` may name the check that refused it, such as "syntax" or "model".
    """

    cxtm_status = "rejected"

    def __init__(self, message: object = "", check: str | None = None) -> None:
        super().__init__(message)
        self.check = check


class Unsupported(Exception):
    """Raise this when the engine does not read the input's syntax."""

    cxtm_status = "unsupported"


def case_of(request: Message) -> Case:
    """The case of a request that has a path."""
    path, base = request["path"], request["base"]
    inputs: dict[str, list[Input]] = {"input": [{"path": path, "base": base}]}
    if "inputs" in request:
        inputs = json.loads(Path(request["inputs"]).read_bytes())
    return Case(request["syntax"], path, base, inputs)


def answer(read: Read, case: Case, number: int) -> tuple[Message, BaseException | None]:
    """The answer to the request with this number, and the exception if it is a crash."""
    reply = {"id": number}
    try:
        output = _output(read(case))
    except (Exception, SystemExit) as error:  # noqa: BLE001
        # The exceptions of the one-file helper have this attribute too.
        status = getattr(type(error), "cxtm_status", None)
        if status is None:
            message = _text(f"{type(error).__name__}: {error}")
            return {**reply, "status": "crashed", "error": message}, error
        check = getattr(error, "check", None)
        return {**reply, "status": status, "error": _text(error), "check": check}, None
    return {**reply, "status": "accepted", **output}, None


def handshake(
    name: str | None,
    version: str | None,
    syntaxes: Sequence[str] | None,
    emits: str | None,
) -> Message:
    identity = {"name": name, "version": version, "syntaxes": syntaxes, "emits": emits}
    return {"protocol": 1, **identity}


def line(message: Message) -> bytes:
    return json.dumps(message).encode("ascii") + b"\n"


def _output(value: object) -> Message:
    if value is None:
        return {}
    if not isinstance(value, (bytes, bytearray)):
        text = value if isinstance(value, str) else json.dumps(value)
        # Half of a surrogate pair is left for the kit to refuse, if the output counts.
        value = text.encode("utf-8", "surrogatepass")
    return {"outputBase64": base64.b64encode(value).decode("ascii")}


def _text(message: object) -> str:
    """A message may quote half of a surrogate pair, which is not text."""
    return str(message).encode("utf-8", "replace").decode("utf-8")
