"""All that relies on Beam's private parts, for which the dependency pins one minor version."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@contextmanager
def remembered_views(options: Any) -> Iterator[None]:
    """While a graph is built, Beam parses the options anew thousands of times, for seconds."""
    vars(options)["view_as"] = cache(options.view_as)
    try:
        yield
    finally:
        del vars(options)["view_as"]


def keep_partition_count() -> None:
    """On Dask, a `Flatten` has the partitions of all its inputs, so each join multiplies them."""
    import dask.bag
    from apache_beam.runners.dask import overrides, transform_evaluator

    class Flatten(transform_evaluator.Flatten):  # type: ignore[misc]
        def apply(self, input_bag: list[Any], side_inputs: object = None) -> Any:
            most = max(bag.npartitions for bag in input_bag)
            return dask.bag.concat(input_bag).repartition(npartitions=most)

    transform_evaluator.TRANSLATIONS[overrides._Flatten] = Flatten
