"""Short messages that code can settle: a yes, a no, a regret, a "one sec", and small talk.

Each must be made of the phrases here and nothing else, so that "yes, but..." is never taken for a yes.
"""

import re
import unicodedata
from typing import Literal, NamedTuple

from bot.reading.commands import (
    AskedStatus,
    Command,
    Drop,
    Hold,
    LinkAccount,
    LookUp,
    Person,
    Reconsider,
    Repeat,
    SmallTalk,
    TurnPage,
    Why,
    Withdraw,
)
from guard.folding import words_of

YES, NO = SmallTalk("yes"), SmallTalk("no")

_PERSON = (
    r"(an? |the |your )?(real |live |actual |human |support )*"
    r"(human|person|agent|representative|rep|operator|manager|supervisor|someone|somebody)( being)?"
)
_WHOLE: dict[str, list[tuple[Command, str]]] = {
    "en": [
        (
            Person(),
            r"((hi|hello|no|yes|ok|just|please|pls) )*"
            r"((can|could|may) i |i (want|need|would like|demand)( to)? |id like( to)? |i wanna |let me )?"
            r"((talk|speak|chat) (to|with) |(get|give|connect|transfer) me (to |with )?|(get|have) )?"
            rf"{_PERSON}( (please|pls|plz|now))*",
        ),
        (SmallTalk("bot"), r"(are you|r u|are u|is this|am i (talking|speaking|chatting) (to|with)) "
                           r"(an? )?(real |live )?(bot|robot|chatbot|ai|machine|human|person|real)"),
        (SmallTalk("greeting"), r"(hi+|hello+|hey+|hiya|howdy|yo|good (morning|afternoon|evening))( there)?"),
        (SmallTalk("thanks"), r"((ok|okay|great|cool|perfect|got it|many) )?"
                              r"(thanks|thank you|thank u|thx|ty|cheers)( a lot| so much| very much)?"),
        (SmallTalk("goodbye"), r"((ok|no|thanks) )*(bye|goodbye|bye bye|see you|good night|thats all)"),
        (LinkAccount(None), r"unlink( me| (my |this )?account)?( please)?"),
        (SmallTalk("help"), r"(help( me)?|menu|options|what (else )?can (you|u) (do|help( me)? with))"
                            r"( please| pls)?"),
        (Why(), r"((ok|but|and|so) )*(why( not| is that| was (it|that) [a-z]+( down)?)?|how come|yes or no"
                r"|(can|do|will) i (get|have) (it|one|that) or not)"),
        (Repeat(), r"((sorry|please|can you|could you) )*(what|huh|pardon( me)?|come again"
                   r"|what was the question"
                   r"|(say|ask|send) (that|it|me) again|repeat( (that|it|the question))?|where were we"
                   r"|(ok )?(im |i am )?back( now)?)( please)?"),
        (
            AskedStatus(),
            r"((hi|hello|hey|so|and|ok) )*"
            r"((where is|wheres|what happened to|what about) (it|that|my (money|request))"
            r"|(what (happens|will happen|do i do|do i (need|have) to do|should i do)"
            r"|whats|what is|what) (now|next)"
            r"|(now|then) what|what (are|is) the next steps?|whats the next step"
            r"|(is there )?any (news|updates?)( on (it|that|this|my request))?"
            r"|(whats |what is )?(the |its )?status( of (it|that|my request))?"
            r"|(is|has) it (been )?(done|paid|sent|processed|approved|gone through)"
            r"|(wh?en|how soon|how long (until|till|before))( will| do| does| can)? "
            r"((it|(my|the) money) (arrives?|comes?|(be|is|gets?) paid)"
            r"|i (get|see|receive) (it|paid|(my|the) money( back)?)))( (yet|now|please|pls))*",
        ),
        (Withdraw(), r"((please|wait|no|actually|can you|could you|can i|i want to|id like to) )*"
                     r"(withdraw|retract|cancel|stop|undo|take back) (my|the|that|this) request( please)?"),
        (LookUp(), r"((can you|please) )*(show( me)?|list|what are|which are) (all )?my RECORDs( please)?"
                   r"|(what|which) RECORDs do i have"),
        (TurnPage(1), r"(show )?(more|next( page)?)( please)?"),
        (TurnPage(-1), r"previous( page)?"),
    ],
    "pl": [
        (
            Person(),
            r"((prosze|poprosze|chce|polacz|mnie|rozmawiac|porozmawiac|rozmowa|z|o) )*"
            r"(konsultant|czlowiek|pracownik)(a|em|iem)?( prosze)?",
        ),
        (SmallTalk("bot"), r"(czy )?(jestes|to|rozmawiam z) (bot|robot|czlowiek)(em|iem)?"),
        (SmallTalk("greeting"), r"(czesc|hej|witam|siema|dzien dobry|dobry wieczor)"),
        (SmallTalk("thanks"), r"((ok|super|bardzo) )?(dziekuje|dzieki)( bardzo)?"),
        (SmallTalk("goodbye"), r"(do widzenia|pa|dobranoc|to wszystko)"),
        (LinkAccount(None), r"odlacz( konto)?"),
        (SmallTalk("help"), r"(pomoc|w czym mozesz( mi)? pomoc)"),
        (Why(), r"((ale|a) )?(dlaczego|czemu)( nie)?"),
        (Repeat(), r"(slucham|powtorz|mozesz powtorzyc|(juz )?jestem)( prosze)?"),
        (AskedStatus(), r"(gdzie (sa )?moje pieniadze|(jaki )?(jest )?status|co z (moim )?wnioskiem)"),
        (AskedStatus(), r"(i )?co (dalej|teraz)"),
        (Withdraw(), r"(prosze )?(wycofaj|wycofac|wycofuje)( (ten|moj))? wniosek"),
        (TurnPage(1), r"(wiecej|dalej)"),
        (TurnPage(-1), r"wstecz"),
    ],
    "es": [
        (Person(), r"((quiero|quisiera|necesito|puedo|por favor) )*(hablar con |pasame con )?(una? )?"
                   r"(agente|persona|humano|asesor|operador)( real)?( por favor)?"),
        (SmallTalk("bot"), r"(eres|es usted|hablo con) una? (bot|robot|persona|humano|maquina)( real)?"),
        (SmallTalk("greeting"), r"(hola|buenas|(hola )?(buenos dias|buenas (tardes|noches)))"),
        (SmallTalk("thanks"), r"((ok|vale|perfecto|muchas|mil) )?gracias"),
        (SmallTalk("goodbye"), r"(gracias )?(adios|hasta (luego|pronto)|eso es todo)"),
        (LinkAccount(None), r"desvincular( (mi |la )?cuenta)?"),
        (SmallTalk("help"), r"(ayuda|en que (me )?puedes? ayudar(me)?)"),
        (Why(), r"((pero|y) )?por que( no)?"),
        (Repeat(), r"(repit[ea]|puedes? repetir(lo)?)( por favor)?"),
        (AskedStatus(), r"(donde esta mi dinero|(hay )?novedades|como va mi solicitud|y ahora que)"),
        (Withdraw(), r"(quiero )?(retir|cancel|anul)(a|e|ar) (mi|la) solicitud( por favor)?"),
        (TurnPage(1), r"(mas|siguiente)"),
        (TurnPage(-1), r"anterior"),
    ],
    "fr": [
        (Person(), r"((je (veux|voudrais|souhaite)|jaimerais|puis je) )?(parler a |passez moi )?(une? )?"
                   r"(conseill(er|ere)|humain|(vraie )?personne|quelquun)( (svp|sil vous plait))?"),
        (SmallTalk("bot"), r"(etes vous|es tu|vous etes|tu es) une? (bot|robot|humain|machine|personne)"),
        (SmallTalk("greeting"), r"(bonjour|bonsoir|salut)"),
        (SmallTalk("thanks"), r"((ok|super|parfait) )?merci( beaucoup| bien)?"),
        (SmallTalk("goodbye"), r"(merci )?(au revoir|a bientot|cest tout|bonne (journee|soiree))"),
        (LinkAccount(None), r"dissocier( (mon |le )?compte)?"),
        (SmallTalk("help"), r"(aide|que (pouvez vous|peux tu) faire)"),
        (Why(), r"((mais|et) )?pourquoi"),
        (Repeat(), r"(repetez|pouvez vous repeter)( (svp|sil vous plait))?"),
        (AskedStatus(), r"(ou est mon argent|du nouveau|ou en est ma demande|et (maintenant|ensuite))"),
        (Withdraw(), r"(je veux )?(retir|annul)(ez?|er) (ma|la) demande"),
        (TurnPage(1), r"(suite|suivant)"),
        (TurnPage(-1), r"precedent"),
    ],
}  # fmt: skip

