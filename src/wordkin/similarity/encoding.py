"""A pretrained text encoder in ONNX form, from the Hugging Face hub or a folder. Needs the `model` extra."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import xxhash

from wordkin.arrays import Array
from wordkin.errors import WordkinError, import_extra

_TOKENIZER = "tokenizer.json"
_NETWORKS = "onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"
_MOST_TOKENS = 32


def _from_folder(folder: Path) -> tuple[Path, Path, str]:
    """Return the tokenizer, the network, and as their revision a hash of both."""
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    if network is None or not (folder / _TOKENIZER).is_file():
        raise WordkinError(f"--model {folder} needs {_TOKENIZER} and one of: {', '.join(_NETWORKS)}.")
    digest = xxhash.xxh3_128((folder / _TOKENIZER).read_bytes() + network.read_bytes())
    return folder / _TOKENIZER, network, digest.hexdigest()


def _from_hub(name: str, revision: str | None, download: bool) -> tuple[Path, Path, str]:
    """Return the tokenizer, the network and their commit."""
    hub = import_extra("huggingface_hub", "model")

    def fetch(file: str) -> Path:
        return Path(hub.hf_hub_download(name, file, revision=revision, local_files_only=not download))

    try:
        tokenizer = fetch(_TOKENIZER)
    except (OSError, ValueError) as error:
        raise WordkinError(
            f"--model {name} is no folder, and cannot be fetched from the Hugging Face hub. Check the name "
            "and the connection. Offline, give a folder with the model's tokenizer.json and model.onnx."
        ) from error
    revision = tokenizer.parent.name  # the cache keeps each commit in a folder of its name
    for file in _NETWORKS:
        try:
            return tokenizer, fetch(file), revision
        except OSError:
            continue
    raise WordkinError(
        f"--model {name} has none of these files, or the hub is out of reach: {', '.join(_NETWORKS)}."
    )


class Encoder:
    """Only a build may `download`. A query asks for the revision that its thesaurus was built with."""

    def __init__(self, model: str, revision: str | None = None, download: bool = False) -> None:
        runtime, tokenizers = (import_extra(module, "model") for module in ("onnxruntime", "tokenizers"))
        found = _from_folder(Path(model)) if Path(model).is_dir() else _from_hub(model, revision, download)
        tokenizer, network, self.revision = found
        if revision not in (None, self.revision):
            raise WordkinError(f"The model in {model} has changed. Refresh with: wordkin thesaurus INDEX")
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        try:
            editable = tokenizers.Tokenizer.from_file(str(tokenizer))
            editable.padding, editable.truncation = None, tokenizers.Truncation(max_length=_MOST_TOKENS)
            self._tokenizer = editable.compile()
            self._session = runtime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
            self.encode(["a"])
        except Exception as error:  # the two libraries' errors share no other base
            raise WordkinError(f"--model {model} is no text encoder that can be run: {error}") from error

    def _run(self, ids: Array) -> Array:
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        wanted = {each.name for each in self._session.get_inputs()}
        output: Array = self._session.run(None, {key: known[key] for key in known.keys() & wanted})[0]
        return output.mean(axis=1) if output.ndim == 3 else output

    def encode(self, texts: Sequence[str]) -> Array:
        """Return the mean of each text's token vectors. Texts of one length run together, unpadded."""
        ids = [np.array(encoding.ids, np.int64) for encoding in self._tokenizer.encode_batch(list(texts))]
        lengths = np.array([len(row) for row in ids])
        groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
        vectors = np.concatenate([self._run(np.array([ids[at] for at in group])) for group in groups])
        return vectors[np.argsort(np.concatenate(groups))]


@lru_cache(1)
def stored_encoder(model: str, revision: str) -> Encoder:
    return Encoder(model, revision)
