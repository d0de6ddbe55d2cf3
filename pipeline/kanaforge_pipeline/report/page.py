"""`reports/index.html`: one file that needs nothing else. The template escapes all text."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import jinja2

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
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["as"] = lambda value, style: "–" if value is None else format(value, style)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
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
