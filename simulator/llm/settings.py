"""The user's settings: a TOML file, and environment variables that win over it."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from simulator.errors import UsageError, unknown_choice
from simulator.llm.profile import KEY_ADVICE, Profile, SeatSettings, Settings, find_key
from simulator.llm.providers import PROVIDERS
from simulator.llm.resolve import locate
from simulator.support.files import decode_text, expand_home
from simulator.support.jsontext import MAX_DEPTH, is_deeper_than
from simulator.support.text import printable

__all__ = ["Profile", "Settings", "load_settings"]

DEFAULT_FILE = Path("simulator.toml")
MAX_FILE_BYTES = 256 * 1024


class _Variables(BaseSettings):
    """Kept apart from Settings, so that an error in the file is never really one in the environment."""

    model_config = SettingsConfigDict(env_prefix="SIMULATOR_", env_ignore_empty=True, str_strip_whitespace=True)

    agent: str | None = None
    settings: Path | None = None


def load_settings(path: Path | None = None) -> Settings:
    """Read `path`, else the file that SIMULATOR_SETTINGS names, else ./simulator.toml if there is one."""
    variables = _Variables()
    path = path or variables.settings or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    try:
        settings = _validate(_parse(_read(path))) if path else Settings()
    except UsageError as error:
        raise UsageError(printable(f"{path}: {error}").replace("\n", " ")) from None
    return settings.model_copy(update={"agent": variables.agent}) if variables.agent else settings


def _read(path: Path) -> str:
    try:
        with expand_home(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read the settings file: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UsageError(f"a settings file can be at most {MAX_FILE_BYTES // 1024} KiB.")
    return decode_text(data)


def _parse(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(text)
    except ValueError as error:
        raise UsageError(f"not valid TOML: {error}.") from None
    except RecursionError:
        document = None
    if document is None or is_deeper_than(MAX_DEPTH, document):
        raise UsageError(f"the settings are nested more than {MAX_DEPTH} levels deep.")
    if (place := find_key(document)) is not None:
        raise UsageError(f"{'.'.join(place) or 'the top level'}: this seems to be a key; {KEY_ADVICE}.")
    return document


def _validate(document: dict[str, Any]) -> Settings:
    try:
        settings = Settings.model_validate(document)
    except ValidationError as error:
        raise UsageError(_explain(error)) from None
    for name, profile in settings.models.items():
        if name == "scripted":
            raise UsageError("models.scripted: this name belongs to the built-in actors. Choose another.")
        try:
            if locate(profile.model, profile.url) is None:
                raise ValueError(f"expected NAME@URL, a name with url, or PROVIDER/NAME ({', '.join(PROVIDERS)})")
        except ValueError as error:
            raise UsageError(f"models.{name}.model: {error}.") from None
        if (profile.input_price is None) != (profile.output_price is None):
            raise UsageError(f"models.{name}: give both input_price and output_price, or neither.")
    return settings


def _explain(error: ValidationError) -> str:
    # A mistyped name also makes the right one go missing, and is the more useful of the two to hear about.
    problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    *table, name = map(str, problem["loc"])
    if problem["type"] == "extra_forbidden":
        owner = Settings if not table else SeatSettings if table[0] == "seats" else Profile
        unknown = unknown_choice("setting", name, owner.model_fields)
        return f"{'.'.join(table)}: {unknown}" if table else str(unknown)
    is_not_table = problem["type"] in ("model_type", "dict_type")
    cause = "expected a table" if is_not_table else problem["msg"].removeprefix("Value error, ")
    if problem["type"] in ("int_type", "float_type") and isinstance(problem["input"], str):
        cause += ", without quotes"
    return f"{'.'.join([*table, name])}: {cause[0].lower()}{cause[1:]}."
