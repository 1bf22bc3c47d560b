"""Which of some labels a message names, and which it names only to leave them out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from guard.folding import folded, words_of

_TOKEN = re.compile(r"[^\W_]+|[,;.!?\n]")
_SHORT_YEAR = re.compile(r"(?<=[a-zA-Z]) ?['’](?=\d\d\b)")
_WITHIN_A_WORD = re.compile(r"['`]|(?<=\d)[.,](?=\d\d\b)")
_ENDING = re.compile(r"(?<=...)(?:ies|es|s|[aeiyo]|ow|ami)$")
_DETERMINERS = frozenset(words_of("the a an my our this that these those ten ta te tego tej moj moje"))
_LINKS = frozenset(words_of("with for of and or in on to from by at as about nor z ze do na dla w i oraz za"))
_SMALL = (
    _DETERMINERS
    | _LINKS
    | frozenset(words_of("i it its is are was you me we not no all but can have want back please one may"))
)
"""No label is named by one of these, though it has it."""
_IN_A_LIST = _DETERMINERS | {"NAMED", ",", *words_of("one and or nor for from about to oraz za")}
_RULE_OUT = ("except", "excluding", "without", "besides", "instead", "oprocz")
_TURNS = frozenset(words_of("but though although however ale"))
_PACKS = frozenset(words_of("set pack pair kit bundle piece pcs"))
_FILLER = _SMALL | frozenset(
    words_of(
        """also too just only ones both them every everything each except excluding apart other than rather
        instead keep keeping meant mean sorry oh oops ok okay yes yeah actually wait what how thanks pls
        forget drop skip remove leave out without rest others
        then id ill like would take do go option number tylko oprocz poza bez nie wszystkie wszystko oba
        obie prosze poprosze"""
    )
)
_ORDINALS = {
    word: place for place, word in enumerate(words_of("first second third fourth fifth sixth seventh eighth"))
} | {"1st": 0, "2nd": 1, "3rd": 2, "former": 0, "last": -1, "latter": -1}

_MONTHS = {
    month[:length]: month
    for month in words_of("january february march april june july august september october november december")
    for length in (3, 4)
}

_NOT = re.compile(r"(?<!\bwhy )\b(not|isnt|arent|nie|instead of|rather than|zamiast)$")
_EXCEPT = re.compile(
    r"\b(except|excluding|without|besides|apart|aside|other than|minus|skip|leave( out)?|drop|remove"
    r"|forget|neither"
    r"|oprocz|poza|bez|zostawiam|zatrzym\w+|(all|every\w*|both|anything)( \w+){0,3} but)$"
)
_BUT = re.compile(
    r"\b(except|excluding|apart from|other than|oprocz|(all|everything|NAMED) but)\b"
    r"|\b(all|everything) (?!of |the |my |three |four |five |for |from |in |on |NAMED|i |is |you )"
    r"[a-z]+ (the |my )?NAMED"
)
_KEEPS = re.compile(r"\b(keep|keeping|kept|hold on|hang on|love|(?<=\bi )like|happy with)$")
_DENIAL = re.compile(r"\b(not|dont|cant|cannot|wont|never|no longer|nie)( \w+){0,3}$")
_FORBIDS = re.compile(
    r"(^|[,;.!] |\b(but|and|please|just|i) )(do not|dont|no need|nie)( (want|need|wish|to))*$"
)
_STAYS = re.compile(
    r"off\b|out($| [,;.!]| of (it|that|the list))|(was|is) (a typo|a mistake|wrong|the wrong one)\b|"
    r"(i |im |ill |i will |i am |i can |(i want|id like|i would like) to )keep(ing)?( it| them)?($| [,;.!]"
    r"| and| but)"
    r"|(stays?|can stay|(is|are) (fine|ok|okay|staying|great|good|perfect)|works (fine|well|great))\b"
)
_ALL = re.compile(
    r"(?<!\bat )(?<!\bthats )(?<!\bis )(?<!\bafter )(?<!\bfirst of )\b(all|both|each|every)"
    r"($| [,;.!?]| (but|except|please|apart|other|three|four|five|\d\b)| (of )?(them|these|those|it)\b"
    r"| (of )?(the |my )?(items?|things?|ones?|NAMED)\b)"
    r"|\b(everything|anything|other two|the (lot|rest|others)|wszystk\w+|oba|obie|obydw\w+"
    r"|(whole|entire) (thing|lot|NAMED))\b"
)


@dataclass(frozen=True, slots=True)
class Named:
    """Each is a place among the labels."""

    wanted: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    among: tuple[int, ...] | None = None
    """If they meant one that cannot be made out: those that it may be."""
    is_bare: bool = False
    """The message says nothing else."""
    is_by_place: bool = False
    """It gives only numbers of the menu, or takes the whole menu."""

    def __bool__(self) -> bool:
        return bool(self.wanted or self.excluded) or self.among is not None


class _Mention(NamedTuple):
    start: int
    end: int
    labels: Collection[int]


def tokens_of(text: str) -> list[str]:
    """Folded words, and the signs that end a clause."""
    plain = _WITHIN_A_WORD.sub("", folded(_SHORT_YEAR.sub(" 20", text)))
    return [*map(_mended, _TOKEN.findall(plain))]


@lru_cache(maxsize=8192)
def _mended(word: str) -> str:
    """A slip in the word that rules something out would pick the very thing."""
    is_near = (each for each in _RULE_OUT if len(word) > 4 and OSA.distance(word, each, score_cutoff=1) <= 1)
    return word if word in ("exempt", "excerpt") else next(is_near, word)


def stem(word: str) -> str:
    return _ENDING.sub("", _MONTHS.get(word, word))


def named(
    labels: Sequence[str],
    text: str,
    *,
    verbs: Collection[str] = (),
    nouns: Iterable[str] = (),
    asked: bool = False,
) -> Named:
    """`verbs` are the stems of the request's own words, and `nouns` what the labelled things are called.

    If they were `asked` which, any word of a label will do, and so will its number.
    """
    tokens, kinds = tokens_of(text), {stem(word) for each in nouns for word in words_of(each)}
    words = [tokens_of(each) for each in labels]
    known = {stem(word) for each in words for word in each} | kinds
    says_no_more = all(each in _FILLER or stem(each) in known or not each.isalpha() for each in tokens)
    mentions = _mentions(words, tokens, () if asked else verbs, by_any_word=asked or says_no_more)
    covered = {place for each in mentions for place in range(each.start, each.end)}
    numbers = _numbers(tokens, covered, len(labels)) if asked else []
    mentions = sorted([*mentions, *numbers])
    covered |= {each.start for each in numbers}
    marked = ["NAMED" if at in covered or stem(each) in kinds else each for at, each in enumerate(tokens)]
    is_bare = all(each == "NAMED" or each in _FILLER or not each.isalnum() for each in marked)
    out = [each for each in mentions if is_excluded(marked, each.start, each.end, verbs)]
    excluded = sorted({label for each in out for label in each.labels})
    kept = _beside_the_verb(tokens, [each for each in mentions if each not in out], verbs)
    wanted = [label for each in kept if len(each.labels) == 1 for label in each.labels]
    vague = [each for each in kept if len(each.labels) != 1 and not set(each.labels) & set(wanted)]
    everything = _ALL.search(" ".join(marked))
    if not out and _BUT.search(" ".join(marked)) and (everything or "all" in marked):
        # They leave something out, and it is none of the labels as far as code can tell.
        return Named(among=tuple(range(len(labels))))
    if everything and not wanted and all(each.labels for each in (*vague, *out)):
        wanted = sorted({label for each in vague for label in each.labels} or range(len(labels)))
        vague = []
        if everything[0].startswith(("both", "ob")) and len(wanted) != 2:
            return Named((), (*excluded,), (*wanted,), is_bare)
    among = None
    if vague or any(not each.labels for each in out):
        possible = {label for each in vague for label in each.labels} or range(len(labels))
        among = tuple(sorted(set(possible) - set(excluded)))
    is_by_place = (
        is_bare and not out and all(tokens[each.start].isdecimal() and each in numbers for each in kept)
    )
    picked = tuple(dict.fromkeys(each for each in wanted if each not in excluded))
    return Named(picked, (*excluded,), among, is_bare, is_by_place)


def is_excluded(tokens: Sequence[str], start: int, end: int, verbs: Collection[str] = ()) -> bool:
    """Whether what stands there is named to be left out. Others of its kind must be marked NAMED."""
    if _STAYS.match(" ".join(tokens[end : end + 8])):
        return True
    place, past_comma = start, False
    while place and tokens[place - 1] in _IN_A_LIST:
        place -= 1
        past_comma |= tokens[place] == ","
        if tokens[place] == "," and tokens[place - 1 : place] != ["NAMED"]:
            return False
    before = " ".join(tokens[max(place - 8, 0) : place])
    if keeps := _KEEPS.search(before):
        # "Keep it as a credit" asks for something.
        return tokens[end : end + 1] != ["as"] and not _DENIAL.search(before[: keeps.start()].strip())
    if _EXCEPT.search(before) or (_NOT.search(before) and not past_comma):
        return True
    # "Do not return the lamp", but not "I do not want the lamp".
    verb = place
    while verb and (stem(tokens[verb - 1]) in verbs or tokens[verb - 1] in _DETERMINERS):
        verb -= 1
    return verb < place and not past_comma and bool(_FORBIDS.search(" ".join(tokens[:verb])))


def _beside_the_verb(tokens: list[str], mentions: list[_Mention], verbs: Collection[str]) -> list[_Mention]:
    """ "The lamp works, but return the kettle that came with the mugs" asks about the kettle alone."""
    named_at = {place for each in mentions for place in range(each.start, each.end)}
    starts = [0, *(at for at, each in enumerate(tokens) if each in _TURNS or not each.isalnum()), len(tokens)]
    asking: set[int] = set()
    for start, end in pairwise(starts):
        words = [tokens[at] for at in range(start, end) if at not in named_at and tokens[at].isalnum()]
        is_listed = start - 1 in asking and (_FILLER.issuperset(words) or {"too", "also"} & {*words})
        if is_listed or any(stem(each) in verbs and each not in _SMALL for each in words):
            asking.update(range(start, end))

    def is_a_landmark(mention: _Mention) -> bool:
        before = [each for each in tokens[: mention.start] if each not in _DETERMINERS][-2:]
        is_placed = before[-1:] in (["with"], ["under"], ["beside"]) and before[0] not in (
            "along",
            "together",
        )
        return is_placed and mention is not mentions[0]

    return [each for each in mentions if each.start in asking and not is_a_landmark(each)] or mentions


def _numbers(tokens: list[str], covered: set[int], count: int) -> list[_Mention]:
    found = []
    for at, token in enumerate(tokens):
        place = int(token) - 1 if token.isascii() and token.isdecimal() and len(token) < 5 else None
        place = _ORDINALS.get(token, place if place != -1 else count)
        if at not in covered and place is not None and place < count:
            found.append(_Mention(at, at + 1, [place % count]))
    return found


def _mentions(
    labels: list[list[str]], tokens: list[str], verbs: Collection[str], *, by_any_word: bool
) -> list[_Mention]:
    having: dict[str, set[int]] = defaultdict(set)
    for place, label in enumerate(labels):
        for word in label:
            having[stem(word)].add(place)
    mentions, at = [], 0
    while at < len(tokens):
        if not _can_name(tokens, at, verbs) or stem(tokens[at]) not in having:
            at += 1
            continue
        start, fitting, said = at, having[stem(tokens[at])], {stem(tokens[at])}
        end = at = at + 1
        while at < len(tokens) and tokens[at] not in ("and", "or") and tokens[at].isalnum():
            if not (narrower := fitting & having.get(stem(tokens[at]), set())):
                break
            at += 1
            if tokens[at - 1] not in _SMALL:
                fitting, end = narrower, at
                said.add(stem(tokens[at - 1]))
        at = end
        if _contradicts(tokens[end : end + 3], [labels[each] for each in fitting]):
            mentions.append(_Mention(start, at := end + 1, ()))
        elif by_any_word or _is_meant(tokens, start, end, [labels[each] for each in fitting]):
            whole = [each for each in fitting if {*map(stem, labels[each])} - _SMALL <= said]
            mentions.append(_Mention(start, end, whole if len(whole) == 1 else sorted(fitting)))
    return mentions


def _can_name(tokens: list[str], at: int, verbs: Collection[str]) -> bool:
    token = tokens[at]
    if token == "may":
        return tokens[at + 1 : at + 2] not in (["i"], ["we"], ["be"], ["have"], ["not"], ["need"], ["want"])
    return token not in _FILLER and token.isalnum() and not token.isdecimal() and stem(token) not in verbs


def _contradicts(following: list[str], labels: list[list[str]]) -> bool:
    """ "November 2025" is not November 2026."""
    lengths = {len(word) for label in labels for word in label if word.isdecimal()}
    is_another_year = re.match(r"((of|from) )?(last|next) year", " ".join(following)) and 4 in lengths
    return bool(is_another_year) or any(each.isdecimal() and len(each) in lengths for each in following[:1])


def _is_meant(tokens: list[str], start: int, end: int, labels: list[list[str]]) -> bool:
    """A lamp is meant by "lamp" and by "the desk one", and not by "on my desk"."""
    if end - start > 1 or any(stem(tokens[start]) in _heads(label) for label in labels):
        return True
    before, after = tokens[max(start - 2, 0) : start], tokens[end : end + 1]
    is_pointed_at = bool(before) and before[-1] in _DETERMINERS and before[0] not in _LINKS - {"for", "and"}
    is_whole = not after or after[0] in _FILLER | {"plan"} or not after[0].isalnum()
    return is_pointed_at and is_whole


def _heads(label: list[str]) -> set[str]:
    """The word for the thing itself, which in English ends its name."""
    words: list[str] = []
    for word in label:
        if words and (word in _LINKS or not word.isalnum()):
            break
        words += [word] if word.isalpha() and word not in _PACKS and word not in _DETERMINERS else []
    return {stem(each) for each in words[-1:]} | {stem(each) for each in label if any(map(str.isdigit, each))}
