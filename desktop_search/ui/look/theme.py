"""Colours, which all come from the application's palette, and sizes, which come from the font."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

Role = QPalette.ColorRole

# Six of the Okabe-Ito palette, then six more that colour-blind people can tell from those.
TERM_FILLS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#7b4dff", "#f0e442", "#a3195b", "#8fe3cf", "#7a5c12", "#f7c6a3"),
)
EXTRA_FILL = "#98a2b3"
TEXT_CONTRAST = 4.5
"""WCAG's least ratio for body text."""

_WHITE, _INK = QColor("#ffffff"), QColor("#0b0f17")
_LIGHT = ("#ffffff", "#f6f7f9", "#1c2333", "#2563eb", "#ffffff")
_DARK = ("#16191f", "#1e222a", "#e6e9ef", "#76a5ff", "#292e38")


@dataclass(frozen=True, slots=True)
class TermColours:
    fill: QColor
    """For bars and dots."""
    on_fill: QColor
    ink: QColor
    """For the term as coloured text."""
    wash: QColor
    """Behind the term, in text of the usual colour."""


@dataclass(frozen=True, slots=True, eq=False)
class Colours:
    dark: bool
    base: QColor
    panel: QColor
    text: QColor
    muted: QColor
    line: QColor
    accent: QColor
    selected: QColor
    good: QColor
    bad: QColor
    warning: QColor
    terms: tuple[TermColours, ...]
    extra: TermColours

    def term(self, term_index: int | None) -> TermColours:
        """Grey for a part that belongs to no term."""
        return self.extra if term_index is None else self.terms[term_index % len(self.terms)]


def colours() -> Colours:
    return _derive(QGuiApplication.palette().cacheKey())


@lru_cache(maxsize=1)
def _derive(_palette_key: int) -> Colours:
    roles = (Role.Base, Role.Window, Role.Text, Role.Link)
    base, panel, text, accent = (QColor(QGuiApplication.palette().color(role)) for role in roles)
    dark = base.lightness() < text.lightness()
    selected = mix(base, accent, 0.14 if dark else 0.08)

    def readable(colour: QColor) -> QColor:
        shades = (mix(colour, _WHITE if dark else _INK, step / 25) for step in range(25))
        return next((s for s in shades if contrast(s, selected) >= TEXT_CONTRAST), text)

    def term(name: str) -> TermColours:
        fill = QColor(name)
        return TermColours(fill, text_on(fill), readable(fill), mix(base, fill, 0.32))

    return Colours(
        dark=dark,
        base=base,
        panel=panel,
        text=text,
        muted=readable(mix(base, mix(text, accent, 0.12), 0.6)),
        line=mix(base, mix(text, accent, 0.15), 0.14),
        accent=accent,
        selected=selected,
        good=readable(QColor("#12b76a")),
        bad=readable(QColor("#e5372b")),
        warning=readable(QColor("#f79009")),
        terms=tuple(map(term, TERM_FILLS)),
        extra=term(EXTRA_FILL),
    )


def palette_of(dark: bool) -> QPalette:
    base, panel, text, accent, button = map(QColor, _DARK if dark else _LIGHT)
    palette = QPalette(button, panel)
    for colour, roles in (
        (base, (Role.Base, Role.ToolTipBase)),
        (panel, (Role.AlternateBase,)),
        (text, (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText)),
        (accent, (Role.Highlight, Role.Accent, Role.Link, Role.LinkVisited)),
        (text_on(accent), (Role.HighlightedText,)),
        (mix(base, text, 0.55), (Role.PlaceholderText,)),
    ):
        for role in roles:
            palette.setColor(role, colour)
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, mix(base, text, 0.4))
    return palette


def mix(first: QColor, second: QColor, share: float) -> QColor:
    """The colour that is `share` of the way from the first to the second."""
    return QColor(
        round(first.red() + (second.red() - first.red()) * share),
        round(first.green() + (second.green() - first.green()) * share),
        round(first.blue() + (second.blue() - first.blue()) * share),
    )


def contrast(first: QColor, second: QColor) -> float:
    """WCAG's contrast ratio, from 1 to 21."""
    low, high = sorted((_luminance(first), _luminance(second)))
    return (high + 0.05) / (low + 0.05)


def _luminance(colour: QColor) -> float:
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in (colour.redF(), colour.greenF(), colour.blueF())
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def text_on(fill: QColor) -> QColor:
    return _WHITE if contrast(_WHITE, fill) >= TEXT_CONTRAST else _INK


def em(widget: QWidget) -> int:
    """The height of a line of the widget's text: the unit of every size."""
    return widget.fontMetrics().height()


@lru_cache(maxsize=64)
def scaled(font: QFont, factor: float, bold: bool = False) -> QFont:
    """The result is shared: copy it before changing it."""
    result = QFont(font)
    if font.pointSizeF() > 0:
        result.setPointSizeF(font.pointSizeF() * factor)
    elif font.pixelSize() > 0:
        result.setPixelSize(max(round(font.pixelSize() * factor), 1))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def fixed_font(font: QFont) -> QFont:
    """The system's fixed-width font, sized to go with `font`."""
    fixed = QFont(scaled(font, 0.92))
    fixed.setFamilies(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).families())
    fixed.setStyleHint(QFont.StyleHint.Monospace)
    return fixed
