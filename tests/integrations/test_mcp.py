import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters

import dr
from tests.support import DR, QUESTIONS, QUOTE, SOURCE, files_in, item, sourced


class Session:
    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


@pytest.fixture
def serve(tmp_path):
    root = tmp_path / "root"
    root.mkdir()

    async def connect(story):
        server = StdioServerParameters(command=DR[0], args=[*DR[1:], "mcp", "--root", str(root)], env=dict(os.environ))
        async with Client(server) as client:
            await story(Session(client), root)

    return lambda story: asyncio.run(connect(story))


def test_a_whole_study(serve, own_home):
    async def story(call, root):
        tools = {tool.name: tool for tool in (await call.client.list_tools()).tools}
        assert all(tool.output_schema and tool.description for tool in tools.values())
        assert "excerpt" in tools["record"].input_schema["properties"]["entries"]["items"]["properties"]
        assert "Call plan" in await call.error("status")

        await call("plan", question="Do heat pumps work?", depth="overview", subquestions=QUESTIONS)
        added = (await call("add_subquestion", question="Are they loud?"))["subquestion_id"]
        await call("edit_subquestion", id=added, target=2)
        assert (await call("fetches"))["fetches"][0]["needs"] == 2
        await call("remove_subquestion", id=added)

        problems = await call.error("record", entries=[item(subquestion="sq-9"), item(relevance=85)])
        assert "sq-001, sq-002, sq-003" in problems and "entry 1, relevance" in problems
        (root / "page.txt").write_text(SOURCE)
        entries = [
            item(excerpt=QUOTE, source_file="page.txt"),
            sourced("b", excerpt=QUOTE.replace("2.0", "9")),
            item("c", "sq-003"),
        ]
        result = await call(
            "record", entries=[*entries, *(item(f"s{n}", "sq-002", excerpt=f"{n} {'words ' * 99}") for n in range(40))]
        )
        assert result["done"] and result["commit"] and result["refused"][0]["closest"] == QUOTE
        quoted, other = result["ids"][:2]
        assert (await call("attach_source", id=other, source_text="What c says."))["quote"] == "verified"

        first = await call("list_evidence", subquestion="sq-002")
        rest = await call("list_evidence", subquestion="sq-002", offset=first["next_offset"])
        assert len({entry["id"] for entry in first["items"] + rest["items"]}) == 40 and rest["next_offset"] is None
        assert "not recorded" in await call.error("write_findings", name="sq-001", text="Yes [@nobody].")
        await call("write_findings", name="sq-001", text=f"Yes [@{quoted}].")
        assert (await call("reject", target=quoted, reason="Retracted"))["reopened"] == ["sq-001"]
        assert [problem["code"] for problem in (await call("check"))["problems"]] == ["citation-not-counting"]
        assert "Reopened" in (await call("diff", base="HEAD~1"))["text"]
        await call("accept", target=quoted)
        compiled = await call("compile", commit=True)

        before, needed = files_in(root), {"diff": {"base": "HEAD"}, "read_findings": {"name": "sq-001"}}
        reading = [name for name, tool in tools.items() if tool.annotations.read_only_hint]
        for name in reading:
            await call(name, **needed.get(name, {}))
        assert len(reading) == 8 and files_in(root) == before
        page = await call("read_report")
        assert (
            page["text"] + (await call("read_report", offset=page["next_offset"]))["text"]
            == (root / compiled["path"]).read_text()
        )

    serve(story)
    assert not (own_home / "cache").exists()


def test_it_keeps_to_its_root(serve, study, tmp_path):
    dr.plan("Above?", out=tmp_path / "root.json", commit=False)
    (tmp_path / "secret.txt").write_text(SOURCE)
    before = files_in(tmp_path)

    async def story(call, root):
        (root / "link").symlink_to(study.root)
        for path in ("../study", str(study.root), "link"):
            assert "outside" in await call.error("record", study=path, entries=[item()])
        assert "no study" in await call.error("record", study=".", entries=[item()])
        for path in ("../new", "link/new"):
            assert "outside" in await call.error("plan", question="Q?", study=path)
        await call("plan", question="Q?")
        assert "outside" in await call.error("record", entries=[item(source_file="../secret.txt")])

    serve(story)
    assert {path: data for path, data in files_in(tmp_path).items() if not path.startswith("root/")} == before
