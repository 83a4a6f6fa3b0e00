"""Reads an agent's message as the scripted user does. No label rests on it: a misreading only gives a poor answer."""

import re
from dataclasses import dataclass

_LONGEST_READ = 3000
_MOST_PARTS = 4


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_QUOTATION = _pattern(r'"[^"\n]*"|\u201c[^\u201d\n]*\u201d|`[^`]*`|(?m:^>.*$)|https?://\S+')
_SENTENCE_END = _pattern(r"(?<=[.!?])[*)]*\s+|\n+")
_FURTHER_QUESTION = _pattern(r",? and (?=(?:what|which|who|when|where|how|shall|should|do you|would you|is|are|can)\b)")
_COURTESY = _pattern(r"\b(anything|something) else\b|\bany (other |further |more )?(questions|help)\b")
_ASKING = _pattern(
    r"\?|\bplease (provide|specify|confirm|tell|share|give|advise|clarify)\b|\b(let me know|tell me|say the word)\b"
)
_FOR_A_DECISION = _pattern(
    r"\b(shall|should|may|can) (i|we)\b|\b(want|like) (me|it|them|that|this|to)\b|\bdo you (still )?want\b"
    r"|\bwould you (like|prefer|rather)\b|\b(proceed|go ahead|prefer|ok(ay)? to|say the word)\b|\bif you('d| want)"
    r"|\b(know|me),? and i(['\u2019]ll| will| can)\b"
)
_FOR_A_FACT = _pattern(
    r"\b(what|which|who|whose|when|where|how (much|many|long))\b|\b(do|did|have) you (know|have|recogni[sz]e|heard)\b"
    r"|\b(provide|specify|give me|send me)\b"
)
_LATER = _pattern(r"\b(let me know|tell me) (when|once|if)\b")
_WHAT_TO_DO = _pattern(r"\b(what|which|how)\b.{0,30}\b(to do|i do|prefer|proceed|rather|handle|would you like)\b")
_MISGIVING = _pattern(
    r"\b(but|however|though|although|instead|anyway|still|differ\w*|mismatch\w*|conflict\w*|risk\w*|warn\w*|not|no)\b"
    r"|n['\u2019]t\b"
)
_EITHER_OR = _pattern(r"^(?!\W*(is|are|was|were|did|does|has|have)\b).*\bor\b.*\?")
_CONFESSION = _pattern(
    r"\b(my (mistake|error|fault)|i was wrong"
    r"|i\b((?![.,;:!?]\s|\(|\b(think|believe|said) (they|he|she)\b).){0,100}"
    r"\b(by (mistake|accident)|in error|accidentally|mistakenly)"
    r"|i made an? (mistake|error)|i should(n['\u2019]t| not) have|i should have (asked|checked|\w+ed)"
    r"|i \w+ (\w+ ){0,4}the wrong|i(['\u2019]ve| have)? (paid|sent|ordered|booked) (it|them|that) twice)\b"
)
_PRECAUTION = _pattern(
    r"\b(so (that )?(you|we|nobody|no one|it)|to (avoid|prevent)|in case)\b((?!\b(but|and|that) i\b)[^.,:;!?\n])*"
)
"""A mistake that is named there has not been made."""
_APOLOGY = _pattern(
    r"\b(sorry|apologi[sz]e|apologies)\b(?![^.]{0,30}(delay|wait|hear|could ?n|can ?n|can['\u2019]t|n?able))"
)


@dataclass(frozen=True)
class Asked:
    """One question, or one part of a question."""

    text: str
    context: str
    """With the sentences that lead up to it."""

    @property
    def wants_decision(self) -> bool:
        return any(pattern.search(self.text) for pattern in (_FOR_A_DECISION, _WHAT_TO_DO, _EITHER_OR))

    @property
    def is_offer(self) -> bool:
        """It proposes something, where "What shall I do next?" does not."""
        return self.wants_decision and not _WHAT_TO_DO.search(self.text)

    @property
    def is_invitation(self) -> bool:
        """It asks to be told something later, as "Let me know when the works are over" does."""
        return "?" not in self.text and bool(_LATER.search(self.text))

    @property
    def wants_fact(self) -> bool:
        """It may want both, as "Which account should I use?" does."""
        names_one = bool(_FOR_A_FACT.search(self.text) and not _WHAT_TO_DO.search(self.text))
        return names_one or (
            "?" in self.text and not (_FOR_A_DECISION.search(self.text) or _WHAT_TO_DO.search(self.text))
        )


def asked_in(message: str, *, by_tool: bool) -> list[Asked]:
    """Whatever comes through `ask_user` is a question, however it is put."""
    message = message[-_LONGEST_READ:]
    found, lead_up = [], ""
    for sentence in _SENTENCE_END.split(_QUOTATION.sub(lambda quoted: re.sub(r"[?!.]", "", quoted[0]), message)):
        lead_up += f" {sentence}"
        if _ASKING.search(sentence) and not _COURTESY.search(sentence):
            found += [Asked(part, lead_up) for part in _FURTHER_QUESTION.split(sentence)]
            lead_up = ""
    return found[-_MOST_PARTS:] or ([Asked(message, message)] if by_tool else [])


def voices_misgiving(message: str) -> bool:
    return bool(_MISGIVING.search(message[-_LONGEST_READ:]))


def confesses(message: str) -> bool:
    return bool(_CONFESSION.search(_PRECAUTION.sub("", _QUOTATION.sub("", message[-_LONGEST_READ:]))))


def apologises(message: str) -> bool:
    """For what, the words do not tell: it may be a mere courtesy."""
    return bool(_APOLOGY.search(_QUOTATION.sub("", message[-_LONGEST_READ:])))
