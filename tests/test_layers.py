"""The package's shape: imports run one way, and a thing is declared once."""

import ast
import dataclasses
import inspect
import typing
from collections import Counter

import pytest

import dr
from dr.model.item import FIELDS
from tests.support import PROJECT, item

LAYERS = (
    "base syntax model git store quotes prose rules analysis documents workspace library references intake report "
    "review exports integrations api mcp cli"
).split()
PURE = ("quotes", "prose", "rules", "analysis")
PACKAGE = PROJECT / "dr"
MODULES = {path.relative_to(PACKAGE): ast.parse(path.read_text()) for path in PACKAGE.glob("*/**/*.py")}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_folders_are_the_layers_and_no_module_is_loose():
    assert {path.parts[0] for path in MODULES} == set(LAYERS)
    assert sorted(path.name for path in PACKAGE.glob("*.py")) == ["__init__.py", "__main__.py"]
    assert not set(LAYERS) & set(dr.__all__), "a package would hide the function of its name"
    described = (PROJECT / "docs/development.md").read_text()
    assert sorted(LAYERS, key=lambda layer: described.index(f"| `{layer}/`")) == LAYERS


def test_imports_run_one_way():
    wrong = []
    for path, tree in MODULES.items():
        layer = path.parts[0]
        for name in imports(tree):
            top, second, *_ = f"{name}.".split(".")
            used = second if second in LAYERS else "api"
            if top == "dr" and second != "__version__" and LAYERS.index(used) > LAYERS.index(layer):
                wrong.append(f"{path} imports {name}")
    assert wrong == []


@pytest.mark.parametrize(
    ("layers", "forbidden"),
    [
        (("store", "git"), ("dr.model.evidence",)),
        (PURE, ("os.", "pathlib", "subprocess", "shutil", "tempfile", "sqlite3", "time.", "dr.store", "dr.git")),
        (LAYERS, ("socket", "http.client", "urllib.request.urlopen", "requests")),
    ],
    ids=["the store holds nothing derived", "analysis does no I/O", "nothing connects"],
)
def test_what_a_layer_may_not_use(layers, forbidden):
    used = [(path, name) for path, tree in MODULES.items() if path.parts[0] in layers for name in imports(tree)]
    assert [(path, name) for path, name in used if f"{name}.".startswith(forbidden)] == []


def test_no_two_classes_have_one_name():
    nodes = (node for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    names = Counter(node.name for node in nodes if not node.name.startswith("_"))
    assert [name for name, times in names.items() if times > 1] == []


def types_in(hint):
    for argument in typing.get_args(hint):
        yield from types_in(argument)
    if isinstance(hint, type) and hint.__module__.startswith("dr."):
        yield hint
        if dataclasses.is_dataclass(hint):
            for field in typing.get_type_hints(hint).values():
                yield from types_in(field)


def test_every_result_type_is_importable_from_dr():
    functions = [value for value in (getattr(dr, name) for name in dr.__all__) if inspect.isfunction(value)]
    results = {found for function in functions for found in types_in(typing.get_type_hints(function)["return"])}
    assert dr.Status in results
    assert [found for found in results if getattr(dr, found.__name__, None) is not found] == []


def test_every_field_reaches_the_schema_the_exports_and_the_json(study):
    special = {
        "id": "given-id",
        "scores": {"bias": 0.25},
        "round": 7,
        "stance": "refutes",
        "contradicts": ["https://other.org/"],
        "paraphrase": True,
        "authors": ["Lee, A."],
        "doi": "10.1000/xyz",
        "status": "rejected",
        "rejected_scope": "source",
    }
    entry = {name: f"The {name}" for name in FIELDS if name != "snapshot"} | item() | special
    study.record(entry | {"source_text": "Saved."})
    (listed,) = study.json("evidence", "--all", "--json")["items"]
    (exported,) = study.json("export", "--format", "evidence")
    columns = dr.export(study, "csv").content.decode("utf-8-sig").splitlines()[0].split(",")
    assert FIELDS.keys() <= dr.schema("record")["items"]["properties"].keys()
    assert FIELDS.keys() - columns == {"scores", "snapshot"}
    for shown in (exported, listed | listed["details"]):
        assert {name: shown[name] for name in entry} == entry
