"""Markdown and code as HTML that needs no script."""

import re

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from .formulas import formula

# As Jupyter does, take the formulas out before Markdown can read their _, * and | as its own.
CODE_OR_FORMULA = re.compile(
    r"(?P<ticks>`+).+?(?P=ticks)|\\\$"
    r"|\$\$(?P<block>.+?)\$\$|\$(?P<inline>[^$\n]+)\$(?P<stop>[.,;:?!)]*)",
    re.S,
)
MARK = "\ue000"  # a private-use character, which holds a formula's place
LONG = 30  # letters of LaTeX, beyond which a formula may be wider than a phone


def code(source: str, language: str = "python") -> str:
    """A block of code, highlighted."""
    spans = highlight(source, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    return f'<pre class="code"><code>{spans.rstrip()}</code></pre>'


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, source: str, info: str | None = None) -> str:
        return code(source, info or "text")


_render = mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["table"])


def markdown(source: str) -> str:
    """A Markdown cell or file, with its formulas."""
    formulas: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if found["block"]:
            formulas.append(f'<span class="formula">{formula(found["block"], "block")}</span>')
        elif found["inline"]:  # a line must not break between a formula and its comma
            kind = "unbroken long" if len(found["inline"]) > LONG else "unbroken"
            inline = formula(found["inline"]) + found["stop"]
            formulas.append(f'<span class="{kind}">{inline}</span>')
        else:
            return found[0]
        return f"{MARK}{len(formulas) - 1}{MARK}"

    text = str(_render(CODE_OR_FORMULA.sub(set_aside, source)))
    return re.sub(rf"{MARK}(\d+){MARK}", lambda found: formulas[int(found[1])], text)