_THAT = (
    r"(it|that|this|them|these|those|all( of)?( (it|that|this|them|these|those))?|both( of them)?|everything)"
)
_MOMENT = r"(sec|secs|second|seconds|moment|mo|min|mins|minute|minutes|tick|bit)"
Part = Literal["regret", "hold", "no", "yes", "wait", "turn", "polite"]
# Tried in this order at each place in a message. A `turn` says that what follows corrects what came before.
_PARTS: dict[Part, str] = {
    "regret": (
        r"never ?mind|nvm|forget (about )?(it|that)|scratch that|leave it( as it is)?|call it off"
        r"|skip (it|that|this)( one)?"
        r"|(i |ive |i have |i just )?changed my mind|i take (it|that) back|(that|it) was a mistake"
        r"|(i (want|would like|need|prefer|decided|have decided) to|id (like to|rather)|i would rather|ill"
        r"|i will"
        rf"|im going to|i think ill|let me|i wanna) keep {_THAT}"
        rf"|(im|i am|were|we are) keeping {_THAT}|keep it"
        rf"|i (still )?need {_THAT} after all|i still need {_THAT}|i didnt mean (to|that|it)|not any ?more"
        rf"|i (dont|do not|no longer) (want|need)( to| {_THAT})?( any ?more)?|undo( {_THAT})?|stop( {_THAT})?"
        rf"|(dont|do not)( bother| go ahead| proceed| (do|request|send|submit|process) ({_THAT}|anything))?"
        r"|niewazne|rezygnuje z pytania|rozmyslil[ea]m sie|zmienil[ea]m zdanie|nie rob tego|jednak nie"
        r"|chce (to|go|je|ja) zatrzymac|cofnij|nie chce|zostawiam|zatrzymuje"
        r"|omitir|olvid[ae]lo|dej[ae]lo|he cambiado de (idea|opinion)|no lo hagas?|(ya )?no (lo )?quiero"
        r"|passer|laissez? tomber|jai change davis|je ne? (le )?veux (plus|pas)"
    ),
    "hold": (
        rf"((give me|gimme|just|i need) )?(an?|one|1|two|a few|a couple of|\d) ?{_MOMENT}|{_MOMENT}|brb"
        r"|(ill )?be right back|bear with me|(let me|lemme|ill|i need to|i have to) "
        rf"(go and |go |just )?(check|look|see|think|find|ask my [a-z]+)( (for |about )?{_THAT})?( first)?"
        r"|(im )?(checking|looking|thinking)|chwil(a|e|eczke|ka|ke)|sekund(a|e|ke)|zaraz( wracam| sprawdze)?"
        r"|moment(ik)?|un (momento|segundo|moment|instant)|une (seconde|minute)"
    ),
    "no": (
        r"(it is|its) not|it isnt|i (dont|do not)$|not (now|yet|really|today)|no need|(of course|absolutely"
        r"|definitely|certainly) not|(id rather|better) not"
        r"|no+(?! (tak|jasne|dobrze|dobra|pewnie))|n|nope|nah|naw"
        r"|nie trzeba|nie|(claro que|mejor|todavia|ahora) no|(bien sur que )?non|pas (encore|maintenant)"
    ),
    "yes": (
        rf"go ahead( with {_THAT})?|go for it|(lets )?do {_THAT}|please do|(request|submit|confirm) {_THAT}"
        rf"|proceed( with {_THAT})?|sure thing|for sure|of course|sounds (good|great|fine|right)"
        r"|that works( for me)?|(thats|that is|all) (right|correct|fine|good|the one)"
        r"|(that would|thatd) be (great|good|lovely|perfect)|it is|i do|i agree|i accept"
        r"|i confirm|y+e+s+|y|yea+h?|ye|ya|yah|yeh|yep+|yup|aye|sure|ok|okay|okey|k|kk|alright|all right"
        r"|correct"
        r"|confirm(ed)?|agreed|absolutely|definitely|certainly|tak|jasne|dobrze|dobra|zgoda|oczywiscie"
        r"|potwierdzam|pewnie|claro que si|si|claro|vale|de acuerdo|adelante|confirmo|por supuesto"
        r"|oui|ouais|daccord|bien sur|allez y|vas y|je confirme|volontiers"
    ),
    "wait": r"wait|hold on|hang on|hold up|(po|za)?czekaj|esper[ae]|attend(s|ez)",
    "turn": r"actually|i mean|i meant|on second thoughts?|after all|sorry|oops|jednak|przepraszam"
    r"|en realidad|en fait",
    "polite": (
        r"please|pls|plz|thank (you|u)( so much| very much)?|thanks( a lot| so much)?|many thanks|thx|ty"
        r"|cheers"
        rf"|great|perfect|cool|lovely|then|now|oh|ah|ugh|well|just|do|and|(to|for) {_THAT}|{_THAT}"
        r"|prosze|poprosze|dziekuje|dzieki|bardzo|no"
        r"|por favor|(muchas )?gracias|sil (vous|te) plait|svp|merci( beaucoup)?"
    ),
}

