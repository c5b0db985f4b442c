"""The phrases that hold a word of danger and report none, such as "smoke detector"."""

from unicos_assistant.domain.danger_words import (
    ALARM,
    BODY_PART,
    DETECTOR,
    LINK,
    PERSON,
    QUANTITY,
    any_of,
    listed,
)

_EQUIPMENT = any_of(
    rf"""
    {ALARM}, {DETECTOR}, dampers?, doors?, drills?, exercises?, tests?, testing, training,
    extinguishers?, hoses?, hydrants?, pumps?(?! room), panels?, systems?, suppression,
    protection, safety, fighting, walls?, extraction, extractors?, vents?, fans?, curtains?,
    barriers?, permits?, ratings?, rated, proof, resistant, retardant, procedures?, plans?,
    polic(?:y|ies), rules?, instructions?, checklists?, regulations?, interlocks?, signals?,
    inputs?, bits?, flags?, thresholds?, limits?, setpoints?, dpes?, datapoints?, widgets?,
    symbols?, icons?, logic, matrix, class(?:es|ification)?, risks?, hazards?, assessments?,
    prevention, reports?, forms?, statistics, history, records?, exits?, routes?, modes?,
    scenarios?, simulations?, signs?, checks?, rates?, calibration, maintenance, wardens?, plc,
    arrest[eo]rs?, loops?, heads?, lamps?, lights?, box, contacts?, relays?, modes?, definition,
    emoji, scanners?, kits?, course, awareness, means?, stands? for, certificates?, zones? list,
    control panel
    """
)
_HAZARD_NOUN = any_of(
    """
    fire, smoke, flame, odh, flood, flooding, explosion, blast, evacuation, injury, accident,
    leak, leakage, spill, release, shock, arc flash, cpr, exposure, deficiency, burn, oxygen, o2
    """
)
_FRENCH_EQUIPMENT = any_of(
    rf"""
    {ALARM}, {DETECTOR}, exercices?, essais?, tests?, centrales?, systemes?, reseau, pompes?,
    portes?, clapets?, consignes?, procedures?, plans?, permis, risques?, securite, protection,
    formation, extraction, extracteurs?, seuils?, mode, picto, icone, symbole, voyant,
    asservissement, tetes?, borne, poteau, coupe, pare, anti, recherche, taux, rapport,
    declaration, bit, signal, voies?, issues?, lutte contre
    """
)
_DATA = any_of(
    """
    alarms?, alerts?, events?, messages?, warnings?, errors?, notifications?, logs?, data,
    emails?, requests?, packets?, network, screen, list, archive, inbox, evaporator, condenser,
    suction, column, alarmes?, evenements?, erreurs?, ecran
    """
)
HARMLESS = listed(
    rf"""
    (?<!is on )(?<!are on )(?<!tag on )(?<!caught ){_HAZARD_NOUN} (?:and (?:gas|smoke) )?{_EQUIPMENT},
    {_FRENCH_EQUIPMENT} (?:de |d |des |a |l )?(?:feu|incendie|fumees?|flammes?|odh|evacuation|
        explosion|inondation|anoxie|fuites?(?: d \w+| de \w+)?),
    (?:leak|leakage) (?:test|check)\w*,
    (?:did|does|do|will|would|should|can|could|must|may|might)
        (?:not )?(?:it|they|that|this|tag|(?:the|this|that|an?|my|any) \w+)
        (?:\w+ )?(?:\w+ )?(?:\w+ )?(?<!the )(?<!a )(?<!on )(?<!of )(?<!be )(?<!catch )
        (?<!caught )(?<!is )(?<!start )(?<!stop )(?<!big )(?<!real )fire(?! (?:in|near|spread\w*) ),
    (?:did|does|do|will|would|should|must) (?:not |never )?fire,
    (?<!due )(?<!next )(?<!close )to fire,
    fires? (?:up|off|twice|every|when|whenever|too|on (?:every|each|a|the rising)),
    (?:interlocks?|alarms?|callbacks?|triggers?|timers?|events?|scripts?|kickers?|rules?|it|that|
        which|they) (?:\w+ )?fires,
    (?:interlocks|callbacks|triggers|timers|events|kickers|(?:made|makes?) (?:the )?\w+) fire,
    fire (?:the|an?) (?:\w+ )?(?:event|trigger|callback|kicker|script|interlock|laser|pulse|shot),
    fire (?:and forget|water), (?:sure|rapid|friendly) fire,
    smoking (?:gun|area|break|room|policy), (?:a |for a )smoke break, for a smoke,
    (?:no|non) smoking, flame graphs?,
    fire (?:brigade|department|service) (?:\w+ )?(?:visit|inspect|test|exercise)\w*,
    (?:pilot|burner|boiler) flame, flame (?:failure|out|loss|supervision),
    (?:loss of|defaut(?: de)?|perte de|presence) flamme?,
    burning (?:question|through|too much|more|cpu|money|time|hours|fuel|in$),
    (?:burner|boiler) (?:is )?(?:not )?(?:burning|alight),
    feu (?:vert|rouge|orange|clignotant|tricolore|de signalisation|de cheminee|d artifice|doux),
    arreter de fumer, blood (?:pressure|test|type|sugar), trapped key, (?:as|in|en) (?:a )?flood,
    or a victim, (?:temperature|analyse|debit) des fumees, fumes? (?:hood|cupboard|extract\w*),
    {QUANTITY} (?:a|ont|est) (?:brule|crame)n?t?, brule (?:une|les) etapes?,
    blast (?:chiller|freezer|gate), (?:full|sand|air|shot) blast,
    exploded (?:view|diagram|drawing),
    (?:{_DATA}|count|number|size|usage|memory|nombre|consommation|budget) ... (?:explod\w+|
        explose\w*|blew up|blown up|explosion),
    explosion (?:of|d|de|du|des) (?:the )?(?:{_DATA}|nombre),
    blow up (?:the|this) (?:picture|image|trend|plot),
    (?:{_DATA}|last|latest|first|this|that) flood(?:s|ed|ing)?,
    {_DATA} (?:\w+ )?(?:is|are|was|were|keeps?|got|gets) flood(?:ed|ing),
    flood(?:s|ed|ing)? (?:(?:of|with|by|the|my|our|us|me|in|so|many|new|these|number) )*{_DATA},
    flood ?lights?,
    (?:traitement|epuration|lavage|analyse|analyseur|temperature|debit) (?:des|de) fumees,
    (?:alarms?|events?) ... (?:in|during|of) the flood,
    (?:the|a) flood (?:at number|start\w*|beg[ai]n|of),
    (?:start\w*|caused|triggered|began|first in|during|summari[sz]e) the flood$,
    inond\w+ (?:d |de |par les |par des |l |le )?{_DATA},
    (?<!at the )(?<!near the )(?<!by the )(?<!on the )(?<!to the )(?<!ing the )(?<!under the )
        (?<!near )(?<!at )(?<!by )(?<!on )(?<!de la )(?<!du ){QUANTITY}
        (?:(?:on|in|at|of|de|du|dans) (?:\w+ )?\w+ )?(?:(?:has|have|had|is|was|are|just|got|gets?|
        suddenly|s est|est|a|se|being|keeps|still|completely) )*(?:collaps\w+|trapped|effondr\w+|
        ecroul\w+|piegee?s?|enfermee?s?),
    (?:trapped|collapsed|collapsing) (?:the )?{QUANTITY},
    (?:effondrement|ecroulement) (?:de la|du|de) {QUANTITY},
    with (?:his|her) {BODY_PART}, (?:in|off the top of|over) (?:his|her) head,
    (?:his|her) (?:eyes?|hands?) (?:on|full),
    (?:pressure|level|temperature|flow|pression|niveau|debit)
        (?:\w+ )?(?:fell|fallen|falls?|tombee?|chute) (?:in|dans) (?:the|la|le) \w+,
    (?:fell|fallen) (?:asleep|behind|back|for), slipped (?:up|my mind),
    tombee?s? (?:en panne|sur (?:la|le|une?|l) (?:doc|page|messagerie|repondeur|bug|probleme|erreur|
        defaut)\w*),
    bleed(?:ing|s) (?:off|down|air|valve|screw|procedure|(?:the|a|of|of the)
        (?:\w+ )?(?:air|pump|line|circuit|loop|pressure|radiators?|system|filter)|tag|pressure),
    (?:needs?|after|before|when|finished|air|{QUANTITY} is) bleeding,
    wound (?:up|down|rotor|back), (?:wire|spiral) wound,
    (?:would|will|does|could|can|might) (?:\w+ )?(?:\w+ )?(?:it|that|this|not) hurt,
    hurt (?:the|to|performance|anything|tag|our), victims? of, victimes? (?:de|d|du),
    (?:{QUANTITY}|bearing|shaft|chiller|engine) (?:is |was )?(?:choking|suffocating|seizure|
        not breathing),
    (?:thermal|pressure|hydraulic|mechanical) shock, (?:me sens|se sent) bien,
    (?<!pas )(?<!plus )(?:sens|sent|sentent) bien,
    evacuat\w+ (?:of )?(?:the |a )?(?:\w+ )?(?:vessel|cryostat|chamber|vacuum|line|pipe|circuit|
        tank|air|heat|cold ?box|jacket|volume|tag),
    (?:vessel|cryostat|chamber|line|pipe|jacket|volume) (?:\w+ )?(?:\w+ )?evacuat\w+,
    evacuation (?:time|point|pump),
    evacu\w+ (?:de |d |des |du )?(?:la |l |les |le )?(?:chaleur|eaux?|air|calories|condensats?|
        fumees?),
    emergency (?:stops?|off|shut\w*|buttons?|switch\w*|power|supply|generators?|diesel|light\w*|
        cooling|valves?|vent\w*|dump|drain|showers?|brakes?|trip|circuit|relay|maintenance|repair|
        meeting|patch|fix|response|{_EQUIPMENT}),
    (?<!numero d )(?<!appel d )(?<!services d )(?<!situation d )(?<!medecin d )(?<=[ ]d )urgence,
    en urgence, (?:sans|niveau d) urgence,
    (?:is|how) (?:\w+ )?(?:\w+ )?(?:\w+ )?(?<!the )(?:toxic|poisonous)$,
    (?:oxygen|o2) (?:{DETECTOR}|analy[sz]er|cell) (?:\w+ )?(?:battery|signal|flow|voltage) ... low,
    (?:dissolved|residual) (?:oxygen|o2) ... (?:low|dropp\w+|drops|falling|fell|low_percentage),
    {PERSON} {LINK}not (?:answer|respond)\w* (?:to )?(?:my|the|our|his|her)
        (?:e?mails?|questions?|tickets?|messages?)
    """
)
