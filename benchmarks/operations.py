"""Random changes to a folder, as people and their programs make them."""

import io
import os
import random
import re
import shutil
import tarfile
import zipfile
from itertools import count
from pathlib import Path

WORDS = [f"{a}{b}{c}" for a in "bdfgklmnprst" for b in "aeiou" for c in ("lo", "ra", "mi", "nu")]
UNIQUE_WORD = re.compile(rb"zq[0-9]{9}qz")
"""Each text has one such word of its own, which must leave the index when the text does."""
_ENDINGS = [".txt"] * 6 + [".md", ".html", ".csv", ".zip", ".mbox", ""]
_MARKER = "pyvenv.cfg"
_STATUS = re.compile(rb"(?<=X-Mozilla-Status: )....")


def message(text: str) -> str:
    headers = f"Subject: {text[:9]}\nX-Mozilla-Status: 0000"
    return f"From a@b.example Mon Jan  1 10:00:00 2024\n{headers}\n\n{text}\n\n"


def set_status(mailbox: Path, status: bytes, chance: random.Random) -> None:
    """Changes one message's flags in place, as Thunderbird does. 0009 means expunged."""
    with mailbox.open("r+b") as file:
        if places := [match.start() for match in _STATUS.finditer(file.read())]:
            file.seek(chance.choice(places))
            file.write(status)


def save_in_place(path: Path, content: bytes) -> None:
    """VS Code, nano and Notepad."""
    path.write_bytes(content)


def save_like_vim(path: Path, content: bytes) -> None:
    swap, probe = path.with_name(f".{path.name}.swp"), path.with_name("4913")
    backup = path.with_name(f"{path.name}~")
    swap.write_bytes(b"b0VIM")
    probe.touch()
    probe.unlink()
    path.replace(backup)
    path.write_bytes(content)
    backup.unlink()
    swap.unlink()


def save_like_gedit(path: Path, content: bytes) -> None:
    temporary = path.with_name(".goutputstream-X1Y2Z3")
    temporary.write_bytes(content)
    temporary.replace(path)


def save_like_jetbrains(path: Path, content: bytes) -> None:
    new, old = (path.with_name(f"{path.name}___jb_{end}___") for end in ("tmp", "old"))
    new.write_bytes(content)
    path.replace(old)
    new.replace(path)
    old.unlink()


def save_like_word(path: Path, content: bytes) -> None:
    owner, new, old = map(path.with_name, (f"~${path.name}", "~WRD0001.tmp", "~WRL0002.tmp"))
    owner.write_bytes(b"someone")
    new.write_bytes(content)
    path.replace(old)
    new.replace(path)
    old.unlink()
    owner.unlink()


def save_like_sed(path: Path, content: bytes) -> None:
    """Its temporary file has a name that nothing excludes."""
    temporary = path.with_name("sedA1b2C3")
    temporary.write_bytes(content)
    temporary.replace(path)


def save_like_git(path: Path, content: bytes) -> None:
    path.unlink()
    path.write_bytes(content)


def restore_backup(path: Path, content: bytes) -> None:
    """The file becomes older than it was."""
    before = path.stat().st_mtime_ns
    path.write_bytes(content)
    os.utime(path, ns=(before, before - 86_400 * 10**9 - len(content)))


SAVES = [
    save_in_place,
    save_like_vim,
    save_like_gedit,
    save_like_jetbrains,
    save_like_word,
    save_like_sed,
    save_like_git,
    restore_backup,
]


