"""`reports/index.html`: one file that needs nothing else. The template escapes all text."""

from collections.abc import Mapping
from typing import Any

import jinja2
from rapidfuzz.distance import Indel

from kanaforge_pipeline.job import Job
from kanaforge_pipeline.release.gate.checks import Verdict
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.manifest import Manifest


def render_page(
    job: Job,
    manifest: Manifest,
    ngrams: int,
    report: Mapping[str, Any],
    charts: Mapping[str, str],
    verdict: Verdict,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["as"] = lambda value, style: "–" if value is None else format(value, style)
    environment.filters["against"] = _marked_differences
    template = environment.get_template("page.html")
    vocabulary = load_vocabulary(job.folder)
    return template.render(
        version=job.version,
        settings=job.settings,
        manifest=vars(manifest),
        tokens={name: int(vocabulary.column(f"count_{name}").sum()) for name in manifest.sources},
        words=len(vocabulary),
        ngrams=ngrams,
        verdict=verdict,
        report=report,
        charts=charts,
    )


def _marked_differences(text: str, other: str) -> list[tuple[str, bool]]:
    """The pieces of `text`, each with whether `other` differs there."""
    return [
        (text[step.src_start : step.src_end], step.tag != "equal")
        for step in Indel.opcodes(text, other)
        if step.src_start < step.src_end
    ]
