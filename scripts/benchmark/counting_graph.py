"""A program that runs only the steps up to the count and cost tables, on the local runner.

In a build they share their stages with other work, so that no stage's time is theirs.
Its arguments: a model whose sources and cache it uses, a folder to work in, and a file for the
seconds by stage.
"""

import json
import sys
from pathlib import Path

from kanaforge_pipeline.runners.machine import use_one_thread_per_library


def main(model: str, output: str, result: str) -> None:
    use_one_thread_per_library()
    import apache_beam as beam
    from kanaforge_pipeline.runners.stage import Stage, Start
    from kanaforge_pipeline.state import BuildState

    from kanaforge.model.tables import ModelTables
    from kanaforge_pipeline.corpus.selection import stage as selecting
    from kanaforge_pipeline.corpus.sources import stage as reading
    from kanaforge_pipeline.ngrams.counting import higher_orders, lower_orders, shuffle
    from kanaforge_pipeline.ngrams.estimating import costs, source_weights
    from kanaforge_pipeline.release.publishing.run_ids import new_version
    from kanaforge_pipeline.release.publishing.workspace import new_job
    from kanaforge_pipeline.runners.beam_options import beam_options
    from kanaforge_pipeline.runners.runners import Runner
    from kanaforge_pipeline.settings import BuildSettings, Source
    from kanaforge_pipeline.tokens import stage as tokenizing
    from kanaforge_pipeline.tokens.vocabulary import stage as vocabulary

    built = ModelTables.open(model).manifest.parameters
    sources = tuple(Source(**source) for source in built["sources"])
    settings = BuildSettings(sources, output, built["cache"], dev=tuple(built["dev"]))

    def save_seconds(state: BuildState) -> None:
        seconds = state.manifest["seconds"]
        counting = {name: seconds[name] for name in seconds if not name.startswith("cached")}
        Path(result).write_text(json.dumps(counting))

    Runner(beam_options(), settings).run(
        lambda pipeline: (
            pipeline
            | Start(BuildState(new_job(settings, new_version())))
            | Stage("cached sentences", reading.plan, reading.collect)
            | Stage("cached sentences' selection", selecting.plan, selecting.collect)
            | Stage("cached tokens", tokenizing.plan, tokenizing.collect)
            | Stage("vocabulary", vocabulary.plan, vocabulary.collect)
            | Stage("shuffle", shuffle.plan, shuffle.collect)
            | Stage("count", higher_orders.plan, higher_orders.collect)
            | Stage("count bigrams", lower_orders.plan, lower_orders.collect)
            | Stage("weigh sources", source_weights.plan, source_weights.collect)
            | Stage("costs", costs.plan, costs.collect)
            | beam.Map(save_seconds)
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
