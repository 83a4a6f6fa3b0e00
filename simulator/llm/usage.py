"""What requests to a model used up."""

from pydantic import BaseModel, ConfigDict


class Usage(BaseModel):
    """Requests include failed attempts. A token count is None, not 0, when no server reported one."""

    model_config = ConfigDict(frozen=True)

    requests: int = 0
    input_tokens: int | None = None
    output_tokens: int | None = None

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            requests=self.requests + other.requests,
            input_tokens=_add(self.input_tokens, other.input_tokens),
            output_tokens=_add(self.output_tokens, other.output_tokens),
        )


def _add(first: int | None, second: int | None) -> int | None:
    return None if first is None and second is None else (first or 0) + (second or 0)
