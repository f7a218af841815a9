"""From whatever the user calls a model to a `Model`."""

import importlib
import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from textspar.errors import InputError, describe
from textspar.models.base import Model
from textspar.models.function import FunctionModel
from textspar.models.scikit import ScikitModel, read_skops
from textspar.models.trained import TrainedFolder

_PYTHON_REFERENCE = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<name>[\w.]+)")
_KINDS = "a Hugging Face name or folder, a .skops pipeline, file.py:name or module:name"


def load_model(source: Any, labels: Sequence[str] = ()) -> Model:
    """Load a model by name or path, or wrap a live one. `labels` names its classes, in order."""
    if len({label.casefold() for label in labels}) < len(labels):
        raise InputError(f"--labels repeats a name: {', '.join(labels)}.")
    is_name = isinstance(source, str | os.PathLike)
    model = _from_name(os.fspath(source), labels) if is_name else _wrap(source, None, labels)
    if labels and list(labels) != model.labels:
        if len(labels) != len(model.labels):
            raise InputError(f"--labels gives {len(labels)} names, but the model has {', '.join(model.labels)}.")
        model.labels = list(labels)
    return model


def _from_name(name: str, labels: Sequence[str]) -> Model:
    path = Path(name).expanduser()
    if "://" in name:
        raise InputError(f"{name} is a URL. A model is {_KINDS}.")
    if (reference := _PYTHON_REFERENCE.fullmatch(name)) and not path.is_dir():
        model = _wrap(_import(reference["module"], reference["name"]), name, labels)
        if isinstance(model, FunctionModel) and reference["module"].endswith(".py"):
            model.source_file = Path(reference["module"]).expanduser()
        return model
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix == ".py":
        raise InputError(f"Say which function in {name} is the model, as {name}:name.")
    if suffix in {".pkl", ".pickle", ".joblib"}:
        raise InputError(f"{name} is a pickle, which can run code when loaded. Save it with skops.io.dump.")
    if not path.exists() and (suffix == ".skops" or path.is_absolute() or name.startswith(".")):
        raise InputError(f"The model {name} does not exist.")
    if suffix == ".skops":
        return _wrap(read_skops(path), name, labels)
    if path.is_file():
        raise InputError(f"The file {name} is not a model. A model is {_KINDS}.")
    if small := TrainedFolder(path).small_model():
        return small
    from textspar.models.huggingface import HuggingFaceModel

    return HuggingFaceModel.load(str(path) if path.is_dir() else name)


def _wrap(source: Any, name: str | None, labels: Sequence[str]) -> Model:
    if isinstance(source, Model):
        return source
    if "transformers" in sys.modules and (parts := _transformers_parts(source)):
        from textspar.models.huggingface import HuggingFaceModel

        return HuggingFaceModel(*parts, name=name)
    name = name or str(getattr(source, "__name__", type(source).__name__))
    if hasattr(source, "fit") and hasattr(source, "predict"):
        return ScikitModel(source, name)
    if callable(source):
        return FunctionModel(source, name, labels)
    raise InputError(
        f"{name} is not a model. Pass a function, a scikit-learn pipeline, or a transformers model, "
        "pipeline or (model, tokenizer) pair."
    )


def _transformers_parts(source: Any) -> tuple[Any, Any] | None:
    def comes_from_transformers(value: Any) -> set[str]:
        return {base.__name__ for base in type(value).__mro__ if base.__module__.startswith("transformers.")}

    if "Pipeline" in comes_from_transformers(source):
        return source.model, source.tokenizer
    model, tokenizer = source if isinstance(source, tuple) and len(source) == 2 else (source, None)
    return (model, tokenizer) if "PreTrainedModel" in comes_from_transformers(model) else None


def _import(module_name: str, attribute: str) -> Any:
    file = Path(module_name).expanduser() if module_name.endswith(".py") else None
    if file and not file.is_file():
        raise InputError(f"The model file {module_name} does not exist.")
    # As when Python runs a script or `-m`: the user's code may import its neighbours.
    folder = str(file.resolve().parent if file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        if file:
            spec = importlib.util.spec_from_file_location(f"textspar_user_{file.stem}", file)
            assert spec and spec.loader
            value = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(value)
        else:
            value = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(f"Importing {module_name} failed with {describe(error)}") from error
    for part in attribute.split("."):
        if not hasattr(value, part):
            raise InputError(f"{module_name} has nothing named '{attribute}'.")
        value = getattr(value, part)
    return value
