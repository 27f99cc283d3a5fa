"""Groups messages into conversations, by the earlier messages that they refer to."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import Mask

Hashes = NDArray[np.uint64]

_MAX_STEPS = 12  # each doubles the length of the chains of replies that are followed


def hash_of(message_id: str | None) -> int:
    """The value of the `message_id` and `thread` columns. 0 stands for none."""
    return int.from_bytes(hashlib.sha256(message_id.encode()).digest()[:8]) if message_id else 0


def conversations_of(message_ids: Hashes, threads: Hashes, live_docs: Mask) -> Hashes:
    """By doc. A reply may name only its parent, so it takes that message's conversation."""
    conversations = threads.copy()
    messages = np.flatnonzero(live_docs & (message_ids != 0))
    if len(messages):
        messages = messages[np.argsort(message_ids[messages])]
        ids, replies = message_ids[messages], np.flatnonzero(threads != message_ids)
        for _ in range(_MAX_STEPS):
            parents = messages.take(ids.searchsorted(conversations[replies]), mode="clip")
            moves = message_ids[parents] == conversations[replies]
            moves &= conversations[parents] != conversations[replies]
            replies = replies[moves]
            conversations[replies] = conversations[parents[moves]]
    return conversations
