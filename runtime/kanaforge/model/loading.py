"""Opens a model's index, or derives it from the tables. Nothing in a model is ever run."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from kanaforge.index.file import OtherIndexVersionError, open_index
from kanaforge.index.format import Index
from kanaforge.index.migration import migrate_weights
from kanaforge.weights import RerankingWeights
from kanaforge_schemas import layout
from kanaforge_schemas.errors import InputError, ModelError
from kanaforge_schemas.manifest import Manifest


def load_index(folder: Path, manifest: Manifest) -> Index:
    path = folder / layout.INDEX
    if path.exists():
        try:
            return open_index(path, manifest.checksum(folder, layout.INDEX))
        except OtherIndexVersionError:
            if not manifest.table_files("lexicon"):
                raise
    # Imported here, since it takes longer to import than an index takes to open.
    from kanaforge.model.deriving import derived_index

    return derived_index(folder, manifest)


@lru_cache(maxsize=1)
def reload_index(folder: Path, version: str) -> Index:
    """For unpickling, which a pool of processes does anew for each task."""
    manifest = Manifest.read(folder)
    if manifest.version != version:
        raise ModelError(f"{folder} now holds version {manifest.version}, not {version}")
    return load_index(folder, manifest)


def read_weights(folder: Path, manifest: Manifest) -> RerankingWeights:
    try:
        return RerankingWeights.from_dict(migrate_weights(manifest.weights))
    except InputError as error:
        raise ModelError(f"{folder / layout.MANIFEST} is damaged: {error}") from error


def read_corpus_weights(model: str) -> RerankingWeights:
    """Weights that no test set has moved. Format 1 kept none, so it gets the neutral ones."""
    manifest = Manifest.read(folder := layout.find_version(model))
    unseen = manifest.estimation.get("corpus_weights", {})
    return read_weights(folder, replace(manifest, weights=unseen))
