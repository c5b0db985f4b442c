"""Cuts a multilingual tokenizer down to the pieces that English and French need.

Nine tenths of the published model are the embeddings of other languages.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from tokenizers import Tokenizer

from unicos_assistant.assistant.understanding.tokens import Mask

_SPECIAL = ("<s>", "<pad>", "</s>", "<unk>", "<mask>")
_LAST_LATIN_CHARACTER = "\u017f"


def pruned_tokenizer(path: Path, words: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """Returns the smaller tokenizer, and for each of its ids the id that the piece had before.

    The two masks borrow the embeddings of the published mask and of the word "function".
    """
    full = Tokenizer.from_file(str(path))
    full.no_padding()
    used = {
        piece
        for encoding in full.encode_batch(sorted(set(words)), add_special_tokens=False)
        for piece in encoding.tokens
    }
    description = json.loads(path.read_text(encoding="utf-8"))
    pieces = description["model"]["vocab"]
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if piece in used or piece in _SPECIAL or _is_one_character(piece)
    ]
    description["model"]["vocab"] = [pieces[number] for number in kept]
    description["added_tokens"] = [
        each | {"id": kept.index(each["id"])}
        for each in description["added_tokens"]
        if each["content"] in _SPECIAL
    ]
    description["padding"] = description["truncation"] = None
    tokenizer = Tokenizer.from_str(json.dumps(description))
    tokenizer.add_special_tokens([str(mask) for mask in Mask])
    return tokenizer, [*kept, full.token_to_id("<mask>"), full.token_to_id("\u2581function")]


def _is_one_character(piece: str) -> bool:
    """These spell any word that has no piece of its own."""
    character = piece.removeprefix("\u2581")
    return len(character) <= 1 and character <= _LAST_LATIN_CHARACTER
