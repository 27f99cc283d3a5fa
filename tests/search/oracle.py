"""The default ranking of docs/ranking.md in plain loops, for lower-case words."""

import math
import re
import time
from collections import Counter
from email.utils import formatdate
from functools import cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import Stemmer

STEM = cache(Stemmer.Stemmer("english").stemWord)


class File(NamedTuple):
    """A text, or a message if it has a sender."""

    own: str
    date: int
    sender: str = ""
    recipient: str = ""
    subject: str = ""
    quoted: str = ""
    is_bulk: bool = False

    def saved(self):
        if not self.sender:
            return self.own, self.date
        people = f"From: {self.sender} <a@b>\nTo: {self.recipient} <a@b>\n"
        headers = f"Subject: {self.subject}\nDate: {formatdate(self.date)}\n"
        headers += "List-Id: <b>\n" if self.is_bulk else ""
        return f"{people}{headers}\n{self.own}\n\n> {self.quoted}\n"


class Oracle:
    def __init__(self, files, parameters):
        self.files, self.p, self.w = files, parameters, parameters.weights
        self.written = {
            path: {
                "text": f"{file.own} {file.quoted}".split(),
                "quoted": file.quoted.split(),
                "name": re.findall(r"\w+", path.rpartition("/")[2]),
                "title": file.subject.split(),
                "folder": re.findall(r"\w+", path.rpartition("/")[0]),
                "sender": file.sender.split(),
                "recipient": file.recipient.split(),
            }
            for path, file in files.items()
        }
        self.docs = {
            path: {place: list(map(STEM, words)) for place, words in places.items()}
            for path, places in self.written.items()
        }
        docs = self.docs.values()
        self.n = sum(bool(doc["text"]) for doc in docs)
        self.average = {
            place: fmean([len(doc[place]) for doc in docs if doc[place]] or [1])
            for place in ("text", "name", "title")
        }
        in_place = Counter((s, place) for doc in docs for place in doc for s in set(doc[place]))
        self.df = {stem: df for (stem, _), df in reversed(in_place.most_common())}

    def idf(self, df):
        n = max(self.n, df)
        if self.p.model == "bm25":
            return math.log((n - df + 0.5) / (df + 0.5) + 1)
        return math.log(n / df) if self.p.model == "tfidf" else math.log10(n / df)

    def norm(self, doc, place):
        b = 0 if self.p.model == "tfidf" else self.p.b
        return 1 - b + b * len(doc[place]) / self.average[place]

    def saturated(self, mentions):
        if self.p.model == "tfidf" or not mentions:
            return mentions
        return mentions * (self.p.k1 + 1 if self.p.model == "bm25" else 1) / (mentions + self.p.k1)

    @staticmethod
    def own(doc, stem):
        return doc["text"].count(stem) - doc["quoted"].count(stem)

    def word(self, path, word):
        doc, stem, w = self.docs[path], STEM(word), self.w
        tf = {place: words.count(stem) for place, words in doc.items()}
        if not any(tf.values()):
            return 0
        mentions = w.folder * bool(tf["folder"])
        mentions += w.people * (bool(tf["sender"]) + 0.2 * bool(tf["recipient"]))
        if tf["text"]:
            mentions += (self.own(doc, stem) + w.quoted * tf["quoted"]) / self.norm(doc, "text")
        if tf["name"]:
            mentions += w.name * tf["name"] / self.norm(doc, "name")
        elif tf["title"]:
            mentions += w.title * tf["title"] / self.norm(doc, "title")
        as_typed = any(word in words for words in self.written[path].values())
        floor = w.coverage * self.saturated(1) * (1 if as_typed else 0.5)
        return self.idf(self.df[stem]) * (self.saturated(mentions) + floor)

    def pair(self, doc, first, second):
        if not (fewer := min(self.own(doc, first), self.own(doc, second))):
            return 0
        df = sum(bool(self.own(d, first) and self.own(d, second)) for d in self.docs.values())
        places = [(at, word) for at, word in enumerate(doc["text"]) if word in (first, second)]
        in_order = min(list(pairwise(doc["text"])).count((first, second)), fewer)
        nearby = sum(a != b and stop - start <= 7 for (start, a), (stop, b) in pairwise(places))
        nearby, norm = min(nearby, 2 * fewer), min(self.norm(doc, "text"), 1)
        both = 0.12 * self.saturated(in_order / norm) + 0.06 * self.saturated(nearby / norm)
        return self.idf(df) * both

    def score(self, path, words):
        file, doc, stems = self.files[path], self.docs[path], list(map(STEM, words))
        points = sum(self.word(path, word) for word in words)
        rarity = self.saturated(1) * sum(self.idf(self.df.get(stem, 1)) for stem in stems)
        close = sum(self.pair(doc, *pair) for pair in pairwise(stems))
        windows = (doc["text"][at : at + 12] for at in range(len(doc["text"])))
        present = max((len(set(stems) & set(each)) for each in windows), default=0)
        if (present := min(present, sum(bool(self.own(doc, stem)) for stem in stems))) >= 3:
            close += 0.5 * rarity * (present / len(words)) ** 3
        points += self.w.proximity * close
        if self.w.name and self.written[path]["name"][:-1] == words:
            points += 0.5 * rarity
        age = max(time.time() // 86400 - file.date // 86400, 0)
        points *= 1 + self.w.recency / (1 + age / 365)
        is_marked_down = file.is_bulk and not set(stems) <= set(doc["sender"])
        return points / (1 + self.w.bulk) if is_marked_down else points

    def scores(self, words):
        stems = set(map(STEM, words))
        return {
            path: self.score(path, words)
            for path, doc in self.docs.items()
            if any(stems.intersection(each) for each in doc.values())
        }
