"""Each kind of word, found as people type it, with the highlight on just what matched."""

import unicodedata
from dataclasses import replace

import pytest

# What is typed; the text that has it, with the highlight in [ ]; a text that must not be found.
CASES = [
    ("C#", "learning [C#] today", "vitamin C and C++"),
    ("c++", "a [C++] compiler", "plan C or C#"),
    ("notepad", "open [Notepad]++ first", "other"),
    ("F#", "in [F♯] minor", "in F major"),
    (".NET", "the .[NET] runtime", "other"),
    ("W-2", "form [W-2] sent", "2 rooms facing W"),
    ("W2", "form [W-2] sent", "2 rooms facing W"),
    ("GT-500", "a [GT500] mower", "500 miles by GT"),
    ("GT500", "a [GT-500] mower", "500 miles by GT"),
    ("GT500", "a [GT 500] mower", "500 miles by GT"),
    ("EC1N2HT", "post to [EC1N 2HT] now", "post to 2HT or EC1N"),
    ("bd51smr", "plate [BD51 SMR] seen", "other"),
    ("gt 500", "a [GT][500] mower", "other"),
    ("77120-b-9x", "part [77120-B-9x] due", "9x b 77120"),
    ("e-mail", "send an [email] now", "mail e"),
    ("email", "send an [e‑mail] now", "other"),
    ("follow-ups", "a [follow up] call", "up we follow"),
    ("9876.50", "owes £[9,876.50] now", "9 or 876 or 50"),
    ("9,876.50", "owes [9876.50] now", "9 or 876 or 50"),
    ("12000", "costs [12\u202f000] euros", "12 of 000"),
    ("2.5", "version [2.5] is out", "25 or 5.2"),
    ("2023-11-05", "on [2023-11-05] we met", "on 2023-05-11 we met"),
    ("20231105", "on [2023-11-05] we met", "on 2023-05-11 we met"),
    ("2023-11-05", "scan [20231105] done", "on 2023-05-11 we met"),
    ("05/11/2023", "on [05.11.2023] we met", "on 11/05/2023 we met"),
    ("10:45", "at [10:45] sharp", "45 or 10"),
    ("192.168.0.7", "router [192.168.0.7] down", "router 192.168.7.0 down"),
    ("lee@oakmoor.example", "to [lee@oakmoor.example] now", "lee of oakmoor, an example"),
    ("oakmoor", "to lee@[oakmoor].example now", "other"),
    ("https://oak.example/a?id=4", "see [https://oak.example/a?id=4] now", "oak example"),
    ("usa", "made in the [U.S.A]. today", "other"),
    ("AT&T", "my [AT&T] bill", "t at"),
    ('מנכ"ל', "של [מנכ״ל] חדש", "ל מנכ"),
    ("מנכ״ל", 'של [מנכ"ל] חדש', "ל מנכ"),
    ("מנכל", 'של [מנכ"ל] חדש', "other"),
    ("obrien", "Mr [O’Brien] called", "other"),
    ("O'Brien", "Mr [OBrien] called", "other"),
    ("dont", "please [don't] go", "other"),
    ("grocer's", "the [grocer] left", "other"),
    ("grocer", "the [grocer’s] van", "other"),
    ("hotel", "à l’[hôtel] ce soir", "other"),
    ("ledger", "call read[Ledger]Entry now", "other"),
    ("readledgerentry", "call [readLedgerEntry] now", "read the ledger entry"),
    ("ledgerEntry", "call read[LedgerEntry] now", "entry in a ledger"),
    ("read_ledger_entry", "call [readLedgerEntry] now", "entry to read, ledger"),
    ("maxRetryCount", "set [max_retry_count] now", "count the retry max"),
    ("retry", "set max_[retry]_count now", "other"),
    ("server", "an HTTP[Server] object", "other"),
    ("report", "see [report]2021 now", "other"),
    ("2021", "see report[2021] now", "other"),
    ("file", "the [ﬁle] is here", "other"),
    ("abc123", "code [ＡＢＣ１２３] here", "other"),
    ("creme", "🍮🍮 [crème] 🍮", "other"),
    ("crème", unicodedata.normalize("NFD", "la [crème] fine"), "other"),
    ("wroclaw", "to [Wrocław] by bus", "other"),
    ("tromso", "to [Tromsø] by bus", "other"),
    ("FUSS", "zu [Fuß] gehen", "other"),
    ("istanbul", "in [İSTANBUL] now", "other"),
    ("οδος", "η [ΟΔΌΣ] μας", "other"),
    ("книга", "две [книги] тут", "other"),
    ("елка", "наша [ёлка] тут", "other"),
    ("שלום", "אמר [שָׁלוֹם] לך", "other"),
    ("كتاب", "هذا [الكِتَاب] جديد", "other"),
    ("42", "رقم [٤٢] هنا", "other"),
    ("किला", "यह [किला] है", "यह कुल है"),
    ("医院", "明天去[医院]看病", "院子里的医生"),
    ("東京", "明日は[東京]へ行く", "京都の東"),
    ("ガス", "この[ｶﾞｽ]の料金", "カスの料金"),
    ("학교", "내일 [학교]에 간다", "교회와 학생"),
    ("ข้าว", "ฉันกิน[ข้าว]แล้ว", "ฉันอ่านข่าว"),
    ("QX7", "编号：[QX7]，完", "other"),
    ("cooperate", "we [co\u200coperate] well", "other"),
]


@pytest.mark.parametrize(("query", "marked", "other"), CASES)
def test_found_and_highlighted(make_index, query, marked, other):
    text = marked.replace("[", "").replace("]", "")
    index = make_index({"one.txt": text, "two.txt": other})
    response = index.search(query, literal=True)
    assert [result.document.name for result in response.results] == ["one.txt"]
    shown = response.results[0].snippet.text
    for each in reversed(response.results[0].snippet.highlights):
        shown = f"{shown[: each.start]}[{shown[each.start : each.end]}]{shown[each.end :]}"
    assert shown == " ".join(marked.split())


@pytest.mark.parametrize(
    ("query", "text", "tf", "length"),
    [
        ("grocer", "the grocer's van", 1, 3),
        ("grocer's", "the grocer's grocer", 2, 3),
        ("GT-500", "GT-500 GT500 gt 500", 3, 5),
        ("GT500", "GT-500 GT500 gt 500", 3, 5),
        ("ledger", "readLedgerEntry ledgerLedger", 2, 2),
        ("check*", "check-in checkin", 2, 3),
        ("9876.50", "9,876.50", 1, 3),
        ("check", "check checks checkIn checkChecks check's", 5, 5),
        ("run", "run runs running", 3, 3),
    ],
)
def test_other_spellings_add_no_length_and_no_second_count(make_index, query, text, tf, length):
    (result,) = make_index({"one.txt": text}).search(query).results
    (part,) = (each for each in result.parts if each.label.kind == "content")
    assert (part.tf, result.document.length) == (tf, length)


def test_a_run_of_several_words_is_searched_by_its_parts(make_index):
    index = make_index({"one.txt": "合同已经签了，发票明天到", "two.txt": "天气很好"})
    assert index.names("发票合同") == ["one.txt"]


def test_a_new_language_needs_no_new_reading(make_index):
    index = make_index({"one.txt": "They sent us both of the Rechnungen last week"})
    assert index.names("rechnung", literal=True) == []
    index.settings = replace(index.settings, languages=("english", "german"))
    assert index.names("rechnung", literal=True) == ["one.txt"]
