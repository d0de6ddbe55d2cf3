"""The public transforms, which take their text from a pipeline of your own."""

import json
import os
import weakref
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.beam_internals import keep_partition_count, remembered_views
from kanaforge_pipeline.build import build_from_pieces, count_pieces
from kanaforge_pipeline.configuring import options
from kanaforge_pipeline.configuring.build_file import BuildFile, parse_build_file
from kanaforge_pipeline.configuring.flags import checked_settings
from kanaforge_pipeline.corpus.documents import documents_source
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.publishing import cache_use, workspace
from kanaforge_pipeline.release.publishing.output import Output
from kanaforge_pipeline.release.publishing.run_ids import new_version
from kanaforge_pipeline.release.publishing.summary import Summary
from kanaforge_pipeline.runners import dataflow, preflight
from kanaforge_pipeline.settings import BuildSettings, Source, TokenizerName
from kanaforge_pipeline.storage import files
from kanaforge_pipeline.transforms.corpus import StoreTexts
from kanaforge_pipeline.transforms.stage import Transform
from kanaforge_schemas.errors import InputError

type Texts = PCollection[str] | Mapping[str, PCollection[str]]
"""A document in each element. A single PCollection is the source `text`."""


class CountNgrams(Transform):
    """Writes exact counts to `output/1gram/*.parquet` and so on, and gives the files' paths.

    Every sentence is counted: none is held out, and none dropped as boilerplate.
    """

    def __init__(
        self, output: str | os.PathLike[str], order: int = 4, tokenizer: TokenizerName = "sudachi"
    ) -> None:
        super().__init__()
        self._file = _as_build_file("CountNgrams", output=output, order=order, tokenizer=tokenizer)

    def expand(self, texts: Texts) -> PCollection[str]:
        named, pipeline = _by_source(texts)
        version = new_version()
        scratch = files.join(self._file.settings["output"], f".building-{version}")
        settings = _settings(self._file, named, scratch, "CountNgrams")
        job = Job(settings, version, files.join(scratch, "model"), scratch, scratch)
        with remembered_views(pipeline.options):
            return count_pieces(named | StoreTexts(job), job)


class BuildModel(Transform):
    """Builds, gates and publishes a model as the `build` command does, and gives its summary.

    The keywords are the keys of `build.yml`. A model that the gate rejects fails the pipeline.
    """

    def __init__(self, output: str | os.PathLike[str], **settings: Any) -> None:
        super().__init__()
        if "beam" in settings:
            raise InputError("BuildModel: give Beam's options to your pipeline")
        self._file = _as_build_file("BuildModel", output=output, **settings)

    def expand(self, texts: Texts) -> PCollection[Summary]:
        named, pipeline = _by_source(texts)
        version, output = new_version(), Output(self._file.settings["output"])
        scratch = workspace.new_job(BuildSettings((), output.folder), version).scratch
        job = workspace.new_job(_settings(self._file, named, scratch, "BuildModel"), version)
        if not dataflow.is_dry_run(pipeline.options):
            preflight.checked_inputs(replace(job.settings, sources=tuple(self._file.sources)))
            job = replace(job, fingerprint=version, replaces=preflight.current_version(output))
            _claim_folders(job, pipeline)
        with remembered_views(pipeline.options):
            return build_from_pieces(named | StoreTexts(job), job)


def _as_build_file(where: str, **settings: Any) -> BuildFile:
    """JSON is YAML, so the keywords get the very checks that a file does."""
    return parse_build_file(json.dumps(settings, ensure_ascii=False, default=os.fspath), where)


def _by_source(texts: Texts) -> tuple[dict[str, PCollection[str]], beam.Pipeline]:
    named = dict(texts) if isinstance(texts, Mapping) else {"text": texts}
    for name, documents in named.items():
        if not options.SOURCE_NAME.fullmatch(name):
            raise InputError(f"a source's name has up to 64 letters, digits, _ . and -: {name!r}")
        if not (isinstance(documents, PCollection) and documents.is_bounded):
            raise InputError(f"the source {name} must be a bounded PCollection of str")
    pipeline = next(iter(named.values())).pipeline
    if type(pipeline.runner).__name__ == "DaskRunner":
        keep_partition_count()
    return named, pipeline


def _settings(file: BuildFile, names: Iterable[str], scratch: str, where: str) -> BuildSettings:
    sources: list[Source] = [*file.sources, *(documents_source(name, scratch) for name in names)]
    return checked_settings(tuple(sources), file.settings, file.gate, where)


def _claim_folders(job: Job, pipeline: beam.Pipeline) -> None:
    """There is no driver of ours to hold the claims, so they last as long as the pipeline."""
    claims = ExitStack()
    weakref.finalize(pipeline, claims.close)
    claims.enter_context(workspace.claimed(job))
    claims.enter_context(cache_use.claimed(job))
