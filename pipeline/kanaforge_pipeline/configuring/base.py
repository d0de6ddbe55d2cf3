"""The settings of a build on a base model."""

from typing import Any

from kanaforge.index.migration import migrate_weights
from kanaforge_pipeline.settings import Base, Source
from kanaforge_pipeline.storage.stored_model import StoredModel, version_folder
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.reranking_tables import EMBEDDINGS
from kanaforge_schemas.tables import SENTENCES


def on_base(given: dict[str, Any]) -> dict[str, Any]:
    """Fields of `BuildSettings`, with `base` opened and the base's own for those left out."""
    model = StoredModel(version_folder(given["base"]))
    manifest, built_with = model.manifest, model.manifest.parameters
    if not manifest.table_files(SENTENCES.name):
        raise InputError(f"{model.folder} is an export, without tables: use the model it came from")
    if given.get("tokenizer", manifest.tokenizer) != manifest.tokenizer:
        raise InputError(f"the base {model.folder} has the tokenizer {manifest.tokenizer}")
    try:
        sources = [*(built_with.get("base") or {}).get("sources", ()), *built_with["sources"]]
        base = Base(
            model.folder,
            manifest.version,
            tuple(
                Source(each["name"], each["kind"], each["path"], weight=each.get("weight"))
                for each in sources
            ),
            migrate_weights(manifest.weights) if manifest.rows.get(EMBEDDINGS.name) else None,
        )
        inherited = {
            "tokenizer": manifest.tokenizer,
            "order": manifest.order,
            "holdout": built_with["holdout"],
            "min_count": built_with["min_count"] and tuple(built_with["min_count"]),
        }
        # The reranking weights that are kept were fitted with the sources weighed so.
        weights = (manifest.estimation if base.weights else built_with)["source_weights"]
        weights = weights | given.get("source_weights", {})
    except (KeyError, TypeError) as error:
        raise ModelError(f"the manifest of {model.folder} is damaged: {error!r}") from error
    return inherited | given | {"base": base, "source_weights": weights}
