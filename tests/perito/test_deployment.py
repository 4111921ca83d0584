import json
import re
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from urllib.error import HTTPError

import pytest

from tests.mail_server import MailServer
from tests.programs import (
    CHECKOUT,
    DEMO,
    OPENER,
    Installation,
    Redis,
    begin_judging,
    external_postgres,
    fetch,
    require,
    save_rating,
    wait_until,
)


def judge_one_tag(perito, link):
    name, text = next(iter(begin_judging(link).items()))
    save_rating(link, name, 4)
    assert [(row["tag"], row["grade"]) for row in perito.rows("demo", "judgments")] == [(text, "4")]


def test_the_compose_file_has_no_default_secret_and_publishes_only_the_web_port(tmp_path):
    shutil.copy(CHECKOUT / "docker-compose.yml", tmp_path)
    command = [require("docker-compose"), "config", "--format", "json"]
    assert "choose a password" in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    (tmp_path / ".env").write_text("PERITO_POSTGRES_PASSWORD=abc\nPERITO_BASE_URL=https://perito.example.org\n")
    services = json.loads(subprocess.check_output(command, cwd=tmp_path))["services"]
    assert sorted(name for name, each in services.items() if "healthcheck" in each) == sorted(services)
    assert [(name, each["ports"][0]["host_ip"]) for name, each in services.items() if "ports" in each] == [
        ("web", "127.0.0.1")
    ]
    assert services["worker"]["environment"]["PERITO_BASE_URL"] == "https://perito.example.org"


def test_the_compose_topology_with_no_common_disk(tmp_path):
    with external_postgres(tmp_path / "postgres") as url, Redis() as redis, MailServer() as smtp:
        shared = {"PERITO_DATABASE_URL": url, "PERITO_BROKER_URL": redis.url, "PERITO_EMAIL_URL": smtp.url}
        with (
            Installation(tmp_path / "web", **shared) as web,
            Installation(tmp_path / "worker", **shared) as worker,
            Installation(tmp_path / "scheduler", **shared) as scheduler,
        ):
            assert web.attempt("health", "worker").stderr == "Error: No worker is running.\n"
            worker.start("worker"), scheduler.start("scheduler"), web.serve(command="web")
            wait_until(lambda: not any(web.attempt("health", part).returncode for part in ("worker", "scheduler")))
            assert "/welcome/" in web.log.read_text()
            web.run("import", "demo", DEMO)
            web.run("generate", "demo")
            # This leaves the mail waiting, for the scheduler to find and a worker to send.
            web.env["PERITO_EMAILS_PER_MINUTE"] = "1"
            web.run("invite", "demo", "--yes")
            wait_until(lambda: len(smtp.counts) == 12)
            judge_one_tag(web, smtp.link_for("demo-01@example.org"))


def test_behind_a_tls_proxy(installation):
    installation.env["PERITO_BASE_URL"] = "https://perito.example.org"
    assert "no issues" in installation.run("check", "--deploy", "--fail-level", "WARNING")
    installation.serve()

    def through_proxy(host):
        headers = {"Host": host, "X-Forwarded-Proto": "https"}
        return OPENER.open(urllib.request.Request(f"{installation.url}/sign-in/", headers=headers))

    with through_proxy("perito.example.org") as reply:
        assert "Secure" in reply.headers["Set-Cookie"]
        assert reply.headers["Strict-Transport-Security"].startswith("max-age=31536000")
    with pytest.raises(HTTPError, match="400"):
        through_proxy("elsewhere.example.org")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BASE_URL", "perito.example.org"),
        ("EMAIL_URL", "mail:25"),
        ("EMAILS_PER_DAY", "0"),
        ("DATABASE_URL", "mysql://x"),
    ],
)
def test_a_wrong_variable_is_named(installation, name, value):
    installation.env[f"PERITO_{name}"] = value
    refused = installation.attempt("export", "demo", "qrels")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert refused.stderr.startswith(f"Error: PERITO_{name} must be")


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_main_job_outside_the_checkout(installation, tmp_path, source):
    """The dependencies are this environment's. Perito itself is only in the new one."""
    venv, pip = tmp_path / "venv", [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (next(venv.glob("lib/python*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-build-isolation"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", *options, "-w", tmp_path, CHECKOUT], check=True)
    elif not (CHECKOUT / ".git").exists():
        pytest.skip("this copy is not a git repository")
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{CHECKOUT.as_uri()}"
    subprocess.run([*pip, "--python", venv / "bin" / "python", "install", *options, package], check=True)

    installation.program = [venv / "bin" / "perito"]
    installation.env.pop("PYTHONPATH", None)
    assert installation.python("import judging; print(judging.__file__)").startswith(str(venv))
    installation.run("import", "demo", DEMO)
    installation.run("generate", "demo")
    installation.serve()
    link = installation.rows("demo", "links")[1]["link"]
    assert "Concordo" in fetch(link)
    assert "--accent" in fetch(installation.url + re.search(r'href="(\S+\.css)"', fetch(link))[1])
    judge_one_tag(installation, link)
    assert installation.run("export", "demo", "qrels").endswith(" 2\n")
