"""The tags of photos, music and video."""

import random
import struct
import zlib
from datetime import datetime

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from desktop_search.common.documents import Kind, Reason
from tests.extraction.pictures import saved

TAKEN = datetime(2019, 7, 14, 23, 30).timestamp()
NOISE = random.Random(0).randbytes(3000)
XMP = """<?xpacket begin="\ufeff"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description
xmlns:d="http://purl.org/dc/elements/1.1/" xmlns:p="http://ns.adobe.com/photoshop/1.0/"
xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" p:City="Malmö" crs:Name="Vivid">
<d:title><rdf:Alt><rdf:li>Harbour</rdf:li></rdf:Alt></d:title>
<d:subject><rdf:Bag><rdf:li>gulls</rdf:li></rdf:Bag></d:subject>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>""".encode()


def exif(caption="Båt at dusk", taken="2019:07:14 23:30:00"):
    tags = Image.Exif()
    tags[ExifTags.Base.ImageDescription] = caption.encode()
    tags[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: taken, ExifTags.Base.ExposureTime: 1}
    return tags


def box(kind, *parts):
    return struct.pack(">I", 8 + sum(map(len, parts))) + kind + b"".join(parts)


def heic(exif_data, xmp):
    items = [b"\0\0\0\6" + exif_data, xmp]
    names = [b"Exif\0", b"mime\0application/rdf+xml\0"]
    entries = [box(b"infe", struct.pack(">B3xH2x", 2, n), name) for n, name in enumerate(names)]
    start = box(b"ftyp", b"heic") + box(b"mdat", *items)
    offsets = 20, 20 + len(items[0])
    places = [struct.pack(">H4xHII", n, 1, offsets[n], len(items[n])) for n in (0, 1)]
    info = box(b"iinf", struct.pack(">4xH", 2), *entries)
    return start + box(b"meta", bytes(4), info, box(b"iloc", b"\1\0\0\0\x44\0\0\2", *places))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIC"])
def test_exif_and_xmp_in_every_container(document, picture, kind):
    tags, chunks = exif(), PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", XMP.decode(), zip=True)
    if kind == "HEIC":
        data = heic(tags.tobytes(), XMP)
    elif kind == "TIFF":
        tags[ExifTags.Base.XMLPacket] = XMP
        data = tags.tobytes()[6:]
    else:
        data = picture("", (60, 40), kind, exif=tags.tobytes(), xmp=XMP, pnginfo=chunks)
    photo = document(f"a.{kind}", data)
    assert (photo.kind, photo.title, photo.date) == (Kind.IMAGE, "Harbour", TAKEN)
    assert set(photo.text.split("\n")) == {"Harbour", "Malmö", "gulls", "Båt at dusk"}


def test_extended_xmp_is_put_together_from_its_pieces(document, picture):
    packet = XMP.replace(b"<d:subject>", b" " * 70_000 + b"<d:subject>")
    header = b"http://ns.adobe.com/xmp/extension/\0" + b"A" * 32 + len(packet).to_bytes(4)
    pieces = [header + at.to_bytes(4) + packet[at : at + 65_000] for at in (65_000, 0)]
    segments = b"".join(b"\xff\xe1" + (len(piece) + 2).to_bytes(2) + piece for piece in pieces)
    photo = document("a.jpg", b"\xff\xd8" + segments + picture("", (60, 40), "JPEG")[2:])
    assert set(photo.text.split("\n")) == {"Harbour", "Malmö", "gulls"}


@pytest.mark.parametrize("mode", ["L", "I;16B"])
def test_bigtiff_has_tags_in_either_byte_order(document, mode):
    tags = {ExifTags.Base.ImageDescription: "Harbour at dusk", ExifTags.Base.Artist: "Ann Lee"}
    photo = document(
        "a.tif", saved(Image.new(mode, (60, 40)), "TIFF", big_tiff=True, tiffinfo=tags)
    )
    assert (photo.text, photo.author) == ("Harbour at dusk", "Ann Lee")


def test_a_caption_about_a_camera_is_kept(document, picture):
    data = picture("", (60, 40), "JPEG", exif=exif("My new digital camera", "0000:00:00 00:00:00"))
    assert document("a.jpg", data).text == "My new digital camera"


def test_iptc_and_the_tags_that_windows_writes(document, picture):
    tags = exif("OLYMPUS DIGITAL CAMERA   ", "0000:00:00 00:00:00")
    tags[ExifTags.Base.XPKeywords] = "снег\0".encode("utf-16-le")
    tags[ExifTags.IFD.Exif][ExifTags.Base.UserComment] = b"UNICODE\0" + "Ski".encode("utf-16-le")
    values = (120, "Café terrace".encode("cp1252")), (25, b"one"), (25, b"two"), (55, b"20190714")
    iptc = b"".join(struct.pack(">BBBH", 0x1C, 2, key, len(v)) + v for key, v in values)
    resource = b"Photoshop 3.0\0008BIM\4\4\0\0" + struct.pack(">I", len(iptc)) + iptc
    data = picture("", (60, 40), "JPEG", exif=tags)
    segment = b"\xff\xed" + struct.pack(">H", len(resource) + 2) + resource
    photo = document("a.jpg", data[:2] + segment + data[2:])
    assert photo.text.split("\n") == ["Café terrace", "one", "two", "снег", "Ski"]
    assert photo.date == datetime(2019, 7, 14).timestamp()


