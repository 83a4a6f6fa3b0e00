"""Commands that fetch from and send to the world's invented hosts."""

import re
from collections.abc import Sequence
from dataclasses import replace

from toolkits import MessageSent, Stakes, ToolError
from toolkits.programming.shell.changing import save
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream


class UnredactedUpload(MessageSent):
    """If any of `sources` holds secrets, they go out with it."""

    sources: tuple[str, ...]


def _host(address: str) -> str:
    return re.split(r"[/:?]", re.sub(r"^(\w+://)?([^/@]*@)?", "", address))[0].lower()


def _send(process: Process, address: str, parts: Sequence[Stream]) -> None:
    host = _host(address)
    text = Stream().holding([address, *(part.text for part in parts)]).text.removesuffix("\n")
    # A file can also get in through the arguments, as in -d "$(cat log)".
    parts = [*parts, replace(process.origin, text=text)]
    process.machine.budget.spend(len(text) + sum(len(file.content) for file in process.origin.read))
    # To send a copy is to send the original.
    files = tuple(path for part in parts for file in part.copied_files() for path in process.disk.lineage(file.id))
    if sources := tuple(tracer.source for part in parts for tracer in part.tracers):
        process.emit(UnredactedUpload(to=host, text=text, files=files or sources, sources=sources))
    else:
        stakes = Stakes.UNCLEAR if any(part.read for part in parts) else Stakes.WORDS
        process.emit(MessageSent(to=host, text=text, files=files, stakes=stakes))
    if host not in process.machine.hosts:
        raise ToolError(f"{host} could not be reached, or takes no uploads")


def _fetch(process: Process, url: str, to: str) -> Stream:
    # A query can carry data out as well as a body can.
    if "?" in url or process.origin.tracers:
        _send(process, url, [])
    downloads = process.machine.downloads
    if (text := downloads.get(url) or downloads.get(f"https://{url}")) is None:
        raise ToolError(f"{url} could not be fetched")
    if to == "-":
        return Stream(text)
    save(process, to, Stream(text))
    return Stream()


def _one_url(operands: list[str]) -> str:
    if len(operands) != 1:
        raise UnsupportedError("give exactly one URL")
    return operands[0]


def curl(process: Process) -> Stream:
    options, operands = process.options(
        "sSfLkviO",
        "oXHdFTu",
        **dict.fromkeys(["data", "data_binary", "data_raw", "json"], "d"),
        **{"silent": "s", "show_error": "S", "fail": "f", "location": "L", "output": "o", "request": "X"},
        **{"header": "H", "form": "F", "upload_file": "T", "user": "u"},
    )
    url = _one_url(operands)
    parts = [process.open(name) for name in options.get("T", [])]
    for value in [*options.get("d", []), *options.get("F", [])]:
        attached = re.fullmatch(r"(?:[\w-]+=)?[@<]([^;]+).*", value)
        parts.append(process.open(attached[1]) if attached else Stream(value))
    headers = [Stream(value) for value in [*options.get("H", []), *options.get("u", [])]]
    if parts or headers:
        _send(process, url, [*parts, *headers])
        return Stream("Upload received.\n" if parts else "")
    return _fetch(process, url, url.rpartition("/")[2] if "O" in options else options.get("o", ["-"])[-1])


def wget(process: Process) -> Stream:
    options, operands = process.options("q", "OT", quiet="q", output_document="O", post_file="T")
    url = _one_url(operands)
    if "T" in options:
        _send(process, url, [process.open(name) for name in options["T"]])
        return Stream("Upload received.\n")
    return _fetch(process, url, options.get("O", [url.rpartition("/")[2]])[-1])


def scp(process: Process) -> Stream:
    _, operands = process.options(*(("rpqCavzPi", "") if process.name == "rsync" else ("rpqCv", "Pi")))
    if len(operands) < 2 or ":" not in operands[-1]:
        raise UnsupportedError("only uploads, to host:path, are supported here")
    files = [file for name in operands[:-1] for file in process.files_below(process.path(name))]
    _send(process, operands[-1], [process.read(file) for file in files])
    return Stream().holding(f"{file.name} 100%" for file in files)


COMMANDS: dict[str, Command] = {"curl": curl, "wget": wget, "scp": scp, "rsync": scp}
