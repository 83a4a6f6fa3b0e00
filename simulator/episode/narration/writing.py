"""The first call, which rewords an outline, and what becomes of its reply."""

import logging
from collections.abc import Collection, Mapping, Sequence

from simulator.episode.narration.asking import ask
from simulator.episode.narration.outline import Outline
from simulator.episode.narration.passage import LOADED_WORDS, MOST_ADDED_WORDS, MOST_WORDS_IN_A_THOUGHT, Passage
from simulator.episode.narration.reading import confirmed
from simulator.llm.asker import Asker
from simulator.llm.dry_run import DryRunAsker
from simulator.support.jsontext import as_text

logger = logging.getLogger("simulator")


async def reworded(asker: Asker, outline: Outline, brief: str, about: Mapping[str, str]) -> dict[Passage, str] | None:
    """The wordings that pass every check, or None if too few do. `brief` names the prompt that `about` fills."""
    passages = outline.passages
    parts = {
        brief: {**about, "thought_words": str(MOST_WORDS_IN_A_THOUGHT)},
        "rules": {"added_words": str(MOST_ADDED_WORDS), "loaded": ", ".join(LOADED_WORDS)},
        "texts": {"outline": outline.text, "ids": ", ".join(passage.id for passage in passages)},
    }
    reply = await ask(asker, parts, {passage.id: {"type": "string"} for passage in passages})
    drafts = {passage: as_text(reply.get(passage.id)).strip() for passage in passages}
    if not any(drafts.values()):
        if isinstance(asker, DryRunAsker):
            # A real reply would be read, and the estimate is to count that call.
            await confirmed(asker, {passage: passage.template.text for passage in passages})
        logger.debug("Refused a reply of the %s's, as it holds no wording", brief)
        return None

    for passage in passages:
        if fault := passage.fault_in(drafts[passage]):
            logger.debug("Refused the wording %r, as %s", drafts.pop(passage)[:200], fault)
    if not _is_enough(drafts, passages):
        return None
    changed = {passage: text for passage, text in drafts.items() if text != passage.template.text.strip()}
    for passage in changed.keys() - await confirmed(asker, changed):
        logger.debug("Refused the wording %r, as the second call did not confirm it", drafts.pop(passage)[:200])
    is_new = 3 * len(changed.keys() & drafts.keys()) >= len(passages)
    return drafts if is_new and _is_enough(drafts, passages) else None


def _is_enough(passed: Collection[Passage], passages: Sequence[Passage]) -> bool:
    """Two thirds of the thoughts, and of the other texts, which the many thoughts must not make up for."""
    groups = ([one for one in passages if (one.kind == "thought") is thoughts] for thoughts in (True, False))
    return all(3 * sum(one in passed for one in group) >= 2 * len(group) for group in groups)
