import random

import pytest

from dr.syntax import addresses
from dr.syntax.identity import publisher, source_key


def key(address):
    return source_key(addresses.normalise(address))


SAME = [
    [
        "https://news.org/a?id=7&page=2",
        "http://www.news.org/a/?page=2&id=7&utm_source=x&fbclid=1#comments",
        "m.news.org:443/a?id=7&page=2#:~:text=word",
        "https://web.archive.org/web/2020id_/http://news.org/a?id=7&page=2",
    ],
    [
        "10.1002/ABC.123",
        "doi: 10.1002/abc.123",
        "https://dx.doi.org/10.1002%2Fabc.123",
        "https://onlinelibrary.wiley.com/doi/full/10.1002/abc.123?casa_token=1",
        "https://link.springer.com/content/pdf/10.1002/abc.123.pdf",
        "https://journals.plos.org/plosone/article?id=10.1002/abc.123",
    ],
    [
        "arXiv:2401.10000v2",
        "https://arxiv.org/pdf/2401.10000v1.pdf",
        "arxiv.org/abs/2401.10000",
        "10.48550/arXiv.2401.10000",
    ],
    ["PMID: 123456", "https://pubmed.ncbi.nlm.nih.gov/123456/", "https://www.ncbi.nlm.nih.gov/pubmed/123456"],
    ["10.1038/s41598-024-1", "https://www.nature.com/articles/s41598-024-1"],
    ["10.1101/2020.01.01.123", "https://www.biorxiv.org/content/10.1101/2020.01.01.123v2.full.pdf+html"],
    ["https://youtu.be/aB_1?si=x", "https://m.youtube.com/watch?v=aB_1&t=5s&list=y"],
    ["https://en.m.wikipedia.org/wiki/Caf%C3%A9#History", "https://en.wikipedia.org/wiki/Café"],
    ["isbn:0-306-40615-2", "urn:isbn:9780306406157"],
    ["file:./notes/a b.md", "file:notes/a%20b.md"],
    ["https://news.org/a?id=8&page=2"],
    ["https://news.org/A?id=7&page=2"],
    ["https://app.org/#/reports/1"],
    ["https://app.org/#/reports/2", "https://app.org/#!/reports/2"],
    ["https://app.org/", "https://app.org/?ref=newsletter", "https://www.google.com/url?q=https://app.org/&sa=D"],
    ["https://app.org/?ref=1"],
    ["https://app.org/#detail;D=1"],
    ["https://blog.org/critique-of/10.1002/abc.123"],
    ["https://youtube.com/embed/videoseries?list=a"],
    ["https://youtube.com/embed/videoseries?list=b"],
    ["https://app.org:8080/"],
    ["https://youtu.be/Ab_1"],
    ["https://gitlab.com/a/b?ref=one"],
    ["https://gitlab.com/a/b?ref=two"],
]


def test_each_group_is_one_source_and_no_two_groups_are():
    keys = [{key(address) for address in group} for group in SAME]
    assert [group for group in keys if len(group) > 1] == []
    assert len(set().union(*keys)) == len(SAME)


def test_decoration_never_changes_a_source_and_a_query_value_always_does():
    rng = random.Random(2)
    for _ in range(500):
        parameters = [
            f"{name}={rng.randint(0, 99)}" for name in rng.sample(["id", "p", "q", "lang"], rng.randint(1, 3))
        ]
        place = f"site{rng.randint(0, 9)}.org/{rng.choice(['a', 'a/b.html', 'é', 'x%20y'])}"
        plain = f"https://{place}?{'&'.join(parameters)}"
        noisy = [*parameters, *rng.sample(["utm_medium=a", "gclid=b", "mc_cid=c"], rng.randint(0, 3))]
        rng.shuffle(noisy)
        opening = rng.choice(["http://", "HTTPS://", ""]) + rng.choice(["", "www.", "m."])
        decorated = f"{opening}{place}?{'&'.join(noisy)}{rng.choice(['', '#top'])}"
        assert key(decorated) == key(plain) != key(plain + "1")
        assert addresses.normalise(addresses.normalise(decorated)) == addresses.normalise(decorated)


@pytest.mark.parametrize(
    "given",
    [
        "not a url",
        "javascript:alert(1)",
        "ftp://a.org/x",
        "https://",
        "http://a.org:x/",
        "http://[",
        "notes.md",
        "https://a.org/\x1b",
    ]
    + [f"file:{path}" for path in ("../x", "/etc/passwd", "///etc/passwd", ".git/config", "a/%2e%2e/x", "C:\\x", "")],
)
def test_what_is_not_an_address_is_refused_and_never_linked(given):
    with pytest.raises(ValueError, match="address|path"):
        addresses.normalise(given)
    assert addresses.link(given) in ("", "https://a.org/%1B")


def test_publishers():
    assert publisher(key("https://news.bbc.co.uk/a")) == publisher(key("https://bbc.co.uk/b")) == "bbc.co.uk"
    assert publisher(key("https://a.github.io/")) != publisher(key("https://b.github.io/"))
    assert publisher(key("arXiv:2401.10000")) == ""