# Never "the order" or "the change": to go ahead with those may be to refuse the offer, or to take a part.
_DETAILS = (
    r"((all( of)? )?(the|these|those|this|that|your) (details|summary|information|info|request|above)"
    rf"|it all|{_THAT})( above| (that )?you( have|ve)? (listed|described|gave|sent|provided))?"
)
_OBJECT = rf" {_DETAILS}(?! (is|are|looks?|sounds?|seems?)\b)"
_IS = rf"(({_DETAILS}|they)( all)? (is|are)|thats|its|theyre|everythings)( all)?"
_RIGHT = r"((exactly|absolutely|perfectly|totally) )?(right|correct|accurate|perfect|spot on)"
_FINE = r"((absolutely|perfectly|totally) )?(good|great|fine|ok|okay|alright|in order)"
_I_WOULD = r"(i (want|would like)|id like|(im |i am )?(happy|ready)) to|you (can|may)|lets"
# The phrases of a longer yes to a read-back, tried in this order. An `aside` is harmless beside a yes, and is
# none itself: "it's fine, thanks for your help" may be a polite no.
_WORDY_PARTS = {
    "firm": (
        rf"(({_I_WOULD}) )?((go (right )?ahead|proceed)( with{_OBJECT})?|(do|move forward with){_OBJECT})"
        rf"|(you can )?(process|submit|finali[sz]e){_OBJECT}|go for it|please do(?! {_THAT}\b)"
        rf"|i (can )?(confirm|accept|approve|agree( to| with)?){_OBJECT}"
        r"|i (can )?(confirm|accept|approve|agree)|confirmed|y+e+s+|yea+h?|yep+|yup"
    ),
    "approval": (
        rf"((({_DETAILS}|they)( all)? (look|sound|seem)s?|looks|sounds|seems)( all)? ({_RIGHT}|{_FINE})"
        rf"|({_IS}|all) {_RIGHT}|(that|this)( all)? works)( (to|for|by|with) me)?"
        rf"|(({_IS} )?{_FINE} (by|with)|works for) me"
        r"|(thats|that is|this is) (exactly )?what (i (want|need|asked for|would like)|id like)"
    ),
    "aside": (
        rf"({_IS}|(that|it) (will|would) be|thatll be|thatd be) ({_FINE}|perfect|wonderful|lovely)"
        r"|as (you( have|ve)? )?(described|outlined|suggested|proposed|listed|stated|summari[sz]ed)( above)?"
        rf"|(im|i am) (sure|certain|(happy|fine|ok|okay) with{_OBJECT})|i understand|understood"
        rf"|(i|ive|i have) (read|checked|reviewed){_OBJECT}|(you|youve|you have) got (it|that)( right)?"
        r"|(many thanks|thanks|thank you)( (a lot|so much|very much|again))*"
        r"( for (((all )?(your|the) )(help|assistance|time|patience)|helping( me)?"
        r"|(sorting|handling|arranging|taking care of) (it|this|that)( out)?( for me)?))?"
        r"|(i )?(really )?appreciate (it|that|(your|the) (help|assistance))|much appreciated"
        rf"|{_PARTS['yes']}|please|pls|plz|kindly|thx|cheers|and|now|then|hi|hello|indeed|exactly"
        r"|great|good|fine|perfect|wonderful|excellent|awesome|brilliant|lovely|cool"
    ),
}
_ASKS_OF_US = re.compile(
    r"^do i\b|\bplease correct\b|(?<!\bi )(?<!\bcan )\bconfirm\b.* "
    r"(is|are|thats|its|theyre|everythings|looks?|sounds?|seems?|works|all (right|correct|good|fine))\b"
)
"""Each phrase of "please confirm that it is correct" is harmless, and the whole is no yes."""
_PART, _WORDY_PART = (
    re.compile("|".join(f"(?P<{name}>(?:{each})(?: |$))" for name, each in parts.items()))
    for parts in (_PARTS, _WORDY_PARTS)
)
MAX_PARTS = 12
_NOT_KEEPING = re.compile(r"\b(dont|do not|no longer) (want|need) to keep\b")
_UNFINISHED = re.compile(rf"\b(and|and then|just|sorry|i mean|i meant|actually)$|\bcorrect {_THAT}\b")
_FIRM = re.compile(r"\b(y+e+s+|yea+h?|yep|yup|tak|si|oui|go ahead|do it|please do|i do|it is)\b")
_WITHDRAW_IT = rf"\b(withdraw|cancel|undo|stop|wycofaj|anuluj)( ({_THAT}|the request|my request|go|to))?\b"
_LEAVE_IT = (
    r"((no|nah|nope|actually|ok|nie) )*(no dont( withdraw( it)?)?|(dont|do not) (withdraw|cancel)( it)?"
    r"|leave it( as it is| as is)?|let it (stand|go ahead)|keep the request|zostaw)( (please|thanks|then))*"
)

