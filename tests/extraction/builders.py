"""Writers for the containers that no library writes, and small aids for the tests."""

import io
import struct
import zipfile

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def location_of(document, words):
    offset = document.text.index(words)
    return next((label for at, label in reversed(document.locations) if at <= offset), None)


def saved(writer):
    stream = io.BytesIO()
    writer.save(stream)
    return stream.getvalue()


def zip_of(entries):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return stream.getvalue()


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_linked_part(data, owner, role, name, content):
    """An Office file with one more part, linked from `owner`."""
    parts = parts_of(data)
    folder, _, base = owner.rpartition("/")
    links = f"{folder}/_rels/{base}.rels"
    empty = b'<Relationships xmlns="urn:links"></Relationships>'
    link = f'<Relationship Id="{role}" Type="urn:x/{role}" Target="/{name}"/></Relationships>'
    parts[links] = parts.get(links, empty).replace(b"</Relationships>", link.encode())
    return zip_of(parts | {name: content})


def _allocate(data, size, table, area):
    count = -(-len(data) // size)
    start = len(table) if count else END
    table += [*range(len(table) + 1, len(table) + count), END][:count]
    area += data.ljust(count * size, b"\0")
    return start


def compound_file(tree):
    """An OLE file of under 64 KB, from nested dictionaries of streams."""
    table, area, small_table, small_area = [], bytearray(), [], bytearray()
    entries = [["Root Entry", 5, FREE, FREE, 0, 0]]  # name, type, sibling, child, start, size

    def add(children):
        first = FREE
        for name in sorted(children, key=lambda name: (len(name), name.upper()), reverse=True):
            value = children[name]
            if isinstance(value, dict):
                entry = [name, 1, first, add(value), 0, 0]
            else:
                where = (64, small_table, small_area) if len(value) < 4096 else (512, table, area)
                entry = [name, 2, first, FREE, _allocate(value, *where), len(value)]
            entries.append(entry)
            first = len(entries) - 1
        return first

    def numbers(values):
        return struct.pack(f"<{len(values)}I", *values).ljust(512, b"\xff")

    entries[0][3] = add(tree)
    entries[0][4:] = _allocate(bytes(small_area), 512, table, area), len(small_area)
    small_start = _allocate(numbers(small_table), 512, table, area)
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, FREE, *rest
        )
        for name, kind, *rest in entries
    )
    directory_start = _allocate(directory, 512, table, area)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10xII4x6I",
        *(0x3E, 3, 0xFFFE, 9, 6, 1, directory_start, 4096, small_start),
        *(-(-len(small_table) // 128) or 1, END, 0, len(table)),
    )
    return header.ljust(512, b"\xff") + area + numbers([*table, 0xFFFFFFFD])
