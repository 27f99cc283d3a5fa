import base64
from email.message import EmailMessage

import pytest

from desktop_search.common.documents import Kind, Reason
from desktop_search.common.errors import UserError
from desktop_search.extraction.formats import mbox
from desktop_search.extraction.reading import member_bytes, read


def mail(subject, body="Body"):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "Zoë <zoe@x.example>"
    message["To"], message["Cc"] = "kim@x.example", "Ana <ana@x.example>"
    message["Date"] = "Tue, 14 Nov 2023 23:13:20 +0100"
    message.set_content(body)
    return message


def boxed(*subjects):
    separator = b"From zoe@x.example Tue Nov 14 23:13:20 2023\n"
    return b"".join(separator + bytes(mail(s, f"About {s}")) + b"\n" for s in subjects)


@pytest.mark.parametrize("name", ["a.eml", "1700000000.M1.host,S=9", "1700000000.M1.example.org"])
def test_headers_in_a_file_or_a_maildir(document, name):
    found = document(name, bytes(mail("Grüße", "Voilà")))
    assert (found.kind, found.title, found.text) == (Kind.MAIL, "Grüße", "Voilà")
    assert (found.author, found.date) == ("Zoë <zoe@x.example>", 1_700_000_000)
    assert found.recipients == "kim@x.example, Ana <ana@x.example>"


@pytest.mark.parametrize(
    "data",
    [
        "Subject: Köln\n\nGrüße aus Köln".encode(),
        "\ufeffSubject: Köln\r\rGrüße aus Köln".encode(),
        "Subject: Köln\r\n\r\nGrüße aus Köln".encode("utf-16"),
        "Subject: Köln\nContent-Type: text/plain; charset=us-ascii\n\nGrüße aus Köln".encode(),
        b"Subject: =?latin1?q?K=F6ln?=\nContent-Type: text/plain; charset=latin1\n"
        b"Content-Transfer-Encoding: quoted-printable \n\nGr=FC= \n=DFe aus K=F6ln",
    ],
)
def test_untidy_mail(document, data):
    found = document("a.eml", data)
    assert (found.title, found.text) == ("Köln", "Grüße aus Köln")


def test_alternatives_count_once_and_lose_nothing(document):
    message = mail("Offer", "See the offer")
    message.add_alternative("<p>See the <b>offer</b><p>Half price", subtype="html")
    message.get_payload(1).add_related(b"GIF89a", "image", "gif", cid="<logo>")
    assert document("a.eml", bytes(message)).text == "See the offer\n\nHalf price"


def test_attachments_nest_and_can_be_taken_out(documents, tmp_path):
    inner = mail("Re: a/b")
    inner.add_attachment("Deep", filename="../März.txt")
    outer = mail("Forward")
    outer.add_attachment(inner)
    for words in "First", "Second":
        outer.add_attachment(words, filename="same.txt")
    found = documents("a.eml", bytes(outer))[1:]
    assert [(d.member, d.name, d.text.strip()) for d in found] == [
        ("message.eml", "Re: a/b", "Body"),
        ("message.eml/März.txt", "März.txt", "Deep"),
        ("same.txt", "same.txt", "First"),
        ("same.txt (2)", "same.txt", "Second"),
    ]
    assert {d.date for d in found} == {1_700_000_000}
    taken = [member_bytes(tmp_path / "a.eml", d.member) for d in found]
    assert [name for name, _ in taken] == ["Re_ a_b.eml", "März.txt", "same.txt", "same.txt"]
    assert taken[3][1] == b"Second\n"


def test_encrypted_mail_keeps_its_subject(document):
    found = document(
        "a.eml",
        bytes(mail("Plans", "-----BEGIN PGP MESSAGE-----\nhQEM\n-----END PGP MESSAGE-----")),
    )
    assert (found.title, found.text, found.reason) == ("Plans", "", Reason.ENCRYPTED)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("chunk", [7, 1 << 20])