def test_png_text_after_the_pixels(document, picture):
    data, chunk = picture("", (60, 40)), b"tEXtDescription\0Late caption"
    late = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    assert document("a.png", data[:-12] + late + data[-12:]).text == "Late caption"


def test_a_photo_without_a_caption_has_its_date_and_is_no_problem(document, picture):
    data = picture("", (60, 40), "JPEG", exif=exif("SONY DSC"), xmp=b"<broken")
    photo = document("a.jpg", data)
    assert (photo.text, photo.date, photo.reason) == ("", TAKEN, Reason.UNSUPPORTED)


def id3(**frames):
    body = b"".join(key.encode() + struct.pack(">I2x", len(v)) + v for key, v in frames.items())
    return b"ID3\3\0\0" + bytes([0, 0, len(body) >> 7, len(body) & 127]) + body


def test_mp3(document):
    tags = id3(
        TIT2=b"\1" + "Café".encode("utf-16"),
        TPE1=b"\0The Band",
        TALB=b"\0001999",
        TSSE=b"\0LAME encoder",
        COMM=b"\0engnote\0First dance",
        USLT=b"\0eng\0la la\nland",
        TXXX=b"\0replaygain_track_gain\0-8 dB",
    )
    song = document("a.mp3", tags + b"\xff\xfb" + NOISE)
    assert (song.kind, song.title, song.author) == (Kind.AUDIO, "Café", "The Band")
    assert song.text == "Café\nThe Band\n1999\nFirst dance\nla la\nland"


def element(key, *parts):
    return bytes.fromhex(key) + struct.pack(">H", 0x4000 | sum(map(len, parts))) + b"".join(parts)


def itunes(kind, value):
    return box(kind, box(b"data", b"\0\0\0\1\0\0\0\0", value))


FTYP = box(b"ftyp", b"isom", bytes(4)) + box(b"mdat", NOISE)
KEYS = box(b"keys", bytes(8), box(b"mdta", b"com.apple.quicktime.title"))
TAG = element("67c8", element("45a3", b"TITLE"), element("4487", b"Sports day"))
FILMS = {
    "a.mp4": FTYP
    + box(
        b"moov",
        box(b"udta", box(b"meta", bytes(4), box(b"ilst", itunes(b"\xa9nam", b"Sports day")))),
    ),
    "old.mov": box(b"moov", box(b"udta", box(b"\xa9nam", b"\0\x0a\0\0Sports day"))),
    "new.mov": FTYP
    + box(b"moov", box(b"meta", KEYS, box(b"ilst", itunes(b"\0\0\0\1", b"Sports day")))),
    "a.mkv": element("1a45dfa3")
    + element("18538067", element("1f43b675", NOISE), element("1254c367", element("7373", TAG))),
    "a.avi": b"RIFF\0\0\0\0AVI LIST\x18\0\0\0INFOINAM\x0b\0\0\0Sports day\0\0",
}


@pytest.mark.parametrize("name", FILMS)
def test_films(document, name):
    film = document(name, FILMS[name])
    assert (film.kind, film.title, film.text) == (Kind.VIDEO, "Sports day", "Sports day")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("silence.mp3", b"\xff\xfb\x90dLAME3.100" + b"U" * 3000),
        ("like UTF-16.mp3", b"\xff\xfe\x18\xc4" + b"UU" * 1000),
        ("bad tags.mp3", b"ID3\3\0\0\x7f\x7f\x7f\x7fTIT2"),
        ("no tags.mp4", FTYP),
        ("a.aac", b"\xff\xf1P\x80" + b"Z" * 3000),
        ("a.rar", b"Rar!\x1a\x07" + b"stored text " * 300),
        ("book", b"Title".ljust(60) + b"BOOKMOBI" + b"words " * 500),
        ("old.wpd", b"\xc0\x0aJ\xc0" + b"words \xcb" * 300),
        ("a.djvu", b"AT&TFORM" + b"words " * 500),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_what_has_no_readable_text_gives_no_junk(document, name, data):
    unread = document(name, data)
    assert (unread.text, unread.reason) == ("", Reason.UNSUPPORTED)


@pytest.mark.parametrize("name", ["id_rsa.pub", "module.mts", "server.key"])
def test_text_under_the_extension_of_a_binary_format(document, name):
    assert document(name, b"plain words").text == "plain words"
