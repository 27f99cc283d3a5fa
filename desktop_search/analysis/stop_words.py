"""Words that say little in a query. They are indexed like any other.

Words that are also common nouns or names (will, may, can, war, die, son) are left out.
"""

from collections.abc import Iterable

_LISTS = {
    "english": """
        a about also am an and any anyone are as at be been being but by could did do does for from
        had has have having he her him his how i if in into is it its me my no nor not of on or our
        she should so some such than that the their them then there these they this those to was we
        were what when where whether which while who whom whose why with would you your""",
    "dutch": "dat de een en het in is met naar niet om op te van voor zijn",
    "french": "au aux avec ce ces dans de des du en est et la le les par pour que qui sur un une",
    "german": "auf aus das dem den der des ein eine einer fur im in ist mit nicht oder und von zu",
    "italian": "che con da del della di e gli il in la le lo non per su un una",
    "portuguese": "a as com da das de do dos e em na no o os para por que um uma",
    "spanish": "al con de del el en es la las los para por que se un una y",
}


def stop_words(languages: Iterable[str]) -> frozenset[str]:
    return frozenset(word for language in languages for word in _LISTS.get(language, "").split())
