"""Removes the passwords, PINs and tokens that somebody typed into a text, in English or French.

A secret is recognised by the words around it, such as `password=` or `le mot de passe est`. Where
those words could also begin an ordinary sentence ("the password expired"), the next word is
removed only if it is not a common word, or if it looks like a secret.
"""

import re
from collections.abc import Callable
from typing import TypeAlias

REMOVED = "[secret]"

_Test: TypeAlias = Callable[[str], bool]

_PASSWORD = (
    r"(?:pass?[ _-]?w(?:or|ro|o|r)?d|pass[ _-]?(?:code|phrase)|mots?[ _-]de[ _-]pass?e?"  # noqa: S105
    r"|phrase[ ]de[ ]passe|code[ ](?:secret|confidentiel|d['\u2019 ]acc[eè]s)|access[ ]code"
    r"|(?<![a-z])(?:pwd?|psw|pswd|mdp|m\.d\.p\.?))s?"
)
_OTHER_SECRET = (
    r"(?:token|secret|jeton|(?:api|access|secret|private)[ _-]?key|cl[eé]f?[ ](?:d['\u2019])?api"  # noqa: S105
    r"|credentials|(?<![a-z])creds|identifiants)"
)
_PIN = r"(?:(?<![a-z])pin(?:[ ](?:code|number))?|digicode|(?:door|keypad|unlock)[ ]code)"
_OWNER = (
    r"(?:[ ](?:for|of|on|to|at|de|du|des|pour|sur|d['\u2019]\w+)(?:[ ][\w'\u2019@.-]{1,40}){0,4}?"
    r"|[ ][\w-]{1,20}|[ ]\([^()\n]{1,40}\))??"
)
"""Whose password it is: "of the HMI", "du compte admin"."""
_SIGN = r"""["'*]{0,2}[ \t\xa0]{0,9}(?:=>|->|:=|[:=]=?|\u2192|[-\u2013\u2014](?=\s))\s{0,9}"""
_VERB = (
    r"[ ](?:(?:(?:is|was|has[ ]been|a[ ][eé]t[eé]|est)[ ])?(?:now[ ])?"
    r"(?:(?:changed|set|reset|updated)(?:[ ]back)?[ ]to|(?:chang|modifi|remplac|r[eé]initialis)\w+[ ]"
    r"(?:en|par|pour|[aà]))|is|was|are|remains|becomes|will[ ]be|to|est|c['\u2019 ]?est|[eé]tait|sera"
    r"|reste|devient)(?:[ ](?:now|still|just|maintenant|toujours|d[eé]sormais))?[ ]?:?\s{1,9}"
)
_VALUE = (
    r"""(?P<value>\[secret\]|"[^"\n]{1,200}"|'[^\n]{1,200}?'(?!\w)|`[^`\n]{1,200}`"""
    r"""|\xab[^\xbb\n]{1,200}\xbb|\u201c[^\u201d\n]{1,200}\u201d|\S+?(?=[.,;]?(?:\s|$)))"""
)
_COMMON_WORDS = frozenset(
    """a an the my our your his her their its this that these those it not no now still also again
    and or but so if as at by for from in into of on to with under over is was are be been being
    has have had will what where which who same different new old wrong right correct incorrect
    invalid valid expired expiring expires due changed change reset set updated lost forgotten
    unknown missing empty blank locked blocked refused rejected accepted required needed
    necessary asked stored kept written saved sent shared known given too very only just ok okay
    fine good bad weak strong working broken default unchanged case-sensitive protection prompt
    policy manager field box dialog screen problem issue error expiry recovery please today
    yesterday myself first here there anymore
    file log login unlock open access get use enter start stop restart
    le la les l un une des du de ce cet cette celui mon ton son notre votre leur et ou mais dans
    sur sous au aux avec pour par chez pas plus trop toujours encore déjà deja bon bien mauvais
    faux erroné errone invalide expiré expire périmé perime changé modifié modifie réinitialisé
    oublié oublie perdu inconnu vide bloqué bloque refusé refuse accepté requis demandé demande
    nécessaire necessaire noté note écrit ecrit stocké identique obligatoire habituel en à
    est""".split()  # noqa: SIM905
)
_MAY_HOLD_ONE = re.compile(
    rf"(?i){_PASSWORD}|{_OTHER_SECRET}|{_PIN}|pass\b|://|bearer|authorization|log(?:ged)?[ -]?(?:in|on)"
)
_TIME_OR_COUNT = re.compile(r"\d{1,3}|\d\d?[:h]\d\d(?::\d\d)?|\d{4}-\d\d-\d\d")


def _is_anything(_value: str) -> bool:
    return True


def _is_uncommon(value: str) -> bool:
    word = re.split("['\u2019]", value.casefold().rstrip("?!):"))[0]
    return value[0] in "'\"" or (bool(word) and word not in _COMMON_WORDS)


def _looks_secret(value: str) -> bool:
    """It is quoted, or holds a digit, a symbol or a capital where a word would have none."""
    word = value.strip("()").rstrip("?:")
    if len(word) < 4 or _TIME_OR_COUNT.fullmatch(word):
        return False
    return bool(re.search(r"""[\d_@#$%&*+=~^]|^["'`\xab\u201c]|[a-z][A-Z]|!.""", word))


