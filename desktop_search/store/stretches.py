"""How a document's stretches, such as its headings and quotes, are stored."""

import json
from collections.abc import Sequence

from desktop_search.common.documents import Role, Stretch
from desktop_search.store.compression import compress, decompress


def encode_stretches(stretches: Sequence[Stretch]) -> bytes | None:
    return compress(json.dumps(stretches).encode()) if stretches else None


def decode_stretches(blob: bytes | None) -> tuple[Stretch, ...]:
    stored = json.loads(decompress(blob)) if blob else ()
    return tuple(Stretch(start, end, Role(role)) for start, end, role in stored)
