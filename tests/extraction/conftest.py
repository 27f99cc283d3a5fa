import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_search.extraction.reading import Options, read


@pytest.fixture
def documents(tmp_path):
    """Save bytes, or anything with a `save`, under a name, and read the file."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            content.save(str(path))
        return list(read(path, Options(**options)))

    return save_and_read


@pytest.fixture
def document(documents):
    def only(name, content, **options):
        (found,) = documents(name, content, **options)
        return found

    return only


@pytest.fixture
def picture():
    def draw(words, size=(1000, 300), kind="PNG", **settings):
        image = Image.new("L", size, 255)
        ImageDraw.Draw(image).text((60, 100), words, fill=0, font=ImageFont.load_default(48))
        saved = io.BytesIO()
        image.save(saved, kind, **settings)
        return saved.getvalue()

    return draw
