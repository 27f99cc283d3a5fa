"""The real default model, downloaded once into the user's cache folder."""

import hashlib
import json
import threading
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from filelock import FileLock
from platformdirs import user_cache_path

from desktop_search.embedding import model, setup
from desktop_search.settings.values import DEFAULT_MEANING_MODEL


@cache
def model_folder():
    """Only read it: tests share it."""
    cached = user_cache_path("desktop-search-tests", appauthor=False, ensure_exists=True)
    folder = model.locate(DEFAULT_MEANING_MODEL, cached)
    with FileLock(cached / "download.lock"):
        if not folder.exists():
            setup.install(
                setup.needed_download(DEFAULT_MEANING_MODEL, cached), cached, lambda *_: None
            )
    return folder


class Hub(BaseHTTPRequestHandler):
    """Serves the real model from this computer, as Hugging Face would."""

    def do_HEAD(self):
        folder, revision = self.server.folder, "a" * 40
        self.server.asked.append(self.path)
        names = [path.relative_to(folder).as_posix() for path in folder.rglob("*.*")]
        name = self.path.removeprefix(f"/{DEFAULT_MEANING_MODEL}/resolve/{revision}/")
        listings = {DEFAULT_MEANING_MODEL: [*names, "onnx/model.onnx"], "some/torch": ["model.bin"]}
        body = b""
        if listing := listings.get(self.path.removeprefix("/api/models/")):
            files = [{"rfilename": each} for each in listing]
            body = json.dumps({"id": "x/y", "sha": revision, "siblings": files}).encode()
        elif name in names:
            body = (folder / name).read_bytes()
        etag = hashlib.sha256(body).hexdigest()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200 if body else 404)
        self.send_header("ETag", f'"{etag}"')
        self.send_header("X-Repo-Commit", revision)
        body = self.server.spoil(body)[start:]
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET" and self.server.breaks and len(body) > 2_000_000:
            self.server.breaks -= 1
            return body[:2_000_000]
        return body

    def do_GET(self):
        with suppress(ConnectionError):
            body = self.do_HEAD()
            self.wfile.write(body[:2_000_000])
            if self.server.stall and len(body) > 2_000_000:
                self.server.stall.wait(30)
            self.wfile.write(body[2_000_000:])

    def log_message(self, *_):
        pass


def serving_hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.asked, server.breaks = model_folder(), [], 0
        server.spoil, server.stall = lambda body: body, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        constants = model.library("huggingface_hub.constants")
        local = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, local)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", local)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        model.library("huggingface_hub").close_session()
        yield server
        server.shutdown()
