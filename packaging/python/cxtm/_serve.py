"""The engine's end of the JSON-lines protocol."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from ._engine import Case, Message, Read, answer, case_of, handshake, line


def serve(
    read: Read,
    name: str | None = None,
    version: str | None = None,
    syntaxes: Sequence[str] | None = None,
    emits: str | None = None,
) -> None:
    """Answer cases until cxtm closes standard input.

    By default the engine is asked about every syntax, and emits what the preset
    says. Whatever it prints goes to standard error.
    """
    kit = Kit()
    kit.send({**handshake(name, version, syntaxes, emits), "inline": True})
    for request in kit.requests():
        is_inline = "path" not in request
        kit.case = InlineCase(request, kit) if is_inline else case_of(request)
        reply, crash = answer(read, kit.case, request["id"])
        kit.end_case()
        if crash is not None:
            traceback.print_exception(type(crash), crash, crash.__traceback__)
        sys.stdout.flush()
        sys.stderr.flush()
        if is_inline:
            os.write(kit.log, b"\x1ecxtm %d\n" % request["id"])
        kit.send(reply)
        if crash is not None and is_inline:
            # Skip the waiting requests, since the kit sends them to a fresh process.
            list(kit.requests())


class Kit:
    """The pipes to cxtm, which the engine's own use of the standard streams leaves alone."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        self.log = os.dup(2)
        os.dup2(2, 1)
        # Otherwise a program that the engine starts could read the waiting requests.
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        self._later: deque[Message] = deque()
        self._asking = threading.Lock()
        self.case: Case | None = None
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=self._before_fork)

    def _before_fork(self) -> None:
        """Gets the files now, since a child that asked would take its parent's requests."""
        # If another thread forks, the case may end meanwhile.
        with contextlib.suppress(RuntimeError):
            getattr(self.case, "path", None)

    def send(self, message: Message) -> None:
        self._output.write(line(message))
        self._output.flush()

    def requests(self) -> Iterator[Message]:
        for request in self._input:
            yield json.loads(request.decode())
            while self._later:
                yield self._later.popleft()

    def end_case(self) -> None:
        """Waits for any thread that is asking for the case's files."""
        with self._asking:
            self.case = None

    def with_files(self, case: Case, request: Message) -> Case:
        """Asks for the request with paths, and keeps any that arrive before it."""
        with self._asking:
            if self.case is not case:
                raise RuntimeError("a case's files last only until `read` returns")
            self.send({"id": request["id"], "status": "needsPath"})
            while True:
                message = json.loads(self._input.readline())
                if message["id"] == request["id"]:
                    # This reads a file, which the kit deletes once the case has ended.
                    return case_of(message)
                self._later.append(message)


class InlineCase(Case):
    """A case whose inputs came in the request. Its files are written once they are wanted."""

    _request: Message
    _kit: Kit

    def __init__(self, request: Message, kit: Kit) -> None:
        # A case is frozen, so its attributes cannot be assigned.
        vars(self).update(_request=request, _kit=kit, syntax=request["syntax"])
        if "base" in request:
            vars(self).update(base=request["base"])

    def __getattr__(self, name: str) -> Any:
        if name in ("path", "base", "inputs"):
            vars(self).update(vars(self._kit.with_files(self, self._request)))
        return object.__getattribute__(self, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot ask the kit, so a copy gets the paths."""
        return Case, (self.syntax, self.path, self.base, self.inputs)

    def bytes(self, name: str | None = None) -> bytes:
        key = self._request["first"] if name is None else name
        if key in self._request["texts"]:
            return self.text(key).encode()
        if key in self._request.get("bytes", ()):
            return base64.b64decode(self._request["bytes"][key])
        return super().bytes(name)

    def text(self, name: str | None = None) -> str:
        key = self._request["first"] if name is None else name
        text: str | None = self._request["texts"].get(key)
        return super().text(name) if text is None else text
