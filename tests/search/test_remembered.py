"""A file comes first for what a person remembers of it: its name, folder, sender or a passage."""

import os
from email.message import EmailMessage

import pytest

from desktop_search.explain.notes import sentences
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.search.request import Page, Query, Sort

FILLER = {f"other{n}.txt": f"nothing much here at all {n}" for n in range(6)}


def message(sender, day, body="see the form"):
    headers = f"From: {sender}\nTo: me@example.org\nSubject: Hello\nMIME-Version: 1.0"
    return f"{headers}\nDate: {day} Mar 2024 10:00:00 +0000\n\n{body}\n"


def respond(index, text, query=None, **page):
    page = Page(page.pop("parameters", Parameters()), **page)
    return index.opened.search(Query(text, **query or {}), page, index.settings)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Ines permit 2021.txt", "granted for two years"),
        ("Ines/permit.dat", b"\0\1"),
        ("Permit/Ines/scan.txt", "granted for two years"),
        ("a.eml", message("Ines Roy <ir@example.org>", 5, "the permit came")),
    ],
)
def test_a_name_folder_or_sender_beats_many_mentions(make_index, name, content):
    index = make_index(
        {name: content, "diary.txt": "Ines rang, then we ate. Permit lost. " * 3} | FILLER
    )
    assert index.names("ines permit")[0] == name


def test_having_each_word_beats_repeating_one(make_index):
    files = {"a.txt": "tiles " * 6, "b.txt": "grout " * 6, "c.txt": f"tiles {'x ' * 8} grout"}
    assert make_index(files | FILLER).names("tiles grout")[0] == "c.txt"


def test_a_half_remembered_passage_finds_a_long_book(make_index):
    book = f"{'pad ' * 9000} the lamp swung over the cold grey harbour wall {'pad ' * 9000}"
    notes = {f"{word}.md": f"{word} notes" for word in ("a1", "b2")}
    notes["shopping.txt"] = (
        "lamp, lamp, oil, wick, rope, tar, soap, tea, jam, rye, ham, cod, grey paint"
    )
    response = make_index({"book.txt": book} | notes | FILLER).search(
        "grey harbour lamp swinging cold"
    )
    first = response.results[0]
    (passage,) = (part for part in first.parts if part.label.variant == "passage")
    assert (first.document.name, passage.tf) == ("book.txt", 4)
    assert passage.tf_component == pytest.approx(0.8**3)
    assert all(part.length_norm <= 1 for part in first.parts if part.label.kind == "proximity")


@pytest.mark.parametrize(("typed", "first"), [("boxing", "b.txt"), ("boxes", "a.txt")])
def test_the_form_that_was_typed_beats_another(make_index, typed, first):
    index = make_index({"a.txt": "the boxes", "b.txt": "the boxing"} | FILLER)
    assert index.names(typed)[0] == first
    assert index.names(typed, plain=True) == ["a.txt", "b.txt"]


def test_mail_that_ties_stands_newest_first(make_index):
    index = make_index({"a.eml": message("x@example.org", 1), "c.eml": message("x@example.org", 5)})
    index.add({"b.eml": message("x@example.org", 9), "d.eml": message("x@example.org", 3)})
    assert index.names("form") == ["b.eml", "c.eml", "d.eml", "a.eml"]
    assert index.names("form", limit=2) == ["b.eml", "c.eml"]
    assert index.names("form", plain=True) == ["a.eml", "b.eml", "c.eml", "d.eml"]


@pytest.mark.parametrize(
    ("sort", "order"),
    [(Sort.FOLDER, "cba"), (Sort.SENDER, "bca"), (Sort.NAME, "abc"), (Sort.NEWEST, "cba")],
)
def test_each_order_can_be_reversed(make_index, sort, order):
    index = make_index({"Z/a.txt": ("form", 1e6), "b/c.eml": message("Yan <a@example.org>", 9)})
    index.add({"b/x/b.eml": message('"ada" <z@example.org>', 1)})
    for reverse, expected in (False, order), (True, order[::-1]):
        for limit in 1, 3:
            results = respond(index, "form", sort=sort, reverse=reverse, limit=limit).results
            assert "".join(each.document.name[0] for each in results) == expected[:limit]


