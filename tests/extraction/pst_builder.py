"""Writes a small Unicode pst file, following [MS-PST]. No library does."""

import itertools
import struct
import zlib

ROW_ID, ATTACHMENTS, RECIPIENTS, ROOT = 0x67F2, 0x671, 0x692, 0x122


def _crc(data):
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


def _signature(offset, block):
    return ((offset ^ block) >> 16 ^ offset ^ block) & 0xFFFF


class _Heap(list):
    def add(self, data):
        self.append(data)
        return len(self) << 5

    def cell(self, value):
        """A value's type, and the four bytes that hold it or point to it."""
        if isinstance(value, int):
            return (3, value) if value < 2**32 else (0x40, self.add(struct.pack("<Q", value)))
        if isinstance(value, str):
            return 0x1F, self.add(value.encode("utf-16-le"))
        return 0x102, self.add(value)

    def tree(self, key_size, value_size, records):
        root = self.add(b"".join(records)) if records else 0
        return self.add(struct.pack("<4BI", 0xB5, key_size, value_size, 0, root))

    def packed(self, kind, root):
        ends = [*itertools.accumulate(map(len, self), initial=12)]
        body = b"".join(self) + bytes(ends[-1] % 2)
        page_map = struct.pack(f"<{len(ends) + 2}H", len(self), 0, *ends)
        return struct.pack("<HBBI4x", 12 + len(body), 0xEC, kind, root) + body + page_map


def _properties(values):
    heap = _Heap()
    records = [struct.pack("<HHI", key, *heap.cell(values[key])) for key in sorted(values)]
    return heap.packed(0xBC, heap.tree(2, 6, records))


def _table(rows):
    heap, keys = _Heap(), [*(rows[0] if rows else [ROW_ID])]
    cells = [[heap.cell(row[key]) for key in keys] for row in rows]
    kinds = [kind for kind, _ in cells[0]] if rows else [3]
    data = b"".join(struct.pack(f"<{len(keys)}IB", *(v for _, v in row), 0xFF) for row in cells)
    index = heap.tree(4, 4, [struct.pack("<II", row[ROW_ID], n) for n, row in enumerate(rows)])
    width = 4 * len(keys)
    info = struct.pack(
        "<BB4HII4x", 0x7C, len(keys), *[width] * 3, width + 1, index, heap.add(data) if rows else 0
    )
    for number, (key, kind) in enumerate(zip(keys, kinds, strict=True)):
        info += struct.pack("<HHHBB", kind, key, 4 * number, 4, number)
    return heap.packed(0x7C, heap.add(info))


class _Store:
    def __init__(self):
        self.data, self.blocks, self.nodes = bytearray(0x4800), [], []
        self.ids = itertools.count(0x1000)

    def block(self, data, internal=False):
        key, offset = next(self.ids) * 4 + 2 * internal, len(self.data)
        trailer = struct.pack("<HHIQ", len(data), _signature(offset, key), _crc(data), key)
        self.data += data + bytes(-(len(data) + 16) % 64) + trailer
        self.blocks.append(struct.pack("<QQHH4x", key, offset, len(data), 2))
        return key

    def node(self, key, parent, data, subnodes=None):
        listed = 0
        if subnodes:
            entries = [struct.pack("<3Q", k, self.block(subnodes[k]), 0) for k in sorted(subnodes)]
            listed = self.block(struct.pack("<BBH4x", 2, 0, len(entries)) + b"".join(entries), True)
        self.nodes.append(struct.pack("<3QI4x", key, self.block(data), listed, parent))

    def message(self, parent, properties, recipients=(), attachments=()):
        key = next(self.ids) << 5 | 4
        subnodes = {next(self.ids) << 5 | 5: _properties(each) for each in attachments}
        if attachments:
            subnodes[ATTACHMENTS] = _table([{ROW_ID: each} for each in subnodes])
        if recipients:
            subnodes[RECIPIENTS] = _table([{ROW_ID: n} | r for n, r in enumerate(recipients)])
        self.node(key, parent, _properties({0x1A: "IPM.Note"} | properties), subnodes)
        return key

    def folder(self, parent, name, contents, key=None):
        key = key or next(self.ids) << 5 | 2
        self.node(key, parent, _properties({0x3001: name, 0x3602: 0}))
        subfolders = contents.items() if isinstance(contents, dict) else ()
        folders = [self.folder(key, *each) for each in subfolders]
        messages = [self.message(key, *each) for each in (() if subfolders else contents)]
        for table, children in (key + 11, folders), (key + 12, messages), (key + 13, []):
            self.node(table, 0, _table([{ROW_ID: child} for child in children]))
        return key

    def index(self, kind, entries, level=0):
        """Write a B-tree, and give its root's id and offset."""
        entries.sort(key=lambda entry: entry[7::-1])
        size, above = len(entries[0]), []
        for start in range(0, len(entries), 488 // size):
            some = entries[start : start + 488 // size]
            self.data += bytes(-len(self.data) % 512)
            key, offset = next(self.ids) * 4, len(self.data)
            page = struct.pack("<488s4B4x", b"".join(some), len(some), 488 // size, size, level)
            trailer = struct.pack("<BBHIQ", kind, kind, _signature(offset, key), _crc(page), key)
            self.data += page + trailer
            above.append(some[0][:8] + struct.pack("<QQ", key, offset))
        return above[0][8:] if len(above) == 1 else self.index(kind, above, level + 1)


def pst_of(folders):
    """A folder is a dictionary of folders, or a list of (properties, recipients, attachments)."""
    store = _Store()
    store.node(0x21, 0, _properties({0x3001: "Store"}))
    store.folder(ROOT, "Root", {"Top of Outlook data file": folders}, ROOT)
    roots = store.index(0x81, store.nodes) + store.index(0x80, store.blocks)
    data = store.data
    struct.pack_into("<4s4x2sHHBB", data, 0, b"!BDN", b"SM", 23, 19, 1, 1)
    struct.pack_into("<Q24x32s", data, 184, len(data), roots)
    data[512] = 0x80
    struct.pack_into("<I", data, 4, _crc(data[8:479]))
    struct.pack_into("<I", data, 524, _crc(data[8:524]))
    return bytes(data)
