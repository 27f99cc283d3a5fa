"""The worker process that runs the embedding model. Its argument is the model's folder."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from desktop_search.common.system.current import system
from desktop_search.embedding.encoder import Encoder
from desktop_search.embedding.model import MeaningError
from desktop_search.indexer.workers.channel import connect
from desktop_search.indexer.workers.messages import Embedded, ModelLoaded, ModelRefused
from desktop_search.store.embeddings import quantise


def main() -> None:
    jobs, send = connect()
    system.end_with_parent(True)
    try:
        encoder = Encoder(Path(sys.argv[1]))
        send(ModelLoaded(encoder.identity))
        while True:
            job = jobs.get()
            with ThreadPoolExecutor(job.threads) as threads:
                send(Embedded([quantise(each) for each in threads.map(encoder.passage, job.texts)]))
    except MeaningError as error:
        send(ModelRefused(str(error)))
        jobs.get()  # until the indexer ends it


if __name__ == "__main__":
    main()
