import json
import os
import re
import shutil
import signal
import socket

import psutil

from tests.programs import Installation, fetch, free_port, wait_until


def health(installation):
    return json.loads(fetch(f"{installation.url}/health"))


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_serve_starts_everything_and_ctrl_c_stops_everything(installation, page):
    server = installation.serve()
    wait_until(lambda: health(installation) == {"database": True, "worker": True})
    link = wait_until(lambda: re.search(r"http://\S+/welcome/\S+", installation.log.read_text()))[0]

    page.goto(link)
    page.fill("[name=new_password1]", "correct horse battery")
    page.fill("[name=new_password2]", "correct horse battery")
    page.click("text=Save and sign in")
    assert page.url == f"{installation.url}/"
    assert "no longer works" in fetch(link)

    second = installation.attempt("serve", "--port", free_port())
    assert (second.returncode, second.stderr.count("\n")) == (1, 1)
    assert "already running" in second.stderr

    started = psutil.Process(server.pid).children(recursive=True)
    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    wait_until(lambda: not alive(started), 10)


def test_the_next_start_recovers_from_a_kill(installation):
    server = installation.serve()
    installation.run("admin", "ana")
    for process in [psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)]:
        if alive([process]):
            os.kill(process.pid, signal.SIGKILL)
    server.wait()

    installation.serve()
    names = installation.python("print(*User.objects.order_by('username'))")
    assert "ana" in names.split()


def test_a_data_folder_made_again_is_not_confused_with_the_old_ones_server(installation):
    server = installation.serve()
    installation.run("admin", "ana")
    postgres = psutil.Process(int((installation.home / "postgres" / "postmaster.pid").read_text().split()[0]))
    server.kill()
    try:
        shutil.rmtree(installation.home)
        assert (
            installation.python("from perito.runtime.schema import upgrade; upgrade(); print(User.objects.count())")
            == "0"
        )
    finally:
        postgres.send_signal(signal.SIGQUIT)


def test_a_busy_port_gets_one_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        refused = Installation(tmp_path / "home").attempt("serve", "--port", port)
    assert refused.returncode == 1
    assert refused.stderr == (
        f"Error: Cannot listen on port {port} of 127.0.0.1: Address already in use. Choose another with --port.\n"
    )