_IT = (
    r"(it|that|this|one|them|((an?|the|my) )?([a-z]+ )?(ref|reference|number|code|id|name)( (number|code))?)"
)
_STUMPED = re.compile(
    r"((sorry|but|um|uh|hmm|ok|and|no) )*("
    rf"(wh?at|which)( is|s)? {_IT}|what do (you|u) mean"
    rf"|(where|how) (is|(do|can|would) i (find|get|see)) {_IT}|wheres {_IT}"
    r"|(i |ive |i have )?((do not|dont|cannot|cant|never) (have|know|remember|find|got)|lost|forgot(ten)?)"
    rf"( {_IT}| (what|where) it is)?|idk|no idea|not sure"
    rf"|why( do (you|u) (need|want) {_IT})?"
    r"|(jaki|ktory) numer|gdzie (go |to )?(znajde|jest)( numer)?|(po co|dlaczego)( ci)?( to)?"
    r"|(nie (mam|znam|pamietam|wiem|moge znalezc)|zgubil[ea]m)( (go|tego|numeru?))?"
    r"|(que|cual) (referencia|numero)|donde (esta|l[ao] encuentro)|no (l[ao] )?(tengo|se|recuerdo|encuentro)"
    r"|quel(le)? (reference|numero)|ou (est|l[ae] trouver)|je ne? (lai|sais|l[ae] (trouve|connais)) pas"
    r")( (sorry|anymore|any more|with me|right now|please|pls))*"
)

