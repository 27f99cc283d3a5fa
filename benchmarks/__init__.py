"""Measurements of the product beside its peers. Run each as `python -m benchmarks.NAME`."""

import os

from desktop_search.common.cpu import numpy_environment

os.environ.update(numpy_environment())  # as the command does, before any benchmark loads NumPy