def test_mbox_messages_are_members(documents, tmp_path, monkeypatch, line_end, chunk):
    monkeypatch.setattr(mbox, "_CHUNK", chunk)
    data = boxed("one") + b"From here on\n>From there\n" + boxed("two", "deleted")
    data = data.replace(b"Subject: deleted", b"X-Mozilla-Status: 0009\nSubject: deleted")
    own, one, two = documents("Inbox", data.replace(b"\n", line_end))
    assert (own.kind, own.reason, one.name, two.name) == (Kind.MAIL, None, "one", "two")
    assert one.text == "About one\n\nFrom here on\nFrom there"
    name, message = member_bytes(tmp_path / "Inbox", two.member)
    assert (name, message[:12]) == ("two.eml", b"Subject: two")


def read_again(path, before, after):
    path.write_bytes(before)
    first = read(path)
    list(first)
    path.write_bytes(after)
    second = read(path, resume=first.resume)
    return second.appended, list(second), second.resume


@pytest.fixture(params=[64, 1 << 20], ids=["many chunks", "one chunk"])
def box(request, tmp_path, monkeypatch):
    monkeypatch.setattr(mbox, "_CHUNK", request.param)
    return tmp_path / "a.mbox"


def test_appended_mail_alone_is_read(box):
    appended, found, token = read_again(box, boxed("one", "two"), boxed("one", "two", "three"))
    afresh = read(box)
    assert (appended, found, token) == (True, list(afresh)[3:], afresh.resume)
    assert [d.name for d in found] == ["three"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (boxed("one", "two"), boxed("two")),
        (boxed("one", "two"), boxed("two", "six", "ten")),
        (boxed("one", "two"), boxed("one", "ten")),
        (boxed("one", "two")[:-6], boxed("one", "two", "six")),
        (boxed("one", "two")[:-11], boxed("one", "two", "six")),
        (boxed("one") + b"From zoe", boxed("one", "two")),
    ],
    ids=[
        "compacted",
        "compacted and grown",
        "edited",
        "half a line",
        "half a message",
        "half a start",
    ],
)
def test_any_other_change_reads_it_all(box, before, after):
    appended, found, _ = read_again(box, before, after)
    assert (appended, found) == (False, list(read(box)))


def test_a_message_that_has_gone_says_so(documents, tmp_path):
    last = documents("a.mbox", boxed("one", "two"))[-1]
    (tmp_path / "a.mbox").write_bytes(boxed("one"))
    with pytest.raises(UserError, match="no longer"):
        member_bytes(tmp_path / "a.mbox", last.member)


@pytest.mark.parametrize(
    ("words", "label", "encoding"),
    [
        ("Цена", "koi8-u", "koi8-u"),
        ("Price: 5 €", "iso-8859-15", "iso8859-15"),
        ("BMW “Köln”", "iso-8859-1", "cp1252"),
        ("Köln", "iso-8859-1", "utf-8"),
        ("Grüße aus Köln", "us-ascii", "cp1252"),
        ("Grüße aus Köln", "x-unknown", "cp1252"),
        ("Room ① at 東京", "shift_jis", "cp932"),
        ("東京", "iso-2022-jp", "iso-2022-jp"),
        ("Meet in 北", "gb2312", "gb2312"),
        ("서울", "ks_c_5601-1987", "cp949"),
        ("Grüße aus Köln", "utf-7", "utf-7"),
        ("Grüße aus Köln", "utf-8", "cp1252"),
        ("Договор аренды квартиры в городе", "utf-8", "cp1251"),
        ("明日の午後、会議室で契約について話し合います。", "utf-8", "cp932"),
    ],
)
def test_a_body_under_a_true_or_false_label(document, words, label, encoding):
    head = f"Subject: A\nContent-Type: text/plain; charset={label}\n\n"
    assert document("a.eml", head.encode() + words.encode(encoding)).text == words


def test_a_stray_nul_does_not_hide_a_mailbox(documents):
    found = documents("a.mbox", boxed("one", "two").replace(b"About one", b"About one\0"))
    assert [d.text for d in found[1:]] == ["About one", "About two"]


