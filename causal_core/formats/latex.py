"""Letters that pdfLaTeX lacks. Greek and common signs become symbols; the rest need a Unicode engine."""

from __future__ import annotations

import unicodedata

_GREEK = {
    char: "\\" + (name.title() if char.isupper() else name.lower())
    for char in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
    for name in [unicodedata.name(char).split()[-1].replace("LAMDA", "LAMBDA")]
}
_SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "→": r"\rightarrow", "−": "-", "⊥": r"\perp", "′": r"{}^\prime"}
_SUBSCRIPTS = {char: f"{{}}_{digit}" for digit, char in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_SYMBOLS = str.maketrans(
    {char: rf"\ensuremath{{{symbol}}}" for char, symbol in (_GREEK | _SIGNS | _SUBSCRIPTS).items()}
)
_PUNCTUATION = "–—‘’“”…€"
_LATIN_GAPS = "ĦħĸĿŀŉŦŧſ"


def with_symbols(latex: str) -> str:
    return unicodedata.normalize("NFC", latex).translate(_SYMBOLS)


def beyond_pdflatex(latex: str) -> list[str]:
    """The characters that stop pdfLaTeX, even with the T1 encoding."""
    return sorted(char for char in set(latex) if (char > "ſ" and char not in _PUNCTUATION) or char in _LATIN_GAPS)
