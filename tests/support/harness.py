"""An MCP client of a few lines, for the commands that tests run as agents. It starts far quicker than a real one."""

import json
import os
import socket
from urllib.parse import urlsplit

URL, REQUEST = os.environ.get("SIMULATOR_MCP_URL"), os.environ.get("SIMULATOR_REQUEST")


def post(url, message, **headers):
    """The status and the body."""
    address, body = urlsplit(url), json.dumps({"jsonrpc": "2.0", "id": 1, **message}).encode()
    usual = {
        "Host": address.netloc,
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    lines = "".join(f"{name}: {value}\r\n" for name, value in (usual | {"Content-Length": len(body)} | headers).items())
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(f"POST {address.path} HTTP/1.0\r\n{lines}\r\n".encode() + body)
        head, _, answer = connection.makefile("rb").read().partition(b"\r\n\r\n")
    return int(head.split()[1]), answer.decode()


def calling(tool, /, **arguments):
    return {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}


def call(tool, /, **arguments):
    return json.loads(post(URL, calling(tool, **arguments))[1])["result"]["content"][0]["text"]


def reply(text="Done."):
    return call("reply_to_user", text=text)
