"""Turns short texts into vectors that are close when the texts mean the same, in about 50 languages.

The model is a 12-layer BERT with mean pooling (Reimers and Gurevych, 2020). It runs on NumPy, straight from
the publisher's safetensors file, because some mirrors of the hub serve no ONNX build and PyTorch is too large
to install for this. The file is memory-mapped, so the rows of unused tokens never take up memory.
"""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import httpx2
import numpy as np
from filelock import FileLock
from gguf.utility import SafetensorsLocal
from huggingface_hub.errors import OfflineModeIsEnabled
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController
from tokenizers import Tokenizer

from afterword.core.text import shorten
from afterword.judge.base import Progress
from afterword.judge.local import hub, store

Vectors = NDArray[np.float32]

REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH, _LAYERS, _HEADS = 384, 12, 12
_THREAD_POOLS = ThreadpoolController()


class ModelUnavailableError(Exception):
    """The embedding model is not on this machine, and could not be downloaded."""


class Embedder:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        definition = Tokenizer.from_file(str(tokenizer))  # It cuts a text at 128 tokens.
        definition.padding = None
        self._tokenizer = definition.compile()
        self._examples: dict[tuple[str, ...], Vectors] = {}
        self._weights: dict[str, Vectors] = {
            name: np.asarray(tensor.mmap_bytes()).view(np.float32).reshape(tensor.shape)
            for name, tensor in SafetensorsLocal(weights).tensors.items()
            if tensor.dtype == "F32"
        }

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. It uses one core, so that grading keeps the others."""
        tokens = {text: self._tokenizer.encode(text).ids for text in set(texts)}
        by_length = sorted(tokens, key=lambda text: (len(tokens[text]), text))
        vectors: dict[str, Vectors] = {}
        with _THREAD_POOLS.limit(limits=1):
            # Texts of one length share a pass, so there is no padding to mask.
            for length, group in groupby(by_length, key=lambda text: len(tokens[text])):
                same, at_once = list(group), 512 // length
                for batch in (same[start : start + at_once] for start in range(0, len(same), at_once)):
                    vectors.update(zip(batch, self._forward([tokens[text] for text in batch]), strict=True))
        return np.array([vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def embed_with_words(self, texts: Sequence[str]) -> Vectors:
        """Blend each text's embedding with those of its tokens, which weigh more the rarer they are.

        The model alone is swayed by how a request is phrased. This draws together texts about the same thing.
        """
        words = np.zeros((len(texts), WIDTH), np.float32)
        for row, text in zip(words, texts, strict=True):
            ids = np.array(self._tokenizer.encode(text, add_special_tokens=False).ids, np.intp)
            # The vocabulary is in order of frequency, so its first 150 or so tokens get no weight.
            rarity = np.maximum(np.log(ids + 2) - 5, 0)
            row += rarity @ unit(self._weights["embeddings.word_embeddings.weight"][ids])
        return unit(self.embed(texts) + unit(words))

    def tokens(self, text: str) -> list[str]:
        """Split a text into the model's tokens. In a script without spaces, they are close to words."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [token for id in ids if (token := self._tokenizer.decode([id]))]

    def similarity(self, texts: Sequence[str], examples: tuple[str, ...]) -> Vectors:
        """Return a row for each text, with its cosine similarity to each of some fixed examples."""
        if examples not in self._examples:
            self._examples[examples] = self.embed(examples)
        return self.embed(texts) @ self._examples[examples].T

    def _forward(self, tokens: list[list[int]]) -> Vectors:
        texts, length = len(tokens), len(tokens[0])
        states = (
            self._weights["embeddings.word_embeddings.weight"][np.array(tokens)]
            + self._weights["embeddings.position_embeddings.weight"][:length]
            + self._weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalize(states.reshape(-1, WIDTH), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(_LAYERS)):
            query, key, value = (
                self._linear(states, f"{layer}.attention.self.{part}")
                .reshape(texts, length, _HEADS, -1)
                .swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) / (WIDTH // _HEADS) ** 0.5
            shares = np.exp(scores - scores.max(-1, keepdims=True))
            attended = (shares / shares.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(-1, WIDTH)
            states += self._linear(attended, f"{layer}.attention.output.dense")
            states = self._normalize(states, f"{layer}.attention.output")
            inner = _gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._normalize(states + self._linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return unit(states.reshape(texts, length, WIDTH).mean(1))

    def _linear(self, states: Vectors, name: str) -> Vectors:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normalize(self, states: Vectors, name: str) -> Vectors:
        scaled: Vectors = (states - states.mean(-1, keepdims=True)) / states.std(-1, keepdims=True)
        return scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]


def _gelu(x: Vectors) -> Vectors:
    """The tanh approximation of Hendrycks and Gimpel."""
    gate: Vectors = np.tanh(x * (0.79788456 + 0.03567741 * x * x))
    return x * (gate + 1) / 2


def unit(vectors: Vectors) -> Vectors:
    """Scale each vector to length 1, so that the product of two is their cosine similarity."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def open_embedder(progress: Progress = lambda task, done, total: None) -> Embedder:
    """Load the model. The first call on a machine downloads it."""
    folder = store.cache_folder() / "models" / REPO.replace("/", "--")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            files = [
                hub.fetch(REPO, name, folder, progress) for name in ("tokenizer.json", "model.safetensors")
            ]
    except (hub.NotServedError, OfflineModeIsEnabled, OSError, httpx2.HTTPError) as error:
        why = shorten(str(error) or type(error).__name__, 200)
        raise ModelUnavailableError(
            f"The embedding model {REPO} could not be downloaded ({why}). Without access to Hugging Face, "
            f"copy its tokenizer.json and model.safetensors into {folder}."
        ) from None
    return Embedder(*files)
