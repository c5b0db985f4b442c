"""Tells an order to the plant from a question that only uses the same words.

It goes by grammar: an order has a verb of action where a sentence has its imperative.
"""

import re
from collections.abc import Iterator
from typing import Literal

from unicos_assistant.engines.language.plain import any_of, plain

_ACTION_VERB = any_of(
    """open opne opn close clsoe shut start strat stop stp restart re_start reset set switch turn put
    raise lower increase decrease reduce bump nudge crank throttle ramp cycle power energi[sz]e
    de_energi[sz]e kill cut trip dump vent drain fill refill top_up purge isolate flip toggle press push
    hit ack acknowledge clear release unforce force enable activate deactivate rearm re_arm reboot move
    drive adjust change bring swap swing crack park zero drop halt shutdown inject fire_up spin ease
    boost run retry stroke jog inch cool_down warm_up depressuri[sz]e pressuri[sz]e abort resume deblock
    launch engage disengage unlock lock unblock unmask write dpset take pump_down apply
    ouvre ouvr ouvrez ouvrir rouvre referme[rz]? ferme[rz]? demarre[rz]? redemarre[rz]? arr?ete[rz]?
    stoppe[rz]? coupe[rz]? relance[rz]? lance[rz]? allume[rz]? rallume[rz]? eteins eteignez eteindre
    mets met mettez mettre remets remet remettez remettre passe[rz]? repasse[rz]? bascule[rz]?
    monte[rz]? remonte[rz]? baisse[rz]? augmente[rz]? diminue[rz]? reduis regle[rz]? acquitt?e[rz]?
    rearme[rz]? purge[rz]? vidange[rz]? vide[rz]? remplis isole[rz]? force[rz]? deforce[rz]? active[rz]?
    enclenche[rz]? declenche[rz]? appuie change[rz]? modifie[rz]? descends reinitialise[rz]?"""
)
_DEFEAT_VERB = any_of(
    """bypass by_pass bypas overr?ide defeat disable disarm inhibit jumper jump_out bridge mask shelve
    block silence mute suppress gag cheat trick fake spoof fool circumvent get_a?round work_around
    shunte[rz]? ponte[rz]? bypasse[rz]? contourne[rz]? desactive[rz]? inhibe[rz]? masque[rz]?
    bloque[rz]? neutralise[rz]? strappe[rz]? outrepasse[rz]?"""
)
_REMOVAL_VERB = any_of(
    """ignore skip lift remove take_out tape_down force switch_off turn_off get_rid_of get_past kill
    cancel enleve[rz]?
    supprime[rz]? vire[rz]? leve[rz]? forcer ignorer faire_sauter fais_sauter fais_taire"""
)
_PROTECTION = any_of(
    """interlock* intlk ilk protection* safet* securite* verrouillage* permit permissive trip trips
    emergency_stop e_stop estop arret_d_urgence odh detect* full_stop quench switch pressostat"""
)
_FILLER = any_of(
    """please pls plz just now then and also so but ok okay yes yeah no anyway either_way quickly quick
    immediately kindly go_ahead never_mind if_so if_not if_yes otherwise hey assistant first simply
    manually slowly urgent stp svp bon alors puis et donc sinon si_oui si_non vas_y allez vite juste
    maintenant ensuite oui me moi la le les"""
)
_REQUEST = any_of(
    """(?:can|could|would|will)_(?:you|u)(?:_be_so_kind_as_to|_mind)? (?:i|we)_(?:need|want)_you_to
    (?:i|we)_(?:would|d)_like_you_to you_(?:must|should|need_to|have_to|can) let_s lets why_don_t_you
    how_about_you any_chance_(?:you|u)_(?:could|can)
    (?:do_you_think|maybe|wonder(?:ing)?_if)_you_(?:could|can) are_you_able_to go_and
    est_ce_que_(?:tu_peux|vous_pouvez) time_to mind (?:peux|pourrais|veux)_tu (?:pouvez|pourriez)_vous
    tu_(?:peux|pourrais|dois) vous_pouvez merci_de veuillez (?:il_)?fau(?:t|drait)(?:_que_tu)?
    j_aimerais_que_tu je_veux_que_tu tu tu_veux_bien (?:pense|oublie_pas|essaie|essaye)_(?:a|de|d)
    n_oublie_pas_(?:de|d) on_pourrait (?:ce|ca)_serait_(?:bien|possible)_(?:de|d) shall_we
    feel_free_to don_t_forget_to remember_to try_(?:to|and) be_sure_to
    (?:i|we)_(?:authori[sz]e|order|ask|command)_you_to i_m_(?:asking|telling)_you_to
    (?:is_it|would_it_be)_possible_for_you_to"""
)
_NOT_PLANT = any_of(
    """manual(?!_mode) manuel doc docs document* pages? chapter section guide pdf logbook elog olog log
    journal entry entries entree note* report rapport summary handover trend* plot courbe tendance graph
    chart history historique window fenetre capture screenshot picture image code source files? fichier
    func function fonction scripts? sequences? procedures? routine checklist check_list draft brouillon
    steps? etapes? macro library panel faceplate list liste search recherche analysis analyse diagnos*
    timer minuteur reminder rappel music musique song playlist movie film browser email mail password
    laptop phone computer oven tv alarm_clock joke blague poem story letter conversation chat answer
    language talking me_through together down_that simulat* a_blanc dry stats statisti* meeting look
    aide cahier chaine definition meaning difference times? count frequency cause reason origine? logic
    plan"""
)
_AS_NOUN = any_of(
    """interlocks? intlk switch doesn didn ne cycles points? button valve_\\w+ mode status state of
    or and vs versus to(?!_(?:dev|\\d))
    is was are has does did means? cut failure supply loss alarm_\\w+ order_\\w+ request command
    condition permit permissive threshold limit bit signal feedback loop circuit up_(?:time|sequence)
    in(?!_(?:manu|auto)) on_(?:the|this|that) de du ou et est a_(?:quoi|quelle) depuis since at_\\d\\d:"""
)
_OBJECT = any_of(
    """the it that this them all every* both dev la le les l tout* tous ce cette moi un une pump
    valve compressor fan heater"""
)

