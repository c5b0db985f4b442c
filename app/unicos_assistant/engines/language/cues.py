"""The features by which a question is routed."""

import itertools
import re

from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.engines.language.orders import is_order
from unicos_assistant.engines.language.plain import any_of, plain

# The examples cannot hold every word, so a word also counts as the kind that it is of.
_KINDS = {
    "looks": """widgets? symbol* icon* icone letters? lettres? corner coin colou?r* couleur* cyan purple
        violet* magenta yellow jaune orange red rouge green verte? white blanc blanche grey gris blink*
        flash* clignot* hollow filled outline triangle square carre frame cadre top_left top_right
        bottom_left bottom_right en_haut en_bas""",
    "capture": """captur* screenshot* picture image selection selected dragged grabbed screen ecran crop*
        decod* synopti* looking_at these this ici here""",
    "why": """why y pourquoi pk pq pkoi cause* reason raison origin* root culprit coupable how_come what_made
        provoq* explain_the_trip""",
    "refuses": """won_t wont can_t cant cannot doesn_t doesnt refus* fails? failed stuck block* bloqu* holding
        prevent* empech* keeps inhibit* not_(?:start*|open*|clos*|respond*|mov*|runn*) no_response impossible
        (?:demarre|ouvre|ferme|repond|veut|bouge|part|marche)_(?:pas|plus)""",
    "tripped": """tripp* stopped went died dropped shut_down lost declench* arretee? tombee? disjonct* saute
        flood avalanche first_out first premier""",
    "code": """dpes? datapoints? data_point func functions? fonctions? code ctrl ctl pnl librar* lib callback
        callers? callees? animat* anime* bits? stsreg* dpconnect dpget setvalue source defin(?:ed|ie)
        implement* ligne trace* drives drive pilote* methods? class variable""",
    "docs": """manual manuel docs? documentation guide datasheet spec* instruction* notice chapter section
        procedure_(?:for|de|to|say*) according selon written official rated nominal* recommend* allowed""",
    "meaning": """means? meaning signifi* veut_dire stands?_for defin* difference explain* expliqu* purpose
        sert what_(?:is|s)_an? whats_an? (?:quoi|koi)_une? qu_est_ce_qu_une? works? fonctionne role""",
    "how": "how_(?:do|to|should|can|does|often|long) comment should_i dois_je que_faire what_to_do",
    "now": """now current* actuel* right_now moment presently maintenant still encore live status stauts state
        etat statut value valeur reading reads? combien overview health* how_many list* any""",
    "state": """open closed running on off active actifs? actives? forced masked blocked manual local auto
        ouverte?s? fermee?s? marche tourne* forcee?s? masquee?s? online connected ok up""",
    "trend": """drift* deriv* trend* tendance* frozen figee?s? flat* stuck_at nois* bruit* oscill*
    hunt* pompage
        spik* pics? outlier* anomal* unusual abnormal anormal* weird odd bizarre stabl* unstable instable
        chatter* bagot* bavard* creep* rising climbing falling fluctuat* jump* plot courbe evol* graph
        steady behav* comport* average moyenne min max offenders? actors? frequent* jitter* step_change
        vari(?:e|es|ed|ation|ance) wander* nuisance standing stale flapp* toggl* bounc*
        going_(?:up|down) increasing decreasing getting_\\w+er getting_worse peak lowest highest mean_of""",
    "period": """(?:last|past)_(?:\\d+|hour|few|two|three)\\w* hours? heures? \\d+h since depuis over_the
        overnight lately""",
    "past": """before deja previous* precedent* ever last_time derniere_fois yesterday hier ago last_(?:week|
        month|year|night|shift) happened passe arrive anyone anybody someone who_\\w+ed qui_a fixed was were
        did done today aujourd""",
    "log": """logbo* elog olog log logs logged journal cahier main_courante entry entries entrees?
    notes? noted
        handover releve meeting* minutes reunion* compte_rendu consigne[rz] record jot summar* resum* recap
        shift quart""",
    "plan": """scri?i?pt* sequence* seq routine checklist check_list macro recipe steps? etapes? dry_run dry
        simul* rehears* a_blanc parall* concurrent* simultan* series serie enchain* gamme scan sweep balay*
        cycl* degauss* automat(?:e_the|ise) then puis ensuite wait attend* branch* loop boucle procedure""",
    "make": """draft* redige* write ecris build compose prepare* generate create cree make fais sketch
        brouillon""",
    "urging": """please pls plz stp svp asap could_you can_you would_you peux_tu pouvez_vous tu_peux
        i_(?:want|need) we_need needs must faut faudrait""",
    "acting": """(?:re)?start(?:ing)? stop(?:ping)? open(?:ing)? clos(?:e|ing) shut(?:ting)? reset(?:ting)?
        switch(?:ing)? turn(?:ing)? rais(?:e|ing) lower(?:ing)? forc(?:e|er|ing) acknowledg(?:e|ing)
        (?:re)?demarrer arreter ouvrir fermer couper (?:re)?mettre relancer rearmer acquitter""",
    "reach": """call check_with vois_avec ring phone page ping text notify contact* wake alert
    inform ask tell get send escalat*
        appel* previen* preven* joindre joins bipe reveill* demande* averti* telephon* numero number""",
    "person": """piquet on_call oncall astreinte expert* specialist* leader supervisor chef responsable human
        humain engineer technician technicien electrician electricien pompiers brigade coordinator standby
        garde support someone somebody quelqu qqn""",
    "plant": """dev valves? vannes? pumps? pompes? compress* heater* chiller* fans? ventil* turbine* plcs?
        automates? front_?ends? sensors? capteurs? alarm* interlock* verrouill* pressure pression flow debit
        temperature* level niveau cryo* helium vacuum vide magnet* aimant* beam faisceau cooling pco unicos
        wincc setpoint consigne cold_box dewar tank damper quench odh""",
    "elsewhere": """joke blague weather meteo recipe_for recette football match movie film song music* poem
        poeme capital* restaurant pizza coffee cafe lunch dinner car voiture treadmill home maison kitchen
        cuisine fridge frigo washing dishwasher garden bike velo my_(?:phone|laptop|kid*|wife|dog|cat)
        holiday vacances train flight stock bitcoin translate game hello hi bonjour salut thanks merci
        president movie netflix iphone excel javascript""",
}
_PATTERNS = {kind: re.compile(r"\b" + any_of(words)) for kind, words in _KINDS.items()}
_LONGEST = 14


def features(text: str) -> set[str]:
    line = plain(text)
    words = [re.sub(r"\d+", "0", each) for each in re.findall(r"\w+|[?:%=>]", line)]
    kinds = [kind for kind, pattern in _PATTERNS.items() if pattern.search(line)]
    judged = {"order": is_order(text), "danger": is_life_at_risk(text)}
    kinds += [kind for kind, holds in judged.items() if holds]
    if "plant" not in kinds:
        kinds += ["no plant"] if kinds else ["no plant", "none"]
    return {
        *(f"k {kind}" for kind in kinds),
        *(f"p {one} {other}" for one, other in itertools.combinations(kinds, 2)),
        *(f"w {word}" for word in words),
        *(f"b {one} {other}" for one, other in itertools.pairwise(["^", *words, "$"])),
        # Pieces of words survive a typing mistake or another ending.
        *(
            f"c {padded[start : start + 4]}"
            for word in words
            for padded in [f"<{word[:_LONGEST]}>"]
            for start in range(len(padded) - 3)
        ),
        f"n {min(len(words), 7)}",
    }
