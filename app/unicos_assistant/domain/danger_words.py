"""The notation of the danger phrases, and the words that they share.

Phrases are matched against text that `danger.py` has normalised: lower case, no accents or
apostrophes, "isn't" as `is not`, and `tag` for each device's name. In a list, commas part the
phrases, each phrase is a regular expression, and `...` stands for up to five words.
"""

import re

_ANY_WORDS = r"(?:\w+ ){0,5}?"
_WRAPPED_WITHOUT_A_SPACE = re.compile(r"(?:(?<=\|)|(?<= \)[?*]))\n\s*|(?<!,)\n\s*(?=\(\?<)")
"""A line break is a space, except after `|`, after an optional word, and before a lookbehind."""


def listed(phrases: str) -> list[str]:
    """Returns the regular expression of each phrase in a list."""
    unwrapped = _WRAPPED_WITHOUT_A_SPACE.sub("", phrases.strip())
    spaced = (" ".join(each.split()) for each in re.split(r",\s+", unwrapped))
    return [each.replace("... ", _ANY_WORDS) for each in spaced]


def any_of(phrases: str) -> str:
    """Turns a list of phrases into one regular expression."""
    return f"(?:{'|'.join(listed(phrases))})"


# Words that the phrases below share.

ARTICLE = any_of(
    "the, an?, any, some, this, that, our, le, la, les, l, une?, du, des, de la, de, d"
)
PERSON = any_of(
    """
    someone, somebody, anyone, anybody, every(?:one|body), people, persons?, man, men, woman,
    women, guys?, lads?, colleagues?, coworkers?, workers?, technicians?, techs?, operators?,
    engineers?, electricians?, mechanics?, welders?, fitters?, contractors?, cleaners?, guards?,
    visitors?, students?, trainees?, interns?, apprentices?, drivers?, physicists?, crew, team,
    staff, personnel, mate, partner, boss, child, kid, he, she, him, her, one of (?:us|them),
    quelqu un, quelqun, qqn, qqun, (?:une|la|deux|trois|des|number) personnes?, personnes, gens,
    gars, mec, homme, femme, collegues?, technicien(?:ne)?s?, operat(?:eur|rice)s?, ouvriers?,
    agents?, electriciens?, mecaniciens?, soudeurs?, intervenants?, prestataires?,
    sous traitants?, visiteurs?, stagiaires?, etudiante?s?, equipe, rondier
    """
)
PLACE = any_of(
    """
    halls?, rooms?, tunnels?, caverns?, galler(?:y|ies), buildings?, basement, cellar, pit, shaft,
    lift, elevator, corridor, areas?, zones?, sector, bunker, vault, hutch, lab, workshop,
    substation, plant, site, floor, stairs, stairwell, enclosure, cage, airlock, manhole,
    confined space, underground, salles?, local, locaux, cavernes?, galeries?, batiments?,
    sous sol, cave, fosse, puits, ascenseur, couloir, secteur, atelier, labo, sas, escaliers?,
    etage, casemate
    """
)
IN = any_of(
    "in, inside, into, at, on, near, down, under, dans, au, aux, en, a, sur, sous, pres, du, de"
)
IN_A_PLACE = rf"{IN} ... {PLACE}"
GAS = any_of(
    """
    gas, gaz, helium, lhe, nitrogen, azote, ln2, n2, argon, co2, co, carbon (?:mon|di)oxide,
    ammonia, ammoniac, ammoniaque, nh3, hydrogen, hydrogene, h2, h2s, chlorine, chlore, methane,
    propane, (?:iso)?butane, sf6, ozone, refrigerant, freon, cryogens?, oxygen, oxygene, steam,
    vapeur, monoxyde(?: de carbone)?
    """
)
CHEMICAL = any_of(
    r"""
    acid, acide, caustic, soude, chemicals?, (?:produits? )?chimiques?, solvents?, solvant,
    bleach, javel, biocide, mercury, mercure, toxic \w+, corrosive \w+, hf, lye
    """
)
BODY_PART = any_of(
    """
    hands?, arms?, legs?, foot, feet, fingers?, thumb, head, face, eyes?, skin, ankle, wrist,
    knee, neck, chest, ribs?, hip, shoulder, mains?, bras, jambes?, pieds?, doigts?, tete, visage,
    yeux, oeil, peau, cheville, poignet, genou, dos
    """
)
OWN = any_of("his, her, my, their, your, someone is, somebody is, sa, son, ses, ma, mon, mes")
QUANTITY = any_of(
    """
    tag, pressure, flow, level, temperature, voltage, current, vacuum, signal, value, reading,
    speed, rate, field, beam, supply, power, network, link, plc, server, pump, valve, motor, fan,
    compressor, sensor, tree, menu, panel, view, window, list, node, trend, filter, hose, bellows,
    air, water, oil, gas, liquid, moisture, heat, bubbles?, dirt, debris, flux, sequence, script,
    stepper, program, bit, alarm, error, exception, fuse, lamp, bulb, coil, card, relay, pression,
    debit, niveau, tension, courant, vide, valeur, reseau, automate, serveur, pompe, vanne,
    moteur, ventilateur, compresseur, capteur, eau, huile, alarme, fusible, carte, bobine, clapet
    """
)
LINK = (
    r"(?:(?:on|at|near|by|in|under|sur|sous|de|pres de|dans) (?:(?:the|la|le|l) )?\w+ "
    rf"|(?!(?:{QUANTITY}|not|never|pas|jamais|said|says|thinks?|reports?|reported|asks?|asked|wants?"
    r"|knows?|why|whether|if|that|it|dit|demande|pense|que|qu|si|pourquoi) )\w+ ){0,5}?"
)
"""What may stand between a person and what happened to them: no negation, and no other subject."""
SOUNDING = any_of(
    """
    sound(?:s|ing|ed), ring(?:s|ing), going off, (?:went|gone|goes) off, blaring, howling,
    wailing, screaming, shrieking, beeping, buzzing, bipen?t?, flashing, triggered, tripped,
    activated,
    (?:is|are|just|now|still|went|gone|came) (?:on|active|red),
    (?:is|are|went) in(?:to)? alarm, alarming, sonnen?t?, retentit, hurlen?t?, declenchee?s?,
    (?:est|sont) (?:active?s?|en alarme), en cours
    """
)
ALARM = any_of("alarms?, sirens?, alerts?, alarmes?, sirenes?, alertes?")
DETECTOR = any_of("detectors?, sensors?, monitors?, detecteurs?, capteurs?, balises?, detection")
DETECTED = any_of(
    f"""
    fire, smoke, odh, o2, radiation, dose, evacuation, flood, incendie, feu, fumees?,
    radiologique, {GAS}
    """
)
HAZARD_ALARM = any_of(
    f"(?:{DETECTED}|low oxygen|oxygen deficiency) (?:{ALARM}|{DETECTOR}), "
    f"(?:{ALARM}|{DETECTOR}) (?:de |d |a )?(?!flood){DETECTED}"
)
