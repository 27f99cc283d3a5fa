from hypothesis import given
from hypothesis import strategies as st

from desktop_search.analysis import tokens
from desktop_search.analysis.folding import fold, fold_all
from desktop_search.analysis.keys import PARTED, WORD, Field, split_key
from desktop_search.analysis.subwords import subwords
from desktop_search.analysis.words import find_words

texts = st.text(st.sampled_from("aB1 \n-_.,'+#é\u0301猫") | st.characters(codec="utf-8"))


def words_by_position(batch):
    entries = zip(batch.positions.tolist(), batch.key_numbers.tolist(), strict=True)
    keys = sorted((position, split_key(batch.keys[number])) for position, number in entries)
    return [spelling for _, (spelling, _, span) in keys if span in (WORD, PARTED)]


def test_offsets_point_at_the_words():
    words = find_words("🍮 Élan's  C++, check-in\n猫犬 4.5")
    assert words.starts.tolist() == [2, 10, 15, 21, 24, 25, 27, 29]
    assert words.ends.tolist() == [8, 13, 20, 23, 25, 26, 28, 30]
    assert words.written() == ["Élan's", "C++", "check", "in", "猫", "犬", "4", "5"]


@given(texts)
def test_folding_many_words_equals_folding_each(text):
    words = find_words(text).written()
    assert fold_all(words) == list(map(fold, words))


@given(st.lists(texts, min_size=1, max_size=4))
def test_a_batch_has_the_words_of_its_texts(several):
    batch, offsets = tokens.tokenize(several, Field.CONTENT)
    each = [find_words(text) for text in several]
    assert batch.lengths.tolist() == [len(scan.starts) for scan in each]
    assert offsets.tolist() == [start for scan in each for start in scan.starts.tolist()]
    assert words_by_position(batch) == [fold(word) for scan in each for word in scan.written()]


def test_a_long_text_is_sliced_between_words(monkeypatch):
    text = "check-in at 1,234 Élan's 猫 " * 50
    whole = words_by_position(tokens.tokenize([text], Field.CONTENT)[0])
    monkeypatch.setattr(tokens, "_SLICE", 7)
    assert words_by_position(tokens.tokenize([text], Field.CONTENT)[0]) == whole


@given(st.text("abAB01", min_size=1, max_size=14))
def test_plain_words_have_the_subwords_that_accented_ones_have(word):
    assert subwords(word) == subwords(word.replace("a", "á").replace("A", "Á").replace("0", "０"))


def test_many_words_that_begin_alike_are_told_apart():
    words = [f"{'é' * (n % 3)}abcdefghijklmnopq{n % 7000}" for n in range(30_000)]
    batch = tokens.tokenize([" ".join(words)], Field.CONTENT)[0]
    assert words_by_position(batch) == list(map(fold, words))
