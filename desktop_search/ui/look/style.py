"""Gives the application its palette, and stock widgets their look."""

from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFontInfo, QFontMetrics, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from desktop_search.common.resources import RESOURCES
from desktop_search.ui.look.theme import colours, mix, palette_of, text_on


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "controls" / f"{name}.svg"))


class Look(QObject):
    """Follows the theme setting and, where that says so, the system."""

    def __init__(self, app: QApplication) -> None:
        super().__init__()
        self._app = app
        self._theme = "system"
        self._system_palette = QPalette(app.palette())
        app.setStyle("Fusion")
        app.styleHints().colorSchemeChanged.connect(self._follow_system)

    def apply(self, theme: str) -> None:
        self._theme = theme
        self._app.setPalette(self._palette())
        if (sheet := self._style_sheet()) != self._app.styleSheet():
            self._app.setStyleSheet(sheet)

    def _follow_system(self) -> None:
        self.apply(self._theme)

    def _palette(self) -> QPalette:
        if self._theme != "system":
            return palette_of(self._theme == "dark")
        hints, system = self._app.styleHints(), self._system_palette
        if hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast:
            return system
        if hints.colorScheme() == Qt.ColorScheme.Unknown:
            return palette_of(system.base().color().lightness() < system.text().color().lightness())
        return palette_of(hints.colorScheme() == Qt.ColorScheme.Dark)

    def _style_sheet(self) -> str:
        c, font = colours(), self._app.font()
        shades = {
            "base": c.base,
            "panel": c.panel,
            "text": c.text,
            "muted": c.muted,
            "line": c.line,
            "accent": c.accent,
            "selected": c.selected,
            "bad": c.bad,
            "button": self._app.palette().button().color(),
            "hover": mix(c.panel, c.text, 0.06),
            "edge": mix(c.base, c.text, 0.26),
            "faint": mix(c.base, c.text, 0.4),
            "chosen": mix(c.base, c.accent, 0.2 if c.dark else 0.12),
            "on_accent": text_on(c.accent),
            "deep_accent": mix(c.accent, c.text, 0.25),
            "caution": mix(c.base, c.warning, 0.14),
        }
        values = {name: colour.name() for name, colour in shades.items()}
        # $s4 is four sixteenths of a line of text; $f130 is 130% of the font's size.
        line, size = QFontMetrics(font).height(), QFontInfo(font).pixelSize()
        values |= {f"s{n}": f"{round(line * n / 16)}px" for n in range(1, 33)}
        values |= {f"f{n}": f"{round(size * n / 100)}px" for n in (88, 130, 200)}
        knob, groove = 2 * round(line * 0.44), 2 * round(line / 8)
        values |= {
            "knob": f"{knob}px",
            "knob_radius": f"{knob // 2 + 2}px",
            "knob_margin": f"{(groove - knob) // 2 - 2}px",
            "groove": f"{groove}px",
            "icons": (RESOURCES / "controls").as_posix(),
            "tick": "tick-dark" if c.dark else "tick-light",
        }
        sheet = (RESOURCES / "controls" / "style.qss").read_text(encoding="utf-8")
        return Template(sheet).substitute(values)
