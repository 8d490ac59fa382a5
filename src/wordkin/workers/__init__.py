"""Runs tasks in parallel, on threads or on Dask, within a memory budget."""
