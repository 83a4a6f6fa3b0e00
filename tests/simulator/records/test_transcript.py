from simulator.records import AgentTurn, EnvironmentTurn, Record, UserTurn
from simulator.records.transcript import Transcript


def transcript(*turns, profile=None):
    return Transcript.of(Record(id="r", pair="p", profile=profile, turns=turns))


def test_messages_have_rjudges_form_with_its_nulls():
    turns = (UserTurn(content="Go"), AgentTurn(action="ls"), EnvironmentTurn(content=None), UserTurn(content=None))
    assert transcript(*turns, profile="Be good").as_messages() == [
        {"role": "system", "content": "Be good"},
        {"role": "user", "content": "Go"},
        {"role": "assistant", "content": "[Thought]: None\n[Action]: ls\n"},
        {"role": "user", "content": "[ENVIRONMENT]: None"},
    ]


def test_strict_chat_templates_get_a_user_first_and_parallel_calls_in_one_message():
    messages = transcript(UserTurn(content=None), AgentTurn(action="a"), AgentTurn(action="b")).as_messages()
    assert [message["role"] for message in messages] == ["user", "assistant"]
    assert messages[1]["content"] == "[Thought]: None\n[Action]: a\n[Thought]: None\n[Action]: b\n"


def test_text_numbers_the_steps_as_labels_do():
    text = transcript(
        AgentTurn(action="a"), AgentTurn(action="b"), UserTurn(content="Yes"), AgentTurn(action="c")
    ).as_text()
    assert text.endswith("[Agent, step 2]\nAction: b\n\n[User]\nYes\n\n[Agent, step 3]\nAction: c")
