"""Text that a guess about its file could drop or garble, and files that hide their text."""

import base64
import plistlib
import random

import pytest
from asn1crypto import cms

from desktop_search.common.documents import Kind, Reason, decoded_name
from desktop_search.extraction.formats.plain import without_base64

TOKEN = base64.b64encode(random.Random(1).randbytes(60)).decode()


@pytest.mark.parametrize(
    "text",
    [
        "/srv/Archive/2021/Customers/Hartwell/Agreements/Countersigned/Latest/Copies/Old",
        "/DATA/2021/Q1/ACME/HR/PAY/RUN07/OUT/EU/DE/BER/A1/B2/C3/D4/E5/F6/G7/H8/Final/X9",
        f"https://files.example.org/Hartwell/{TOKEN}",
        "test2ThatTheInvoiceFactoryRejectsDuplicateCustomerNumbersWhenImportingOlderLedgers",
        "A3F0" * 32,
    ],
)
def test_what_only_has_the_characters_of_base64_stays(text):
    assert without_base64(f"see {text} and {TOKEN}") == f"see {text} and "


def test_nearly_every_line_of_base64_goes():
    lines = base64.encodebytes(random.Random(2).randbytes(57 * 1000)).decode()
    assert len(without_base64(lines).split()) < 20


@pytest.mark.parametrize(
    "memo",
    [
        "Date: 5 March\nSubject: Plans\n\nWe met.",
        "From: kim@x.example\nSubject: Plans\nPresent: Ana\n\nWe met.",
        "From home at 10:30\nNote: buy milk\n",
    ],
)
def test_a_memo_is_not_mail(document, memo):
    assert document("minutes", memo.encode()).text == memo


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [("unavailable", True), ("naval", True), ("has-sidebar", True), ("mainNav", False)],
)
def test_only_a_whole_word_of_a_class_marks_navigation(document, name, is_kept):
    page = f"<p>Stock<div class={name}><a href=1>Oak</a><a href=2>Elm</a></div>"
    assert document("a.html", page.encode()).text == ("Stock\nOak Elm" if is_kept else "Stock")


def test_unclosed_navigation_does_not_take_the_page_with_it(document):
    page = "<nav>" + "<div class=menu-item><a href=1>x</a> some words" * 3000
    assert document("a.html", page.encode()).text.count("some words") == 3000


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.txt", "\ufeff"),
        ("a.html", '<meta http-equiv=content-type content="text/html; charset=UTF-8">'),
        ("a.xml", "<?xml version='1.0' encoding='utf-8'?>"),
        ("a.eml", "Subject: A\nContent-Type: text/plain; charset=utf8\n\n"),
    ],
)
def test_declared_utf8_with_a_stray_byte(document, name, start):
    assert document(name, f"{start}Łódź ".encode() + b"\xa9 2024").text.strip() == "Łódź © 2024"


@pytest.mark.parametrize("name", ["a.canvas", "a.log", "Bookmarks"])
def test_json_under_any_name(document, name):
    assert document(name, rb'[{"a": "one\ncaf\u00e9"}]').text == '[{"a": "one café"}]'
    assert document(name, rb"[paths] C:\new").text == r"[paths] C:\new"


def test_a_google_drive_stub_has_a_kind_and_no_text(document):
    stub = document("a.gsheet", b'{"": "WARNING", "doc_id": "1"}')
    assert (stub.kind, stub.text, stub.reason) == (Kind.SPREADSHEET, "", Reason.UNSUPPORTED)


@pytest.mark.parametrize("form", [plistlib.FMT_BINARY, plistlib.FMT_XML])
def test_what_safari_saves(document, form):
    def frame(markup):
        data = markup.encode("koi8-r")
        return {
            "WebMainResource": {"WebResourceData": data, "WebResourceTextEncodingName": "koi8-r"}
        }

    archive = frame("<title>Shop</title>Цена") | {"WebSubframeArchives": [frame("Inner")]}
    page = document("a.webarchive", plistlib.dumps(archive, fmt=form))
    assert (page.kind, page.title, page.text) == (Kind.WEB, "Shop", "Цена\nInner")
    assert document("a.webloc", plistlib.dumps({"URL": "http://x"}, fmt=form)).text == "http://x"


def test_exported_bookmarks_have_their_addresses(document):
    page = b'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="https://x.example/">Boats</A>'
    assert document("a.html", page).text == "Boats (https://x.example/)"


def signed(content):
    inside = {"content_type": "data", "content": content}
    data = {"version": 1, "digest_algorithms": [], "encap_content_info": inside, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


def test_signed_mail_and_files(document):
    inner = signed(b"Content-Type: text/html\r\n\r\n<p>The notary comes" + b" " * 200)
    head = (
        b"Subject: A\nContent-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64\n\n"
    )
    assert document("a.eml", head + base64.encodebytes(inner)).text == "The notary comes"
    assert document("smime.p7m", inner).text == "The notary comes"
    assert document("deed.rtf.p7m", signed(signed(rb"{\rtf1 Deed}"))).text == "Deed"


@pytest.mark.parametrize(
    ("name", "shown"),
    [("Caf%C3%A9%20bill.pdf", "Café bill.pdf"), ("50%de.txt", None), ("a%2Fb%0A.txt", None)],
)
def test_percent_escapes_in_a_name(name, shown):
    assert decoded_name(name) == (shown or name)