def _rule(pattern: str, is_secret: _Test) -> tuple[str, _Test]:
    """Pairs a pattern that has a group `value` with the test that this value must pass."""
    return f"(?i){pattern}", is_secret


_RULES = (
    # In an address or a header: https://user:VALUE@host, "Bearer VALUE".
    _rule(r"://[^\s/:@]{1,100}:(?P<value>[^\s/]{1,200})(?=@)", _is_anything),
    _rule(rf"\b(?:bearer|authorization:[ ]basic)[ ]{_VALUE}", _is_uncommon),
    # A pass phrase has several words, so it runs to the next comma, full stop or line.
    _rule(
        rf"(?:pass[ _-]?phrase|phrase de passe)(?:{_SIGN}|{_VERB})"
        r"(?P<value>[^\n,;]+?(?=[,;\n]|\.\s|\.?$))",
        _is_anything,
    ),
    # With a sign: "password=VALUE", "DB_PASSWORD: VALUE", "mot de passe du pupitre : VALUE".
    _rule(rf"(?:{_PASSWORD}|{_OTHER_SECRET})(?:_\w{{1,20}}|\d)?{_SIGN}{_VALUE}", _is_anything),
    _rule(rf"(?<![a-z])pass[ ]?=[ ]?{_VALUE}", _is_anything),
    _rule(rf"--(?:password|passwd|pass|token)[ ]{_VALUE}", _is_anything),
    _rule(rf"{_PASSWORD}{_OWNER}{_SIGN}{_VALUE}", _is_uncommon),
    # In a sentence: "the password of the HMI is VALUE", "changed the password to VALUE".
    _rule(rf"{_PASSWORD}{_OWNER}(?![ ]to[ ]){_VERB}{_VALUE}", _is_uncommon),
    _rule(
        rf"\b(?:chang\w+|set|reset|updated?)[ ](?:\S+[ ]){{0,3}}"
        rf"{_PASSWORD}{_OWNER}[ ](?:to|en|par)[ ]{_VALUE}",
        _is_uncommon,
    ),
    _rule(
        rf"\b(?:with|using|use|avec)[ ](?:the[ ]|le[ ])?{_PASSWORD}[ ]{_VALUE}",
        _is_uncommon,
    ),
    _rule(rf"(?:{_PASSWORD}|{_OTHER_SECRET}){_OWNER}{_VERB}{_VALUE}", _looks_secret),
    _rule(rf"{_PASSWORD}{_OWNER}[ ]from[ ]{_VALUE}(?=[ ]to[ ])", _is_uncommon),
    _rule(rf"{_PASSWORD}{_OWNER}[ ]from[ ]\[secret\][ ]to[ ]{_VALUE}", _is_uncommon),
    # With nothing between: "password hunter2", "user admin pass hunter2", "mdp admin hunter2".
    _rule(rf"(?:{_PASSWORD}|{_OTHER_SECRET}),?\s{{1,9}}{_VALUE}", _looks_secret),
    _rule(rf"{_PASSWORD}[ ](?P<value>[a-z]{{4,}})(?<!ed)(?<!ing)(?<!s)(?=[,.;]|$)", _is_uncommon),
    _rule(rf"{_PASSWORD}[ ](?:admin|root|operator|op[eé]rateur|expert)[ ]{_VALUE}", _looks_secret),
    _rule(
        rf"\b(?:user(?:name)?|login|utilisateur)\b(?:[ :=,/]+[^\s:=,/]+){{1,2}}?[ ,;/]+pass[ :]+{_VALUE}",
        _is_uncommon,
    ),
    _rule(
        rf"\b(?:log(?:ged)?[ -]?(?:in|on)(?:[ ](?:as|with))?|credentials|identifiants|{_PASSWORD})"
        rf"[ :]+[\w.-]{{1,40}}[ ]?/[ ]?{_VALUE}",
        _looks_secret,
    ),
    # Before its name: "hunter2 is the password", "use hunter2 as the password".
    _rule(
        r"(?<!\S)(?P<value>\S{4,100})[ ](?:is|as|est|comme)[ ]"
        rf"(?:(?:the|my|our|new|le|nouveau)[ ]){{0,2}}{_PASSWORD}(?![ -]protect)",
        _looks_secret,
    ),
    # A PIN has at least four digits, which tells it from a connector's pin.
    _rule(rf"{_PIN}{_OWNER}(?:{_SIGN}|{_VERB}|[ ])(?P<value>\d{{4,}}\w*)", _is_anything),
)


def without_passwords(text: str) -> str:
    """Returns the text with `[secret]` in place of each secret. A second call changes nothing."""
    if not _MAY_HOLD_ONE.search(text):
        return text  # Most texts end here, so most runs never compile the rules.
    for pattern, is_secret in _RULES:
        pieces, copied = [], 0
        for match in re.finditer(pattern, text):
            start, end = match.span("value")
            if is_secret(match["value"]):
                pieces += [text[copied:start], REMOVED]
                copied = end
        text = "".join([*pieces, text[copied:]])
    return text
