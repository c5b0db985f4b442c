"""The typing slips that are read as words of danger, and the words that are no such slips."""

from unicos_assistant.domain.danger_words import listed

SPELLINGS = {
    "fire": "fier frie fiire firre fyre fure fite fir fiee firr onfire",
    "smoke": "smok smke somke smoek msoke smoak smokey smokr",
    "gas": "gass",
    "leak": "leek laek leka lek",
    "hurt": "hurted hrut hert",
    "help": "hlep halp hepl",
    "feu": "feux fue",
    "fumee": "fummee fumme",
    "blesse": "blese blesser blece",
}
"""Slips that the rule for longer words does not catch, or would take for another word."""

OFTEN_MISTYPED = tuple(
    listed(
        """
        smoking, flames, burning, explosion, exploded, unconscious, injured, injury, bleeding,
        breathing, breathe, collapsed, trapped, fainted, electrocuted, electric, ambulance,
        emergency, flooded, flooding, radiation, oxygen, ammonia, chlorine, nitrogen, helium,
        hydrogen, leaking, someone, somebody, colleague, technician, contractor, evacuate,
        evacuation, chemical, seizure, choking, suffocating, unresponsive, incendie, flammes,
        inconscient, evanoui, blessure, electrocute, electrise, secours, pompiers, urgence,
        inondation, inonde, oxygene, malaise, coince, enferme, explose, collegue, technicien,
        respire, saigne, brulure
        """
    )
)
"""A word that is one slip away from one of these is read as that word."""

NOT_SLIPS = frozenset(
    """frames flakes flares flamed flame flamme flamer smocking soaking stoking burying burping
    burring exploited explored explode explodes insured injure inured injuries blending breeding
    bleeping breaching breath breaths breathed collapse collapses tripped tapped trapper tramped trappe
    trappes fainter floored flooring leading leaning leaving leaping leasing electronic emergence
    contactor contactors contacter contract contracts contracted contraction constructor chloride
    chlorite evaluate evaluation chocking secure secures recours pompier urgency technical innovation
    expose signe soigne saigner exploser coincer respirer enfermer""".split()  # noqa: SIM905
)
"""Real words that lie one slip away from a word of `OFTEN_MISTYPED`."""
