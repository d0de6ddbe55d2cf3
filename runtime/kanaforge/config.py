"""`config.yml`: reranking weights under the key `engine.reranking_weights`.

The file may be shared with the program that embeds the converter, so other keys are left alone.
"""

import os
import shutil
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from kanaforge.text.files import decode, read_file
from kanaforge.text.yaml_edit import with_values
from kanaforge.weights import CLIP_KEY, RerankingWeights
from kanaforge_schemas.errors import InputError

MAX_CONFIG_BYTES = 256 << 10
_ENGINE = "engine"
_WEIGHTS = "reranking_weights"


def load_weights(path: str | os.PathLike[str], base: RerankingWeights) -> RerankingWeights:
    """`base`, with the weights that the file sets."""
    values = _weights_in(_parse(read_file(path, MAX_CONFIG_BYTES), path), path)
    if values is None:
        raise InputError(f"{path} has no key {_ENGINE}.{_WEIGHTS}")
    return _updated(base, values, path)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `save_weights` would raise after a long search."""
    _content_with(RerankingWeights(), path)
    if not os.access(Path(path).resolve().parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is missing or read-only")


def save_weights(path: str | os.PathLike[str], weights: RerankingWeights) -> None:
    """Create the file, or replace the weights in it. It is changed whole or not at all."""
    content = _content_with(weights, path)
    target = Path(path).resolve()
    draft = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _content_with(weights: RerankingWeights, path: str | os.PathLike[str]) -> bytes:
    content = read_file(path, MAX_CONFIG_BYTES) if os.path.exists(path) else b""
    document = _parse(content, path)
    _updated(weights, _weights_in(document, path) or {}, path)
    # An explicit null, or the model's own clip would show through.
    values = {**weights.to_dict(), CLIP_KEY: weights.unknown_bigram_clip}
    # These codecs keep a byte order mark as a character, so it is written back as it was.
    encoding = {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"}.get(content[:2], "utf-8")
    with suppress(InputError, yaml.YAMLError):
        edited = with_values(content.decode(encoding), {_ENGINE: {_WEIGHTS: values}}).encode(
            encoding
        )
        if _other_keys(_parse(edited, path)) == _other_keys(document):
            return edited
    raise InputError(
        f"{path}: {_ENGINE}.{_WEIGHTS} cannot be changed without changing other keys, as when "
        "they share an anchor; write the weights to another file with --output"
    )


def _other_keys(document: dict[Any, Any]) -> str:
    engine = {key: value for key, value in (document.get(_ENGINE) or {}).items() if key != _WEIGHTS}
    top = {key: value for key, value in document.items() if key != _ENGINE}
    return yaml.safe_dump([top, engine], sort_keys=False)


def _updated(
    base: RerankingWeights, values: dict[Any, Any], path: str | os.PathLike[str]
) -> RerankingWeights:
    try:
        return base.updated({key: _as_number(value) for key, value in values.items()})
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(content: bytes, path: str | os.PathLike[str]) -> dict[Any, Any]:
    text = decode(content, os.fspath(path))
    try:
        document = yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML: {error.problem}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply") from error
    if not isinstance(document, dict | None):
        raise InputError(f"{path} must hold `key: value` pairs, such as {_ENGINE}.{_WEIGHTS}")
    return document or {}


def _weights_in(document: dict[Any, Any], path: str | os.PathLike[str]) -> dict[Any, Any] | None:
    section = document
    for key in (_ENGINE, _WEIGHTS):
        if key not in section:
            return None
        section = {} if section[key] is None else section[key]
        if not isinstance(section, dict):
            raise InputError(f"{path}: {key} must hold `key: value` pairs")
    return section


def _as_number(value: Any) -> Any:
    """YAML 1.1 takes `1e-3` for text, and people put numbers in quotes."""
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    return value
