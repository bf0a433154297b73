"""Rechecks of what real wget and curl capture from a server on loopback."""

import json
import subprocess
import zipfile

import pytest

import dr
from tests.rechecks.recheck_site import EXPECTED, NEW_WORDS, quoting, serving
from tests.support import files_in, program


@pytest.fixture
def urls(study):
    """Each page's address, with a quote from it in the study."""
    with serving() as server:
        urls = {path: f"http://127.0.0.1:{server.server_port}/{path}" for path in EXPECTED}
        study.record(*map(quoting, urls.values()))
        yield urls


def wget(folder, urls, *options):
    command = [program("wget"), "--no-config", "--no-proxy", "--quiet", "--tries=1", "--local-encoding=UTF-8"]
    command += ["-i", "-", "--warc-file=fresh", "--no-warc-keep-log", "-O", "/dev/null", *options]
    subprocess.run(command, input="\n".join(urls).encode(), cwd=folder)
    (archive,) = folder.glob("fresh.warc*")
    return archive


def by_path(result):
    return {item["url"].split("/", 3)[3]: item["result"] for item in result["items"]}


def test_a_warc_from_wget(study, urls, tmp_path):
    archive = wget(tmp_path, urls.values())
    before = files_in(study.root)
    result = study.json("recheck", "--record", archive, "--by", "A reviewer", status=1)
    assert by_path(result) == EXPECTED
    assert [item["closest"] for item in result["items"] if item["url"] == urls["dearer"]] == [NEW_WORDS]
    after = files_in(study.root)
    assert after.keys() - before.keys() == {result["file"]} and before.items() <= after.items()
    stored = after[result["file"]].decode()
    assert "secret" not in stored and "Backups" not in stored and "HTTP 404" in stored
    assert study.git("status", "--porcelain") == ""
    assert study.json("status", "--json")["rechecks"] == {"found": 8, "changed": 2, "unreachable": 6, "never": 0}
    assert study.json("recheck", "--record", archive, "--by", "A reviewer", status=1)["commit"] is None


def test_a_wacz_and_standard_input(study, urls, tmp_path):
    archive = wget(tmp_path, urls.values())
    with zipfile.ZipFile(tmp_path / "fresh.wacz", "w") as package:
        package.write(archive, "archive/data.warc.gz")
    before = files_in(study.root)
    assert by_path(study.json("recheck", "--record", tmp_path / "fresh.wacz", "--no-write", status=1)) == EXPECTED
    assert dr.recheck(study, archive.read_bytes(), write=False).changed == 2
    listed = json.dumps([{"url": urls["true"], "error": "timed out"}])
    assert by_path(study.json("recheck", "--record", "-", "--no-write", stdin=listed)) == {"true": "unreachable"}
    assert files_in(study.root) == before


@pytest.mark.parametrize("options", [["--compressed"], []], ids=str)
def test_a_list_of_files_from_curl(study, urls, tmp_path, options):
    rows = ["url,source_file"]
    for number, url in enumerate(urls.values()):
        command = [program("curl"), "-q", "--noproxy", "*", "-sgiL", "--max-redirs", "5", "-b", "none", *options]
        subprocess.run([*command, "-o", tmp_path / f"{number}.txt", url])
        rows.append(f"{url},{number}.txt")
    (tmp_path / "pages.csv").write_text("\n".join(rows), encoding="utf-16")
    assert by_path(study.json("recheck", "--record", tmp_path / "pages.csv", "--no-write", status=1)) == EXPECTED


@pytest.mark.parametrize("options", [[], ["--no-warc-compression"]], ids=str)
def test_a_truncated_warc_keeps_what_can_be_read_and_never_says_changed(study, urls, tmp_path, options):
    whole = wget(tmp_path, [urls["true"], urls["gzip"], urls["chunked"], urls["latin"]], *options).read_bytes()
    seen = set()
    for length in range(len(whole) // 3, len(whole) - 1200, 173):
        result = dr.recheck(study, whole[:length], write=False)
        assert result.changed == 0
        assert len(result.items) + len(result.not_captured) == len(urls)
        if any("damaged" in warning for warning in result.warnings):
            assert result.found + result.unreachable == len(urls)
            seen.add(result.found)
    assert {1, 2, 3} <= seen


def test_pages_that_a_whole_warc_lacks_are_left_as_they_were(study, urls, tmp_path):
    result = dr.recheck(study, wget(tmp_path, [urls["true"]]), by="A reviewer")
    assert (len(result.items), len(result.not_captured)) == (1, len(urls) - 1)
    assert dr.status(study).rechecks.never == len(urls) - 1
