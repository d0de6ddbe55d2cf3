"""`reports/index.html`: one file that needs nothing else. The template escapes all text."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import jinja2

from kanaforge_pipeline.state import BuildState
from kanaforge_pipeline.tokens.vocabulary.words import load_vocabulary
from kanaforge_schemas.tables import COUNTS


def render_page(state: BuildState, report: Mapping[str, Any], charts: Mapping[str, str]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["as"] = lambda value, style: "–" if value is None else format(value, style)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    vocabulary = load_vocabulary(state.job.folder)
    count_tables = {table.name for table in COUNTS.values()}
    return template.render(
        version=state.job.version,
        settings=state.job.settings,
        manifest=state.manifest,
        tokens={name: int(vocabulary.column(f"count_{name}").sum()) for name in state.sources},
        words=len(vocabulary),
        ngrams=sum(file.rows for file in state.written if file.table in count_tables),
        report=report,
        charts=charts,
    )
