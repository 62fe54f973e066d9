"""A publisher's safetensors as a 4-bit GGUF file, a tensor at a time and without torch."""

import json
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Quant
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from afterword.judge.local.hub import NotServedError

Fetch = Callable[[str], Path]

_ARCHITECTURES = {"smollm3": gguf.MODEL_ARCH.SMOLLM3, "llama": gguf.MODEL_ARCH.LLAMA}
# llama.cpp knows a tokenizer's splitting rule by name. These are told apart by their vocabularies' sizes.
_SPLITTING_RULES = {128_256: "smaug-bpe", 49_152: "smollm"}
_ROWS_AT_ONCE = 2_048


class UnsupportedModelError(Exception):
    pass


def convert(fetch: Fetch, target: Path, report: Callable[[int, int], None]) -> None:
    """`fetch` gives a file of the model's repository by name. `report` hears of bytes written."""
    config = _read_json(fetch("config.json"))
    architecture = _ARCHITECTURES.get(config.get("model_type"))
    if architecture is None or config.get("vocab_size") not in _SPLITTING_RULES or config.get("rope_scaling"):
        raise UnsupportedModelError
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, fetch)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = {names.get_name(key, try_suffixes=(".weight",)): t for key, t in _tensors(fetch).items()}
    plan = [(name, tensor, _precision(name, tensor)) for name, tensor in tensors.items() if name]
    total = done = 0
    for name, tensor, quant in plan:
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, quant))
        writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, quant)
        total += size
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, tensor, quant in plan:
            report(done, total)
            data = _in_rope_order(name, _quantized(tensor, quant), config)
            writer.write_tensor_data(data)
            done += data.nbytes
    finally:
        writer.close()
    with target.open("rb+") as file:
        os.fsync(file.fileno())
    report(total, total)


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], fetch: Fetch) -> None:
    tokenizer = _read_json(fetch("tokenizer.json"))
    tokens = {index: (text, gguf.TokenType.NORMAL) for text, index in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    ordered = [tokens.get(i, (f"[PAD{i}]", gguf.TokenType.UNUSED)) for i in range(config["vocab_size"])]
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTING_RULES[config["vocab_size"]])
    writer.add_token_list([text for text, _ in ordered])
    writer.add_token_types([kind for _, kind in ordered])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _read_json(fetch("tokenizer_config.json")).get("chat_template")
    writer.add_chat_template(template or fetch("chat_template.jinja").read_text(encoding="utf-8"))


def _tensors(fetch: Fetch) -> dict[str, LocalTensor]:
    try:
        files = [fetch("model.safetensors")]
    except NotServedError:
        shards = set(_read_json(fetch("model.safetensors.index.json"))["weight_map"].values())
        files = [fetch(shard) for shard in sorted(shards)]
    return {key: tensor for file in files for key, tensor in SafetensorsLocal(file).tensors.items()}


def _precision(name: str, tensor: LocalTensor) -> Quant:
    if len(tensor.shape) == 1:
        return Quant.F32
    # The judge decides by the output layer's exact figures, so that layer keeps eight bits.
    return Quant.Q4_0 if name.startswith("blk.") else Quant.Q8_0


def _quantized(tensor: LocalTensor, quant: Quant) -> NDArray[Any]:
    rows = tensor.mmap_bytes().reshape(math.prod(tensor.shape[:-1]), -1)
    blocks = (rows[start : start + _ROWS_AT_ONCE] for start in range(0, len(rows), _ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(gguf.dequantize(b, Quant[tensor.dtype]), quant) for b in blocks])


def _in_rope_order(name: str, rows: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    counts = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    if heads := counts.get(name.split(".")[-2]):
        return rows.reshape(heads, 2, -1, rows.shape[-1]).swapaxes(1, 2).reshape(rows.shape)
    return rows
