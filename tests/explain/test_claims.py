"""What the explanations claim, against the files themselves."""

import random
import re
from collections import Counter

import pytest

from desktop_search.explain.breakdown import sentence
from desktop_search.explain.causes import advantages

WORDS = ["kiln", "kilns", "clay", "glaze", "wheel", "pad", "pad", "pad"]
TIMES = {"once": 1, "twice": 2}


def stems(text):
    return Counter(word.removesuffix("s") for word in re.findall("[a-z]+", text))


def number(text):
    return TIMES.get(text) or int(text.split()[0])


@pytest.mark.parametrize("seed", range(3))
def test_each_claim_is_true_of_the_files(make_index, seed):
    rng = random.Random(seed)
    files = {
        f"{rng.choice(WORDS)}/{rng.choice(WORDS)} {n}.txt": " ".join(
            rng.choices(WORDS, k=rng.randint(1, 6))
        )
        for n in range(14)
    }
    index, checked = make_index(files), Counter()
    response = index.search(" ".join(rng.sample(["kiln", "clay", "glaze"], 3)))

    def facts(result):
        path = result.document.address.path.relative_to(index.root)
        text = files[path.as_posix()]
        places = {"text": text, "name": path.name, "folder name": path.parent.name}
        return {place: stems(words) for place, words in places.items()}, f"{path} {text}"

    def check(claim, said, holds):
        for groups in re.finditer(claim, said):
            checked[claim] += 1
            assert holds(*groups.groups()), said

    def check_pair(first, second, said):
        (has, everything), (other_has, other_everything) = facts(first), facts(second)
        words = re.findall("“(.*?)”", said)
        check(
            "which the other lacks",
            said,
            lambda: all(stems(everything)[w] and not stems(other_everything)[w] for w in words),
        )
        check(
            "in its (text|name|folder name), and the other does not",
            said,
            lambda place: all(has[place][w] and not other_has[place][w] for w in words),
        )
        check(
            "as typed",
            said,
            lambda: all(
                w in re.split(r"\W", everything) and w not in re.split(r"\W", other_everything)
                for w in words
            ),
        )
        check(
            "its text has .* more often: (.*), against (.*)",
            said,
            lambda a, b: all(
                has["text"][w] == number(a) > number(b) == other_has["text"][w] for w in words
            ),
        )
        check(
            r"it is shorter: (\d+) words?, against (\d+)",
            said,
            lambda a, b: has["text"].total() == int(a) < int(b) == other_has["text"].total(),
        )

    def check_one(result):
        has, everything = facts(result)
        said = "".join(words.text for words in sentence(result, response))
        every_file = [facts(each)[0] for each in response.results]
        check(
            r"because it has “(\w+)”.*? word, in the (.*?) of (\d+) file",
            said,
            lambda w, place, df: int(df) == sum(w in each[place] for each in every_file),
        )
        check(
            "It lacks (.*)",
            said,
            lambda some: not any(stems(everything)[w] for w in re.findall("“(.*?)”", some)),
        )
        check(r"“(\w+)” in its (name|folder name)", said, lambda w, place: has[place][w])
        check(
            r"“(\w+)”[^“]*? (once|twice|\d+ times) in its text",
            said,
            lambda w, count: has["text"][w] == number(count),
        )

    for first in response.results:
        check_one(first)
        for second in response.results:
            for _, said in advantages(first, second):
                check_pair(first, second, said)
    assert len(checked) >= 8
