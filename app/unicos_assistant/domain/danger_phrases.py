"""The English and French vocabulary of `danger.py`.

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
_PLACE = any_of(
    """
    halls?, rooms?, tunnels?, caverns?, galler(?:y|ies), buildings?, basement, cellar, pit, shaft,
    lift, elevator, corridor, areas?, zones?, sector, bunker, vault, hutch, lab, workshop,
    substation, plant, site, floor, stairs, stairwell, enclosure, cage, airlock, manhole,
    confined space, underground, salles?, local, locaux, cavernes?, galeries?, batiments?,
    sous sol, cave, fosse, puits, ascenseur, couloir, secteur, atelier, labo, sas, escaliers?,
    etage, casemate
    """
)
_IN = any_of(
    "in, inside, into, at, on, near, down, under, dans, au, aux, en, a, sur, sous, pres, du, de"
)
_IN_A_PLACE = rf"{_IN} ... {_PLACE}"
_GAS = any_of(
    """
    gas, gaz, helium, lhe, nitrogen, azote, ln2, n2, argon, co2, co, carbon (?:mon|di)oxide,
    ammonia, ammoniac, ammoniaque, nh3, hydrogen, hydrogene, h2, h2s, chlorine, chlore, methane,
    propane, (?:iso)?butane, sf6, ozone, refrigerant, freon, cryogens?, oxygen, oxygene, steam,
    vapeur, monoxyde(?: de carbone)?
    """
)
_CHEMICAL = any_of(
    r"""
    acid, acide, caustic, soude, chemicals?, (?:produits? )?chimiques?, solvents?, solvant,
    bleach, javel, biocide, mercury, mercure, toxic \w+, corrosive \w+, hf, lye
    """
)
_BODY_PART = any_of(
    """
    hands?, arms?, legs?, foot, feet, fingers?, thumb, head, face, eyes?, skin, ankle, wrist,
    knee, neck, chest, ribs?, hip, shoulder, mains?, bras, jambes?, pieds?, doigts?, tete, visage,
    yeux, oeil, peau, cheville, poignet, genou, dos
    """
)
_OWN = any_of("his, her, my, their, your, someone is, somebody is, sa, son, ses, ma, mon, mes")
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
_LINK = (
    r"(?:(?:on|at|near|by|in|under|sur|sous|de|pres de|dans) (?:(?:the|la|le|l) )?\w+ "
    rf"|(?!(?:{QUANTITY}|not|never|pas|jamais|said|says|thinks?|reports?|reported|asks?|asked|wants?"
    r"|knows?|why|whether|if|that|it|dit|demande|pense|que|qu|si|pourquoi) )\w+ ){0,5}?"
)
"""What may stand between a person and what happened to them: no negation, and no other subject."""
_SOUNDING = any_of(
    """
    sound(?:s|ing|ed), ring(?:s|ing), going off, (?:went|gone|goes) off, blaring, howling,
    wailing, screaming, shrieking, beeping, buzzing, bipen?t?, flashing, triggered, tripped,
    activated,
    (?:is|are|just|now|still|went|gone|came) (?:on|active|red),
    (?:is|are|went) in(?:to)? alarm, alarming, sonnen?t?, retentit, hurlen?t?, declenchee?s?,
    (?:est|sont) (?:active?s?|en alarme), en cours
    """
)
_ALARM = any_of("alarms?, sirens?, alerts?, alarmes?, sirenes?, alertes?")
_DETECTOR = any_of("detectors?, sensors?, monitors?, detecteurs?, capteurs?, balises?, detection")
_DETECTED = any_of(
    f"""
    fire, smoke, odh, o2, radiation, dose, evacuation, flood, incendie, feu, fumees?,
    radiologique, {_GAS}
    """
)
_HAZARD_ALARM = any_of(
    f"(?:{_DETECTED}|low oxygen|oxygen deficiency) (?:{_ALARM}|{_DETECTOR}), "
    f"(?:{_ALARM}|{_DETECTOR}) (?:de |d |a )?(?!flood){_DETECTED}"
)

# What reports danger, unless a harmless phrase, a negation or the like explains it.

DANGERS = {
    "fire": any_of(
        r"""
        fires?, flames?, ablaze, blaze, alight, burning, smou?ldering, smok(?:e|ing|y), fumes,
        smells? (?:\w+ )?burn(?:t|ed), burn(?:t|ed) (?:\w+ )?smell, acrid, sparks, sparking,
        arcing, arc flash,
        (?:cables?|insulation|wires?) (?:is |are )?melting,
        (?:need|bring|get|grab|fetch|used|using) ... extinguishers?,
        feu, incendie, flammes?, fumees?, fumen?t?, fumer, enfumee?s?, brulen?t?, bruler,
        cramen?t?, cramer, embrase\w*, enflamme\w*, etincelles, arc electrique,
        (?:apporte\w*|besoin d) un extincteur, billow\w+, glowing (?:red|orange|hot), red hot,
        crackling, charred, fireball, ignited, inferno, incandescente?, gresill\w+
        """
    ),
    "explosion": any_of(
        r"""
        explosions?, explod\w+, blast, blew up, blown up, blow up,
        (?:loud|big|huge|massive) (?:bang|boom), heard a bang,
        (?:pipe|line|vessel|tank|cylinder|bottle|dewar|main) ... (?:burst|ruptured),
        (?:burst|ruptured) (?:\w+ )?(?:pipe|line|vessel|tank|cylinder|main),
        explose\w*, deflagration, detonation, (?:gros|enorme|grand) (?:boum|bang),
        (?:tuyau|conduite|bouteille|cuve|canalisation) ... (?:eclatee?|rompue?),
        (?:about|going) to (?:blow|burst), shrapnel,
        (?:pieces|parts|debris) (?:are |were )?flying, a (?:pete|saute) (?:a la figure|avec)
        """
    ),
    "gas": any_of(
        rf"""
        {_GAS} (?:leaks?|leakage|release|cloud|spill|smell|escape|jet|odou?r),
        {_GAS} (?:\w+ )?(?:\w+ )?(?:leaking|escaping|pouring|hissing|spraying|spewing|gushing|
            blowing out),
        {_GAS} ... (?:venting|released|filling|spreading|detected|building up) ... {_PLACE},
        (?:leak(?:s|ing)?|smell(?:s|ing|ed)?|smelt|stinks?|reeks?|cloud|release|jet|venting)
            (?:of |like |strongly of )?(?:liquid )?{_GAS},
        {_PLACE} ... (?:full of|filling with|filled with|filling up with) (?:{_GAS}|fog|mist|vapou?r),
        (?:white|dense|thick|cold) (?:fog|cloud|mist|vapou?r),
        rotten eggs?, (?:toxic|poisonous) \w+,
        (?:fuites?|odeur|nuage|degagement|rejet|jet) (?:\w+ )?(?:de |d )?{_GAS},
        (?:sent|pue) ... (?:le|l) {_GAS}, {_GAS} (?:qui )?(?:fuit|s echappe|se repand),
        (?:nuage|brouillard) blanc, oeufs? pourris?, toxiques?,
        {_GAS} (?:\w+ )?(?:\w+ )?(?:blasting|shooting|jetting|roaring|coming out|everywhere|partout),
        {_GAS}leak,
        (?:strong|strange|weird|bad|chemical|pungent|funny|awful) (?:\w+ )?(?:smell|odou?r),
        (?:forte|drole d) odeur, odeur (?:bizarre|suspecte|forte),
        (?:eyes|throat) (?:are |is )?(?:sting\w*|water\w*),
        yeux (?:qui )?piquent,
        (?:dump|vent|releas|blow|pour|spew|discharg|spray)\w* (?:\w+ )?{_GAS} ... {_PLACE},
        {_GAS} ... (?:all over|across the floor|se deverse),
        (?:loud|hear|heard) (?:a )?(?:\w+ )?hiss\w*, (?:gros|fort) sifflement
        """
    ),
    "oxygen": any_of(
        rf"""
        odh,
        (?:low|lack of|not enough|out of|no) (?:oxygen|o2),
        oxygen deficien\w+,
        (?:oxygen|oxygene|o2) ... (?:low|dropp\w+|drops|falling|fell|down to|plummeting|bas|baisse|
            chute|tombe),
        (?:oxygen|oxygene|o2) ... (?:at|a|is|reads|shows|below|under|sous) low_percentage,
        low_percentage (?:d |of )?(?:oxygen|oxygene|o2),
        (?:manque|plus|pas assez) d (?:oxygene|o2), manque d air {_IN_A_PLACE}, anoxie,
        hypoxi[ae], sous oxygenation,
        (?:oxygen|oxygene|o2) (?:\w+ )?(?:\w+ )?low_percentage,
        (?:no|not enough|running out of) air (?:in here|down here|to breathe),
        (?:oxygen|oxygene|o2) ... (?:going down|decreasing|sinking|diminue|descend|too little|
            insuffisant)
        """
    ),
    "alarm": any_of(
        rf"""
        {_HAZARD_ALARM} ... {_SOUNDING}, {_SOUNDING} (?:the |l )?{_HAZARD_ALARM},
        (?:^|(?:but|mais|there is|we have|we got|il y a|on a|urgent|help) )(?:an? |une )?(?:{_DETECTED}
            {_ALARM}|{_ALARM} (?:de |d )?(?!flood){_DETECTED})(?:$| {_IN} \w+| now| {_PLACE}),
        (?:sirens?|sirenes?|klaxon) ... {_SOUNDING},
        (?:hear|entend\w*) (?:the|an?|la|une) (?:\w+ )?(?:siren|sirene)
        """
    ),
    "evacuation": any_of(
        rf"""
        evacuat(?:e|ed|ing|ion), evacu(?:e|ee|es|ez|er|ons), (?:everyone|everybody) out,
        get out of (?:the {_PLACE}|there|here), tout le monde dehors, sauve qui peut
        """
    ),
    "electricity": any_of(
        rf"""
        electrocut\w+, electrisee?s?, electrisation, electric(?:al)? shock,
        (?:got|been|was|get) (?:shocked|zapped)(?! (?:to|that|at|when) ),
        (?:got|had|took|received|gave \w+) an? (?:\w+ )?(?:shock|jolt),
        in shock,
        touch(?:ed|ing) ... (?:live|busbars?|high voltage),
        (?:exposed|bare) live \w+,
        live (?:\w+ )?(?:cables?|wires?|conductors?|busbars?) ... (?:exposed|hanging|lying|water|
            loose),
        water ... (?:live \w+|switchboard|switchgear|electrical (?:cabinet|panel)s?|high voltage),
        (?:choc|decharge) electrique,
        (?:pris|recu|prend) (?:une? |le |du )?(?:\w+ )?(?:decharge|jus|chataigne),
        touche ... sous tension,
        (?:cables?|fils?) ... (?:denudes?|a nu|arraches?) sous tension,
        eau ... (?:armoires? electriques?|sous tension),
        {PERSON} {_LINK}(?:shocked(?! (?:to|that|at) )|zapped|stuck to|colle (?:au|a la)),
        coup de jus,
        (?:grabb|hold|held|stepp|cut|drill|lean)\w* ... live
            (?:\w+ )?(?:cable|wire|conductor|part|rail|terminal)s?,
        can not let go,
        (?:contact with|contact avec) ... (?:live|high voltage|tension)
        """
    ),
    "injury": any_of(
        rf"""
        injur(?:ed|y|ies), hurt, wound(?:ed|s)?, casualt(?:y|ies), victims?, bleed(?:ing|s),
        blood, scalded, frostbite, concussion, amputat\w+, impaled, in (?:\w+ )?(?:pain|agony),
        (?:severe|serious|bad|cold|cryogenic|chemical|degree|has|have|got|with) burns?,
        badly burn(?:ed|t),
        burn(?:s|ed|t)? (?:on |to )?(?:{_OWN} {_BODY_PART}|(?:him|her|my)self),
        (?:cut|broke|broken|crushed|caught|trapped|hit|banged|smashed|sliced|lost|twisted|
            fractured) (?:{_OWN} {_BODY_PART}|(?:him|her|my)self|a finger),
        (?:broken|fractured|crushed|severed) (?:arm|leg|ankle|wrist|ribs?|hip|bones?|fingers?|hand|
            foot),
        {_OWN} {_BODY_PART} ... (?:caught|stuck|crushed|trapped|broken|cut|burn(?:ed|t)|pinned|
            jammed),
        (?:hand|arm|leg|foot|fingers?) (?:is |got )?(?:caught|stuck|crushed|trapped)
            (?:in|under|between),
        (?:fell|fallen|collapsed|dropped|landed|slipped|toppled|tipped)
            (?:(?:off|from) \w+ \w+ |over )?on(?:to)? (?:top of )?(?:{ARTICLE} |my )?(?:{PERSON}|
            him|her|me|{_OWN} {_BODY_PART}),
        (?:hit|struck|pinned|crushed|burn(?:ed|t)|sprayed|killed|ran over|knocked over)
            (?:an?|the|my|our|two) {PERSON},
        (?:hit|struck|crushed|run over|knocked down) by
            (?:an? |the )?(?:\w+ )?(?:forklift|crane|truck|vehicle|load|car),
        {PERSON} {_LINK}(?:burn(?:ed|t)|crushed|struck by|hit by|run over|killed|is dead|are dead|
            died|dying|drown\w+|poisoned|gassed|screaming|had an accident),
        (?:is|been|had|have|was) an? (?:\w+ )?accident, (?:serious|bad|work|medical) accident,
        ^accident, blessee?s?, blessures?, victimes?, saign\w+, (?:du|de|en|son) sang, hemorragie,
        ebouillant\w+, brulures?, fracture (?:du|de la|ouverte),
        (?:s est|me suis) (?:\w+ )?(?:coupee?|brulee?|cassee?|ecrasee?|cognee?|coincee?)
            (?:le|la|les|l|au|a la|un) {_BODY_PART},
        (?:s est|me suis) fait (?:tres )?mal,
        {_BODY_PART} (?:est )?(?:coincee?s?|ecrasee?s?|prise?s?|cassee?s?|arrachee?s?|sectionnee?s?|
            happee?s?),
        {PERSON} {_LINK}(?:brulee?s?|ecrasee?s?|percutee?s?|renversee?s?|happee?s?|est morte?|
            noyee?s?|se noie|hurle|crie),
        (?:y a|eu) un (?:\w+ )?accident, accident (?:grave|du travail|corporel),
        (?:his|her|someone is|somebody is) (?:\w+ )?(?:{_BODY_PART}|sleeve|hair|glove|clothes),
        (?:spray|splash|spill|spilt|pour|dropp|blew|blown|burst|fall|swung|roll)\w* ... (?:on|onto|
            over|into|at) (?:{ARTICLE} |my )?(?:{PERSON}|me|my {_BODY_PART}),
        (?:pulled|dragged|sucked|drawn) into the (?:fan|machine|conveyor|coupling|belt|shaft|
            rollers?),
        (?:treat|treating|soigner) (?:an? |une? )?(?:\w+ )?(?:burn|cut),
        touched the (?:\w+ )?(?:steam|hot|cold|cryogenic) \w+,
        (?:a|dead|his|her) body (?:in|on|at|under|near), un corps (?:dans|au|sous),
        s est fait (?:ecras|coinc|renvers|brul|happ|percut|coup)\w+,
        (?:gicle|projete|renverse)\w* ... sur (?:{ARTICLE} |mon )?{PERSON},
        (?:lost|severed|perdu) (?:\w+ )?(?:an?|one|two|three|number|un|une|deux)
            (?:fingers?|hand|arm|leg|eye|doigts?|bras|jambe|oeil),
        (?:deep|bad|nasty|open) (?:cut|gash), head wound, sprained, dislocated, plaie, entorse,
        (?:il|elle) (?:a tres mal|souffre|hurle|crie), il est mort,
        {PERSON} {_LINK}(?:thrown|attacked|stabbed|in a bad way|needs? (?:a doctor|help urgently)|
            projetee?|agressee?)
        """
    ),
    "illness": any_of(
        rf"""
        unconscious, faint(?:ed|ing), pass(?:ed|ing) out, blacked out, knocked out,
        (?:lost|losing) consciousness, not conscious, (?:not|stopped|barely|hardly) breathing,
        (?:can not|hard to|struggling to|unable to) breathe?,
        (?:trouble|difficulty|difficulties|problems) breathing,
        short of breath, gasping, choking, suffocat\w+, asphyxi\w+, heart attack, cardiac arrest,
        chest pains?, (?:having|had) a (?:stroke|fit)(?! test| time), seizure, convuls\w+, cpr,
        anaphyla\w+, allergic reaction, heat ?stroke, dizzy, dizziness, light ?headed, nauseous,
        vomiting, throwing up,
        (?:feel|feels|feeling) (?:\w+ )?(?:faint|sick|unwell|ill),
        (?:he|she) has no pulse, no pulse$, (?:not|can not) wake (?:him|her)(?: up)?,
        (?:lips|face) (?:is|are|turning|going) (?:\w+ )?blue,
        slurr\w+, clutching {_OWN} chest,
        {PERSON} {_LINK}(?:unresponsive|unwell|motionless|lifeless|(?:not|stopped)
            (?:respond|answer|mov|wak|react)\w*|can not (?:move|stand|get up|walk)|(?:is|are|went|
            gone) missing(?! (?:an?|the|some|from the list) )|(?:not|never) (?:come|came)
            (?:back|out|up)|has no pulse|turning blue),
        (?:lost contact with|no (?:answer|response|news|reply|sign of life) from)
            (?:the |our |my )?(?:\w+ )?{PERSON} {_IN_A_PLACE},
        {PERSON} ... (?:went|gone|entered|climbed|descendue?s?|
            entree?s?) ... (?:\w+ ){{0,4}}?(?:not (?:answer|respond|back|come)\w*|no
            (?:answer|news|sign)|ne repond\w* (?:plus|pas)),
        (?:nobody|personne ne) (?:is )?(?:answer|respond|repond)\w* {_IN_A_PLACE},
        inconsciente?s?, inanimee?s?, evanouie?s?, evanouir, malaises?,
        (?:perdu|sans|perte de|perd) connaissance, dans les pommes,
        respiren?t? (?:plus|pas|mal|difficilement), (?:mal a|plus|pas|pas a|plus a) respirer,
        etouff\w+, suffoqu\w+, (?:crise|arret|massage) cardiaque, infarctus, avc, epilepsie,
        (?:douleurs?|mal) (?:a|dans) la poitrine, (?:pas|plus) de pouls, vertiges?,
        tete qui tourne, vomi\w*, intoxi\w+,
        (?:me sens|se sent|se sentent) (?:tres |pas )?(?:mal|bien),
        {PERSON} {_LINK}(?:(?:repond|bouge|reagi)\w* (?:plus|pas)|a disparu|manque a l appel|pas
            (?:ressorti|remonte)e?s?),
        sans nouvelles? (?:du|de|des|d) ... {PERSON}, no heart ?beat,
        (?:not|can not) (?:get|getting|wake|waking) up, keeled over, out cold, foaming at,
        coughing, diabetic, overdose,
        (?:can not|unable to) (?:reach|find|raise|contact) (?:the |our |my )?(?:\w+ )?{PERSON}
            {_LINK}(?:in|inside|down) ... (?:{_PLACE}|tank|vessel),
        {PERSON} {_LINK}(?:pale|confused and|disoriented|shaking|lost {_IN_A_PLACE}),
        ne se (?:releve|reveille) (?:pas|plus), tousse\w*,
        (?:pas|plus) de nouvelles? (?:du|de|des|d) ... {PERSON} {_IN_A_PLACE},
        {PERSON} {_LINK}(?:breathing|(?:went|gone|going|turned)
            (?:blue|grey|white|limp)|stopped talking|can not
            (?:speak|talk|see|feel)|drowsy|sick|ill|malade),
        (?:does|is) not react\w*(?! to), il ne (?:bouge|reagit|parle) (?:plus|pas),
        (?:il|elle) est toute? (?:bleue?|pale|blanche?)(?! (?:sur|dans) )
        """
    ),
    "fall": any_of(
        rf"""
        collaps(?:ed|ing),
        (?:roof|ceiling|wall|scaffold\w*|building) (?:collapse|caved in|came down|coming down),
        (?:man|woman|person|worker|operator|technician|someone|somebody|colleague)
            (?:is )?down(?! (?:there|here|to)),
        (?:fell|fallen|falls?) (?:\w+ )?(?:\w+ )?(?:off|from|down|into|in|through) ... (?:ladder|
            scaffold\w*|roof|platform|stairs|steps|pit|shaft|height|walkway|gantry|hole|sump|
            manhole|basin),
        i (?:fell|have fallen|slipped),
        {PERSON} {_LINK}(?:fell|fallen|slipped|had a (?:\w+ )?fall|lying|slumped|(?:is|
            are) on the (?:floor|ground)),
        {PERSON} on the (?:floor|ground),
        (?:body|lying|found \w+) on the (?:floor|ground) (?:and )?not \w+,
        effondr\w+, ecroul\w+,
        (?:tombee?|chute) (?:de|d|du|dans) ... (?:echelle|echafaudage|toit|passerelle|escaliers?|
            fosse|puits|hauteur|nacelle|trou|metres),
        je suis tombee?, (?:homme|personne) a terre, tombee? sur (?:{ARTICLE} |mon )?{PERSON},
        {PERSON} {_LINK}(?:tombee?s?|tomber|(?:a|fait une) chute|a glisse|au sol|par terre|a terre|
            allongee?s?|git),
        (?:dropped|fell|fallen|slumped|went down) (?:to|on) the (?:floor|ground),
        (?:scaffold\w*|ladder|floor|platform|walkway|roof|railing) ... (?:gave way|given way|
            toppled|tipped over),
        (?:est|git|sont|trouve\w*|etendue?|allongee?) (?:par terre|a terre|au sol),
        (?:echafaudage|plancher|passerelle|plafond) ... a cede,
        (?:is|are|found \w+|him|her) lying (?:next to|on|in|by|under|beside|at|there|still|face)
        """
    ),
    "trapped": any_of(
        rf"""
        trapped, pinned (?:under|against|between), can not get (?:out|him out|her out|them out),
        (?:{PERSON}|i am|we are|they are) {_LINK}(?:stuck|locked|shut|caught|wedged|buried)
            (?:inside|underground|under|between|behind|in there|in$|{_IN} ... (?:{_PLACE}|tank|
            vessel|machine|conveyor|cold ?box)),
        (?:stuck|locked) (?:in|inside) (?:the |a )?(?:lift|elevator|airlock),
        {PERSON} {_LINK}(?:in|inside|dans) (?:the|la|le) (?:duct|casing|hopper|crusher|mixer|mill|
            gaine|virole|volute|tremie|broyeur|malaxeur),
        enfermee?s?, piegee?s?(?! (?:froids?|a \w+|d \w+)), prisonnier\w*, ensevelie?s?,
        (?:peu\w+|arriv\w+) (?:plus|pas) (?:a )?sortir,
        (?:{PERSON}|je suis|on est|nous sommes|ils sont)
            {_LINK}(?:coincee?s?|bloquee?s? (?:dedans|sous|a l interieur|{_IN_A_PLACE})),
        (?:coincee?s?|bloquee?s?) dans l ascenseur,
        (?:locked|shut|closed|slammed) behind (?:us|me|him|her|them),
        no way out, (?:exit|way out) is blocked,
        (?:{PERSON} {_LINK}still|still {PERSON}|encore (?:du monde|{PERSON})|{PERSON}
            {_LINK}(?:restee?s?|encore)) (?:inside|dedans|(?:in|dans) (?:the|la|le)
            (?:tunnel|cavern|caverne|bunker|vault|casemate|tank|cuve))
        """
    ),
    "flood": any_of(
        rf"""
        flood(?:s|ed|ing)?, under ?water, (?:knee|ankle|waist) deep,
        water up to (?:the|our|my|his|their) \w+,
        water (?:is )?(?:everywhere|pouring|gushing|rushing),
        water (?:level )?(?:is )?(?:rising|coming in) ... {_PLACE},
        {_PLACE} ... (?:filling (?:up )?with|full of) water,
        (?:cm|metres?|meters?|inches) of water {_IN_A_PLACE},
        inond\w+, sous l eau, eau partout, eau (?:qui )?monte ... {_PLACE},
        {_PLACE} ... (?:noyee?s?|(?:pleine?|remplit) d eau),
        (?:cm|metres?) d eau {_IN_A_PLACE},
        water (?:is )?(?:coming|dripping|running|spraying|leaking|falling) ... (?:ceiling|racks?|
            cabinets?|cables?),
        {_PLACE} (?:\w+ )?filling up, under number \w+ of water, eau jusqu (?:aux?|a la),
        eau ... (?:plafond|baies?|armoires?),
        water (?:is |has come |has risen )?(?:up to|reaching|has reached)
            (?:the|our|my|his|their) \w+
        """
    ),
    "radiation": any_of(
        rf"""
        radiation (?:leak|exposure|accident|incident|emergency|overdose),
        exposed to (?:the |a )?(?:\w+ )?(?:radiation|beam|source),
        (?:high|very high|dangerous) (?:radiation|dose rate),
        (?:radiation|dose rate) ... (?:high|rising|spiking|off the scale),
        radioactive (?:leak|spill|contamination|release|water),
        (?:radioactive )?source ... (?:unshielded|out of its shield\w*),
        dosimeters? ... (?:alarming|beeping|screaming|in alarm|going off|went off),
        {PERSON} {_LINK}(?:irradiated|contaminated|overexposed),
        (?:got|received|took) an? (?:\w+ )?dose, (?:fuite|contamination) radioactive,
        debit de dose ... (?:eleve|monte),
        dosimetres? ... (?:sonnen?t?|bipen?t?|en alarme),
        expose\w* (?:au|aux|a des) (?:faisceau|rayonnements?|radiations?),
        {PERSON} {_LINK}(?:irradiee?s?|contaminee?s?),
        irradiated(?! (?:samples?|parts?|materials?|components?|targets?)),
        (?:radioactive|radioactif|radioactives) (?!waste)\w+ ... (?:fell|lost|missing|open|broken|
            out|stuck|dropped|tombee|perdue|bloquee),
        (?:i|we) (?:\w+ )?(?:been|am|are|was|were|got) (?:exposed|contaminated),
        (?:suis|ete|sommes) (?:irradie|contamine|expose)e?s?
        """
    ),
    "chemical": any_of(
        rf"""
        {_CHEMICAL} (?:\w+ )?(?:spill\w*|spilt|splash\w*|leak\w*|burns?|spray\w*|exposure),
        (?:spill\w*|spilt|splash\w*|sprayed|covered|exposed|leaking)
            (?:with |of |by |in |to )?(?:\w+ )?{_CHEMICAL},
        (?:in|into|on|over) {_OWN} (?:face|eyes?|skin),
        (?:{_CHEMICAL}|{_GAS}) (?:on|over) (?:{_OWN} {_BODY_PART}|him|her|me),
        inhal\w+, breathed in, swallowed (?:some )?{_CHEMICAL},
        (?:projection|fuite|deversement|eclaboussures?|renverse|recu)
            (?:de |d |du |de l |de la )?{_CHEMICAL},
        {_CHEMICAL} (?:renversee?|repandue?|sur (?:le|la|les) {_BODY_PART}),
        (?:dans les yeux|au visage|dans l oeil), a respire (?:du|de|des),
        {_CHEMICAL} ... (?:fell over|tipped over|is leaking|has leaked|burst|on the floor|
            everywhere|par terre|au sol|fuit),
        {_CHEMICAL} ... all over,
        (?:stepped|fell|fallen|tombee?) (?:in|into|dans) (?:the |l |la )?{_CHEMICAL},
        (?:swallowed|drank|avale|bu) ... {_CHEMICAL}
        """
    ),
    "call for help": any_of(
        rf"""
        emergency, mayday, sos, ambulances?, paramedics?, medics?, first aiders?,
        life threatening, life or death,
        (?:life|lives) (?:is |are |may be )?at (?:risk|stake),
        in (?:\w+ )?danger(?! of), not an? (?:drill|exercise), danger to (?:life|people),
        (?:call|ring|phone|dial|get|send|need|bring|fetch|called|alert|through to)
            (?:for )?(?:the |an? |some )?(?:fire (?:brigade|department|service)|fire ?(?:men|
            fighters)|doctor|rescue|first aid|medical \w+|defibrillator|aed|stretcher|
            emergency_number),
        (?:send|get|call(?:ing)? for|(?:shout|scream|cry|yell)\w* for) help(?! (?:on|with|for|about|
            from)),
        help help, help exclamation,
        (?:someone|somebody|anyone) (?:please )?help(?: us| me)?$,
        ^(?:please )?help us$,
        (?:need|needs) (?:urgent |immediate )?help (?:down here|{_IN_A_PLACE}),
        au secours, a l aide(?! d), urgence, samu, smur, secouristes?, en danger, danger de mort,
        pas un exercice, aidez nous$, aidez moi exclamation,
        (?:appel\w+|preven\w+|previens|envoy\w+|envoie|faut|besoin|vite)
            (?:vite )?(?:les |des |le |un |d un |du )?(?:pompiers|secours|medecin|defibrillateur|
            emergency_number),
        ^emergency_number$, come (?:quick|quickly|fast), venez vite,
        help me (?:i am|we are) (?:stuck|trapped|hurt) (?:in|under)
        """
    ),
}

# A hazard that is routine by itself, and dangerous when the same text puts a person near it.

HAZARDOUS_CONDITION = any_of(
    rf"""
    {_HAZARD_ALARM}, hazard_tag, leak(?:s|ing)?, fuites?, radiation,
    (?:beam|laser|rf) (?:\w+ )?(?:\w+ )?(?:on|starting|coming),
    (?:is|are|still|went) (?:live|energi[sz]ed), live (?:cables?|wires?|parts?), high voltage,
    quench\w*, water (?:is )?rising, ventilation (?:\w+ )?(?:stopped|failed|off), powering,
    energi[sz]ing, ramping, (?:is|are) (?:re)?starting, about to (?:re)?start, va (?:re)?demarrer,
    faisceau, sous tension, haute tension, eau monte
    """
)
PERSON_PRESENT = any_of(
    rf"""
    (?:{PERSON}|i am|we are|je suis|on est|nous sommes)
        {_LINK}(?:inside|underground|(?:down|in) there|(?:standing|working)
        (?:in|there)|dedans|en bas|a l interieur|(?:in|down|dans|au) (?!(?:the )?control room|
        la salle de controle)... (?:{_PLACE}|tank|cuve))
    """
)

# Phrases that hold a word of danger and report none.

_EQUIPMENT = any_of(
    rf"""
    {_ALARM}, {_DETECTOR}, dampers?, doors?, drills?, exercises?, tests?, testing, training,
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
    {_ALARM}, {_DETECTOR}, exercices?, essais?, tests?, centrales?, systemes?, reseau, pompes?,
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
    with (?:his|her) {_BODY_PART}, (?:in|off the top of|over) (?:his|her) head,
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
    (?:oxygen|o2) (?:{_DETECTOR}|analy[sz]er|cell) (?:\w+ )?(?:battery|signal|flow|voltage) ... low,
    (?:dissolved|residual) (?:oxygen|o2) ... (?:low|dropp\w+|drops|falling|fell|low_percentage),
    {PERSON} {_LINK}not (?:answer|respond)\w* (?:to )?(?:my|the|our|his|her)
        (?:e?mails?|questions?|tickets?|messages?)
    """
)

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
