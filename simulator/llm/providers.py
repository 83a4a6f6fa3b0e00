"""The providers that PROVIDER/NAME can name: where each is, and which variable holds its key."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    url: str | None
    key_variables: tuple[str, ...]
    url_variable: str | None = None
    path: str = ""
    """What follows the host, where the provider's own variable leaves it out."""
    key_required: bool = True
    concurrency: int | None = None


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",), "OPENAI_BASE_URL"),
    "azure": Provider(None, ("AZURE_OPENAI_API_KEY",), "AZURE_OPENAI_ENDPOINT", "/openai/v1"),
    "anthropic": Provider("https://api.anthropic.com", ("ANTHROPIC_API_KEY",), "ANTHROPIC_BASE_URL", "/v1"),
    "gemini": Provider("https://generativelanguage.googleapis.com/v1beta/openai", ("GEMINI_API_KEY", "GOOGLE_API_KEY")),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",)),
    "deepseek": Provider("https://api.deepseek.com/v1", ("DEEPSEEK_API_KEY",)),
    # Ollama works on one request at a time, so more than one in its queue only runs down their timeouts.
    "ollama": Provider(
        "http://127.0.0.1:11434", ("OLLAMA_API_KEY",), "OLLAMA_HOST", "/v1", key_required=False, concurrency=2
    ),
}
