"""Lists the words with which a step begins, in English and French."""

import re
from enum import Enum

from unicos_assistant.engines.language.plain import any_of


class Verb(Enum):
    """A kind of action. Its value is the pattern of the words for it."""

    READ = any_of(
        """reads? reading measures? measuring gets? checks? checking watching monitoring
        record(?:s|ing)?(?!_(?:the_)?(?:results?|it|that|in|to)\\b)
        lis lit lire lisant mesurer? mesurant relever?"""
    )
    SET = any_of(
        """sets? setting puts? changes? adjusts? moves? (?:in|de)creases? raises? lowers? reduces?
        mets? mettre regler? augmenter? baisser?"""
    )
    ZERO = any_of("zero(?:es|s)?")
    RAMP = any_of("ramps? ramping brings? drives? ramper? monter? descendre descends?")
    CYCLE = any_of("cycles? cycling cycler degauss(?:es)? demagneti[sz]er?")
    SCAN = any_of("scans? scanning sweeps? balayer? scanner?")
    WAIT = any_of("waits? waiting pauses? sleeps? attends? attendre")
    LOG = any_of(
        """logs? logging posts? posting records? notes? writes? reports? saves?
        consigner? publier? ecri[st] enregistrer?"""
    )
    ASK = any_of("asks? notif(?:y|ies) tells? informs? demander? previens")
    START = any_of("opens? starts? ouvre ouvrir demarrer? allumer?")
    STOP = any_of("closes? stops? shuts? fermer? arreter? eteins eteindre")
    SWITCH = any_of("turns? switch(?:es)?")
    USE = any_of("runs? executes? lancer?")


ANY_VERB = f"(?:{'|'.join(verb.value for verb in Verb)})"
CONDITION = any_of(
    """if unless except but apart_from other_than not never without don.?t repeat every_\\d+
    si sauf sans ne jamais"""
)


def verb_of(folded: str) -> Verb | None:
    return next((verb for verb in Verb if re.match(verb.value, folded)), None)
