"""The output folder: its versions, the current one, and the runs that made them."""
