"""Runs the graph: on this machine, on Dask or on Dataflow."""
