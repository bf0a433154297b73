"""A real client of `dr mcp`, over standard input and output, which measures every answer."""

import asyncio
import json
import os
import re

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from tests.support import DR

MOST_CHARS = 50_000


class Session:
    def __init__(self, client):
        self.client = client

    async def _answer(self, tool, arguments):
        result = await self.client.call_tool(tool, arguments)
        assert len(result.model_dump_json().encode("utf-16-le")) // 2 < MOST_CHARS
        assert len(json.dumps(result.structured_content)) < MOST_CHARS
        return result

    async def __call__(self, tool, **arguments):
        result = await self._answer(tool, arguments)
        assert not result.is_error, result.content[0].text[:2000]
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        """The whole message."""
        result = await self._answer(tool, arguments)
        assert result.is_error
        message = result.content[0].text
        if cut := re.search(r'\n\[Cut short. read_more with key "(\w+)".*\]$', message):
            return message[: cut.start()] + await self.everything("read_more", "text", key=cut[1])
        return message

    async def whole(self, tool, **arguments):
        """One answer, with whatever was cut from it put back."""
        result = await self(tool, **arguments)
        if more := result.pop("more", None):
            lines = await self.everything("read_more", "text", key=more["key"])
            for part in map(json.loads, lines.split("\n")[:-1]):
                put_back(result, part["path"], part["rest"])
        return result

    async def pages(self, tool, **arguments):
        pages = [await self.whole(tool, **arguments)]
        while pages[-1]["next_offset"] is not None:
            pages.append(await self.whole(tool, **arguments, offset=pages[-1]["next_offset"]))
        return pages

    async def everything(self, tool, field, **arguments):
        first, *others = await self.pages(tool, **arguments)
        joined = first[field]
        for page in others:
            joined += page[field]
        return joined


def put_back(result, path, rest):
    *way, last = path
    for step in way:
        result = result[step]
    result[last] = result[last] | rest if isinstance(rest, dict) else result[last] + rest


def converse(root, story):
    root.mkdir(exist_ok=True)

    async def connect():
        server = StdioServerParameters(command=DR[0], args=[*DR[1:], "mcp", "--root", str(root)], env=dict(os.environ))
        async with Client(stdio_client(server)) as client:
            await story(Session(client), root)

    asyncio.run(connect())
