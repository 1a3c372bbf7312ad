"""The product as a stranger gets it: installed, and run far from any checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.club import PASSWORD
from tests.support.markup import parse
from tests.support.server import Server
from tests.support.visiting import Visitor

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    subprocess.run([str(part) for part in command], check=True, **options)


def from_a_wheel(folder):
    # By way of the source archive, so that a file missing from either is noticed.
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder / "dist", ROOT)
    return next((folder / "dist").glob("*.whl"))


def from_a_git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is no git checkout, so installing from a git URL was not tried")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [from_a_wheel, from_a_git_url])
def test_an_installed_copy_serves_the_whole_product(source, tmp_path, monkeypatch):
    environment = tmp_path / "environment"
    venv.create(environment)
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    # The dependencies are borrowed, to need no network. A path added like this does not bring
    # the editable install of the checkout with it.
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    wanted = source(tmp_path)
    monkeypatch.chdir(tmp_path)
    flags = ["--quiet", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *flags, wanted)
    run(python, "-c", f"import bank; assert bank.__file__.startswith({str(environment)!r})")

    server = Server()
    server.arguments = [shutil.which("hooligan", path=paths["scripts"]), "serve"]
    with server, httpx.Client(base_url=server.address, trust_env=False) as client:
        banker = Visitor(client)
        link = server.output[server.output.index("/set-up/") :].split()[0]
        answers = {"title": "Away", "name": "Banker", "password": PASSWORD, "crowd": "20"}
        assert "Saturday night" in banker.press("Open the bank", at=link, **answers).notices
        assert "Saturday night" in banker.get("/odds").text
        banker.press("Publish", at="/odds/lab")
        assert "is open" in banker.press("Open the table").notices
        assets = [each["href"] for each in parse(banker.page.html).all("link")]
        for path in [*assets, "/check.html", "/api/v1/docs", "/audit/export/journal"]:
            assert client.get(path).status_code == 200, path
        assert "Cómo" in client.get("/rules", headers={"Accept-Language": "es"}).text
        banker.press("Sign up", at="/sign-up", name="Ann", password="246810")
        banker.pay()
        assert "Total" in banker.play_to_the_end()[-1].text


def test_the_wheel_declares_everything_that_it_imports():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "dependencies"
    ]
    names = {canonicalize_name(Requirement(line).name) for line in declared}
    imported = {
        module
        for path in (ROOT / "bank").rglob("*.py")
        for module in re.findall(
            r"^\s*(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?$)",
            path.read_text("utf-8"),
            re.M,
        )
    }
    providers = packages_distributions()
    undeclared = [
        module
        for module in {"".join(groups) for groups in imported} - sys.stdlib_module_names - {"bank"}
        if not names & set(map(canonicalize_name, providers[module]))
    ]
    assert undeclared == []
