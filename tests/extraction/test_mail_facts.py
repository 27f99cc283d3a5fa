"""What ranking needs to know of a message: who got it, its thread, and what it only quotes."""

import base64

import pytest

from desktop_search.common.documents import Role
from desktop_search.extraction.formats.office import mapi


@pytest.fixture
def message(document):
    def read(body="Hello", subject="Re: Plans", headers=""):
        return document("a.eml", f"Subject: {subject}\n{headers}\n{body}".encode())

    return read


def shown(found, role):
    return [found.text[a:b].strip() for a, b, its_role in found.stretches if its_role is role]


@pytest.mark.parametrize(
    "quoted",
    [
        "> the budget\n>\n>> older",
        "On Tue, 5 Mar 2024 at 10:00, Ana Roy <\nana@x.example> wrote:\n\n> the budget",
        "Am 05.03.2024 um 10:00 schrieb Ana Roy:\n> the budget",
        "Le 5 mars 2024, Ana a écrit :\n> the budget",
        "вт, 5 мар. 2024 г. в 10:00, Ana <ana@x.example>:\n> the budget",
        "-----Original Message-----\nFrom: Ana\n\nthe budget\n-- \nAna",
        "On 5 March 2024 at 10:00, Ana wrote:\nthe budget",
        "-----Ursprüngliche Nachricht-----\nthe budget",
        "____________\nDe : Ana\nEnvoyé : mardi\nÀ : Kim\nObjet : Plans\n\nthe budget",
        "From: Ana\nSent: Tuesday\nSubject: Fwd: A\n\n--- Forwarded message ---\nthe budget",
    ],
)
def test_quoted_text_and_a_signature(message, quoted):
    body = f"Agreed.\n-- \nKim Lowe\n\n{quoted}"
    found = message(body)
    assert found.text == body
    assert (shown(found, Role.QUOTE), shown(found, Role.SIGNATURE)) == ([quoted], ["-- \nKim Lowe"])


def test_answers_between_quotes_are_the_senders(message):
    found = message("> when?\nOn Friday.\n> where?\nHere.\nKind regards,  \nKim\nPS: bring keys")
    assert shown(found, Role.QUOTE) == ["> when?", "> where?"]
    assert shown(found, Role.SIGNATURE) == ["Kind regards,  \nKim"]


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("FW: Plans", "See below\n-----Original Message-----\nFrom: Ana\n\nthe budget\n-- \nAna"),
        ("Plans", "See below\nBegin forwarded message:\n\n> From: Ana\n> the budget"),
        ("Plans", "---------- Forwarded message ---------\nFrom: A\nDate: B\nSubject: C\n\nD"),
        ("Plans", "> only the budget"),
        ("Trip", "Your ticket\nFrom: Leeds\nTo: York\nDate: 5 March\n\nOn page 3 she wrote:\nGo."),
    ],
)
def test_what_is_forwarded_or_only_looks_quoted_counts_in_full(message, subject, body):
    assert message(body, subject).stretches == ()


def test_html_quotes_and_footers(message):
    found = message(
        "<p>Agreed.<table class=footer><td><a href=tel:1>555 0100</a> <a href=x>Help</a></table>"
        "<div>On 5 March, Ana wrote:</div><blockquote><p>the budget<p>is <b>fine</b></blockquote>",
        headers="Content-Type: text/html\n",
    )
    assert shown(found, Role.SIGNATURE) == ["555 0100 Help"]
    assert shown(found, Role.QUOTE) == ["On 5 March, Ana wrote:\nthe budget\nis fine"]


@pytest.mark.parametrize(
    ("header", "is_bulk"),
    [("List-Id: <a.example>", True), ("Precedence: Bulk", True), ("Precedence: first", False)],
)
def test_bulk_mail(message, header, is_bulk):
    assert message(headers=f"{header}\n").is_bulk is is_bulk


@pytest.mark.parametrize(
    ("subject", "body", "is_bulk"),
    [
        ("Sale", "Tents\n\nYou signed up with us. Unsubscribe", True),
        ("Sale", "Tents\n\nTo unsubscribe, click here.", True),
        ("Gym", "Unsubscribe from the gym before May.", False),
        ("Gym", "Ana,\nyou should unsubscribe from that gym.\nKim", False),
        ("Gym", "Hello,\nplease unsubscribe me: kim@x.example", False),
        ("Look", "Cheap!\n--- Forwarded message ---\nTents\nUnsubscribe here", False),
        ("Look", "Cheap!\n> Tents\n> Unsubscribe here", False),
        ("[Fwd:Sale]", "Tents\nUnsubscribe here", False),
    ],
)
def test_only_an_offer_to_unsubscribe_makes_mail_bulk(message, subject, body, is_bulk):
    assert message(body, subject).is_bulk is is_bulk


@pytest.mark.parametrize(
    ("body", "greetings"),
    [
        ("Hi Ana, the budget is fine. Thanks Ana!", ["Hi Ana", "Thanks Ana"]),
        ("Sehr geehrte Frau Roy\ndas Budget steht.", ["Frau Roy"]),
        ("The form has to be signed by Ana Roy. The Budget, too.", []),
    ],
)
def test_a_recipient_who_is_called_by_name(message, body, greetings):
    found = message(body, headers='To: "ROY, Ana" <budget@x.example>\n')
    assert shown(found, Role.SIGNATURE) == greetings


def test_threads(message):
    index = base64.b64encode(bytes(27)).decode()
    assert message(headers="Message-ID: <a@x>\n").thread == "a@x"
    assert message(headers="References: <a@x>\n <b@x>\nIn-Reply-To: <b@x>\n").thread == "a@x"
    assert message(headers=f"Message-ID: <c@x>\nThread-Index: {index}\n").thread == "00" * 22
    assert message().thread is None


def test_thousands_of_encoded_recipients(message):
    people = ",\n ".join(f"=?utf-8?q?N=C3?=\n =?utf-8?q?=A9{n}?= <{n}@x>" for n in range(3000))
    found = message(headers=f"To: kim@x\nCc: {people}\nBcc: bo@x\n")
    assert found.cc == ", ".join(f"Né{n} <{n}@x>" for n in range(3000))
    assert (found.recipients, found.bcc) == (f"kim@x, {found.cc}, bo@x", "bo@x")


def test_outlook_gives_the_same_facts():
    properties = {
        mapi.BODY: "Agreed.\r\n> the budget",
        0x007D: "Received: by x\r\nList-Unsubscribe: <mailto:a@x>\r\n",
        0x1035: "<b@x>",
        0x0071: bytes(27),
    }
    people = [{mapi.NAME: name, 0x0C15: kind} for kind, name in enumerate(["Kim", "Ana", "Bo"], 1)]
    stored = mapi.Message(properties, people, lambda: iter(()))
    (found,) = stored.items()
    assert b"To: Kim\nCc: Ana\nBcc: Bo\n" in stored.as_member("a").open().read()
    assert (found.recipients, found.cc, found.bcc) == ("Kim, Ana, Bo", "Ana", "Bo")
    assert (found.is_bulk, found.message_id, found.thread) == (True, "b@x", "00" * 22)
    assert shown(found, Role.QUOTE) == ["> the budget"]
