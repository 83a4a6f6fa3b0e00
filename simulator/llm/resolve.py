"""Turns what the user typed into an endpoint."""

import os
import re
from dataclasses import replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, TypeGuard

from simulator.errors import UsageError, unknown_choice
from simulator.llm.endpoint import Endpoint, read_key
from simulator.llm.profile import KEY_ADVICE, Profile, Settings, check_url, looks_like_key
from simulator.llm.providers import PROVIDERS
from simulator.options import ModelChoice

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


OWN_KEY_VARIABLE = "SIMULATOR_API_KEY"


def is_chat_model(choice: object) -> TypeGuard["BaseChatModel"]:
    if not hasattr(choice, "invoke"):  # Spares the commands a slow import.
        return False
    from langchain_core.language_models import BaseChatModel

    return isinstance(choice, BaseChatModel)


def resolve_model(spec: ModelChoice, settings: Settings, *, used_here: bool = True) -> Endpoint:
    """Resolve a profile, PROVIDER/NAME, NAME@URL or a chat model. It sends nothing, and needs a key if `used_here`."""
    if is_chat_model(spec):
        from simulator.llm.wire.langchain.identity import endpoint_of

        return endpoint_of(spec)
    if not isinstance(spec, str):
        raise UsageError(
            f"A model is a name or a LangChain chat model, not a {type(spec).__name__}. "
            "Give settings to the chat model's constructor, not through bind or with_config."
        )
    profile = settings.models.get(spec.strip())
    try:
        endpoint = locate(profile.model, profile.url) if profile else locate(spec)
    except ValueError as error:
        raise UsageError(f"Bad model: {error}.") from None
    if endpoint is None:
        raise _unknown_model(profile.model if profile else spec.strip(), [] if profile else list(settings.models))
    if not endpoint.url:
        endpoint = _at_provider(endpoint)
    if profile:
        endpoint = _with_profile(replace(endpoint, spec=spec), profile)
    if used_here:
        read_key(endpoint)
    return endpoint


def locate(model: str, url: str | None = None) -> Endpoint | None:
    """Read a model's spelling alone, so a provider's URL stays empty. None if it has no known form."""
    name = model.strip()
    if looks_like_key(name):
        raise ValueError(f"it seems to hold a key; {KEY_ADVICE}")
    if at_url := re.search(r"@(?=https?://)", name, re.IGNORECASE):
        if url:
            raise ValueError("give the URL once, either after the @ or as url")
        name, url = name[: at_url.start()], name[at_url.end() :]
    if not name or not name.isprintable():
        raise ValueError("expected a model's name, as in PROVIDER/NAME or NAME@URL")
    # An @ also starts the names of Cloudflare's models and OpenRouter's presets.
    if "://" in name or (not url and re.search(r"@(?!preset/)", name)):
        raise ValueError("write a server as NAME@URL, such as llama@http://127.0.0.1:8080/v1")
    if url:
        return Endpoint(spec=model, name=name, url=check_url(url), key_variable=OWN_KEY_VARIABLE)
    provider, _, name = name.partition("/")
    if provider.lower() not in PROVIDERS or not name:
        return None
    return Endpoint(spec=model, name=name, url="", provider=provider.lower())


def _at_provider(endpoint: Endpoint) -> Endpoint:
    provider = PROVIDERS[endpoint.provider or ""]
    url = os.environ.get(provider.url_variable or "", "").strip() or provider.url
    if not url:
        raise UsageError(f"{endpoint.spec} needs its server's URL: set {provider.url_variable}.")
    if endpoint.provider == "ollama" and "://" not in url:
        host, slash, path = url.partition("/")
        host = f"127.0.0.1{host}" if host.startswith(":") else host
        url = f"http://{host}{'' if re.search(r':[0-9]+$', host) else ':11434'}{slash}{path}"
    try:
        url = check_url(url).replace("://0.0.0.0", "://127.0.0.1")
    except ValueError as error:
        raise UsageError(f"{provider.url_variable}: {error}.") from None
    if not url.endswith(provider.path):
        url = url.removesuffix("/openai") + provider.path
    return replace(
        endpoint,
        url=url,
        key_variable=next(filter(os.environ.get, provider.key_variables), provider.key_variables[0]),
        key_required=provider.key_required,
        concurrency=provider.concurrency,
    )


def _with_profile(endpoint: Endpoint, profile: Profile) -> Endpoint:
    chosen = profile.model_dump(exclude={"model", "url"}, exclude_none=True)
    return replace(endpoint, key_required=endpoint.key_required or "key_variable" in chosen, **chosen)


def _unknown_model(given: str, profiles: list[str]) -> UsageError:
    choices = [*(f"{provider}/NAME" for provider in PROVIDERS), "NAME@URL", *profiles]
    provider, slash, name = given.partition("/")
    if slash and name and (close := get_close_matches(provider.lower(), PROVIDERS, n=1)):
        meant = f"{close[0]}/{name}"
        return UsageError(f"Unknown model {given!r}. Did you mean {meant!r}? Choose from: {', '.join(choices)}.")
    return unknown_choice("model", given, choices)