FOLDERS = {
    "Trips/Oslo 2022/Photos/1.jpg": (b"\0", 3e8),
    "Trips/Oslo 2022/plan.txt": ("ferry", 2e8),
    "Trips/Bergen/oslo train.txt": ("oslo", 4e8),
    "Work/Oslo office/desk.txt": ("chair", 1e8),
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("type:folder oslo trips", ["Trips/Oslo 2022", "Trips", "Work/Oslo office"]),
        ("type:folder oslo -office", ["Trips/Oslo 2022"]),
        ("type:folder oslo ext:jpg", ["Trips/Oslo 2022"]),
        ("type:folder +trips +oslo", ["Trips/Oslo 2022"]),
        ("type:folder trips AND oslo", ["Trips/Oslo 2022"]),
        ("type:folder oslo +ferry", []),
        ("type:folder name:bergen", ["Trips/Bergen"]),
        ('type:folder dir:"oslo office"', ["Work/Oslo office"]),
        ("type:folder name:berg", ["Trips/Bergen"]),
        ("type:folder berg", ["Trips/Bergen"]),
        ("type:folder ferry", []),
        ("type:folder dir:Work", ["Work", "Work/Oslo office"]),
    ],
)
def test_folders_are_results_only_when_asked_for(make_index, text, expected):
    index = make_index(FOLDERS)
    assert index.names(text) == expected
    results = index.search(text).results
    assert [each.rank for each in results] == list(range(1, len(expected) + 1))
    assert all(each.score == pytest.approx(sum(p.score for p in each.parts)) for each in results)
    assert respond(index, text, offset=1).results == results[1:]
    assert all(each.document.kind != "folder" for each in index.search("oslo trips").results)


@pytest.mark.parametrize("model", list(Model))
def test_every_model_ranks_folders(make_index, model):
    results = make_index(FOLDERS).search("type:folder oslo work", model=model).results
    assert results[0].score > results[1].score > 0


@pytest.mark.parametrize("text", ["type:folder,text oslo", "type:folder OR ext:txt"])
def test_folders_and_files_are_not_listed_together(make_index, text):
    response = make_index(FOLDERS).search(text)
    assert {each.document.kind for each in response.results} == {"text"}
    assert sentences(response)[0].startswith("Only files are listed")


def test_a_plain_search_says_why_it_finds_no_folder(make_index):
    (note,) = sentences(make_index(FOLDERS).search("type:folder oslo", plain=True))
    assert note == "A plain search does not look at the names of folders."


def test_a_folder_counts_all_its_documents_whatever_the_filters(make_index):
    (folder,) = make_index(FOLDERS).search("type:folder trips ext:jpg").results
    assert (folder.snippet.text, folder.document.date) == ("3 documents", 4e8)


def test_the_best_folders_and_the_words_in_each_path_are_given(make_index):
    response = respond(make_index(FOLDERS), "oslo trips", folders=3)
    (folder,) = response.folders
    assert (folder.document.name, folder.document.date) == ("Oslo 2022", 3e8)
    assert (folder.name_highlights, folder.folder_highlights) == (((0, 4, 0),), ((0, 5, 1),))
    photo = next(each for each in response.results if each.document.name == "1.jpg")
    assert photo.document.folder == os.path.join("Trips", "Oslo 2022", "Photos")
    assert photo.folder_highlights == ((0, 5, 1), (6, 10, 0))


def test_an_attachment_names_its_message_which_lists_it(make_index):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "ida@example.org", "me@example.org", "Fence"
    mail.set_content("the estimate")
    mail.add_attachment("posts and rails", filename="costs.txt")
    mailbox = b"From ida@example.org Tue Mar  5 10:00:00 2024\n" + mail.as_bytes()
    index = make_index({"one.eml": mail.as_bytes(), "all.mbox": mailbox})
    attachments = [each.document for each in index.search("rails").results]
    assert len(attachments) == 2
    for attachment in attachments:
        message = attachment.parent
        assert (message.title, message.has_attachments, message.parent) == ("Fence", True, None)
        outline = index.opened.outline(Query("rails"), index.settings, message.address)
        assert outline.attachments == (attachment,)


def test_having_each_word_beats_one_word_in_the_name_folder_and_text(make_index):
    files = {f"Bank/2023/2023-0{n}.csv": f"2023-0{n} grocer " * 9 for n in range(1, 5)}
    files |= {f"Pay/2023-0{n}.txt": f"tax paid in month {n}, 2023" for n in range(1, 3)}
    files |= {f"form{n}.txt": f"the tax office wants form {n} back" for n in range(6)}
    files |= {f"note{n}.txt": f"note {n} " * 10 for n in range(30)}
    results = make_index(files).search("tax 2023").results
    assert [each.document.folder for each in results[:2]] == ["Pay", "Pay"]


@pytest.mark.parametrize("model", Model)
def test_a_file_without_text_scores_by_its_name(make_index, model):
    files = {"cat dog pic.bin": b"\0\1\2", "pets.txt": "cat dog" + " pad" * 9}
    first, second = make_index(files | FILLER).search("cat", model=model).results
    assert (first.document.name, first.score > second.score) == ("cat dog pic.bin", True)


@pytest.mark.parametrize("other", ["from:bob", "title:cat", "+zebra", "+a", "(zebra AND lion)"])
def test_a_whole_name_meets_no_other_condition(make_index, other):
    index = make_index({"cat.txt": "cat cat cat"})
    assert index.names(f"cat {other}", all_words=True, literal=True) == []
