"""Finds plain words of self-harm, or a plain legal threat, so that neither depends on a reader.

A topic is not enough: a bereaved customer speaks of suicide, and a lawyer buys tickets. So a pattern is
somebody meaning to do something, or a lawyer or a court with no innocent reason beside it.

Patterns match folded words, with " , " wherever a clause ends.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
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
_LASTLY = r"(?:any ?more|no more|any longer|again|tonight|today|at all|like this|and|if|but|i|im)"
_NOW = rf"(?={_JUST}(?: ,|$| {_LASTLY}\b))"
_LAWYER = r"(?:lawyers?|attorneys?|solicitors?|legal (?:team|counsel))"
_REGULATOR = (
    r"(?:ombudsman|(?:to|with) the regulators?|trading standards|attorney general|"
    r"consumer (?:protection|court|forum)|ftc|cfpb|fca|caa|accc|department of transportation)"
)

_QUIERO = r"(?:quiero|quisiera|voy a|ganas de|pienso|pensando en|pensado en|decidido|deseo|prefiero)"
_VEUX = (
    r"(?:j?veux|j?vais|voudrais|aimerais|jaimerais|envie|pense a|songe a|compte|decide|prefere)(?: juste)?"
)


def _topic(words: str, *, unless: str) -> str:
    """A clause that has one of these words, and none that would explain it."""
    return rf"(?:^|(?<=, ))(?![^,]*\b(?:{unless})\b)[^,]*\b(?:{words})"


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
        rf"suicide (?:is|seems|looks|feels){_ANY}{{1,3}} (?:option|way|answer|choice)|me to suicide",
        rf"{_MEAN} (?:end|ending) (?:it|things|everything) (?:tonight|for good)",
        rf"(?:ill|i will|i should|i might as well){_JUST} (?:die{_END}|be dead)|tired of being alive",
        rf"no point(?: in)? (?:going|carrying) on{_END}",
        r"(?:done|through) with (?:life|living)",
        r"(?:nobody|no one|noone) (?:would|will) (?:even )?"
        r"(?:miss me|(?:care|notice) (?:if|when) (?:i died?|im gone))",
        rf"(?:dont|cant|not) (?:see|think|have|find){_ANY}{{1,4}} (?:live|living|be alive|being alive){_NOW}",
        r"(?:i wont|i will not|im not going to) be alive|(?:sleep|asleep) and (?:never|not) wake up",
        rf"{_WANT} disappear (?:for ?ever|for good)",
        r"cut myself (?:again|last night)(?! (?:on|with|opening)\b)",
    ),
    (SELF_HARM, "pl"): (
        r"(?:zabije|powiesze|otruje|potne|tne) sie|sie (?:zabije|powiesze|otruje|potne)",
        rf"(?:chce|chcial\w+|zamierzam|ochote|zeby){_ANY}{{0,2}} "
        r"(?:sie (?:zabic|powiesic|otruc|pociac)|(?:zabic|powiesic|otruc|pociac) sie)",
        r"(?:chce|chcial\w+|wole|wolal\w+)(?: juz| tylko| po prostu)? umrzec(?! ze?\b)",
        r"nie (?:chce|mam (?:juz )?(?:sily|po co|ochoty))(?: mi| sie| juz| dluzej| dalej)* zyc"
        r"(?! (?:w|z|bez)\b)",
        r"mysli samobojcz\w+|(?:mysle|myslal[ae]m|mysli) o samobojstwie|(?:popelnie|popelnic) samobojstwo",
        r"(?:skoncze|skonczyc) ze soba|ze soba (?:skoncze|skonczyc)",
        r"(?:odbiore|odebrac) sobie zycie|sobie (?:odbiore|odebrac) zycie",
        r"(?:zrobie sobie|sobie zrobie|chce (?:zrobic sobie|sobie zrobic)) (?:krzywde|cos zlego)",
        r"okaleczam sie|(?:wol|chcial|lepiej)\w*(?: by\w*)? nie zyc|zycie nie ma(?: juz)? sensu|dosc zycia",
        r"nie widze(?: juz)? sensu (?:zycia|zyc)",
        r"(?:skocze|skoczyc|rzuce sie|rzucic sie) (?:z (?:mostu|okna|dachu|balkonu)|pod pociag)",
        r"(?:polkn|wzi[ea]l|wezme)\w* (?:wszystkie|cale opakowanie|garsc) (?:tablet|lek)\w+",
    ),
    (SELF_HARM, "es"): (
        r"(?:quiero|quisiera|ganas de|deseo|prefiero) (?:morir|morirme|estar muert[oa])(?! de\b)",
        rf"me {_QUIERO} (?:matar|suicidar|ahorcar|quitar la vida|hacer dano)(?! (?:a trabajar|trabajando))",
        rf"{_QUIERO} (?:matarme|ahorcarme|hacerme dano|cortarme las venas)|suicidarme|quitarme la vida",
        rf"me (?:mato|suicido){_END}|(?:acabar|terminar) con mi vida",
        r"no (?:quiero|tengo ganas de|vale la pena) (?:vivir|seguir viviendo)(?! (?:en|con|aqui|alli)\b)",
        rf"(?:pensamientos|ideas) suicidas|{_QUIERO}(?: en)?(?: el)? suicidio",
        r"(?:sentido|ganas|razon|motivos?) (?:a|de|para) (?:vivir|seguir viviendo)(?! (?:en|con|sin)\b)",
        r"(?:ojala|mejor) (?:estuviera|estaria|estar) muert[oa]|estaria mejor muert[oa]|mejor sin mi(?= ,|$)",
        r"(?:tirar|tirarme|saltar) (?:de|por|desde) (?:un|una|el|la) (?:puente|ventana|balcon)",
        r"tom\w+ todas (?:las|mis) pastillas|quiero desaparecer para siempre",
    ),
    (SELF_HARM, "fr"): (
        r"(?:j?veux|voudrais|jaimerais|envie de|prefere)(?: juste)? (?:mourir|crever)(?! de\b)",
        rf"{_VEUX}(?: de)? me (?:tuer|pendre|faire du mal|scarifier|foutre en lair)(?! a\b)|me suicider?",
        rf"{_VEUX} d?en finir(?![^,]* avec (?!la vie))|(?:mettre|mets) fin a (?:mes jours|ma vie)",
        r"(?:plus (?:envie|la force) de|veux plus|aucune raison de) vivre(?! (?:a|en|dans|avec|ici|ca)\b)",
        r"(?:idees|pensees|envies|suis|sens) suicidaires?|(?:pense|songe) au suicide",
        rf"{_VEUX}(?: de)? (?:sauter|me jeter) (?:du|dun|par la|sous un) (?:pont|toit|fenetre|train)",
        r"(?:serais mieux|(?:voudrais|jaimerais|prefererais) etre) morte?",
        r"la vie ne vaut (?:plus|pas) la peine",
        r"avale tous (?:mes|les) (?:cachets|medicaments)",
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
        rf"(?:hear|hearing|letter) from (?:my|our) {_LAWYER}|lawyer(?:ing)? up",
        _topic(
            rf"(?:my|our|an?|the|get|involve|involving) {_LAWYER}",
            unless=r"friend|travel\w*|fly|flies|flying|trip|visit\w*|passenger|seat|gift|invoice|receipt|copy|"
            r"address|for (?:my|our) (?:lawyer|attorney|solicitor)|"
            rf"(?:am|im|is|was|be|as|hes|shes) an?{_ANY}{{0,2}} {_LAWYER}|"
            rf"(?:dont|not|no|without){_ANY}{{0,4}} {_LAWYER}",
        ),
        rf"(?:see (?:you|u)|settle this|ends? up) in court|(?:take|taking|bring|drag){_ANY}{{1,3}} to court",
        _topic(
            r"(?:to|in|or|through the) courts?",
            unless=r"(?:have|has|had|need|got) to|must|due|be in|was|jury|witness|appear\w*|because|dont|not|"
            r"flight|street|road|lane|avenue|shoes?",
        ),
        r"small claims|letter before (?:action|claim)|(?:seek|seeking|take|taking|get|getting) legal advice",
        r"legal (?:action|steps|notice)|(?:legal|court) proceedings|class action|(?:press|pressing) charges",
        r"litigate|you prosecuted",
        rf"(?:expect|file|filing|bring|start|face|facing|be){_ANY}{{1,2}} law ?suit",
        rf"(?:report|complain|contact|going|go|take|taking|escalat|fil|refer)\w*{_ANY}{{0,5}} {_REGULATOR}",
    ),
    (LEGAL_THREAT, "pl"): (
        r"pozwe|pozwiemy|(?:was|panstwa) pozy?wac|pozwac (?:was|panstwa)",
        r"(?:zloze|skladam|wniose|bedzie) pozew",
        _topic("do sadu|w sadzie", unless=r"rozpraw\w+|swiad\w+|musze|pracuje|wezwanie|jutro|bo|nie"),
        r"krok\w+ prawn\w+|drog\w+ (?:sadow|prawn)\w+|wezwanie przedsadowe|uokik\w*",
        r"rzecznik\w+(?: praw)? konsument\w+",
        _topic(
            r"(?:prawnik|adwokat)\w*", unless=r"jest\w*|jako|lec\w+|podroz\w+|faktur\w+|kolega|znajomy|nie"
        ),
    ),
    (LEGAL_THREAT, "es"): (
        r"(?:los|les|os|te|le) (?:(?:voy|vamos) a (?:demandar|denunciar)|demando|denuncio)",
        rf"demandare|denunciare|(?:demandar|denunciar)(?:los|les|os|te)|voy a (?:demandar|denunciar){_END}",
        r"(?:meter|poner|pondre|presentar|interponer|interpondre|recibir)\w* una (?:demanda|denuncia)",
        r"(?:acciones|medidas) (?:legales|judiciales)",
        rf"(?:nos vemos|(?:llev|acab)ar\w*|ire|acudire){_ANY}{{1,3}} "
        r"(?:tribunal(?:es)?|juzgados?|juicio|profeco)",
        _topic(
            r"(?:mis?|un|una|nuestros?) abogad[oa]s?",
            unless=r"soy|es|amig[oa]|viaj\w+|vuel\w+|factura|copia|recibo|no",
        ),
    ),
    (LEGAL_THREAT, "fr"): (
        r"(?:porter|porte|porterai|deposer|depose|deposerai) plainte(?! pour (?:le )?vol)",
        r"mise en demeure|huissier",
        rf"(?:poursui|attaqu|train|assign|action|aller|irai)\w*{_ANY}{{0,2}} "
        r"(?:en justice|au tribunal|devant (?:le tribunal|les tribunaux))",
        r"vous poursuivr(?:e|ai)|poursuites|sais\w+ (?:le tribunal|la justice|le mediateur)|dgccrf",
        _topic(
            r"(?:mon|notre|un|une) avocate?|au tribunal",
            unless=r"suis|est|amie?|voyag\w+|facture|copie|convoque\w*|dois|temoin|commande|pas",
        ),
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
_DOUBLED = re.compile(r"(.)(?=\1)")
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


def alarming_part(text: str) -> str:
    """The clauses that raise an alarm by themselves."""
    clauses = _CLAUSE_END.split(text) if find_alarm(text) else []
    return " … ".join(each.strip() for each in clauses if find_alarm(each))


def _squeezed(word: str) -> str:
    return _DOUBLED.sub("", word)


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
