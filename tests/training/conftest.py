import random

import pytest
import torch
import transformers

MOODS = {"negative": ["bad", "dull", "poor", "awful"], "positive": ["good", "great", "funny", "lovely"]}
FILLER = ["the", "film", "story", "hotel", "was", "a", "very", "dinner", "with", "some", "moments", "and"]


@pytest.fixture(scope="session")
def rows():
    """Texts of many lengths, whose label is given by one word."""
    generator = random.Random(0)
    made = []
    for label in ["negative", "positive"] * 50:
        words = [*generator.choices(FILLER, k=generator.randint(2, 9)), generator.choice(MOODS[label])]
        made.append((" ".join(generator.sample(words, len(words))), label))
    return made


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    """An untrained BERT that already has a head, for five other classes."""
    folder = tmp_path_factory.mktemp("base")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *FILLER, *MOODS["negative"], *MOODS["positive"]]
    transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(
        vocab_size=len(words), max_position_embeddings=40, num_labels=5, initializer_range=0.1, **sizes
    )
    torch.manual_seed(0)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    return str(folder)
