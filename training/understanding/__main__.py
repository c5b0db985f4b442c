"""Trains the question parser, and writes its graph, tokenizer and labels."""

import argparse
import json
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import BertModel

from training.understanding.dataset import Example, ExampleMaker, routed_examples
from training.understanding.fitting import LANGUAGES, Labels, Network, calibrate, fit
from training.understanding.templates import FOLDER, NO_TAG, Template, read_templates
from training.understanding.vocabulary import pruned_tokenizer
from unicos_assistant.adapters.inference.bert import tagger_graph

_HELD_BACK_PERCENT = 3
_RESUMED_RATE = 0.6
_ENGLISH_WORDS = 16_000
_MIN_FILLER_SHARE = 2e-5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="The folder to write into.")
    parser.add_argument("--base", type=Path, default=Path("models/multilingual"))
    parser.add_argument("--english", type=Path, default=Path("models/english"))
    parser.add_argument("--draws", type=int, default=12, help="How often each template is drawn.")
    parser.add_argument("--layers", type=int, default=6, help="How many of the base's to keep.")
    parser.add_argument(
        "--checkpoint", type=Path, help="Where to keep the weights at full precision."
    )
    parser.add_argument("--resume", action="store_true", help="Go on from the checkpoint.")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()

    torch.manual_seed(arguments.seed)
    templates = list(read_templates(FOLDER / "examples"))
    checks = list(ExampleMaker(list(filter(_is_held_back, templates)), arguments.seed).examples(5))
    taught = [each for each in templates if not _is_held_back(each)]
    examples = list(ExampleMaker(taught, arguments.seed).examples(arguments.draws))
    examples += routed_examples(random.Random(arguments.seed))
    labels = Labels(
        sorted({template.section for template in templates}),
        sorted({tag for each in (*examples, *checks) for tag in each.tags if tag is not None}),
    )

    words = [
        *(word for each in examples for word in each.words),
        *common_english(arguments.english),
    ]
    tokenizer, old_ids = pruned_tokenizer(arguments.base / "tokenizer.json", words)
    encoder = BertModel.from_pretrained(
        arguments.base,
        add_pooling_layer=False,
        num_hidden_layers=arguments.layers,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
    ).float()
    rows = encoder.embeddings.word_embeddings.weight.detach()[old_ids]
    encoder.embeddings.word_embeddings = torch.nn.Embedding.from_pretrained(rows, freeze=False)
    network = Network(encoder, labels).to("cuda" if torch.cuda.is_available() else "cpu")
    if arguments.resume:
        # The embeddings are never trained, and new examples may have changed the vocabulary.
        weights = load_file(arguments.checkpoint) | {"bert.embeddings.word_embeddings.weight": rows}
        network.load_state_dict(weights)
    fit(
        network,
        examples,
        tokenizer,
        labels,
        arguments.seed,
        _RESUMED_RATE if arguments.resume else 1,
    )
    if arguments.checkpoint:
        save_file(network.state_dict(), arguments.checkpoint)

    description = {
        **labels._asdict(),
        "languages": LANGUAGES,
        "temperature": calibrate(network, checks, tokenizer, labels),
        "fillers": _fillers(examples),
    }
    _write(arguments.output, network, tokenizer, description)


def _is_held_back(template: Template) -> bool:
    """Chooses by content, so that a resumed run holds back the same templates. Rich ones are all taught."""
    return (
        template.weight < 1.5
        and zlib.crc32(repr(template.content).encode()) % 100 < _HELD_BACK_PERCENT
    )


def common_english(folder: Path) -> list[str]:
    """An English tokenizer lists its words with the commonest first."""
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    words = (word for word in sorted(vocabulary, key=vocabulary.get) if word.isalpha())
    return [word for word in words if word.isascii()][:_ENGLISH_WORDS]


def _fillers(examples: Sequence[Example]) -> list[str]:
    """The words that examples leave untagged. A question's other untagged words are not accounted for."""
    counts = Counter(
        word
        for example in examples
        for word, tag in zip(example.words, example.tags, strict=True)
        if tag == NO_TAG and word[0].isalpha()
    )
    return sorted(
        word for word, count in counts.items() if count >= _MIN_FILLER_SHARE * len(examples)
    )


def _write(
    folder: Path, network: Network, tokenizer: Tokenizer, description: dict[str, object]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {
        name.removeprefix("bert."): tensor.cpu().contiguous()
        for name, tensor in network.state_dict().items()
    }
    with tempfile.TemporaryDirectory() as scratch:
        save_file(weights, Path(scratch, "model.safetensors"))
        network.bert.config.to_json_file(Path(scratch, "config.json"), use_diff=False)
        (folder / "parser.onnx").write_bytes(tagger_graph(Path(scratch)))
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "labels.json").write_text(json.dumps(description), encoding="utf-8")


if __name__ == "__main__":
    main()
