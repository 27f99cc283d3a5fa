"""`python -m desktop_search` is the `desktop-search` command."""

import sys

from desktop_search.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
