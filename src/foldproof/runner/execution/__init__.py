"""Runs pure tasks once each: in this process, on local workers or on Dask."""
