"""What a worker process sends to the indexer, besides each `Batch`."""

from typing import NamedTuple


class Ready:
    """The worker has started, or has finished its job."""


class Position(NamedTuple):
    """The file being read, by its index in the job, and how many of its members have begun."""

    file: int
    member: int


class Failed(NamedTuple):
    trace: str


class EmbeddingJob(NamedTuple):
    """Sent the other way, to the worker that runs the embedding model."""

    texts: list[str]
    threads: int


class ModelLoaded(NamedTuple):
    identity: str


class ModelRefused(NamedTuple):
    reason: str


class Embedded(NamedTuple):
    vectors: list[bytes]


class Exited:
    """Posted by the indexer itself, when the worker's output ends."""


UNKNOWN = Position(-1, 0)
"""Sent while a batch is built, and for consecutive text files, whose reader does not crash."""