class Operations:
    def __init__(self, root: Path, outside: Path, seed: int) -> None:
        self._root, self._outside = root, outside
        self._random = random.Random(seed)
        self._numbers = count()
        self.ever_marked: set[str] = set()
        """The folders that a marker file has excluded at some time."""
        weights = {
            self._create: 24, self._save: 30, self._append: 8, self._delete: 8, self._move: 10,
            self._swap: 2, self._replace: 2, self._link: 1, self._make_folder: 4,
            self._move_folder: 3, self._copy_folder: 0.4, self._delete_folder: 0.5,
            self._move_out: 0.6, self._move_in: 0.6, self._hide_or_show: 1, self._mark: 0.5,
            self._folder_for_file: 0.5, self._create_alike: 0.7, self._restore: 1,
            self._hard_link: 2, self._edit_mail: 4, self._compact_mail: 1,
        }  # fmt: skip
        self._kinds, self._weights = list(weights), list(weights.values())

    def step(self) -> None:
        """Makes one change."""
        self._files, self._folders = [], []
        for folder, folders, files in os.walk(self._root):
            folders.sort()
            if _MARKER in files:
                self.ever_marked.add(folder)
            self._folders += [os.path.join(folder, name) for name in folders]
            self._files += [os.path.join(folder, name) for name in sorted(files)]
        if len(self._files) < 2:
            self._create()
        elif not self._folders:
            self._make_folder()
        else:
            self._random.choices(self._kinds, self._weights)[0]()

    def _file(self) -> Path:
        return Path(self._random.choice(self._files))

    def _folder(self) -> Path:
        return Path(self._random.choice(self._folders))

    def _new(self, ending: str = "", not_in: Path | None = None) -> Path:
        folder = Path(self._random.choice([self._root, *self._folders]))
        if len(folder.parts) > len(self._root.parts) + 4 or (
            not_in and folder.is_relative_to(not_in)
        ):
            folder = self._root
        return folder / f"{self._random.choice(WORDS)} {next(self._numbers)}{ending}"

    def _content(self, ending: str) -> bytes:
        text = " ".join(self._random.choices(WORDS, k=self._random.choice([0, 3, 3, 40, 400])))
        text = text and f"{text} zq{next(self._numbers):09}qz"
        if ending == ".html":
            text = f"<html><title>{text[:9]}</title><p>{text}</p></html>"
        elif ending == ".mbox":
            text = "".join(message(text[start:]) for start in (0, 5, 10))
        elif ending == ".zip":
            stream = io.BytesIO()
            with zipfile.ZipFile(stream, "w") as archive:
                archive.writestr("one.txt", text)
                archive.writestr("more/two.txt", text[::-1])
            return stream.getvalue()
        return text.encode()

    def _create(self) -> None:
        path = self._new(self._random.choice(_ENDINGS))
        path.write_bytes(self._content(path.suffix))

    def _save(self) -> None:
        path = self._file()
        self._random.choice(SAVES)(path, self._content(path.suffix))

    def _append(self) -> None:
        path = self._file()
        with path.open("ab") as file:
            file.write(self._content(path.suffix))

    def _delete(self) -> None:
        self._file().unlink()

    def _move(self) -> None:
        path = self._file()
        path.rename(self._new(self._random.choice([path.suffix] * 30 + _ENDINGS)))

    def _swap(self) -> None:
        (first, second), spare = self._random.sample(self._files, 2), self._new()
        os.rename(first, spare)
        os.rename(second, first)
        os.rename(spare, second)

    def _replace(self) -> None:
        os.replace(*self._random.sample(self._files, 2))

    def _link(self) -> None:
        self._outside.joinpath("target").write_text("behind a link")
        link = self._new()
        link.symlink_to(self._outside / "target")

    def _hard_link(self) -> None:
        path = self._file()
        os.link(path, self._new(path.suffix), follow_symlinks=False)

    def _create_alike(self) -> None:
        """A folder of files that differ only in their names and words."""
        folder = self._new()
        folder.mkdir()
        for word in self._random.sample(WORDS, 6):
            (folder / f"{word[::-1]}.txt").write_text(word)
            os.utime(folder / f"{word[::-1]}.txt", (1_600_000_000, 1_600_000_000))

    def _restore(self) -> None:
        """From a tar file, in another order, so that files get each other's inodes."""
        paths = [p for p in sorted(self._folder().iterdir()) if p.is_file() and not p.is_symlink()]
        with tarfile.open(self._outside / "backup.tar", "w", dereference=True) as backup:
            for path in self._random.sample(paths, len(paths)):
                backup.add(path, path.relative_to(self._root))
        for path in paths:
            path.unlink()
        with tarfile.open(self._outside / "backup.tar") as backup:
            backup.extractall(self._root, filter="data")

    def _mailbox(self) -> Path | None:
        mailboxes = [path for path in self._files if path.endswith(".mbox")]
        return Path(self._random.choice(mailboxes)) if mailboxes else None

    def _edit_mail(self) -> None:
        if mailbox := self._mailbox():
            set_status(mailbox, self._random.choice([b"0001", b"0009"]), self._random)

    def _compact_mail(self) -> None:
        if mailbox := self._mailbox():
            messages = re.split(rb"(?m)^(?=From )", mailbox.read_bytes())
            save_like_gedit(mailbox, b"".join(m for m in messages if b"Status: 0009" not in m))

    def _make_folder(self) -> None:
        folder = self._new() / "inner"
        folder.mkdir(parents=True)
        (folder / "first.txt").write_bytes(self._content(".txt"))

    def _move_folder(self) -> None:
        folder = self._folder()
        folder.rename(self._new(not_in=folder))

    def _copy_folder(self) -> None:
        folder = self._folder()
        shutil.copytree(folder, self._new(not_in=folder), symlinks=True)

    def _delete_folder(self) -> None:
        shutil.rmtree(self._folder())

    def _move_out(self) -> None:
        self._folder().rename(self._outside / f"folder {next(self._numbers)}")

    def _move_in(self) -> None:
        if waiting := sorted(self._outside.glob("folder *")):
            self._random.choice(waiting).rename(self._new())

    def _hide_or_show(self) -> None:
        hidden = [Path(p) for p in self._folders if os.path.basename(p).startswith(".")]
        folder = hidden[0] if hidden else self._folder()
        folder.rename(folder.with_name(f"{'' if hidden else '.'}folder {next(self._numbers)}"))

    def _mark(self) -> None:
        """A folder with this file in it is excluded."""
        if markers := [path for path in self._files if path.endswith(_MARKER)]:
            os.unlink(markers[0])
        else:
            (self._folder() / _MARKER).touch()

    def _folder_for_file(self) -> None:
        path = self._file()
        path.unlink()
        path.mkdir()
        (path / "inside.txt").write_bytes(self._content(".txt"))
