"""Every table that a model can have, in the order of the data dictionary."""

from kanaforge_schemas import corpus_tables, report_tables, reranking_tables, tables

TABLES = (
    *tables.COUNTS.values(),
    tables.VOCABULARY,
    tables.SENTENCES,
    *tables.COSTS.values(),
    tables.CLASSES,
    tables.CLASS_COSTS,
    tables.LEXICON,
    reranking_tables.EMBEDDINGS,
    reranking_tables.POS_EMBEDDINGS,
    reranking_tables.SLOT_EMBEDDINGS,
    reranking_tables.COLLOCATIONS,
    reranking_tables.WORD_TRAITS,
    *reranking_tables.CHARACTER_COSTS.values(),
    *reranking_tables.CLASS_SEQUENCE_COSTS.values(),
    report_tables.FALLBACK_BY_SOURCE,
    report_tables.FALLBACK_BREAKDOWN,
    report_tables.BIGRAM_COST_HISTOGRAM,
    report_tables.UNKNOWN_BIGRAMS,
    report_tables.DEV_SCALE,
    corpus_tables.REJECTED_RECORDS,
    corpus_tables.TASKS,
)
