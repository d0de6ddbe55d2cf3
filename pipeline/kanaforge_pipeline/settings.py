"""What a build is asked to do."""

from dataclasses import dataclass, field
from typing import Literal

SourceKind = Literal["wikipedia", "aozora", "text", "annotated"]
TextFormat = Literal["plain", "csv", "tsv", "parquet", "json", "jsonl", "html", "markdown"]
FieldMarkup = Literal["plain", "html", "markdown"]
TokenizerName = Literal["sudachi", "whitespace"]


@dataclass(frozen=True)
class Source:
    """One file, folder or glob. Several may share a name, and are then counted as one source."""

    name: str
    kind: SourceKind
    path: str
    encoding: str | None = None
    """None means UTF-8, and Shift_JIS for Aozora Bunko."""
    text_field: str | None = None
    """A column, a key or a path to one. None means `text`."""
    keep_old_orthography: bool = False
    format: TextFormat | None = None
    """None means that each file's name and content tell."""
    markup: FieldMarkup | None = None
    """What the text field is written in."""
    weight: float | None = None
    """In place of its kind's weight. Unlike `source_weights`, it is still scaled by size."""
    credit: str | None = None
    """Whose text it is and under what licence, for the model's notice."""


@dataclass(frozen=True)
class Base:
    """A finished model whose sentences are counted beside the sources."""

    folder: str
    version: str
    sources: tuple[Source, ...]
    weights: dict[str, float] | None
    """Its reranking weights, if it has word vectors. The two are kept together."""


@dataclass(frozen=True)
class GateSettings:
    """How much worse than the current model a new one may be. All are shares from 0 to 1."""

    enabled: bool = True
    max_accuracy_drop: float = 0.02
    max_error_rise: float = 0.01
    max_unknown_bigram_rise: float = 0.05
    max_source_shrink: float = 0.3


@dataclass(frozen=True)
class BuildSettings:
    sources: tuple[Source, ...]
    output: str
    cache: str | None = None
    base: Base | None = None
    order: int = 4
    tokenizer: TokenizerName = "sudachi"
    holdout: float | None = None
    """Share of documents kept out of the counts. None means 1%, and none for a tiny corpus."""
    dev: tuple[str, ...] = ()
    must: tuple[str, ...] = ()
    dictionaries: tuple[str, ...] = ()
    """Extra dictionaries in SKK format."""
    source_weights: dict[str, float] = field(default_factory=dict)
    """By source name. A source left out gets a weight from its kind and size."""
    min_count: tuple[int, ...] | None = None
    """For orders 2, 3 and 4, the count below which an n-gram gets no cost of its own."""
    max_index_mb: int = 1000
    """The whole index is pruned to fit in this."""
    gate: GateSettings = GateSettings()
    keep_versions: int = 3
    prune_cache: bool = False
    """Whether a finished build removes the cache entries that no output uses any more."""

    @property
    def all_sources(self) -> tuple[Source, ...]:
        """With the base's, whose files are not read."""
        return (*self.base.sources, *self.sources) if self.base else self.sources

    @property
    def kept_weights(self) -> dict[str, float] | None:
        return self.base.weights if self.base else None

    @property
    def source_names(self) -> list[str]:
        return sorted({source.name for source in self.all_sources})

    @property
    def source_kinds(self) -> dict[str, SourceKind]:
        """By name. Of sources that share a name, the last one's kind counts."""
        return {source.name: source.kind for source in self.all_sources}

    @property
    def annotated_sources(self) -> list[str]:
        return sorted({source.name for source in self.all_sources if source.kind == "annotated"})

    @property
    def min_counts(self) -> dict[int, int]:
        """By order. They never fall as the order rises, so a kept n-gram's parts are kept too."""
        given = self.min_count or ((1, 2, 3) if self.tokenizer == "sudachi" else (1,))
        return {order: max((1, *given[: order - 1])) for order in range(1, self.order + 1)}

    @property
    def read_files(self) -> tuple[str, ...]:
        """The files that are read beside the sources."""
        return (*self.dev, *self.must, *self.dictionaries)

    @property
    def written_paths(self) -> list[str]:
        """What builds write, which no source's folder or glob may match."""
        # By name too, for a source that lies in the output folder or the cache.
        in_output = ("", "current.json", "versions", "rejected", "building", "runs")
        in_cache = ("", "sentences", "tokens", "used", "builds") if self.cache else ()
        return [
            *(f"{self.output}/{name}" for name in in_output),
            *(f"{self.cache}/{name}" for name in in_cache),
        ]

    @property
    def paths(self) -> list[str]:
        """Every path that the workers must reach."""
        named = [self.output, self.cache, *(each.path for each in self.sources), *self.read_files]
        return [path for path in (*named, self.base.folder if self.base else None) if path]