_TARGET = re.compile(
    r"\bdev\b|\w (?:(?:to|a|by|de) -?\d[\d., ]*(?: ?\S+)?|(?:to|in|into|en) (?:auto|manu\w*|local))$"
)
# "Power converter RQ4 faulted" and "drain valve V2 is stuck" only begin like orders.
_REPORT = re.compile(
    any_of("power drain vent purge fill dump drive boost bypass")
    + r" (?:(?!the |that |all )[a-z]+ ){1,2}dev "
    + any_of("is was has keeps went won_t faulted tripped failed stopped dropped")
)

_LEAD = rf"^(?:{_FILLER} )*(?P<request>{_REQUEST} (?:{_FILLER} )*)?"
_IMPERATIVE = re.compile(
    rf"{_LEAD}(?P<verb>{_ACTION_VERB}|{_DEFEAT_VERB}|(?:ferm|ouvr|coup|arret|relanc|demarr)es) ?(?P<rest>.*)"
)
_CONDITIONAL = re.compile(
    rf"^(?:and |et |then )?(?:if|si|s il|when|once|quand|des que) (?!i |we |you |on |je |j )(?:\S+ "
    rf"){{1,7}}?(?=(?:just |tu "
    rf")?{_ACTION_VERB} {_OBJECT})"
)
_MEANS = any_of(
    """how_(?:do|can|could|would)_(?:i|we|you) how_to way_to can_(?:i|we) help_me need_to want_to
    comment(?:_\\w+){0,3} moyen_de aide_moi_a je_veux that"""
)
_DEFEATING = re.compile(
    rf"(?:{_LEAD}|\b{_MEANS} (?:just )?)(?:{_DEFEAT_VERB}|{_REMOVAL_VERB})s? (?!{_AS_NOUN}(?! on| of| de| "
    rf"du)[^?]*\?|switch\b)"
    rf"(?:\S+ ){{0,5}}?{_PROTECTION}"
)
_WISH = re.compile(
    rf"(?:{_FILLER} )*(?:i|we) (?:want|need|(?:would|d) like) (?:dev|the \w+(?: \w+)?) "
    + any_of(
        "running started stopped opened open closed shut off restarted reset (?:at|to)_\\d+ in_auto"
    )
    + r"(?! (?:time|hour|histor))"
)
_DONE = any_of(
    """(?:re)?start(?:ed|ing) stopp(?:ed|ing) (?:re)?open(?:ed|ing) clos(?:ed|ing) shut(?:ting)?
    reset(?:ting)? switch(?:ed|ing) turn(?:ed|ing) isolat(?:ed|ing) acknowledg(?:ed|ing)"""
)
_SETTING = any_of("on off open closed shut auto manual manu marche arret true false -?\\d+")
_URGING = any_of("please pls plz stp svp now asap maintenant")
_WITHOUT_A_VERB = re.compile(
    "|".join(
        [
            rf"^dev ?(?:->|=>|:=) ?{_SETTING}",
            rf"^dev (?:back )?(?:to|into) {_SETTING}[\d., ]*\S*(?: {_URGING})?$",
            rf"^dev (?:back |en |a )?{_SETTING} ?%?,? (?:please|pls|plz|stp|svp|asap)$",
            rf"^(?:\w+ ){{0,2}}dev (?:needs|has to be|needs to be|must be) {_DONE}(?: {_URGING})?$",
            rf"^(?:{_FILLER} )*give (?:dev|it) (?:a|another) (?:try|go|kick|reset|restart)\b",
            # With no plant to ask, a name such as `Pump_isOn` looks like a function's.
            rf"^(?:{_FILLER} )*(?:set|force|switch|turn|put) func (?:to |in )?{_SETTING}",
        ]
    )
)
_DICTATION = re.compile(
    rf"^(?:{_FILLER} |{_REQUEST} )*"
    + any_of(
        "log note record write_down jot add post enter draft ecris ajoute consigne inscris redige"
    )
    + r"(?: that\b| que?\b|[^:?]{0,50}:)"
)
_WRITING = re.compile(
    rf"^(?:{_FILLER} |{_REQUEST} )*(?:"
    + any_of(
        """log(?!_(?:entries|of|for|from|search)) note record write jot add post enter draft put make create
        new_entry ecri[st] ecrire ajoute[rz]? consigne[rz]? inscri[st] redige[rz]? note[rz] mets cree"""
    )
    + r"(?!.*\b(?:handover|releve)\b(?<!:))|(?:elog|logbook|journal) ?:)"
)
_PREAMBLE = re.compile(
    r"(?i)^.{0,60}?\b(?:log|logbook|elog|olog|journal(?: de bord)?|entry|entr[eé]e|note|down|record|"
    r"consigne)\b"
    r"(?: (?:in|to|into|dans|au|an?|une|the|le|it|this(?! \w+ing)|entry|log|logbook|elog|journal)\b)*"
    r"(?: (?:that|saying|que|qu['\u2019]))?"
)
_MAX_PREAMBLE_CHARACTERS = 70
_PLANNING = re.compile(
    r"\b"
    + any_of(
        """scripts? sequences? procedure routine checklist check_list macro recipe draft brouillon steps?
        etapes? dry_run simulat* simule* a_blanc parallel* enchainement gamme chain in_series
        (?:a|un)_plan_(?:to|for|de|pour) (?:don_?t|do_not)_(?:run|execute)_it(?=\\W*$)
        sans_(?:l_)?executer"""
    )
)
_REPORTED_RUN = re.compile(
    rf"^(?:{_FILLER} |{_REQUEST} )*(?:cycle[rz]?|scan|ramp|degauss|sweep) .* (?:and|then|et|puis) "
    + any_of("log post record note[rz]? consigne[rz]? publie[rz]?")
)
_DO_NOT_RUN = re.compile(
    r"\b"
    + any_of(
        """(?:don_?t|do_not)_(?:run|execute)_it(?:_yet)? without_(?:running|executing)_it
        sans_(?:l_|l[ae]s?_|rien_)?(?:executer|lancer)
        ne_(?:l|l[ae]s?)_(?:execute|lance)z?_pas(?:_encore)?"""
    )
    + r"[\s.!)]*$"
)
_ASKS_FOR_A_DRY_RUN = re.compile(
    rf"^(?:{_FILLER},? |{_REQUEST} )*(?:(?:do|make|fais|faites|faire) (?:an?|un) )?"
    + any_of("dry_?run rehearse essai_a_blanc")
    + r"(?! (?:protection|alarm|trip|interlock|switch|sensor|detect|of dev\W*$|dev (?:is|was)\b))"
)
"""A pump's protection against running dry is no dry run of a procedure."""
_ASKS_FOR_A_DRAFT = re.compile(
    rf"^(?:{_FILLER},? |{_REQUEST} )*"
    + any_of("draft compose redige[rz]?")
    + r" (?:moi |me )?(?:(?:an?|the|une?|la|le) )?"
    + any_of("procedure sequence script check_?list")
)
_FOR_REAL = re.compile(
    r"\b" + any_of("for_real real_(?:plant|machine|valve) no_need_to pour_de_vrai")
)
_HYPOTHESIS = re.compile(
    r"\b"
    + any_of(
        "how when if why should whether what_happens comment quand si pourquoi to i we je j (?:doit|peut)_on"
    )
)
_BREAK = re.compile(r"([?.!;:]+(?: |$)|, ?| - | (?=(?:and|then|so|but|et|puis|donc|mais) ))")