def test_the_signed_content_that_outlook_keeps_as_an_attachment(document):
    signed = (
        b'Content-Type: multipart/signed; boundary="b"\n\n--b\n'
        b"Content-Transfer-Encoding: base64\n\nQm9pbGVy\n--b\n"
        b"Content-Type: application/pkcs7-signature\n\nMIIB\n--b--\n"
    )
    assert document("smime.p7m", signed).text == "Boiler"


@pytest.mark.parametrize("name", ["page.mht", "export.doc"])
def test_a_web_archive_is_a_page_without_its_scripts(document, name):
    page = EmailMessage()
    page.set_content("<p>Boiler", subtype="html")
    for kind in "javascript", "css", "xml":
        page.add_related("code", subtype=kind)
    found = document(name, bytes(page))
    assert (found.kind, found.text) == (Kind.WEB, "Boiler")


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b"\r\r\n"),
        lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
        lambda data: b"\xef\xbb\xbf\n \n " + data,
    ],
    ids=["CR", "CR CR LF", "UTF-16", "indented"],
)
def test_mail_that_another_program_saved_again(documents, document, tmp_path, resave):
    _, one, two = documents("Inbox", resave(boxed("one", "two")))
    assert (one.title, one.text, two.title, two.text) == ("one", "About one", "two", "About two")
    assert member_bytes(tmp_path / "Inbox", two.member)[1].startswith(b"Subject: two")
    alone = document("message", resave(bytes(mail("Plans"))))
    assert (alone.title, alone.date, alone.text) == ("Plans", 1_700_000_000, "Body")


def test_a_note_that_begins_like_a_mailbox_is_text(document, documents):
    note = "From home at 10:30\nNote: buy milk\n"
    assert document("a.txt", note.encode()).text == note
    assert documents("b.txt", boxed("one"))[1].title == "one"


@pytest.mark.parametrize(
    ("words", "label", "encoding"),
    [
        ("朱镕基", "gb2312", "gbk"),
        ("สวัสดี", "windows-874", "cp874"),
        ("שלום", "iso-8859-8-i", "cp1255"),
        ("Cœur’s", "ISO-8859-1", "cp1252"),
        ("Счёт", "koi8-r", "koi8-r"),
    ],
)
@pytest.mark.parametrize("raw", [False, True])
def test_subjects_and_file_names_under_the_labels_that_programs_use(
    documents, words, label, encoding, raw
):
    data = words.encode(encoding)
    sent = data if raw else b"=?%s?B?%s?=" % (label.encode(), base64.b64encode(data))
    head = b'Subject: %s\nContent-Type: text/plain; charset=%s; name="%s"\n\nBody'
    own, attached = documents("a.eml", head % (sent, label.encode(), sent))
    assert (own.title, attached.name) == (words, words)


def test_a_photo_placed_in_the_body_is_an_attachment_and_a_logo_is_not(documents, picture):
    message = mail("Holiday")
    message.set_content("<p>See", subtype="html")
    for name, size in ("logo.bmp", (90, 30)), ("beach.bmp", (900, 300)):
        data = picture("", size, "BMP")
        message.add_related(data, "image", "bmp", filename=name, disposition="inline")
    assert [d.member for d in documents("a.eml", bytes(message))] == [None, "beach.bmp"]


def test_a_partial_emlx_names_the_attachments_that_apple_mail_keeps_apart(document):
    message = mail("Quote", "See the plan")
    message.add_attachment(b"", "application", "pdf", filename="roof plan.pdf")
    next(message.iter_attachments())["X-Apple-Content-Length"] = "183500"
    data = bytes(message)
    letter = document("7.partial.emlx", b"%d   \n%s<plist></plist>" % (len(data), data))
    assert letter.text.split() == ["See", "the", "plan", "roof", "plan.pdf"]
    assert (letter.title, letter.reason, letter.has_attachments) == ("Quote", None, True)
