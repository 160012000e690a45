"""Mappa 0.1.0 on Python 2.7 as an engine: adapter.py cxtm|jtm|xtm."""

import io
import os
import site
import socket
import sys
from xml.sax import SAXParseException

# Mappa's readers share a namespace package, which only a site folder's .pth files set up.
site.addsitedir(os.environ["MAPPA"])
# Mappa would fetch any address that a document names, and a verdict must not depend on that.
del socket.create_connection

import mappa  # type: ignore[import-not-found]
from cxtm_adapter import Case, Rejected, serve  # noqa: F401
from tm.mio import MIOException  # type: ignore[import-not-found]

FORMATS = {"xtm1": "xtm", "xtm2": "xtm", "ltm": "ltm", "jtm": "jtm", "tmxml": "tm/xml"}
EMITS = sys.argv[1]


class Output(io.BytesIO):
    def write(self, data):  # type: ignore[override]
        # type: (bytes | str) -> int
        """Mappa's writers give bytes and text by turns."""
        encoded = data if isinstance(data, bytes) else data.encode("utf-8")
        return io.BytesIO.write(self, encoded)


def read(case):
    # type: (Case) -> bytes
    store = mappa.connect()
    try:
        with open(case.path, "rb") as source:
            store.load(source, case.base, base=case.base, format=FORMATS[case.syntax])
    except (MIOException, SAXParseException, mappa.ModelConstraintViolation) as error:
        raise Rejected(error)
    output = Output()
    store.write(case.base, output, format=EMITS)
    return output.getvalue()


serve(read, name="Mappa", version="0.1.0", syntaxes=sorted(FORMATS), emits=EMITS)
