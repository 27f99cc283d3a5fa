"""The default ranking of docs/ranking.md in plain loops, for lower-case words and dated files."""

import math
import re
import time
from functools import cache
from itertools import pairwise
from statistics import fmean

import Stemmer

STEM = cache(Stemmer.Stemmer("english").stemWord)


class Oracle:
    def __init__(self, files, parameters):
        """`files` gives each path's text and date."""
        self.p, self.w = parameters, parameters.weights
        self.dates = {path: date for path, (_, date) in files.items()}
        self.written = {
            path: {
                "text": text.split(),
                "name": re.findall(r"\w+", path.rpartition("/")[2]),
                "folder": re.findall(r"\w+", path.rpartition("/")[0]),
            }
            for path, (text, _) in files.items()
        }
        self.docs = {
            path: {place: list(map(STEM, words)) for place, words in places.items()}
            for path, places in self.written.items()
        }
        self.average = {
            place: fmean(len(doc[place]) for doc in self.docs.values() if doc[place])
            for place in ("text", "name")
        }
        self.df = cache(self.df)
        self.n = sum(bool(doc["text"]) for doc in self.docs.values())

    def df(self, word):
        places = "text", "name", "folder"
        return max(sum(STEM(word) in d[place] for d in self.docs.values()) for place in places)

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

    def word(self, path, word):
        doc, stem = self.docs[path], STEM(word)
        if not any(stem in words for words in doc.values()):
            return 0
        mentions = self.w.folder * (stem in doc["folder"])
        for place, weight in ("text", 1), ("name", self.w.name):
            if stem in doc[place]:
                mentions += weight * doc[place].count(stem) / self.norm(doc, place)
        as_typed = any(word in words for words in self.written[path].values())
        floor = self.w.coverage * self.saturated(1) * (1 if as_typed else 0.5)
        return self.idf(self.df(word)) * (self.saturated(mentions) + floor)

    def pair(self, doc, first, second):
        text = doc["text"]
        if first not in text or second not in text:
            return 0
        df = sum(first in d["text"] and second in d["text"] for d in self.docs.values())
        places = [(at, word) for at, word in enumerate(text) if word in (first, second)]
        in_order = list(pairwise(text)).count((first, second))
        nearby = sum(a != b and stop - start <= 7 for (start, a), (stop, b) in pairwise(places))
        norm = min(self.norm(doc, "text"), 1)
        both = 0.12 * self.saturated(in_order / norm) + 0.06 * self.saturated(nearby / norm)
        return self.idf(df) * both

    def score(self, path, words):
        doc, stems = self.docs[path], list(map(STEM, words))
        points = sum(self.word(path, word) for word in words)
        rarity = self.saturated(1) * sum(self.idf(self.df(word) or 1) for word in words)
        close = sum(self.pair(doc, *pair) for pair in pairwise(stems))
        windows = (doc["text"][at : at + 12] for at in range(len(doc["text"])))
        if (present := max((len(set(stems) & set(each)) for each in windows), default=0)) >= 3:
            close += 0.5 * rarity * (present / len(words)) ** 3
        points += self.w.proximity * close
        if self.w.name and self.written[path]["name"][:-1] == words:
            points += 0.5 * rarity
        age = max(time.time() // 86400 - self.dates[path] // 86400, 0)
        return points * (1 + self.w.recency / (1 + age / 365))

    def scores(self, words):
        stems = set(map(STEM, words))
        return {
            path: self.score(path, words)
            for path, doc in self.docs.items()
            if any(stems.intersection(each) for each in doc.values())
        }
