"""From the finished tables to a published version."""

from typing import Any

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.corpus.selection.selection import Accounting
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release import index, weights
from kanaforge_pipeline.release.gate.checks import Verdict
from kanaforge_pipeline.release.gate.measuring import judge
from kanaforge_pipeline.release.index import IndexPart
from kanaforge_pipeline.release.manifest.writing import draft_manifest, write_manifest
from kanaforge_pipeline.release.publishing.publish import publish
from kanaforge_pipeline.release.publishing.summary import Summary
from kanaforge_pipeline.release.weights import FittedWeights
from kanaforge_pipeline.report import writing as report
from kanaforge_pipeline.report.writing import MeasuredShare
from kanaforge_pipeline.storage.parquet import WrittenFile
from kanaforge_pipeline.tokens.sentence_table import WrittenSentences
from kanaforge_pipeline.transforms.stage import Files, LoggedTaskRecords, Stage, TaskRecords
from kanaforge_schemas.manifest import Manifest


class PackNgrams(Stage):
    """Packs the costs of the word n-grams for the index."""

    name = "index"

    def expand(self, costs: PCollection[WrittenFile]) -> PCollection[IndexPart]:
        dealt = (costs,) | self.join(index.list_cost_files) | self.each(index.deal_costs)
        branches = (costs, dealt) | self.join(index.list_branches) | self.each(index.pack_ngrams)
        return (branches,) | self.join(index.join_ngrams)


class WriteIndex(Stage):
    """Packs the other tables, and writes `index.bin`."""

    name = "index"

    def expand(
        self, inputs: tuple[PCollection[WrittenFile], PCollection[IndexPart]]
    ) -> PCollection[WrittenFile]:
        tables, ngrams = inputs
        others = [(tables,) | self.join(pack) for pack in (index.pack_words, index.pack_sequences)]
        return ([ngrams, *others] | beam.Flatten(),) | self.join(index.write_index)


class FitWeights(Stage):
    """Decodes held-out and `--dev` cases with the index, and fits the reranking weights."""

    name = "tune"

    def expand(
        self, inputs: tuple[PCollection[WrittenSentences], PCollection[WrittenFile]]
    ) -> PCollection[FittedWeights]:
        _, index_file = inputs
        decoded = inputs | self.join(weights.list_cases) | self.each(weights.decode_cases)
        return (index_file, decoded) | self.join(weights.choose_weights)


class MeasureFallbacks(Stage):
    """Scores the held-out sentences. Takes what `list_shares` does."""

    name = "report"

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[MeasuredShare]:
        return inputs | self.join(report.list_shares) | self.each(report.measure_share)


class Judge(Stage):
    """The gate: compares the new model with the current one."""

    name = "gate"

    def expand(
        self,
        inputs: tuple[
            PCollection[WrittenFile], PCollection[FittedWeights], PCollection[Accounting]
        ],
    ) -> PCollection[Verdict]:
        return inputs | self.join(judge_model)


class DraftManifest(Stage):
    """Takes what `draft_manifest` does, but for the tasks."""

    name = "report"

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[Manifest]:
        return (*inputs, inputs | TaskRecords()) | self.join(draft_manifest)


class WriteReport(Stage):
    """Writes `reports/`. The charts are drawn while the gate is at work."""

    name = "report"

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[WrittenFile]:
        draft, counts, fitted, fallbacks, verdict = inputs
        drawn = (draft, fitted, fallbacks) | self.join(report.draw_report)
        page = (draft, counts, drawn, verdict) | self.join(report.write_page)
        return (drawn, page) | Files()


class Publish(Stage):
    """Writes the manifest, and then makes the model current, or fails the job on a rejection.

    It is part of the graph, as a job that a template launches has no driver to wait for it.
    """

    name = "publish"

    def expand(self, inputs: tuple[PCollection[Any], ...]) -> PCollection[Summary]:
        draft, files, verdict, cache_files = inputs
        tasks = inputs | LoggedTaskRecords()
        manifest = (draft, files, tasks) | self.join(write_manifest)
        return (manifest, verdict, cache_files) | self.join(publish_model)


def judge_model(
    job: Job, files: list[WrittenFile], fitted: FittedWeights, accounting: Accounting
) -> Verdict:
    files = sorted(files, key=lambda file: file.path)
    return judge(job, files, fitted.weights, accounting.by_source)


def publish_model(
    job: Job, manifest: Manifest, verdict: Verdict, cache_files: list[str]
) -> Summary:
    return publish(job, verdict, cache_files, manifest.seconds)
