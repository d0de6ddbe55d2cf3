"""The steps from a document to its sentences."""

from collections import Counter

from kanaforge.text.normalize import normalize
from kanaforge_pipeline.corpus.cleaning import aozora, extracted, gaps, wikitext
from kanaforge_pipeline.corpus.cleaning.document import HOLE, Document, Glosses
from kanaforge_pipeline.corpus.cleaning.normalizing import normalize_document
from kanaforge_pipeline.corpus.cleaning.parentheses import remove_glosses, remove_holed_remarks
from kanaforge_pipeline.corpus.cleaning.splitting import split_sentences
from kanaforge_pipeline.corpus.cleaning.web import mark_addresses, remove_colours
from kanaforge_pipeline.settings import TokenizerName


class Cleaner:
    """Cleans documents, and adds up what it finds and drops on the way."""

    def __init__(self, tokenizer: TokenizerName) -> None:
        self._tokenizer = tokenizer
        self.glosses: Glosses = Counter()
        self.dropped: Counter[str] = Counter()
        """Sentences, by reason."""

    def sentences(self, document: Document) -> list[str]:
        if document.markup == "annotated":
            return document.text.split("\n")
        if self._tokenizer == "whitespace":
            return self._lines(document)
        text = normalize_document(self._strip_markup(document))
        text = remove_glosses(text, normalize(document.title), self.glosses)
        if document.markup in ("wikitext", "extracted"):
            text = gaps.mark_broken_lines(text)
        if document.markup == "extracted":
            text = gaps.mark_deleted_words(text)
        text = remove_holed_remarks(text)
        # In an encyclopedia or a novel, a line of kanji alone is a heading, a name or Chinese.
        sentences, with_hole, foreign = split_sentences(text, document.markup != "plain")
        self.dropped["hole"] += with_hole
        self.dropped["not_japanese"] += foreign
        return sentences

    def _lines(self, document: Document) -> list[str]:
        text = document.text if document.markup == "plain" else self._strip_markup(document)
        marked = text.encode(errors="replace").decode().split("\n")
        lines = [line for line in marked if HOLE not in line]
        self.dropped["hole"] += len(marked) - len(lines)
        return [line for line in lines if line.strip()]

    def _strip_markup(self, document: Document) -> str:
        match document.markup:
            case "wikitext":
                return wikitext.strip_markup(document.text, self.glosses)
            case "aozora":
                return aozora.strip_markup(document.text, self.glosses)
            case "extracted":
                return extracted.strip_markup(document.text)
            case _:
                return mark_addresses(remove_colours(document.text))
