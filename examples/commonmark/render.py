"""Renders Markdown with mistune, for the preset commonmark."""

import mistune
from cxtm_adapter import Case, serve

markdown = mistune.create_markdown(escape=False)


def read(case: Case) -> str:
    return str(markdown(case.text()))


serve(read, "mistune", mistune.__version__, ["commonmark"], emits="html")
