"""Qt aborts the process when it cannot reach a display. This says so in one line instead."""

import os
import sys

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from desktop_search.settings.home import APPLICATION
from desktop_search.settings.stored import shown


def application() -> QApplication:
    """The application, or else an exit with status 1."""
    complaints: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            advice = f"To search from here, run: {APPLICATION} search QUERY"
            print(f"{APPLICATION}: {_cause(complaints or [message])} {advice}", file=sys.stderr)
            os._exit(1)
        complaints.append(message)

    usual = qInstallMessageHandler(listen)
    app = QApplication([APPLICATION])
    qInstallMessageHandler(usual)
    return app


def _cause(complaints: list[str]) -> str:
    if any("connect to display" in complaint for complaint in complaints):
        return "There is no display to open the window on."
    return f"The window cannot open on this display ({shown(complaints[0])})."
