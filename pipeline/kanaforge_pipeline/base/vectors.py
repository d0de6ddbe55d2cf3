"""The base's skip-gram vectors, which are kept: training them is most of a build's time."""

from kanaforge.index.migration import migrate_embeddings
from kanaforge.index.slots import SLOTS
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.storage.parquet import WrittenFile, columns_of, write_table
from kanaforge_pipeline.storage.stored_model import StoredModel
from kanaforge_schemas.reranking_tables import EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS

_TABLES = (EMBEDDINGS, POS_EMBEDDINGS, SLOT_EMBEDDINGS)


def copy_vectors(job: Job, _start: list[None]) -> list[WrittenFile]:
    assert job.settings.base
    base = StoredModel(job.settings.base.folder)
    if base.manifest.table_files(SLOT_EMBEDDINGS.name):
        tables = [columns_of(base.read(table)) for table in _TABLES]
    else:
        *tables, slots = map(columns_of, migrate_embeddings(base.read(EMBEDDINGS)))
        distances, links = zip(*SLOTS, strict=True)
        tables.append({**slots, "distance": distances, "link": links})
    return [write_table(job.folder, *each) for each in zip(_TABLES, tables, strict=True)]
