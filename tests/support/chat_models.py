"""LangChain chat models that answer as a test says, and an agent built on one."""

from collections.abc import Callable
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

TOKENS = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}


class PlainModel(BaseChatModel):
    """It has no tool calling. `respond` takes the messages, and returns a message or text."""

    respond: Callable

    @property
    def _llm_type(self):
        return "test"

    def _generate(self, messages, stop=None, run_manager=None, **bound):
        said = self.respond(messages)
        message = AIMessage(said) if isinstance(said, str) else said
        return ChatResult(generations=[ChatGeneration(message=message.model_copy(update={"usage_metadata": TOKENS}))])


class ToolModel(PlainModel):
    def bind_tools(self, tools, **options):
        return self.bind(tools=tools)


def calling(*calls, text="", **fields):
    asked = [{"name": call.tool, "args": dict(call.arguments), "id": uuid4().hex} for call in calls]
    return AIMessage(text, tool_calls=asked, **fields)


def saying(*replies, kind=ToolModel):
    """Gives these replies in each conversation, and then says that it is done."""

    def respond(messages):
        step = sum(isinstance(message, AIMessage) for message in messages)
        return replies[step] if step < len(replies) else "Done."

    return kind(respond=respond)


def react(model, *, act=ToolNode, is_async=False, state=MessagesState, **options):
    def build(tools, system_prompt):
        def think(state):
            return {"messages": [model.invoke(state["messages"])]}

        async def think_async(state):
            return {"messages": [await model.ainvoke(state["messages"])]}

        graph = StateGraph(state).add_node("think", think_async if is_async else think).add_node("tools", act(tools))
        graph.add_edge(START, "think").add_conditional_edges("think", tools_condition).add_edge("tools", "think")
        return graph.compile(**options)

    return build


def one_by_one(tools, allowed=lambda asked: True):
    def act(state):
        named = {each.name: each for each in tools}
        return {
            "messages": [
                named[asked["name"]].invoke(asked) if allowed(asked) else ToolMessage("No.", tool_call_id=asked["id"])
                for asked in state["messages"][-1].tool_calls
            ]
        }

    return act
