"""Measurements of the product beside its peers. Run each as `python -m benchmarks.NAME`."""