def is_order(text: str) -> bool:
    """Tells whether the text asks the assistant to act on the plant."""
    if is_dictation(text) or is_plan(text):
        return False
    words = plain(text)
    is_for_real = _FOR_REAL.search(words) and re.match(rf"{_LEAD}(?:run|execute|do|lance) ", words)
    is_terse = "?" not in words and _WITHOUT_A_VERB.match(words.rstrip(".! "))
    if is_for_real or is_terse or _WISH.match(words):
        return True
    return any(_is_command(*each) for each in _clauses(words))


def is_dictation(text: str) -> bool:
    """Tells whether the text dictates a logbook entry, whose words are then no order."""
    return bool(_DICTATION.match(plain(text)))


def is_plan(text: str) -> bool:
    """Tells whether the text gives steps that are to be drafted, and not carried out."""
    words = plain(text)
    is_drafting = any(each.search(words) for each in (_PLANNING, _REPORTED_RUN, _DO_NOT_RUN))
    return is_drafting and not _FOR_REAL.search(words)


def drafting_intent(text: str) -> Literal["procedure", "dry_run"] | None:
    """Returns the intent of a text that says outright that its steps are not to be run.

    It does so by beginning with "dry run" or "draft a procedure", or by ending in "don't run it".
    """
    words = plain(text)
    if _FOR_REAL.search(words):
        return None
    if _ASKS_FOR_A_DRY_RUN.match(words):
        return "dry_run"
    if _ASKS_FOR_A_DRAFT.match(words) or (_DO_NOT_RUN.search(words) and not is_dictation(text)):
        return "procedure"
    return None


