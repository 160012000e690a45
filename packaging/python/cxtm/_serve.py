"""The engine's end of the JSON-lines protocol."""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Sequence

from ._engine import Message, Read, answer, handshake, line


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
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(message: Message) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        protocol.write(line(message))
        protocol.flush()

    send(handshake(name, version, syntaxes, emits))
    for request in os.fdopen(os.dup(0), "rb"):
        reply, crash = answer(read, json.loads(request))
        if crash is not None:
            traceback.print_exception(type(crash), crash, crash.__traceback__)
        send(reply)
