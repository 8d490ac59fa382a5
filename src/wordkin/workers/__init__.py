"""Where partition tasks run, on threads or on Dask, and within how much memory."""
