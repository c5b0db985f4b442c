"""Writes the operator's guide from the site profile, so that the two cannot disagree."""

from collections.abc import Iterator, Mapping

from unicos_assistant.domain.profile import Entry, Meaning, Profile


def guide_text(profile: Profile, written_part: str) -> str:
    topics = (f"## {heading}\n\n{text}\n" for heading, text in _topics(profile))
    return "\n".join([written_part, *topics])


def _topics(profile: Profile) -> Iterator[tuple[str, str]]:
    """Yields a heading and a text for each letter, colour, fill, front-end code and register."""
    for corner, letters in profile.letters.items():
        where = corner.value.replace("_", " ")
        for text, letter in letters.items():
            signals = ", ".join(name.replace("!", "not ") for name in letter.signals)
            explanation = _explained(letter)
            if signals:
                explanation += f" It shows {signals}."
            yield f"Letter {text}, {letter.colour}, {where} of a widget", explanation
    groups: Mapping[str, Mapping[str, Meaning]] = {
        "A widget whose body is {}": {str(key): each for key, each in profile.bodies.items()},
        "A widget that blinks {}": {str(key): each for key, each in profile.blinking.items()},
        "A widget whose fill is {}": {str(key): each for key, each in profile.fills.items()},
        "Front-end status {}": {str(key): each for key, each in profile.front_end_codes.items()},
    }
    for heading, meanings in groups.items():
        for key, meaning in meanings.items():
            yield heading.format(key), _explained(meaning)
    for layout in profile.layouts.values():
        for register, bits in layout.registers.items():
            rows = (
                f"- bit {entry.bit}: {name}"
                + (f", {profile.signals[name].meaning}" if name in profile.signals else "")
                + _doubt(entry)
                for name, entry in sorted(bits.items(), key=lambda pair: pair[1].bit)
            )
            yield f"Bits of {register} for {', '.join(layout.types)}", "\n".join(rows)


def _explained(meaning: Meaning) -> str:
    return f"{meaning.meaning}{_doubt(meaning)}. {meaning.detail}".strip()


def _doubt(entry: Entry) -> str:
    return "" if entry.is_confirmed else " (unverified)"
