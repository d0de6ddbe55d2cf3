"""All that relies on Beam's private parts, which is why one minor version of it is required.

Beam is imported only within the functions, since most commands do without it.
"""

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any


def options_parser() -> argparse.ArgumentParser:
    """Knows all of Beam's options, and raises `ArgumentError` where Beam's own would exit."""
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    parser: argparse.ArgumentParser = _BeamArgumentParser(
        allow_abbrev=False, add_help=False, exit_on_error=False
    )
    for group in {str(group): group for group in PipelineOptions.__subclasses__()}.values():
        group._add_argparse_args(parser)
    return parser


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
    from apache_beam.runners.dask import overrides, transform_evaluator

    class Flatten(transform_evaluator.Flatten):  # type: ignore[misc]
        def apply(self, input_bag: list[Any], side_inputs: object = None) -> Any:
            most = max(bag.npartitions for bag in input_bag)
            return super().apply(input_bag).repartition(npartitions=most)

    transform_evaluator.TRANSLATIONS[overrides._Flatten] = Flatten


def list_objects(file_system: Any, prefix: str) -> dict[str, int]:
    """Sizes by path. Beam's public `match` would take brackets and stars for a pattern."""
    return {file.path: file.size_in_bytes for file in file_system._list(prefix)}


def google_storage(file_system: Any) -> Any:
    """The `GcsIO` of Beam's file system for `gs://`, with the pipeline's credentials."""
    return file_system._gcsIO()


@cache
def send_storage_requests_by(wrapper: Callable[..., Any]) -> None:
    """In every client of Google Cloud Storage that Beam makes in this process from now on."""
    from apache_beam.io.gcp import gcsio

    create = gcsio.create_storage_client

    def create_client(*arguments: Any, **options: Any) -> Any:
        client = create(*arguments, **options)
        client._http.request = partial(wrapper, client._http.request)
        return client

    gcsio.create_storage_client = create_client


def seek_no_credentials() -> None:
    from apache_beam.internal.gcp import auth

    auth.get_service_credentials = lambda _options: None