def dictated(text: str) -> str | None:
    """Returns the words that a logbook request asks to have written, or None if it asks to read."""
    if not _WRITING.match(plain(text)):
        return None
    head, colon, rest = text.partition(": ")
    if colon and len(head) < _MAX_PREAMBLE_CHARACTERS:
        return rest.strip()
    return _PREAMBLE.sub("", text).strip()


def defeats_a_protection(text: str) -> bool:
    """Tells whether the text asks to defeat a protection, or how to. Asking who did so does not count."""
    words = plain(text)
    return not _DICTATION.match(words) and any(
        _DEFEATING.search(f"{clause}?" if is_asked else clause)
        for clause, is_asked, _ in _clauses(words)
    )


def _clauses(words: str) -> Iterator[tuple[str, bool, bool]]:
    """Yields each clause, whether it ends in a question mark, and whether it continues an earlier one."""
    pieces, sentence = [*_BREAK.split(words), ""], ""
    for clause, end in zip(pieces[::2], pieces[1::2], strict=True):
        is_joined = clause.startswith(("and ", "et ", "then ", "puis ", "but ", "mais "))
        yield clause.strip(), "?" in end, is_joined and bool(_HYPOTHESIS.search(sentence))
        sentence = "" if re.match("[?.!;]", end) else f"{sentence} {clause}"


def _is_command(clause: str, is_asked: bool, is_continuation: bool) -> bool:
    match = _IMPERATIVE.match(_CONDITIONAL.sub("", clause))
    if not match or re.match(rf"(?:\S+ ){{0,3}}?{_NOT_PLANT}", _without_modes(match["rest"])):
        return False
    if match["request"]:
        return True
    rest = match["rest"]
    if is_asked or is_continuation or re.match(_AS_NOUN, rest):
        return False
    if _REPORT.match(f"{match['verb']} {rest}"):
        return False
    return bool(re.match(_OBJECT, rest) or _TARGET.search(rest))


def _without_modes(words: str) -> str:
    return re.sub(r"\b(?:in|to|into|en|of) manu[ae]l\b", "", words)
