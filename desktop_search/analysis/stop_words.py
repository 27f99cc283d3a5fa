"""Words that say little in a query. They are indexed like any other.

Words that are also common nouns or names (war, die, son) are left out.
"""

from functools import cache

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
# These matter among a few keywords (last will, power off, May rent), but not in a sentence.
_IN_SENTENCES = {
    "english": """
        above after again against all among anything because before below between both can cannot
        doing done down during each either else even ever few further here hers however itself just
        many may might more most much must neither now off often once only other others ours out
        over own same shall since something still theirs themselves therefore though through thus
        too under until up upon very via will within without yet yours""",
    "dutch": "aan als bij dan deze die dit er heeft ik je maar nog of ook u uit uw we wordt",
    "french": "a cette elle il ils je mais ne nous on ou pas plus sa se ses sont votre vos vous",
    "german": """aber als am an auch bei bis dass die du durch einem einen er es haben hat ich ihr
        ihre ihnen nach noch nur sich sie sind so uber um vom vor werden wie wir wird zum zur""",
    "italian": "a ai al alla anche come dei delle ha i ma nel nella o piu questo se si sono",
    "portuguese": "ao como foi mais mas nao nos ou pela pelo sao se seu sua",
    "spanish": "a como esta este ha le lo mas no o pero si sin sobre su sus",
}
SENTENCE_WORDS = 7


@cache
def stop_words(languages: tuple[str, ...], query_words: int) -> frozenset[str]:
    lists = (_LISTS, _IN_SENTENCES) if query_words >= SENTENCE_WORDS else (_LISTS,)
    return frozenset(" ".join(table.get(name, "") for name in languages for table in lists).split())


def is_common(word: str) -> bool:
    """Whether a folded word is a stop word in any language."""
    return word in stop_words(tuple(_LISTS), 0)
