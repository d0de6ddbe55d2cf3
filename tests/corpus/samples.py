"""Small inputs in the published formats, and the first two stages run on them in this process."""

import io
import json
import random
import re
import tempfile
import zipfile
from types import SimpleNamespace
from xml.sax.saxutils import escape

import pyarrow.parquet as pq
import pytest

from kanaforge_pipeline.corpus.selection.selection import account
from kanaforge_pipeline.corpus.sentences import read_and_select, write_sentences
from kanaforge_pipeline.corpus.sources.reading import list_pieces, read_piece
from kanaforge_pipeline.job import Job
from kanaforge_pipeline.settings import BuildSettings, Source
from kanaforge_schemas.errors import InputError

DUMP_HEADER = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n<siteinfo/>\n'
DUMP_FOOTER = "</mediawiki>\n"
RULE = "-" * 55


def made_up_sentences(count, seed=0):
    draw = random.Random(seed)
    kanji = [chr(code) for code in range(0x6C00, 0x6D00)]
    return [f"{''.join(draw.choices(kanji, k=8))}を見ていた。" for _ in range(count)]


def page(title, text, namespace=0, extra=""):
    return (
        f"<page>\n<title>{title}</title>\n<ns>{namespace}</ns>{extra}\n"
        f"<revision><text>{escape(text)}</text></revision>\n</page>\n"
    )


def dump(*pages):
    return DUMP_HEADER + "".join(pages) + DUMP_FOOTER


def json_lines(texts):
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


def work(body, title="灯台守"):
    legend = f"{RULE}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）岬《みさき》\n{RULE}"
    colophon = "底本：「架空全集」架空社\n入力：ある人\nこのファイルは青空文庫で作られました。"
    text = f"{title}\n海野一\n\n{legend}\n\n{body}\n\n\n{colophon}\n"
    return text.replace("\n", "\r\n").encode("cp932")


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def source(path, kind="text", name=None, **options):
    return Source(name or kind, kind, str(path), **options)


def sentences(path, kind="text", tokenizer="sudachi", **options):
    out = io.StringIO()
    write_sentences([source(path, kind, **options)], tokenizer, out)
    return out.getvalue().split("\n")[:-1]


def refused(path, cause, kind="text", **options):
    with pytest.raises(InputError, match=f"{re.escape(str(path))}.*{cause}"):
        sentences(path, kind, **options)


def run_stages(folder, *sources, **settings):
    """Runs share the cache in `folder`."""
    own = tempfile.mkdtemp(dir=folder)
    settings = BuildSettings(sources, own, **settings)
    job = Job(settings, "v", own, own, str(folder / "cache"))
    corpus, selections = read_and_select(job)
    return SimpleNamespace(
        job=job,
        shards=corpus.shards,
        glosses=corpus.glosses,
        written=corpus.files,
        cache_files=[
            path for piece in list_pieces(job, []) for path in read_piece(job, piece).cache_files
        ],
        selections={shard: path for each in selections for shard, path in each.paths.items()},
        manifest={"accounting": account(job, corpus, selections).by_source},
    )


def selected(state, column="counted"):
    return [
        text
        for shard in state.shards
        for text in pq.read_table(shard.path)["text"]
        .filter(pq.read_table(state.selections[shard])[column])
        .to_pylist()
    ]


def rejected_records(state):
    return pq.read_table(f"{state.job.folder}/{state.written[0].path}").to_pylist()
