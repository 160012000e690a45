"""markdown-it-py, less one rule so that some cases fail."""

from cxtm import Case, serve
from markdown_it import MarkdownIt

PARSER = MarkdownIt("commonmark").disable("hr")


def read(case: Case) -> str:
    html: str = PARSER.render(case.text())
    return html


if __name__ == "__main__":
    serve(read)
