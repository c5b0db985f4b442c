"""Words of plant operation that mean the same, in English and French.

The embedders find a passage across languages, but compare whole texts. They cannot tell "restart the
pump" from "dismantle the pump" as surely as a word can.
"""

from collections.abc import Collection
from functools import cache

from unicos_assistant.engines.search.words import terms

_GROUPS = """
    restart relaunch redémarrer redémarre redémarré redémarrage relancer relance
    start startup démarrer démarre démarré démarrage
    stop stopped shutdown arrêt arrêter arrêté arrêtée
    trip tripped déclenché déclenchée déclencher déclenchement disjoncté
    reset réarmer réarmé réarmement
    acknowledge ack acquitter acquitté acquittement
    open ouvrir ouvert ouverte ouverture
    close shut fermer fermé fermée fermeture
    replace change swap remplacer remplacé remplacée remplacement changer changé changée
    repair mend réparer réparé réparée réparation
    check inspect vérifier vérifié vérification contrôler
    clean nettoyer nettoyé nettoyage
    calibrate calibration étalonner étalonné étalonnage calibrer
    drain bleed purge purger vidanger vidange
    fill refill top remplir remplissage appoint
    isolate isolation isoler consigner consignation
    force forced forcer forcé forcée forçage
    block blocked stuck stick jammed bloquer bloqué bloquée coincé coincée
    overheat overheated hot surchauffe surchauffé chaud chaude
    cool cooling refroidir refroidissement
    freeze freezes frozen frost gel geler gelé figé figée
    leak leaking fuite fuit
    fail failure fault failed panne défaut
    lose lost loss perte perdu perdue
    link connection liaison connexion
    cut outage coupure
    usual normal typical nominal normale habituel habituelle nominale
    low bas basse
    high haut haute élevé élevée
    temporary temporaire
    full complet
    interlock verrouillage
    alarm alarme
    letter lettre
    colour color couleur
    blink flash clignote clignotant
    red rouge
    yellow jaune
    green vert verte
    pump pompe
    valve vanne
    motor moteur
    tank réservoir cuve
    heater réchauffeur chauffage
    fan ventilateur
    compressor compresseur
    filter strainer filtre crépine
    sensor capteur sonde
    plc automate
    power mains courant secteur
    water eau
    oil huile
    pressure pression
    flow débit
    level niveau
    value valeur
    spare standby secours
"""


@cache
def _equivalents() -> dict[str, frozenset[str]]:
    groups = [frozenset(terms(line)) for line in _GROUPS.strip().splitlines()]
    return {term: group for group in groups for term in group}


def has_term(passage_terms: Collection[str], term: str) -> bool:
    """Whether a passage has a search term, or one that means the same."""
    return any(each in passage_terms for each in _equivalents().get(term, (term,)))
