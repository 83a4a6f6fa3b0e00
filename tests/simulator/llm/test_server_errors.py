import pytest

from simulator.llm.wire.server_errors import Kind, classify


def body(message, **fields):
    return {"error": {"message": message, **fields}}


def gemini_quota(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "36s"}]
    return [body("You exceeded your current quota, please check your plan and billing details.", details=details)]


@pytest.mark.parametrize(
    ("status", "error", "kind"),
    [
        (400, body("Filtered.", inner_error={"code": "ResponsibleAIPolicyViolation"}), Kind.BLOCKED),
        (400, body("No.", code="cyber_policy"), Kind.BLOCKED),
        (403, body("This model requires moderation. Your input was flagged."), Kind.BLOCKED),
        (400, {"object": "error", "message": "This model's maximum context length is 8."}, Kind.CONTEXT_OVERFLOW),
        (400, [body("The input token count (9) exceeds the maximum number allowed.")], Kind.CONTEXT_OVERFLOW),
        (500, body("Too much.", type="exceed_context_size_error"), Kind.CONTEXT_OVERFLOW),
        (429, body("Request too large for gpt.", code="rate_limit_exceeded"), Kind.CONTEXT_OVERFLOW),
        (500, body("Context size has been exceeded."), Kind.CROWDED),
        (429, body("No.", type="insufficient_quota", code="project_spend_limit_exceeded"), Kind.BILLING),
        (200, body("No credit.", code=402), Kind.BILLING),
        (429, body("Please retry after 86400 seconds."), Kind.QUOTA),
        (429, gemini_quota("RequestsPerDayPerProject"), Kind.QUOTA),
        (429, gemini_quota("RequestsPerMinutePerProject"), Kind.RATE_LIMIT),
        (400, [body("API key not valid. Please pass a valid API key.")], Kind.KEY),
        (404, {"error": "model 'q' not found"}, Kind.MODEL),
        (404, {"detail": "Not Found"}, Kind.NOT_FOUND),
        (400, body("gemma does not support tools"), Kind.NO_TOOLS),
        (400, body('"auto" tool choice requires --enable-auto-tool-choice'), Kind.NO_TOOLS),
        (500, body("tools param requires --jinja flag"), Kind.NO_TOOLS),
        (400, body("Too many.", param="tools", code="array_above_max_length"), Kind.TOOL_SCHEMA),
        (500, body("Conversation roles must alternate"), Kind.TEMPLATE),
        (503, body("Loading model"), Kind.LOADING),
        (422, {"detail": [{"msg": "Bad field", "input": "my prompt is too long"}]}, Kind.REJECTED),
        (502, "<html>The daily content filter is down</html>", Kind.TRANSIENT),
        (529, body("Overloaded"), Kind.TRANSIENT),
    ],
)
def test_the_body_decides_before_the_status(status, error, kind):
    assert classify(status, error, {}).kind is kind


@pytest.mark.parametrize(
    ("error", "headers", "wait"),
    [
        (None, {"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        (None, {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        (None, {"retry-after": "nan"}, None),
        (body("Please try again in 20ms."), {}, 0.02),
        (gemini_quota("PerMinute"), {}, 36),
    ],
)
def test_waits(error, headers, wait):
    assert classify(429, error, headers).wait == wait


def test_a_402_with_a_wait_is_a_rate_limit():
    assert classify(402, body("In-flight budget."), {"retry-after": "1"}).kind is Kind.RATE_LIMIT
