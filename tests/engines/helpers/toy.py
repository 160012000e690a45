"""Does what each input says, to try every answer that the Python helper can give."""

import io
import os

from cxtm_adapter import Rejected, Unsupported, serve


def read(case):
    with io.FileIO(case.path.encode("utf-8")) as source:
        order = source.read().strip()
    print("noise on standard output")
    if order == b"reject":
        raise Rejected(b'"caf\xc3\xa9"\n\\ \xff', check="model")
    if order == b"decline":
        raise Unsupported("not this one")
    if order == b"throw":
        raise KeyError("thrown")
    if order == b"exit":
        os._exit(65)
    if order == b"named":
        return case.inputs["lib"][0]["base"] + open(case.input("path")).read()
    return order + b"\n"


serve(read, name="toy", version="1", syntaxes=["toy"])
