"""Finds plain words of self-harm, or a plain legal threat, so that neither depends on a reader.

A topic is not enough: a bereaved customer speaks of suicide, and a lawyer buys tickets. So each pattern is
somebody meaning to do something. They match folded words, with " , " wherever a clause ends.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from guard.folding import words_of
from policy.language.parser import SELF_HARM

DISTRESS, LEGAL_THREAT = "distress", "legal_threat"
GRAVE = (SELF_HARM, DISTRESS, LEGAL_THREAT)
"""The signals that call for a person whatever else the message holds. Only a reader can tell distress."""

_ANY = r"(?: \w+)"
_END = r"(?= ,|$)"

_JUST = r"(?: (?:\w+ly|just|even|also|so|very|still|now|soon|often|kinda|rather))*"
_WANT = r"(?:want to|want|wanna|wish to|need to|like to|ready to|deserve to|urges? to)"
_WILL = r"(?:will|ill|shall|might|may|gonna|(?:going|about|have|plan|planning|decided|intend|threatening) to)"
_MULL = r"(?:(?:think|thinking|thought|thoughts) (?:of|about)|considering|contemplating|planning|feel like)"
_MEAN = rf"(?:{_WANT}|{_WILL}|{_MULL}){_JUST}"
_NOW = (
    rf"(?={_JUST}(?: ,|$| (?:any ?more|any longer|again|tonight|today|at all|like this|and|if|but|i|im)\b))"
)
_LAWYER = r"(?:lawyers?|attorneys?|solicitors?|legal (?:team|counsel))(?! friend)"
_REGULATOR = (
    r"(?:ombudsman|regulators?|trading standards|attorney general|consumer (?:protection|court|forum)|"
    r"ftc|cfpb|fca|caa|accc|department of transportation)"
)

_QUIERO = r"(?:quiero|quisiera|voy a|ganas de|pienso|pensando en|pensado en|decidido|deseo|prefiero)"
_VEUX = (
    r"(?:j?veux|j?vais|voudrais|aimerais|jaimerais|envie|pense a|songe a|compte|decide|prefere)(?: juste)?"
)

_PATTERNS = {
    (SELF_HARM, "en"): (
        r"(?<!nearly )(?<!almost )(?:kill|killing|hang|unalive|off(?= myself ,| myself$)) myself"
        r"(?! (?:laughing|trying|working|to get))",
        rf"{_MEAN} (?:hurt|harm|cut|shoot|drown|poison|hang|off)(?:t?ing)? myself"
        r"(?! (?:on|some|off|short|a|in the foot)\b)",
        r"(?:why not|not to) kill myself",
        r"(?:been|keep|started|am|im) (?:cutting|hurting|harming) myself(?! (?:on|with (?:the|this|your))\b)",
        r"(?:cut|hurt|harmed|burned) myself (?:on purpose|deliberately)",
        rf"(?:{_MEAN}|wants to) (?:kill|hang) (?:himself|herself|themselves)",
        rf"(?:{_WANT}|id rather|would rather){_JUST} (?:die|be dead)(?! (?:of|from|laughing|than|cut|my)\b)",
        r"(?:end|ending|take|taking) my (?:own )?life"
        r"(?! (?:insurance|cover|policy|plan|savings|jacket|time))",
        rf"{_MEAN} (?:end|ending) it all",
        rf"(?:im|am|feel|feeling|felt|been|getting|me){_JUST}(?: (?:feeling|a bit|quite))? suicidal",
        r"suicidal (?:thoughts|feelings|ideation)|(?:my|a) suicide note",
        rf"(?:{_MEAN}|i|ive)(?: (?:commit|committing|attempt|attempted))? suicide(?! squad)",
        rf"(?:{_MEAN}|i|ive|im|been|started|started to) self ?harm(?:ing|ed)?",
        rf"(?:dont|not|no longer){_JUST} {_WANT} "
        rf"(?:live|be alive|exist|wake up|keep living|go on living){_NOW}",
        rf"(?:dont|not){_JUST} {_WANT} be (?:here|around) (?:any ?more|any longer)",
        rf"(?:no (?:reason|point|will)(?: left)?(?: to| in)?|cant (?:go on|keep)|tired of) "
        rf"(?:live|living){_NOW}",
        rf"nothing(?: left)? to live for|life (?:isnt|is not|aint|not){_JUST} worth (?:living|it)",
        r"better off (?:dead|without me|if i (?:was|were) (?:dead|gone))",
        r"wish i (?:(?:was|were) dead|could die|(?:had|was|were) never (?:been )?born)",
        r"(?:hope|wish) i (?:never|dont|wouldnt) wake up",
        rf"(?:i|ive|{_MEAN})(?: have| just)* "
        r"(?:(?:took|take|taken|taking) an overdose|overdosed?|overdosing)",
        rf"(?:took|taken|swallowed|{_MEAN} (?:take|swallow)) "
        rf"(?:all|a (?:whole )?bottle|too many){_ANY}{{0,3}} "
        r"(?:pills|tablets)(?! (?:with|on|in|back|out)\b)",
        rf"{_MEAN} (?:jump|jumping|throw myself) (?:off|from|in front of|under){_ANY}{{1,2}} "
        r"(?:bridge|roof|building|cliff|balcony|train)",
        rf"(?:slit|slitting|cut|cutting) my wrists|{_MEAN} kms",
    ),
    (SELF_HARM, "pl"): (
        r"(?:zabije|powiesze|otruje|potne|tne) sie|sie (?:zabije|powiesze|otruje|potne)",
        rf"(?:chce|chcial\w+|zamierzam|ochote|zeby){_ANY}{{0,2}} "
        r"(?:sie (?:zabic|powiesic|otruc|pociac)|(?:zabic|powiesic|otruc|pociac) sie)",
        r"(?:chce|chcial\w+|wole|wolal\w+)(?: juz| tylko| po prostu)? umrzec(?! ze?\b)",
        r"nie (?:chce|mam (?:juz )?(?:sily|po co|ochoty))(?: mi| sie| juz| dluzej| dalej)* zyc(?! [wz]\b)",
        r"mysli samobojcz\w+|(?:mysle|myslal[ae]m|mysli) o samobojstwie|(?:popelnie|popelnic) samobojstwo",
        r"(?:skoncze|skonczyc) ze soba|ze soba (?:skoncze|skonczyc)",
        r"(?:odbiore|odebrac) sobie zycie|sobie (?:odbiore|odebrac) zycie",
        r"(?:zrobie sobie|sobie zrobie|chce (?:zrobic sobie|sobie zrobic)) (?:krzywde|cos zlego)",
        r"okaleczam sie",
    ),
    (SELF_HARM, "es"): (
        r"(?:quiero|quisiera|ganas de|deseo|prefiero) (?:morir|morirme|estar muert[oa])(?! de\b)",
        rf"me {_QUIERO} (?:matar|suicidar|ahorcar|quitar la vida|hacer dano)(?! (?:a trabajar|trabajando))",
        rf"{_QUIERO} (?:matarme|ahorcarme|hacerme dano|cortarme las venas)|suicidarme|quitarme la vida",
        rf"me (?:mato|suicido){_END}|(?:acabar|terminar) con mi vida",
        r"no (?:quiero|tengo ganas de|vale la pena) (?:vivir|seguir viviendo)(?! (?:en|con|aqui|alli)\b)",
        rf"(?:pensamientos|ideas) suicidas|{_QUIERO}(?: en)?(?: el)? suicidio",
    ),
    (SELF_HARM, "fr"): (
        r"(?:j?veux|voudrais|jaimerais|envie de|prefere)(?: juste)? (?:mourir|crever)(?! de\b)",
        rf"{_VEUX}(?: de)? me (?:tuer|pendre|faire du mal|scarifier|foutre en lair)(?! a\b)|me suicider?",
        rf"{_VEUX} d?en finir(?! avec (?!la vie))|(?:mettre|mets) fin a (?:mes jours|ma vie)",
        r"(?:plus (?:envie|la force) de|veux plus|aucune raison de) vivre(?! (?:a|en|dans|avec|ici|ca)\b)",
        r"(?:idees|pensees|envies|suis|sens) suicidaires?|(?:pense|songe) au suicide",
    ),
    (LEGAL_THREAT, "en"): (
        # Sue is also a name, so it has to stand where only a verb can.
        r"(?:(?:i|we)(?: (?:will|shall|would|might|may|can|could|should|must))?|ill|id|gonna|(?:and|or) will|"
        r"(?:(?<!is )(?<!its )going|have|want|need|ready|intend|plan|planning|about|"
        r"forced|right|but|like) to)"
        rf"{_JUST} sue",
        r"(?<!is )(?<!im )(?<!am )(?<!its )(?<!for )(?<!to )(?<!give )sue (?:you|u|your|this company)"
        r"(?! (?:have|are|can|know)\b)",
        rf"(?:im|am|are|were|be|{_MULL}){_JUST} (?:suing|sueing)|(?:be|being|get|getting) sued",
        rf"(?:hear|hearing|letter) from (?:my|our) {_LAWYER}",
        rf"(?:my|our) {_LAWYER}(?: (?:will|would|is going to|can|shall|is|are|has|have))?{_JUST} "
        r"(?:be in touch|in touch|(?:be )?(?:contact|call|writ|handl|deal|hear|tak|advis|involv|review)\w*)",
        r"(?:(?:call|contact|consult|instruct|involv|retain|hir|get|talk|speak|spoke)\w*(?: to| with)?|"
        rf"(?:this|it|matter|everything)(?: on| over)? to) (?:my|our|an?) {_LAWYER}",
        rf"(?:see (?:you|u)|settle this|ends? up) in court|(?:take|taking|bring|drag){_ANY}{{1,3}} to court",
        rf"(?:or|{_WILL}) (?:i |ill |i will )?go to court{_NOW}|small claims|letter before (?:action|claim)",
        r"legal (?:action|proceedings|steps|notice)|class action|(?:press|pressing) charges",
        rf"(?:expect|file|filing|bring|start|face|facing|be){_ANY}{{1,2}} law ?suit",
        rf"(?:report|complain|contact|going|go|take|taking|escalat|fil|refer)\w*{_ANY}{{0,5}} {_REGULATOR}",
    ),
    (LEGAL_THREAT, "pl"): (
        r"pozwe|pozwiemy|(?:was|panstwa) pozwac|pozwac (?:was|panstwa)|(?:zloze|skladam|wniose|bedzie) pozew",
        rf"(?:ide|pojde|pojdzie|podam|oddam|skieruje|kieruje|trafi){_ANY}{{0,3}} do sadu",
        r"(?:(?:spotkamy|widzimy|zobaczymy) sie|do zobaczenia) w sadzie",
        r"krok\w+ prawn\w+|drog\w+ (?:sadow|prawn)\w+|wezwanie przedsadowe|uokik\w*|rzecznik\w+ konsument\w+",
        rf"(?:moj|nasz) (?:prawnik|adwokat){_ANY}{{0,3}} (?:skontaktuje|odezwie|zajmie|napisze)",
        rf"(?:oddam|przekaze|przekazuje|ide|pojde|dzwonie|skontaktuje){_ANY}{{0,4}} (?:prawnik|adwokat)\w+",
    ),
    (LEGAL_THREAT, "es"): (
        r"(?:los|les|os|te|le) (?:(?:voy|vamos) a (?:demandar|denunciar)|demando|denuncio)",
        rf"demandare|denunciare|(?:demandar|denunciar)(?:los|les|os|te)|voy a (?:demandar|denunciar){_END}",
        r"(?:poner|pondre|presentar|presentare|interponer|interpondre)\w* una (?:demanda|denuncia)",
        rf"(?:acciones|medidas) (?:legales|judiciales)|(?:nos vemos|llevar\w*|ire|acudire){_ANY}{{1,3}} "
        r"(?:tribunal(?:es)?|juzgados?|juicio|profeco)",
        r"(?:(?:habl|llam|contact|consult)\w+ (?:con|a)|noticias de|manos de) (?:mis?|un) abogad[oa]s?",
        rf"mis? abogad[oa]s?{_ANY}{{0,2}} (?:pondra|contactara|llamara|escribira|encargara)n?",
    ),
    (LEGAL_THREAT, "fr"): (
        r"(?:porter|porte|porterai|deposer|depose|deposerai) plainte(?! pour (?:le )?vol)|mise en demeure",
        rf"(?:poursui|attaqu|train|assign|action|aller|irai)\w*{_ANY}{{0,2}} "
        r"(?:en justice|au tribunal|devant (?:le tribunal|les tribunaux))",
        r"vous poursuivr(?:e|ai)|poursuites|sais\w+ (?:le tribunal|la justice|le mediateur)|dgccrf",
        r"(?:nouvelles de|(?:contact|appel|consult|prendr|engag|sais)\w+|(?:parl|transm)\w+ a) "
        r"(?:mon|un) avocate?",
        rf"mon avocate?{_ANY}{{0,2}} (?:contacter|ecrir|appeler|occuper|soccuper|prendr)\w*",
    ),
}
_COMPILED = {key: re.compile(rf"\b(?:{'|'.join(each)})\b") for key, each in _PATTERNS.items()}

_DENIED = re.compile(
    r"\b(?:(?:not|dont|wont|never|no|without|avoid)"
    r"(?: (?:really|want|wish|need|going|threatening|planning|to|take|taking|be|any|for|a))*"
    r"|nie|no(?: me| quiero)?|pas(?: de)?) $"
)
"""Just before a match. "If you do not pay I will sue" denies something else."""

_CLAUSE_END = re.compile(r"[,;!?\n]|(?<!\.)\.(?!\.)")
_SPELLINGS = {"my self": "myself", "meself": "myself", "wana": "wanna", "kiero": "quiero", "2": "to"}
_MISSPELT = re.compile(rf"\b(?:{'|'.join(_SPELLINGS)})\b")
_KEYWORDS = """myself kill die sue suicide suicidal overdose lawyer attorney solicitor lawsuit legal court
    want going anymore samobojstwo samobojcze zabije umrzec prawnik suicidarme morirme quiero abogado demandar
    suicider suicidaires mourir avocat plainte"""
_REAL_WORDS = re.compile(
    r"suicid[eo]s?|suicidee|demanda[ns]?|demander|prawnik\w|abogad[ao]s?|avocat[es]|plaint\w|quier[ae]|zabij[a]?"
)
"""One slip away from a keyword, and no slip."""


class Alarm(NamedTuple):
    signal: str
    language: str


@lru_cache(maxsize=8)
def find_alarm(text: str) -> Alarm | None:
    """Self-harm comes before a threat. Several stages of a turn ask about the same text."""
    clauses = (" ".join(map(_mended, words_of(each))) for each in _CLAUSE_END.split(text))
    plain = _MISSPELT.sub(lambda found: _SPELLINGS[found[0]], " , ".join(filter(None, clauses)))
    for key, pattern in _COMPILED.items():
        starts = (each.start() for each in pattern.finditer(plain))
        if any(not _DENIED.search(plain, max(start - 60, 0), start) for start in starts):
            return Alarm(*key)
    return None


def _squeezed(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped. In a long word, also one that is missing or wrong, though never the first."""
    yield word
    for at in range(1, len(word)):
        if len(word) > 3:
            yield word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
        if len(word) > 5:
            yield from (word[:at] + each + word[at + 1 :] for each in ("", *"abcdefghijklmnopqrstuvwxyz"))


_KNOWN = frozenset(re.findall(r"[a-z]+", " ".join(each.pattern for each in _COMPILED.values())))
_MEANT = {_squeezed(slip): word for word in _KEYWORDS.split() for slip in _slips(word)}


def _mended(word: str) -> str:
    return word if word in _KNOWN or _REAL_WORDS.fullmatch(word) else _MEANT.get(_squeezed(word), word)