_THUMBS_UP = re.compile("[👍👌][\U0001f3fb-\U0001f3ff\ufe0f]?|:(\\+1|thumbsup|ok_hand):(:skin-tone-.:)?")
_FRIENDLY = re.compile(
    r":-?\)|\s[-–—]\s|[🙂😊😀😃😄🙏]|:(slightly_smiling_face|slight_smile|blush|grinning|smiley|smile|pray):"
)
_PLAIN_SIGNS = frozenset(".,!¡。'’*_&")
_TRAILING_OFF = re.compile(r"\.\.|^\s*['’]")
_HYPHENATED_YES = re.compile(r"\b(allez|vas)-y\b", re.IGNORECASE)
_NUMBERED = re.compile(r"[#(\[]?\d+[.)\]]?")


class Shortcut(NamedTuple):
    command: Command
    language: str | None = None


_SHORTCUTS = {
    f"{language}{number}": (Shortcut(command, language), pattern)
    for language, patterns in _WHOLE.items()
    for number, (command, pattern) in enumerate(patterns)
}
_ANY = re.compile("|".join(f"(?P<{name}>{pattern})" for name, (_, pattern) in _SHORTCUTS.items()))


def shortcut(text: str, called: str = "") -> Shortcut | None:
    """`called` is the book's name for a record."""
    words = _words(text)
    if found := _ANY.fullmatch(words.replace(f"{called}s", "RECORDs") if called else words):
        return _SHORTCUTS[found.lastgroup or ""][0]
    command = None if _NOT_KEEPING.search(words) else _meaning(_parts(words))
    if command in (YES, Reconsider()) and (_UNFINISHED.search(words) or _ASKS_OF_US.search(words)):
        return None
    if command == Reconsider() and not _FIRM.search(words):
        # "Hold on, ok?"
        return None
    return Shortcut(command) if command else None


