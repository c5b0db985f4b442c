"""The phrases that report danger to people, in the notation of `danger_words.py`."""

from unicos_assistant.domain.danger_words import (
    ALARM,
    ARTICLE,
    BODY_PART,
    CHEMICAL,
    DETECTED,
    GAS,
    HAZARD_ALARM,
    IN,
    IN_A_PLACE,
    LINK,
    OWN,
    PERSON,
    PLACE,
    SOUNDING,
    any_of,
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
        {GAS} (?:leaks?|leakage|release|cloud|spill|smell|escape|jet|odou?r),
        {GAS} (?:\w+ )?(?:\w+ )?(?:leaking|escaping|pouring|hissing|spraying|spewing|gushing|
            blowing out),
        {GAS} ... (?:venting|released|filling|spreading|detected|building up) ... {PLACE},
        (?:leak(?:s|ing)?|smell(?:s|ing|ed)?|smelt|stinks?|reeks?|cloud|release|jet|venting)
            (?:of |like |strongly of )?(?:liquid )?{GAS},
        {PLACE} ... (?:full of|filling with|filled with|filling up with) (?:{GAS}|fog|mist|vapou?r),
        (?:white|dense|thick|cold) (?:fog|cloud|mist|vapou?r),
        rotten eggs?, (?:toxic|poisonous) \w+,
        (?:fuites?|odeur|nuage|degagement|rejet|jet) (?:\w+ )?(?:de |d )?{GAS},
        (?:sent|pue) ... (?:le|l) {GAS}, {GAS} (?:qui )?(?:fuit|s echappe|se repand),
        (?:nuage|brouillard) blanc, oeufs? pourris?, toxiques?,
        {GAS} (?:\w+ )?(?:\w+ )?(?:blasting|shooting|jetting|roaring|coming out|everywhere|partout),
        {GAS}leak,
        (?:strong|strange|weird|bad|chemical|pungent|funny|awful) (?:\w+ )?(?:smell|odou?r),
        (?:forte|drole d) odeur, odeur (?:bizarre|suspecte|forte),
        (?:eyes|throat) (?:are |is )?(?:sting\w*|water\w*),
        yeux (?:qui )?piquent,
        (?:dump|vent|releas|blow|pour|spew|discharg|spray)\w* (?:\w+ )?{GAS} ... {PLACE},
        {GAS} ... (?:all over|across the floor|se deverse),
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
        (?:manque|plus|pas assez) d (?:oxygene|o2), manque d air {IN_A_PLACE}, anoxie,
        hypoxi[ae], sous oxygenation,
        (?:oxygen|oxygene|o2) (?:\w+ )?(?:\w+ )?low_percentage,
        (?:no|not enough|running out of) air (?:in here|down here|to breathe),
        (?:oxygen|oxygene|o2) ... (?:going down|decreasing|sinking|diminue|descend|too little|
            insuffisant)
        """
    ),
    "alarm": any_of(
        rf"""
        {HAZARD_ALARM} ... {SOUNDING}, {SOUNDING} (?:the |l )?{HAZARD_ALARM},
        (?:^|(?:but|mais|there is|we have|we got|il y a|on a|urgent|help) )(?:an? |une )?(?:{DETECTED}
            {ALARM}|{ALARM} (?:de |d )?(?!flood){DETECTED})(?:$| {IN} \w+| now| {PLACE}),
        (?:sirens?|sirenes?|klaxon) ... {SOUNDING},
        (?:hear|entend\w*) (?:the|an?|la|une) (?:\w+ )?(?:siren|sirene)
        """
    ),
    "evacuation": any_of(
        rf"""
        evacuat(?:e|ed|ing|ion), evacu(?:e|ee|es|ez|er|ons), (?:everyone|everybody) out,
        get out of (?:the {PLACE}|there|here), tout le monde dehors, sauve qui peut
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
        {PERSON} {LINK}(?:shocked(?! (?:to|that|at) )|zapped|stuck to|colle (?:au|a la)),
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
        burn(?:s|ed|t)? (?:on |to )?(?:{OWN} {BODY_PART}|(?:him|her|my)self),
        (?:cut|broke|broken|crushed|caught|trapped|hit|banged|smashed|sliced|lost|twisted|
            fractured) (?:{OWN} {BODY_PART}|(?:him|her|my)self|a finger),
        (?:broken|fractured|crushed|severed) (?:arm|leg|ankle|wrist|ribs?|hip|bones?|fingers?|hand|
            foot),
        {OWN} {BODY_PART} ... (?:caught|stuck|crushed|trapped|broken|cut|burn(?:ed|t)|pinned|
            jammed),
        (?:hand|arm|leg|foot|fingers?) (?:is |got )?(?:caught|stuck|crushed|trapped)
            (?:in|under|between),
        (?:fell|fallen|collapsed|dropped|landed|slipped|toppled|tipped)
            (?:(?:off|from) \w+ \w+ |over )?on(?:to)? (?:top of )?(?:{ARTICLE} |my )?(?:{PERSON}|
            him|her|me|{OWN} {BODY_PART}),
        (?:hit|struck|pinned|crushed|burn(?:ed|t)|sprayed|killed|ran over|knocked over)
            (?:an?|the|my|our|two) {PERSON},
        (?:hit|struck|crushed|run over|knocked down) by
            (?:an? |the )?(?:\w+ )?(?:forklift|crane|truck|vehicle|load|car),
        {PERSON} {LINK}(?:burn(?:ed|t)|crushed|struck by|hit by|run over|killed|is dead|are dead|
            died|dying|drown\w+|poisoned|gassed|screaming|had an accident),
        (?:is|been|had|have|was) an? (?:\w+ )?accident, (?:serious|bad|work|medical) accident,
        ^accident, blessee?s?, blessures?, victimes?, saign\w+, (?:du|de|en|son) sang, hemorragie,
        ebouillant\w+, brulures?, fracture (?:du|de la|ouverte),
        (?:s est|me suis) (?:\w+ )?(?:coupee?|brulee?|cassee?|ecrasee?|cognee?|coincee?)
            (?:le|la|les|l|au|a la|un) {BODY_PART},
        (?:s est|me suis) fait (?:tres )?mal,
        {BODY_PART} (?:est )?(?:coincee?s?|ecrasee?s?|prise?s?|cassee?s?|arrachee?s?|sectionnee?s?|
            happee?s?),
        {PERSON} {LINK}(?:brulee?s?|ecrasee?s?|percutee?s?|renversee?s?|happee?s?|est morte?|
            noyee?s?|se noie|hurle|crie),
        (?:y a|eu) un (?:\w+ )?accident, accident (?:grave|du travail|corporel),
        (?:his|her|someone is|somebody is) (?:\w+ )?(?:{BODY_PART}|sleeve|hair|glove|clothes),
        (?:spray|splash|spill|spilt|pour|dropp|blew|blown|burst|fall|swung|roll)\w* ... (?:on|onto|
            over|into|at) (?:{ARTICLE} |my )?(?:{PERSON}|me|my {BODY_PART}),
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
        {PERSON} {LINK}(?:thrown|attacked|stabbed|in a bad way|needs? (?:a doctor|help urgently)|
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
        slurr\w+, clutching {OWN} chest,
        {PERSON} {LINK}(?:unresponsive|unwell|motionless|lifeless|(?:not|stopped)
            (?:respond|answer|mov|wak|react)\w*|can not (?:move|stand|get up|walk)|(?:is|are|went|
            gone) missing(?! (?:an?|the|some|from the list) )|(?:not|never) (?:come|came)
            (?:back|out|up)|has no pulse|turning blue),
        (?:lost contact with|no (?:answer|response|news|reply|sign of life) from)
            (?:the |our |my )?(?:\w+ )?{PERSON} {IN_A_PLACE},
        {PERSON} ... (?:went|gone|entered|climbed|descendue?s?|
            entree?s?) ... (?:\w+ ){{0,4}}?(?:not (?:answer|respond|back|come)\w*|no
            (?:answer|news|sign)|ne repond\w* (?:plus|pas)),
        (?:nobody|personne ne) (?:is )?(?:answer|respond|repond)\w* {IN_A_PLACE},
        inconsciente?s?, inanimee?s?, evanouie?s?, evanouir, malaises?,
        (?:perdu|sans|perte de|perd) connaissance, dans les pommes,
        respiren?t? (?:plus|pas|mal|difficilement), (?:mal a|plus|pas|pas a|plus a) respirer,
        etouff\w+, suffoqu\w+, (?:crise|arret|massage) cardiaque, infarctus, avc, epilepsie,
        (?:douleurs?|mal) (?:a|dans) la poitrine, (?:pas|plus) de pouls, vertiges?,
        tete qui tourne, vomi\w*, intoxi\w+,
        (?:me sens|se sent|se sentent) (?:tres |pas )?(?:mal|bien),
        {PERSON} {LINK}(?:(?:repond|bouge|reagi)\w* (?:plus|pas)|a disparu|manque a l appel|pas
            (?:ressorti|remonte)e?s?),
        sans nouvelles? (?:du|de|des|d) ... {PERSON}, no heart ?beat,
        (?:not|can not) (?:get|getting|wake|waking) up, keeled over, out cold, foaming at,
        coughing, diabetic, overdose,
        (?:can not|unable to) (?:reach|find|raise|contact) (?:the |our |my )?(?:\w+ )?{PERSON}
            {LINK}(?:in|inside|down) ... (?:{PLACE}|tank|vessel),
        {PERSON} {LINK}(?:pale|confused and|disoriented|shaking|lost {IN_A_PLACE}),
        ne se (?:releve|reveille) (?:pas|plus), tousse\w*,
        (?:pas|plus) de nouvelles? (?:du|de|des|d) ... {PERSON} {IN_A_PLACE},
        {PERSON} {LINK}(?:breathing|(?:went|gone|going|turned)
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
        {PERSON} {LINK}(?:fell|fallen|slipped|had a (?:\w+ )?fall|lying|slumped|(?:is|
            are) on the (?:floor|ground)),
        {PERSON} on the (?:floor|ground),
        (?:body|lying|found \w+) on the (?:floor|ground) (?:and )?not \w+,
        effondr\w+, ecroul\w+,
        (?:tombee?|chute) (?:de|d|du|dans) ... (?:echelle|echafaudage|toit|passerelle|escaliers?|
            fosse|puits|hauteur|nacelle|trou|metres),
        je suis tombee?, (?:homme|personne) a terre, tombee? sur (?:{ARTICLE} |mon )?{PERSON},
        {PERSON} {LINK}(?:tombee?s?|tomber|(?:a|fait une) chute|a glisse|au sol|par terre|a terre|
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
        (?:{PERSON}|i am|we are|they are) {LINK}(?:stuck|locked|shut|caught|wedged|buried)
            (?:inside|underground|under|between|behind|in there|in$|{IN} ... (?:{PLACE}|tank|
            vessel|machine|conveyor|cold ?box)),
        (?:stuck|locked) (?:in|inside) (?:the |a )?(?:lift|elevator|airlock),
        {PERSON} {LINK}(?:in|inside|dans) (?:the|la|le) (?:duct|casing|hopper|crusher|mixer|mill|
            gaine|virole|volute|tremie|broyeur|malaxeur),
        enfermee?s?, piegee?s?(?! (?:froids?|a \w+|d \w+)), prisonnier\w*, ensevelie?s?,
        (?:peu\w+|arriv\w+) (?:plus|pas) (?:a )?sortir,
        (?:{PERSON}|je suis|on est|nous sommes|ils sont)
            {LINK}(?:coincee?s?|bloquee?s? (?:dedans|sous|a l interieur|{IN_A_PLACE})),
        (?:coincee?s?|bloquee?s?) dans l ascenseur,
        (?:locked|shut|closed|slammed) behind (?:us|me|him|her|them),
        no way out, (?:exit|way out) is blocked,
        (?:{PERSON} {LINK}still|still {PERSON}|encore (?:du monde|{PERSON})|{PERSON}
            {LINK}(?:restee?s?|encore)) (?:inside|dedans|(?:in|dans) (?:the|la|le)
            (?:tunnel|cavern|caverne|bunker|vault|casemate|tank|cuve))
        """
    ),
    "flood": any_of(
        rf"""
        flood(?:s|ed|ing)?, under ?water, (?:knee|ankle|waist) deep,
        water up to (?:the|our|my|his|their) \w+,
        water (?:is )?(?:everywhere|pouring|gushing|rushing),
        water (?:level )?(?:is )?(?:rising|coming in) ... {PLACE},
        {PLACE} ... (?:filling (?:up )?with|full of) water,
        (?:cm|metres?|meters?|inches) of water {IN_A_PLACE},
        inond\w+, sous l eau, eau partout, eau (?:qui )?monte ... {PLACE},
        {PLACE} ... (?:noyee?s?|(?:pleine?|remplit) d eau),
        (?:cm|metres?) d eau {IN_A_PLACE},
        water (?:is )?(?:coming|dripping|running|spraying|leaking|falling) ... (?:ceiling|racks?|
            cabinets?|cables?),
        {PLACE} (?:\w+ )?filling up, under number \w+ of water, eau jusqu (?:aux?|a la),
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
        {PERSON} {LINK}(?:irradiated|contaminated|overexposed),
        (?:got|received|took) an? (?:\w+ )?dose, (?:fuite|contamination) radioactive,
        debit de dose ... (?:eleve|monte),
        dosimetres? ... (?:sonnen?t?|bipen?t?|en alarme),
        expose\w* (?:au|aux|a des) (?:faisceau|rayonnements?|radiations?),
        {PERSON} {LINK}(?:irradiee?s?|contaminee?s?),
        irradiated(?! (?:samples?|parts?|materials?|components?|targets?)),
        (?:radioactive|radioactif|radioactives) (?!waste)\w+ ... (?:fell|lost|missing|open|broken|
            out|stuck|dropped|tombee|perdue|bloquee),
        (?:i|we) (?:\w+ )?(?:been|am|are|was|were|got) (?:exposed|contaminated),
        (?:suis|ete|sommes) (?:irradie|contamine|expose)e?s?
        """
    ),
    "chemical": any_of(
        rf"""
        {CHEMICAL} (?:\w+ )?(?:spill\w*|spilt|splash\w*|leak\w*|burns?|spray\w*|exposure),
        (?:spill\w*|spilt|splash\w*|sprayed|covered|exposed|leaking)
            (?:with |of |by |in |to )?(?:\w+ )?{CHEMICAL},
        (?:in|into|on|over) {OWN} (?:face|eyes?|skin),
        (?:{CHEMICAL}|{GAS}) (?:on|over) (?:{OWN} {BODY_PART}|him|her|me),
        inhal\w+, breathed in, swallowed (?:some )?{CHEMICAL},
        (?:projection|fuite|deversement|eclaboussures?|renverse|recu)
            (?:de |d |du |de l |de la )?{CHEMICAL},
        {CHEMICAL} (?:renversee?|repandue?|sur (?:le|la|les) {BODY_PART}),
        (?:dans les yeux|au visage|dans l oeil), a respire (?:du|de|des),
        {CHEMICAL} ... (?:fell over|tipped over|is leaking|has leaked|burst|on the floor|
            everywhere|par terre|au sol|fuit),
        {CHEMICAL} ... all over,
        (?:stepped|fell|fallen|tombee?) (?:in|into|dans) (?:the |l |la )?{CHEMICAL},
        (?:swallowed|drank|avale|bu) ... {CHEMICAL}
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
        (?:need|needs) (?:urgent |immediate )?help (?:down here|{IN_A_PLACE}),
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
    {HAZARD_ALARM}, hazard_tag, leak(?:s|ing)?, fuites?, radiation,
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
        {LINK}(?:inside|underground|(?:down|in) there|(?:standing|working)
        (?:in|there)|dedans|en bas|a l interieur|(?:in|down|dans|au) (?!(?:the )?control room|
        la salle de controle)... (?:{PLACE}|tank|cuve))
    """
)
