import pytest

from desktop_search.query.ast import QueryError
from desktop_search.query.parser import parse


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("date:05/06/2021", "ambiguous.*2021-06-05 or 2021-05-06"),
        ("date:2021-02-30", "calendar has no"),
        ("date:soon", "not a date"),
        ("date:2022..2021", "Type 2021..2022"),
        ("date:31-june", "calendar has no"),
        ("has:wings", "has:attachment"),
        ("size>big", "not a size"),
        ("size:10k", "size>10k or size<10k"),
        ("type:docx", "ext:docx"),
        ("a" * 5001, "5,000 characters"),
        ("(" * 40 + "gate", "32 deep"),
        (" ".join(f"w{n}*" for n in range(17)), "16 words"),
        ("gate^99999", "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_says_what_to_type(query, message):
    with pytest.raises(QueryError, match=message):
        parse(query)
