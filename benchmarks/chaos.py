"""Kills each of Perito's processes in turn while clients save, jobs run and mail goes out.

    python -m benchmarks.chaos --broker redis --kills 52 --invitations 5355

It fails if an acknowledged rating is lost, anyone gets two mails or is unaccounted for, or a job ends without a result
or a reason. The tests run a short version.
"""

import argparse
import json
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPException
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks.synthetic import write_study
from tests.mail_server import HANG_UP, MailServer
from tests.programs import Installation, Redis, begin_judging, fetch, save_rating, wait_until

CLIENTS = 4
QUEUE = """
from judging.mail.audience import Audience, plan_mail
from judging.mail.queueing import queue_mail
queue_mail(plan_mail(Study.objects.get(slug="mailed"), "invitation", Audience()), "chaos")
"""
OUTBOX = "import json; print(json.dumps(list(Message.objects.values_list('invitation__researcher__email', 'state'))))"


class Chaos:
    def __init__(self, perito: Installation, redis: Redis | None, smtp: MailServer, seed: int) -> None:
        self.perito, self.redis, self.smtp, self.random = perito, redis, smtp, Random(seed)
        self.over = threading.Event()
        self.acknowledged, self.late_kills = [0] * CLIENTS, 0

    def prepare(self, invitations: int, workload: int) -> None:
        folder = self.perito.home.parent
        paper = {"title": "Soil carbon under cover crops"}
        people = ({"name": f"R {n}", "email": f"r{n}@example.org", "publications": [paper]} for n in range(invitations))
        (folder / "mailed.jsonl").write_text("\n".join(map(json.dumps, people)))
        write_study(folder / "busy.jsonl.gz", workload)
        self.server = self.perito.serve()
        for study, file in [("mailed", "mailed.jsonl"), ("busy", "busy.jsonl.gz")]:
            self.perito.run("import", study, folder / file)
            self.perito.run("generate", study)
        self.runs = self.perito.run("export", "busy", "runs")
        self.links = [row["link"] for row in self.perito.rows("busy", "links")[:CLIENTS]]

    def misbehave(self, seconds_a_mail: float) -> None:
        """The mail server dawdles at the worst moment, refuses a few people and now and then hangs up."""
        random = Random(self.random.random())

        def at_recipient(address: str) -> str | None:
            return (
                "550 5.1.1 User unknown"
                if address.endswith("77@example.org")
                else HANG_UP
                if random.random() < 0.02
                else None
            )

        def at_message(address: str) -> str | None:
            time.sleep(0 if self.over.is_set() else seconds_a_mail)
            return HANG_UP if random.random() < 0.01 else None

        self.smtp.at_recipient, self.smtp.at_message = at_recipient, at_message

    def rate(self, client: int) -> None:
        """After each outage it checks what was acknowledged, before a newer rating can hide a loss."""
        link, random = self.links[client], Random(client)
        names, acknowledged = wait_until(lambda: self.tolerate(lambda: list(begin_judging(link)))), {}
        while True:
            ending, name, grade = self.over.is_set(), random.choice(names), random.randint(1, 4)
            seq = time.time_ns() // 10**6
            if not ending and self.tolerate(save_rating, link, name, grade, seq):
                acknowledged[name] = (seq, grade)
                self.acknowledged[client] += 1
                time.sleep(0.02)
                continue
            reply = json.loads(wait_until(lambda: self.tolerate(fetch, f"{link}ratings")))
            stored = {each["tag"]: (each["seq"], each["grade"]) for each in reply["ratings"]}
            lost = [name for name, rating in acknowledged.items() if stored.get(name, (0, 0)) < rating]
            assert not lost, f"acknowledged ratings were lost: {lost}"
            if ending:
                return

    def tolerate(self, request: Callable, *arguments: object) -> Any:
        with suppress(OSError, HTTPException):
            return request(*arguments)

    def generate(self) -> Counter[str]:
        endings: Counter[str] = Counter()
        while not self.over.is_set() or not endings["finished"]:
            done = self.perito.attempt("generate", "busy")
            last = done.stderr.strip().rpartition("Error: ")[2]
            assert done.returncode == 0 or (done.returncode == 1 and "Traceback" not in done.stderr), done.stderr
            endings[last.splitlines()[0][:60] if done.returncode else "finished"] += 1
        return endings

    def kill(self, victim: str) -> None:
        """Alternately the whole of it, and one of its processes."""
        if victim == "redis" and self.redis:
            self.redis.__exit__()
            time.sleep(self.random.random())
            self.redis.__enter__()
            return
        if victim == "postgres":
            main = psutil.Process(int((self.perito.home / "postgres" / "postmaster.pid").read_text().split()[0]))
        else:
            main = wait_until(lambda: self.child(victim))
        family = [main, *main.children(recursive=True)]
        for process in family if self.random.random() < 0.5 else [self.random.choice(family)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def child(self, command: str) -> psutil.Process | None:
        for child in psutil.Process(self.server.pid).children():
            with suppress(psutil.Error):
                if child.cmdline()[3:4] == [command]:
                    return child
        return None

    def recover(self) -> None:
        time.sleep(0.5)
        wait_until(lambda: '"worker": true' in (self.tolerate(fetch, f"{self.perito.url}/health") or ""))
        before = sum(self.acknowledged)
        wait_until(lambda: sum(self.acknowledged) > before + 20)
        time.sleep(3 * self.random.random())

    def account_for_mail(self, invitations: int) -> Counter[str]:
        """Until the outbox is empty, a worker is killed after every few hundred mails."""

        def outbox() -> list | None:
            if len(self.smtp.received) > 400 * (self.late_kills + 1):
                self.late_kills += 1
                self.kill("worker")
            time.sleep(1)
            if len(self.smtp.received) < 0.9 * invitations:
                return None
            rows = json.loads(self.perito.python(OUTBOX))
            return None if any(state in ("queued", "sending") for _, state in rows) else rows

        rows = wait_until(outbox, 120 + invitations // 5)
        self.perito.run("invite", "mailed", "--yes")
        states, received = dict(rows), self.smtp.counts
        assert len(rows) == len(states) == invitations, "not everyone has exactly one message"
        assert set(received.values()) == {1}, f"repeated mail: {received.most_common(3)}"
        for address, state in states.items():
            assert state == "unknown" or (state == "sent") == (address in received), (address, state)
        arrived = sum(state == "unknown" and address in received for address, state in rows)
        return Counter(states.values()) + Counter({"unknown, and arrived": arrived})


def run(folder: Path, broker: str, kills: int, invitations: int, workload: int = 200, seed: int = 0) -> dict[str, Any]:
    with ExitStack() as stack:
        smtp = stack.enter_context(MailServer())
        redis = stack.enter_context(Redis()) if broker == "redis" else None
        variables = {"PERITO_EMAIL_URL": smtp.url, "PERITO_BROKER_URL": redis.url if redis else ""}
        variables |= dict.fromkeys(["PERITO_EMAILS_PER_MINUTE", "PERITO_EMAILS_PER_DAY"], "100000")
        chaos = Chaos(stack.enter_context(Installation(folder / "home", **variables)), redis, smtp, seed)
        chaos.prepare(invitations, workload)
        chaos.misbehave(kills * 1.5 / invitations)
        chaos.perito.python(QUEUE)
        victims = list(islice(cycle(["web", "worker", "postgres", "redis" if redis else "worker"]), kills))
        with ThreadPoolExecutor(CLIENTS + 1) as threads:
            clients, jobs = threads.map(chaos.rate, range(CLIENTS)), threads.submit(chaos.generate)
            try:
                for victim in victims:
                    chaos.recover()
                    chaos.kill(victim)
                chaos.recover()
            finally:
                chaos.over.set()
            list(clients)
        report = {
            "kills": Counter(victims),
            "ratings acknowledged": sum(chaos.acknowledged),
            "generations": jobs.result(),
        }
        report |= {"mail": chaos.account_for_mail(invitations), "workers killed afterwards": chaos.late_kills}
        assert chaos.perito.run("export", "busy", "runs") == chaos.runs, "the runs of frozen pools changed"
        assert chaos.perito.python("print(Job.objects.filter(state='failed').count())") == "0", "a job failed"
        return report


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--broker", choices=["postgres", "redis"], default="postgres")
    parser.add_argument("--kills", type=int, default=52)
    parser.add_argument("--invitations", type=int, default=5355)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(run(Path(scratch), given.broker, given.kills, given.invitations, seed=given.seed), indent=1))
