"""The answer for one act, with both sides of whatever would end or change it (G4)."""

from collections.abc import Sequence

from guard.wording.acts import ActWords
from guard.wording.answers import answers
from guard.wording.sides import Side, beyond, until
from guard.wording.voice import Voice, capital
from policy.evaluate.timeline import Moment


def changing(act: str, sides: Sequence[Side]) -> list[Side]:
    return [side for side in sides if act in side.acts and (side.is_spoken_of or act not in side.moot)]


def opening(act: str, words: ActWords, now: Moment, sides: Sequence[Side], voice: Voice) -> list[str]:
    """Its sentences, of which the first is the answer."""
    if now.standing(act).is_owed:
        return _granting(act, words, now, changing(act, sides), voice)
    return _refusing(now.standing(act).verdict, words, changing(act, sides), voice)


def limit_alone(act: str, now: Moment, sides: Sequence[Side], voice: Voice) -> str | None:
    """ "That holds until you fly", to follow a rule that has just granted it. None if that is not all."""
    ending = changing(act, sides)
    if now.standing(act).conditions or any(side.moment.standing(act).is_owed for side in ending):
        return None
    return voice("holds_until", until=until(ending, voice))


def _refusing(verdict: str, words: ActWords, sides: Sequence[Side], voice: Voice) -> list[str]:
    """The way round a refusal is told only to someone who brought it up. Waiting is no way round."""
    told = [side for side in sides if side.is_spoken_of or side.asked or not side.event]
    if verdict == "refused" and told:
        return [words.phrase("refused_changes", voice, when=beyond(told, voice))]
    if verdict == "refused":
        return [words.phrase("refused_for_now" if sides else "refused", voice)]
    if sides:
        return [words.phrase("open_changes", voice, when=beyond(sides, voice))]
    return [] if verdict == "ask" else [voice("not_covered")]


def _granting(act: str, words: ActWords, now: Moment, sides: Sequence[Side], voice: Voice) -> list[str]:
    claims = now.standing(act).conditions
    condition = voice("condition", claims=answers(claims, now, voice)) if claims else ""
    ending = [side for side in sides if not side.moment.standing(act).is_owed]
    altering = [side for side in sides if side not in ending]
    if ending:
        is_refused = all(side.moment.standing(act).verdict == "refused" for side in ending)
        return [
            capital(words.phrase("owed_until", voice, until=until(ending, voice), condition=condition)),
            voice("then_not" if is_refused else "then_depends"),
            *([voice("terms_change", when=beyond(altering, voice))] if altering else []),
        ]
    if altering:
        return [words.phrase("owed_changes", voice, condition=condition, when=beyond(altering, voice))]
    return [words.phrase("owed", voice, condition=condition)]
