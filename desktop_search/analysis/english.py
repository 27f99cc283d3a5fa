"""English spellings and plurals that the stemmer does not join."""

import re

# British and American. What comes before and after each pair keeps "four" from becoming "for".
_SPELLINGS = [
    (
        "(?:.*(?:col|fav|flav|hon|hum|lab|neighb|behavi|harb|rum|arm|vap|vig|endeav|sav|savi"
        "|splend|parl|tum|od))",
        ("our", "or"),
        "(?:s|ed|ing|ful|less|abl[ey]|ites?|hoods?|al|ly|y|ers?)?",
    ),
    (".{3,}[^aeiou]", ("is", "iz"), "(?:e[sdr]?|ers|ing|ations?|ational|able)"),
    (".{3,}l", ("ys", "yz"), "(?:e[sdr]?|ing)"),
    (".*(?:cent|met|lit|theat|fib|calib|somb|meag|lust)", ("re", "er"), "s?"),
    ("lic|def|off|pret", ("ence", "ense"), "s?"),
    ("cata|dia|ana", ("logue", "log"), "s?"),
    (
        ".*(?:trav|canc|lab|mod|fu|couns|lev|chann|tunn|marv|pan)",
        ("ell", "el"),
        "(?:ed|ing|[eo]rs?)",
    ),
    ("(?:enro|fulfi|insta|ski|wi)", ("l", "ll"), "(?:ments?|ful)"),
    (
        "(?:p|orthop|encyclop|an|leuk|gyn|h|arch)",
        ("ae", "e"),
        "(?:di[ac].*|mi[ac]|sth.*|[cm]?o[lgr].+)",
    ),
]
_WORDS = """grey:gray tyre:tire mould:mold plough:plow programme:program jewellery:jewelry
    aluminium:aluminum pyjamas:pajamas sceptical:skeptical cosy:cozy moustache:mustache mum:mom
    manoeuvre:maneuver aeroplane:airplane sulphur:sulfur judgement:judgment ageing:aging
    enquiry:inquiry practise:practice doughnut:donut yoghurt:yogurt diarrhoea:diarrhea foetus:fetus
    oestrogen:estrogen enrol:enroll fulfil:fulfill acknowledgement:acknowledgment"""
_PLURALS = """child:children grandchild:grandchildren man:men woman:women person:people foot:feet
    tooth:teeth goose:geese mouse:mice louse:lice ox:oxen criterion:criteria phenomenon:phenomena
    index:indices appendix:appendices matrix:matrices vertex:vertices cactus:cacti fungus:fungi
    radius:radii nucleus:nuclei stimulus:stimuli syllabus:syllabi alumnus:alumni quiz:quizzes
    curriculum:curricula bacterium:bacteria memorandum:memoranda addendum:addenda formula:formulae
    vertebra:vertebrae larva:larvae antenna:antennae bus:buses gas:gases"""
_PLURAL_ENDINGS = [
    (".*(?:kni|wi)|li", ("fe", "ves"), ""),
    (".*(?:el|al|ol|loa|lea|thie|scar|hoo|dwar|whar)", ("f", "ves"), ""),
    (".{4,}", ("man", "men"), ""),
    (".*(?:analy|the|diagno|progno|cri|oa|synop)", ("sis", "ses"), ""),
]


def _both_ways(pairs: str) -> dict[str, str]:
    table = dict(pair.split(":") for pair in pairs.split())
    return table | {second: first for first, second in table.items()}


_OTHER_WORD, _OTHER_NUMBER = _both_ways(_WORDS), _both_ways(_PLURALS)


def other_spellings(word: str) -> list[str]:
    """The American spelling of a folded British word, and the reverse. It may be no word at all."""
    if other := _OTHER_WORD.get(word):
        return [other, other + "s"]
    if other := _OTHER_WORD.get(word.removesuffix("s"), ""):
        return [other + "s", other]
    return _swapped(word, _SPELLINGS)


def other_number(word: str) -> list[str]:
    """The irregular plural of a folded word, or its singular."""
    if word in _OTHER_NUMBER:
        return [_OTHER_NUMBER[word]]
    return _swapped(word, _PLURAL_ENDINGS)


def _swapped(word: str, table: list[tuple[str, tuple[str, str], str]]) -> list[str]:
    return [
        match[1] + other + match[2]
        for before, pair, after in table
        for one, other in (pair, pair[::-1])
        if one in word and (match := re.fullmatch(f"({before}){one}({after})", word))
    ]
