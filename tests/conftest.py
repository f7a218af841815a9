import pytest
from hypothesis import settings
from toys import SST2

import textspar

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def sst2():
    return textspar.load_model(SST2)


@pytest.fixture(scope="session")
def plain_sst2():
    """The same model through transformers alone: a text's probabilities by label."""
    from transformers import pipeline

    classify = pipeline("text-classification", SST2, top_k=None, truncation=True, device="cpu")
    return lambda text: {item["label"]: item["score"] for item in classify([text])[0]}
