"""LaTeX as MathML, which browsers set with no script."""

import re
from xml.etree import ElementTree

from latex2mathml.converter import convert

REWRITES = {  # what latex2mathml lacks or misreads, in terms that it knows
    r"\\(?:[lr]?Vert(?![a-z])|\|)": "‖",
    r"\\[lr]?vert(?![a-z])": "|",
    r"\\arg(?![a-z])": r"\\operatorname{arg}",
    r"(\\math[a-z]+) (\w)": r"\1{\2}",
}
FUNCTIONS = {"sin", "cos", "tan", "log", "ln", "exp", "min", "max", "arg", "tr", "diag", "det"}
OPENING, CLOSING, BARS = set("([{⟨"), set(")]}⟩"), set("|‖")
BEFORE_A_SIGN = OPENING | set("=≈<>≤≥,←→∝")  # after these, + and − belong to the number
THIN = "0.17em"  # TeX's \,


def formula(latex: str, display: str = "inline") -> str:
    """One formula. What cannot be converted is an error, and is never shown raw."""
    known = latex
    for pattern, replacement in REWRITES.items():
        known = re.sub(pattern, replacement, known)
    try:
        math = ElementTree.fromstring(re.sub(r' xmlns=".*?"', "", convert(known, display=display)))
    except Exception as error:  # latex2mathml's errors have no common class
        raise ValueError(f"Cannot convert ${latex}$: {type(error).__name__}.") from error
    if unknown := re.search(r"\\.\w*", "".join(math.itertext())):
        raise ValueError(f"Cannot convert {unknown[0]} in ${latex}$. See REWRITES in {__file__}.")
    for parent in list(math.iter()):
        for before, node, after in zip([None, *parent], parent, [*parent[1:], None], strict=False):
            if parent.find("mtable") is None:  # a matrix's brackets are right as they are
                _set_as_tex_does(node, _text(before), _text(after))
    return ElementTree.tostring(math, encoding="unicode", method="html")


def _text(node: ElementTree.Element | None) -> str:
    return "" if node is None else "".join(node.itertext())


def _set_as_tex_does(node: ElementTree.Element, before: str, after: str) -> None:
    """Left alone, a browser runs "t cos t" together, and spaces −1 as it does a − 1."""
    symbol = node.text or ""
    if node.tag != "mtext" and symbol in FUNCTIONS:
        node.tag = "mo"
        node.set("lspace", THIN if before and before not in BEFORE_A_SIGN else "0")
        node.set("rspace", "0" if after in OPENING else THIN)
    elif symbol in BARS | OPENING | CLOSING | {"/", "."}:
        node.tag = "mo"
        node.attrib |= {"lspace": "0", "rspace": "0"}
        if "minsize" in node.attrib:  # as after \Big
            _set_apart(node)
        elif "fence" not in node.attrib:
            node.set("stretchy", "false")
    elif symbol in ("−", "+") and before in BEFORE_A_SIGN:
        node.set("form", "prefix")
    elif node.tag == "mi" and "Α" <= symbol <= "Ω":  # Greek capitals are upright
        node.set("mathvariant", "normal")
    elif node.get("mathvariant") == "bold" and symbol.isdigit():  # Chromium ignores the attribute
        node.text = "".join(chr(ord("𝟎") + int(digit)) for digit in symbol)


def _set_apart(bracket: ElementTree.Element) -> None:
    """Give a bracket a row of its own: Chromium does not enlarge one that carries an exponent."""
    sizes = bracket.attrib | {"stretchy": "true", "symmetric": "true"}
    ElementTree.SubElement(bracket, "mo", sizes).text = bracket.text
    ElementTree.SubElement(bracket, "mi")
    bracket.tag, bracket.text, bracket.attrib = "mrow", None, {}
