"""Loading from Hugging Face: quietly, without telemetry or remote code, and with clear errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

# Both are read from the environment. The second stops transformers from asking a web service to
# convert a checkpoint that has no safetensors file.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

import torch
import transformers

from textspar.errors import InputError, describe


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def fastest_dtype(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if has_fast_bfloat16(device) else torch.float32


def has_fast_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies in bf16. Where it is emulated, it is slower than float32."""
    if os.environ.get("TEXTSPAR_FLOAT32"):
        return False
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def load_network(name: str, auto_class: str) -> tuple[Any, set[str]]:
    """The network on the best device, and the names of the weights that its checkpoint lacks."""
    if Path(name).is_dir() and not (Path(name) / "config.json").is_file():
        raise InputError(f"The folder {name} is not a Hugging Face model: it has no config.json.")
    with _loading(f"the model '{name}'"):
        network, details = getattr(transformers, auto_class).from_pretrained(
            name, output_loading_info=True, trust_remote_code=False
        )
    return network.to(best_device()), set(details["missing_keys"])


def load_tokenizer(name: str) -> Any:
    with _loading(f"the tokenizer of '{name}'"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Given no tokenizer files, transformers builds one that knows only the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"'{name}' has no tokenizer files. Save them there with tokenizer.save_pretrained.")
    return tokenizer


@contextmanager
def _loading(what: str) -> Iterator[None]:
    logging = transformers.utils.logging
    verbosity, hook = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except Exception as error:
        raise InputError(f"Could not load {what}, as a folder or from Hugging Face. {describe(error)}") from error
    finally:
        logging.set_verbosity(verbosity)
        if hook:
            logging.enable_progress_bar()
