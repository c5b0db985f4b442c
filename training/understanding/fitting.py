"""The parser's network, and the loop that trains it."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import BertModel

from training.understanding.dataset import Example

LANGUAGES = ["en", "fr"]

_UNLABELLED = -100
_PAD_ID = 1
_MAX_TOKENS = 96
_BATCH_SIZE = 48
_LEARNING_RATE, _HEAD_LEARNING_RATE = 2.5e-4, 2e-3
_SMOOTHING = 0.02
_WORD_DROPOUT = 0.02


class Labels(NamedTuple):
    intents: list[str]
    tags: list[str]


class Batch(NamedTuple):
    ids: Tensor
    hints: Tensor
    intents: Tensor
    """For each example, which intents may be right."""
    languages: Tensor
    tags: Tensor
    starts: Tensor


class Network(nn.Module):
    """One head reads the mean of the tokens' states, and one reads each token's."""

    def __init__(self, encoder: BertModel, labels: Labels) -> None:
        super().__init__()
        self.bert = encoder
        width = encoder.config.hidden_size
        self.sentence_head = nn.Linear(width, len(labels.intents) + len(LANGUAGES))
        self.word_head = nn.Linear(width, len(labels.tags) + 2)

    def forward(self, ids: Tensor, hints: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Returns the scores of the intents, languages, tags, and starts of further questions."""
        is_token = ids != _PAD_ID
        states = self.bert(ids, attention_mask=is_token, token_type_ids=hints).last_hidden_state
        mean = (states * is_token[..., None]).sum(1) / is_token.sum(1, keepdim=True)
        sentence, words = self.sentence_head(mean).float(), self.word_head(states).float()
        return sentence[:, :-2], sentence[:, -2:], words[..., :-2], words[..., -2:]


def batches(examples: Sequence[Example], tokenizer: Tokenizer, labels: Labels) -> Iterator[Batch]:
    """A word's labels go on its first token."""
    tag_numbers = {tag: number for number, tag in enumerate(labels.tags)}
    for chunk in _of_like_length(examples, tokenizer):
        encodings = tokenizer.encode_batch([each.words for each in chunk], is_pretokenized=True)
        length = min(max(map(len, encodings)), _MAX_TOKENS)
        ids, hints, tags, starts = (
            [[filler] * length for _ in chunk] for filler in (_PAD_ID, 0, _UNLABELLED, _UNLABELLED)
        )
        for row, (example, encoding) in enumerate(zip(chunk, encodings, strict=True)):
            ids[row][: len(encoding)] = encoding.ids[:length]
            words = encoding.word_ids[:length]
            for place, word in enumerate(words):
                hints[row][place] = int(word is not None and example.hints[word])
                if word is not None and word != words[place - 1]:
                    tag, start = example.tags[word], example.starts[word]
                    tags[row][place] = _UNLABELLED if tag is None else tag_numbers[tag]
                    starts[row][place] = _UNLABELLED if start is None else int(start)
        intents = [[intent in each.intents for intent in labels.intents] for each in chunk]
        languages = [
            LANGUAGES.index(each.language) if each.language else _UNLABELLED for each in chunk
        ]
        yield Batch(*map(torch.tensor, (ids, hints, intents, languages, tags, starts)))


def _of_like_length(examples: Sequence[Example], tokenizer: Tokenizer) -> Iterator[list[Example]]:
    """Makes batches of examples of about one length, so that little of the work goes into padding."""
    run, generator = 8 * _BATCH_SIZE, random.Random(0)
    for first in range(0, len(examples), run):
        ordered = sorted(
            examples[first : first + run],
            key=lambda each: len(tokenizer.encode(each.words, is_pretokenized=True)),
        )
        starts = list(range(0, len(ordered), _BATCH_SIZE))
        generator.shuffle(starts)
        yield from (ordered[start : start + _BATCH_SIZE] for start in starts)


def fit(
    network: Network,
    examples: list[Example],
    tokenizer: Tokenizer,
    labels: Labels,
    seed: int,
    rate: float,
) -> None:
    """Makes one pass over the examples, each of which is a fresh draw. `rate` scales the learning rates."""
    device = next(network.parameters()).device
    random.Random(seed).shuffle(examples)
    # The embeddings stay as published, so that words with no example stay near those with some.
    network.bert.embeddings.word_embeddings.requires_grad_(False)
    hints = network.bert.embeddings.token_type_embeddings.weight
    new = [*network.sentence_head.parameters(), *network.word_head.parameters(), hints]
    published = [
        each for each in network.bert.parameters() if each.requires_grad and each is not hints
    ]
    optimizer = torch.optim.AdamW(
        [{"params": published}, {"params": new}], weight_decay=0, fused=True
    )
    steps = -(-len(examples) // _BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [rate * _LEARNING_RATE, rate * _HEAD_LEARNING_RATE],
        steps,
        pct_start=0.05,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    network.train()
    for step, batch in enumerate(batches(examples, tokenizer, labels)):
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            loss = _loss(network, Batch(*(each.to(device) for each in batch)), tokenizer)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step % 200 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    network.eval()


def _loss(network: Network, batch: Batch, tokenizer: Tokenizer) -> Tensor:
    is_hidden = (torch.rand_like(batch.ids, dtype=torch.float) < _WORD_DROPOUT) & (batch.ids > 3)
    ids = batch.ids.masked_fill(is_hidden, tokenizer.token_to_id("<unk>"))
    intents, languages, tags, starts = network(ids, batch.hints)
    shares = intents.log_softmax(-1)
    is_labelled = batch.intents.any(-1)
    allowed = shares.masked_fill(~batch.intents, -1e4).logsumexp(-1)
    intent_loss = -((1 - _SMOOTHING) * allowed + _SMOOTHING * shares.mean(-1))[
        is_labelled
    ].sum() / len(ids)
    return (
        intent_loss
        + 0.2 * functional.cross_entropy(languages, batch.languages)
        + 2 * functional.cross_entropy(tags.flatten(0, 1), batch.tags.flatten())
        + 2 * functional.cross_entropy(starts.flatten(0, 1), batch.starts.flatten())
    )


def calibrate(
    network: Network, examples: Sequence[Example], tokenizer: Tokenizer, labels: Labels
) -> float:
    """Prints the accuracy on examples that were held back, and returns the intents' best temperature."""
    device = next(network.parameters()).device
    scores, allowed, are_tags_right = [], [], []
    for batch in batches([each for each in examples if each.intents], tokenizer, labels):
        with torch.no_grad():
            intents, _, tags, _ = (
                each.cpu() for each in network(batch.ids.to(device), batch.hints.to(device))
            )
        scores.append(intents)
        allowed.append(batch.intents)
        are_tags_right.append(((tags.argmax(-1) == batch.tags) | (batch.tags < 0)).all(-1))
    score, is_allowed = torch.cat(scores), torch.cat(allowed)

    def surprise(temperature: float) -> float:
        return float(-((score / temperature).softmax(-1) * is_allowed).sum(-1).log().mean())

    temperature = min((tenths / 10 for tenths in range(7, 30)), key=surprise)
    intents_right = is_allowed.gather(1, score.argmax(-1, keepdim=True)).float().mean()
    tags_right = torch.cat(are_tags_right).float().mean()
    print(f"held back: intents {intents_right:.1%}, all tags {tags_right:.1%}, T = {temperature}")
    return temperature