def is_wordy_yes(text: str, *, must_be_firm: bool = False) -> bool:
    """Only where offers have been read back. "It all looks right" is one, and "go ahead" is firm."""
    words = _words(text)
    kinds = set(_parts(words, _WORDY_PART))
    is_yes = "firm" in kinds or ("approval" in kinds and not must_be_firm)
    return is_yes and not (is_hedged(text) or _UNFINISHED.search(words) or _ASKS_OF_US.search(words))


def _words(text: str) -> str:
    return " ".join(words_of(_FRIENDLY.sub(" ", _THUMBS_UP.sub(" ok ", text))))


def _parts(words: str, part: re.Pattern[str] = _PART) -> list[str]:
    """Empty unless they cover all of it."""
    parts, place = list[str](), 0
    while place < len(words) and len(parts) < MAX_PARTS and (found := part.match(words, place)):
        # "No, I don't" answers a question, where "no, don't" stops something.
        parts.append("no" if found[0] in ("i dont", "i do not") else found.lastgroup or "")
        place = found.end()
    return [each for each in parts if each != "polite"] if place == len(words) else []


def _meaning(parts: list[str]) -> Command | None:
    """The last word counts: "no wait, yes" is a yes, and "yes, wait, don't" is not."""
    kinds = set(parts)
    if not kinds - {"turn"}:
        return None
    if kinds <= {"yes", "turn"}:
        return Reconsider() if parts[0] == "turn" else YES
    against = [place for place, each in enumerate(parts) if each in ("regret", "hold", "no")]
    after = parts[against[-1] + 1 :] if against else parts
    if "yes" in after and after[-1] != "wait" and {"turn", "wait"} & set(after[: after.index("yes")]):
        return Reconsider() if "regret" not in kinds or "turn" in after else None
    if "regret" in kinds:
        return Drop()
    if "no" in kinds:
        # "No, go ahead" and "no, that's fine" can mean either.
        return None if "yes" in after else Drop() if kinds & {"wait", "hold"} else NO
    return Hold()


def withdraws(text: str) -> bool | None:
    """The answer to "Shall I withdraw it?", where "cancel it" is a yes and "leave it" a no."""
    words = " ".join(words_of(text))
    if re.fullmatch(_LEAVE_IT, words):
        return False
    rest, count = re.subn(_WITHDRAW_IT, "yes", words)
    return True if count and _meaning(_parts(rest)) == YES else None


def is_hedged(text: str, label: str = "") -> bool:
    """Whether it has any sign but those of a plain yes, or of the `label` that it repeats.

    The harmless ones are listed, since there is no end to the ways of striking out, quoting or doubting.
    """
    text = unicodedata.normalize("NFKC", _FRIENDLY.sub(" ", _THUMBS_UP.sub(" ", text)))
    text = _HYPHENATED_YES.sub(" ", text)
    allowed = _PLAIN_SIGNS.union(unicodedata.normalize("NFKC", label))
    is_plain = all(each.isalnum() or each.isspace() or each in allowed for each in text)
    return not _NUMBERED.fullmatch(text) and (not is_plain or bool(_TRAILING_OFF.search(text)))


def is_stumped(text: str) -> bool:
    """Only where a reference or a proof is awaited: to another question, "I don't have it" is an answer."""
    return bool(_STUMPED.fullmatch(" ".join(words_of(text))))
