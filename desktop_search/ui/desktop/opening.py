"""Opens, shows, copies and saves documents. The disk is touched only off the GUI thread."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QPoint, QStandardPaths, Qt, Signal
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.system.current import system
from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo
from desktop_search.settings.home import Home
from desktop_search.ui.desktop import applications, copies
from desktop_search.ui.desktop.programs import might_run
from desktop_search.ui.engine.background import JobThread, message_of
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.widgets.confirm import ask
from desktop_search.ui.widgets.controls import menu_text
from desktop_search.ui.widgets.pickers import pick_file, pick_folder, pick_new_file

T = TypeVar("T")
Documents = Sequence[DocumentInfo]

MAX_UNASKED = 10
"""The user is asked before more windows than this are opened at once."""


class Opener(QObject):
    said = Signal(str)
    """A sentence for the status line."""
    handed_over = Signal(object)
    """Another program has been given the files. It passes the addresses of those it opens."""

    def __init__(self, home: Home, window: QWidget) -> None:
        super().__init__(window)
        self._usual_window = window
        usual = home.data_folder / "opened"
        self._scratch = system.folder_for_copies(usual)
        downloads = Path(
            QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        )
        self._save_folder = downloads
        self._disk = JobThread(self)
        # Remove the temporary copies that a killed window left behind.
        for scratch in {usual, self._scratch}:
            self._disk.run(None, partial(copies.remove_scratch, scratch), lambda _: None)

    @property
    def idle(self) -> bool:
        return self._disk.idle

    @property
    def _window(self) -> QWidget:
        """The one that questions and menus belong to."""
        return QApplication.activeWindow() or self._usual_window

    def open(self, *documents: DocumentInfo, pages: Mapping[Address, int] | None = None) -> None:
        """`pages` says where to open each PDF, counting from 1."""

        def launch(paths: list[Path]) -> None:
            for document, path in zip(documents, paths, strict=True):
                page = (pages or {}).get(document.address)
                self._run(
                    partial(might_run, path),
                    partial(self._open_if_safe, document.address, path, page),
                    f"{path.name} could not be opened.",
                )

        self._confirm(
            len(documents), "file", partial(self._with_files, documents, "opened", launch)
        )

    def open_with(self, documents: Documents, position: QPoint) -> None:
        """Offer the suitable applications in a menu."""

        def offer(paths: list[Path], choices: list[applications.Application]) -> None:
            def use(application: applications.Application) -> None:
                opening = f"Opening {_named(documents)} with {application.name}…"
                start = partial(
                    self._run,
                    partial(application.open, paths),
                    lambda _: self._hand_over(opening, *(each.address for each in documents)),
                    f"{application.name} could not be started.",
                )
                self._confirm(len(paths), "file", start)

            def browse() -> None:
                pick_file(
                    self._window,
                    "Choose a program",
                    system.programs_folder,
                    lambda program: use(applications.application_at(program)),
                )

            menu = QMenu(self._window)
            menu.setAccessibleName("Open with")
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for application in choices:
                menu.addAction(menu_text(application.name), partial(use, application))
            menu.addAction("Another program…", browse)
            menu.popup(position)
            menu.setActiveAction(menu.actions()[0])

        def look_up(paths: list[Path]) -> None:
            self._run(
                partial(applications.applications_for, paths),
                partial(offer, paths),
                "No applications could be listed.",
            )

        self._with_files(documents, "opened", look_up)

    def show_in_folder(self, *addresses: Address) -> None:
        paths = list(dict.fromkeys(address.path for address in addresses))
        folders = list(dict.fromkeys(path.parent for path in paths))

        def select() -> bool:
            for path in paths:
                copies.check_present(path)
            return applications.select_in_file_manager(paths)

        def finish(selected: bool) -> None:
            if selected or all(map(applications.open_path, folders)):
                self.handed_over.emit(())
            else:
                self._say("No file manager was found.")

        what = paths[0].name if len(paths) == 1 else "One of the files"
        self._confirm(
            len(folders), "folder", partial(self._run, select, finish, f"{what} cannot be shown.")
        )

    def copy_path(self, *addresses: Address) -> None:
        paths = list(dict.fromkeys(address.path for address in addresses))
        QGuiApplication.clipboard().setText("\n".join(map(_path_text, paths)))
        self._say(
            f"Copied the path of {paths[0].name}."
            if len(paths) == 1
            else f"Copied {len(paths):,} paths."
        )

    def copy_files(self, documents: Documents) -> None:
        def copy(paths: list[Path]) -> None:
            QGuiApplication.clipboard().setMimeData(applications.files_as_mime(paths))
            self._say(f"Copied {_named(documents)}, ready to paste.")

        self._with_files(documents, "copied", copy)

    def drag(self, documents: Documents, source: QWidget) -> None:
        """Start a drag once any members are unpacked, if the mouse button is still down."""

        def start(paths: list[Path]) -> None:
            if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
                drag = QDrag(source)
                drag.setMimeData(applications.files_as_mime(paths))
                drag.exec(Qt.DropAction.CopyAction)  # Never a move: the user's files are only read.
            else:
                self._say("The drag ended before the files were ready. Hold the button for longer.")

        self._with_files(documents, "dragged", start)

    def save(self, documents: Documents) -> None:
        """Save one document under a name of the user's choice, or several into a folder."""

        def write(job: Callable[[], str], folder: Path) -> None:
            self._save_folder = folder
            self._say(f"Saving {_named(documents)}…")
            self._run(job, self._say, f"{_named(documents)} could not be saved.")

        def choose(paths: list[Path]) -> None:
            if len(paths) == 1:
                job = partial(copies.save_as, paths[0], documents[0].address)
                pick_new_file(
                    self._window,
                    "Save a copy",
                    self._save_folder / paths[0].name,
                    lambda to: write(partial(job, to), to.parent),
                )
            else:
                pick_folder(
                    self._window,
                    f"Save {_named(documents)} in",
                    self._save_folder,
                    lambda to: write(partial(copies.save_into, paths, to), to),
                    writable=True,
                )

        self._with_files(documents, "saved", choose)

    def close(self) -> None:
        self._disk.close()
        copies.remove_scratch(self._scratch)

    def _run(self, job: Callable[[], T], done: Callable[[T], None], failure: str) -> None:
        self._disk.run(None, job, done, lambda why: self._say(f"{failure} {why}"))

    def _with_files(
        self, documents: Documents, verb: str, then: Callable[[list[Path]], None]
    ) -> None:
        """Get a file for each document. If one fails, say so and do nothing with the others."""
        scratch = self._scratch

        def file_for(document: DocumentInfo) -> Path:
            try:
                return copies.file_for(document, scratch)
            except (UserError, OSError) as cause:
                rest = f" Nothing was {verb}." * (len(documents) > 1)
                raise UserError(
                    f"{document.name} could not be {verb}. {message_of(cause)}{rest}"
                ) from cause

        def ready(paths: list[Path]) -> None:
            self._say("")
            then(paths)

        if any(document.address.member for document in documents):
            self._say(f"Unpacking {_named(documents)}…")
        self._disk.run(
            f"{verb} {hash(tuple(documents))}",
            lambda: list(map(file_for, documents)),
            ready,
            self._say,
        )

    def _confirm(self, count: int, noun: str, act: Callable[[], None]) -> None:
        if count <= MAX_UNASKED:
            act()
        else:
            ask(
                self._window,
                f"Open {counted(count, noun)}?",
                "Each may get a window of its own.",
                {"&Open all": act},
            )

    def _open_if_safe(self, address: Address, path: Path, page: int | None, risky: bool) -> None:
        def opened(at_page: bool) -> None:
            if at_page:
                self._hand_over(f"Opening {path.name} at page {page}…", address)
            else:
                self._launch(address, path)

        if risky:
            ask(
                self._window,
                f"Open “{one_line(path.name)}”?",
                "It is a program, a script or a launcher, so opening it may run it."
                " Go on only if you trust it.",
                {
                    "&Open anyway": partial(self._launch, address, path),
                    "&Show in folder": partial(self.show_in_folder, address),
                },
            )
        elif page and page > 1:
            self._run(
                partial(applications.open_at_page, path, page),
                opened,
                f"{path.name} could not be opened.",
            )
        else:
            self._launch(address, path)

    def _launch(self, address: Address, path: Path) -> None:
        if not applications.open_path(path):
            self._say(f"No application was found to open {path.name}.")
        elif address.member is None:
            self._hand_over(f"Opening {path.name}…", address)
        else:
            self._hand_over(
                f"Opening a temporary copy of {path.name}. Save it elsewhere to keep it.", address
            )

    def _hand_over(self, sentence: str, *opened: Address) -> None:
        self._say(sentence)
        self.handed_over.emit(opened)

    def _say(self, sentence: str) -> None:
        self.said.emit(one_line(sentence))


def _named(documents: Documents) -> str:
    return documents[0].name if len(documents) == 1 else counted(len(documents), "file")


def _path_text(path: Path) -> str:
    """A path that is not UTF-8 cannot be text on a clipboard, so its URL stands for it."""
    try:
        return str(path).encode().decode()
    except UnicodeEncodeError:
        return path.as_uri()
