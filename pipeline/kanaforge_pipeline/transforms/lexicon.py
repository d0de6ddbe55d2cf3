"""From the dictionary and the corpus's words to the lexicon."""

import apache_beam as beam
from apache_beam import PCollection

from kanaforge_pipeline.corpus.sources.reading import Corpus
from kanaforge_pipeline.lexicon.writing import (
    CachedDictionary,
    WrittenLexicon,
    cache_dictionary,
    write_lexicon,
)
from kanaforge_pipeline.ngrams.counting.orders import CountedNgrams
from kanaforge_pipeline.ngrams.estimating.parameters import Parameters
from kanaforge_pipeline.tokens.vocabulary.listing import ListedWords
from kanaforge_pipeline.transforms.stage import Stage, Start


class ListDictionary(Stage):
    """Sudachi's dictionary as a table. Cached."""

    name = "lexicon"

    def expand(self, begin: beam.pvalue.PBegin) -> PCollection[CachedDictionary]:
        return (begin | Start(),) | self.join(cache_dictionary)


class WriteLexicon(Stage):
    """Writes `lexicon`."""

    name = "lexicon"

    def expand(
        self,
        inputs: tuple[
            PCollection[CachedDictionary],
            PCollection[Corpus],
            PCollection[ListedWords],
            PCollection[CountedNgrams],
            PCollection[Parameters],
        ],
    ) -> PCollection[WrittenLexicon]:
        return inputs | self.join(write_lexicon)
