"""The engine for many.py. Its argument names the module that serves it."""

import binascii
import contextlib
import importlib
import os
import pickle
import sys
import threading
import time


def ask_for_files(case):
    # The files are either given whole, or refused because `read` has returned.
    with contextlib.suppress(RuntimeError):
        assert case.inputs["data"]


def read(case):
    print("log of " + case.text())
    sys.stdout.flush()
    order = case.text().split()[0]
    if order == "path":
        with open(case.input("data"), "rb") as file:
            return file.read()
    if order == "base":
        return case.base.split("/")[-1]
    if order == "bytes":
        return binascii.hexlify(case.bytes("raw"))
    if order == "folder":
        with open(os.path.join(case.input("lib"), "a")) as file:
            return file.read()
    if order == "copy":
        case = pickle.loads(pickle.dumps(case))
    if order == "fork" and sys.version_info >= (3, 7):
        child = os.fork()
        if child == 0:
            os._exit(0 if os.path.exists(case.path) else 1)
        assert os.waitpid(child, 0)[1] == 0
    if order == "stdin":
        assert os.read(0, 1) == b""
    if order == "thread" and sys.version_info >= (3, 7):
        # This asks for the files just as `read` returns, as a process pool's thread may.
        threading.Thread(target=ask_for_files, args=[case]).start()
    if order == "assign" and sys.argv[1] == "cxtm_adapter":
        case.base = "urn:mine"
        assert case.path and case.base == "urn:mine"
    if order == "loud":
        sys.stderr.write("x" * 1000000)
    if order in ("throw", "late"):
        raise KeyError("thrown")
    if order == "exit":
        os._exit(0)
    if order == "hang":
        time.sleep(600)
    return case.text("data")


importlib.import_module(sys.argv[1]).serve(read, emits="text")
