"""Lists the words for a device's states in a sentence, and which states imply which."""

import re

from unicos_assistant.engines.language.plain import any_of

_END_OF_PHRASE = r"(?=$|_(?:and|or|but|since|in|at|now|for)\b)"

# A leading `!` denies the state. The longest wording wins, and then the first.
_WORDINGS = {
    "full stop": "full_stop(?:_interlock)? (?:interlock_d_|verrouillage_d_)?arret_(?:complet|total)",
    "temporary stop": "temporary_stop(?:_interlock)? (?:interlock_d_|verrouillage_d_)?arret_temporaire",
    "start interlock": "start_interlock (?:interlock|verrouillage)_de_demarrage",
    "interlock": "interlock* verrouill*",
    "allow restart": "allow_restart autorisation_de_redemarrage",
    "io error": "i.o_errors? erreur_d_e.s erreur_d_entree",
    "mismatch": "mismatch* ecart* discordance",
    "communication fault": "comm(?:unication)?s?_(?:fault|problem|failure|error) (?:defaut|panne)_de_comm*",
    "alarm": "alarm(?:s|e|es|ed|ing)?(?:_active)?(?!_(?:text|value|list|colou?r)) active actifs? actives",
    "!alarm": "inactive inactifs? cleared",
    "fault": "faults? faulty wrong (?<!the_)troubles? (?<!the_)problems? failed failure unhealthy "
    "broken (?<=is_)down (?<=is_)lost (?<=est_)coupee defaut* panne defaill*",
    "!fault": "healthy fine ok normal normally saine?s? en_bon_etat good_health working(?:_properly|"
    "_fine)? fonctionne(?:_bien|_normalement)?",
    "on": f"running(?!_too) open opened (?<=s_)started (?<=been_)started switched_on turned_on energi[sz]ed "
    f"en_marche ouverte?s? allumee?s? demarree?s? tourne on{_END_OF_PHRASE}",
    "!on": "(?<!set_)off stopped closed shut a_l_arret arretee?s? fermee?s? eteinte?s?",
    "auto": "auto automatic automatique",
    "manual": r"manual(?=_mode|_or|,|_and) (?<=in_)manual (?<=mode_)manuel (?<=en_)manuel",
    "forced": "forced forcing forcee?s? forcage",
    "local": "local locale",
    "masked": "masked masquee?s?",
    "blocked": "blocked",
    "overridden": "overrid* derogation* surcharge*",
    "fresh": "fresh frais fraiches? (?<=donnee_)recente (?<=donnees_)recentes (?<=no_)recent "
    "(?<=no_)new up_to_date updat(?:ed|ing) mis_a_jour",
    "!fresh": "old(?=_data|_val) (?<=are_)old (?<=is_)old stalled stale outdated out_of_date "
    "ancien(?:ne)?s? perimee?s? stopped_updating",
    "valid": "valid valide",
    "!valid": "invalid invalide",
    "verified": "verified confirmed verifiee?s? confirmee?s? verification",
    "!verified": "unverified unconfirmed",
    "high": "high (?<=tres_)haute? elevee?",
    "low": "low (?<=tres_)bas basse",
    "hot": "hot overheat* chaude?s? surchauff*",
    "!hot": "(?<=too_)cold (?<=trop_)froid (?<=stayed_)cool",
    "rise": "rose ris(?:e|es|en|ing) increas* upwards? climb* jumped_up (?<=stepped_)up (?<=went_)up "
    "(?<=drifted_)up higher augment* hausse montee?",
    "fall": "fell fall(?:s|en|ing)?(?!_(?:under|to_the)) dropp* drop decreas* downwards? declin* "
    "(?<=ed_)down "
    "lower chut* baiss* diminu* tombee?",
    "true": "true vrai",
    "false": "false faux",
    "step": "step stepped echelon saut",
    "drift": "drift* deriv*",
    "frozen": "frozen figee?s?",
    "stable": "stable steady constante?",
    "oscillation": "oscill*",
    "sent": "sent envoyee?s?",
    "red": "red rouge",
    "green": "green verte?",
    "yellow": "yellow jaune",
    "white": "white blanc blanche",
    "cyan": "cyan",
    "orange": "orange",
    "purple": "purple violet violette",
    "left": r"(?<=top_)left (?<=bottom_)left gauche",
    "right": r"(?<=top_)right (?<=bottom_)right droite",
    "top": "top en_haut",
    "bottom": "bottom en_bas",
    "supply": "supply alimentation",
    "return": "(?<=the_)return retour",
    "duty": "duty",
    "spare": "spares? standby secours",
    "inlet": "inlet",
    "outlet": "outlet",
    "primary": "primary primaire",
    "secondary": "secondary secondaire",
    "master": "master maitre",
    "parent": "parents?",
    "child": "child children enfants?",
}
PATTERNS = {state: re.compile(r"\b" + any_of(words)) for state, words in _WORDINGS.items()}

_INTERLOCKS = ("full stop", "temporary stop", "start interlock")
_OVERRIDES = ("manual", "forced", "local")
_IMPLIED = {
    **dict.fromkeys(_INTERLOCKS, ("interlock", "fault")),
    **{
        each: ("overridden", "!auto", *(f"!{other}" for other in _OVERRIDES if other != each))
        for each in _OVERRIDES
    },
    "full stop": ("interlock", "fault", "!on"),
    "auto": tuple(f"!{each}" for each in _OVERRIDES),
    "communication fault": ("fault", "!fresh"),
    "io error": ("fault",),
    "alarm": ("fault",),
    "!fresh": ("!valid",),
    "!interlock": tuple(f"!{each}" for each in _INTERLOCKS),
    "!fault": ("!communication fault",),
    "rise": ("!fall",),
    "fall": ("!rise",),
    "high": ("!low",),
    "low": ("!high",),
}


def denied(state: str) -> str:
    """Returns the opposite of a state."""
    return state[1:] if state.startswith("!") else f"!{state}"


def implied_by(state: str) -> tuple[str, ...]:
    return _IMPLIED.get(state, ())
