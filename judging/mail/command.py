"""What `invite` and `remind` share."""

import sys
from argparse import ArgumentParser
from typing import Any

from tqdm import tqdm

from expertise.commands import PeritoCommand
from expertise.errors import Refusal
from expertise.studies import COMMAND_LINE
from judging.mail.addresses import DEAD_LINKS, require_mail_server
from judging.mail.audience import Audience, Plan, plan_mail
from judging.mail.campaigns import outbox_counts, release_hold, why_waiting
from judging.mail.delivery import deliver
from judging.mail.letters import preview_letter
from judging.mail.queueing import HELD, queue_mail
from judging.models.mail import Campaign, Message

NAMED = 10


class MailCommand(PeritoCommand):
    kind: str

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="STUDY")
        parser.add_argument("-y", "--yes", action="store_true", help="send without asking")
        parser.add_argument("--area", default="", help="only this area")
        parser.add_argument("--researcher", metavar="ID", action="append", default=[], help="only these people")
        parser.add_argument("--pilot", metavar="N", type=int, help="only N people, drawn at random")
        parser.add_argument("--after-restore", action="store_true", help="allow mail from a restored copy")

    def handle(self, slug: str, yes: bool, area: str, researcher: list[str], pilot: int | None, **options: Any) -> None:
        if pilot is not None and pilot < 1:
            raise Refusal("--pilot must be at least 1.")
        study = self.open_study(slug)
        plan = plan_mail(study, self.kind, Audience(area, researcher, pilot))
        self.show(plan)
        exported_too = self.settle_exported(plan, yes, options.get("include_exported", False))
        count = len(plan.recipients) + len(plan.exported) * exported_too + outbox_counts(study)["queued"]
        if count:
            require_mail_server()
            if (held := Campaign.of(study).held) and not options["after_restore"]:
                raise Refusal(HELD)
            if not yes:
                self.confirm(f"Send mail to {count:,} people?")
            if held:
                release_hold(study, COMMAND_LINE)
            queue_mail(plan, COMMAND_LINE, exported_too=exported_too)
        self.send(plan, count)
        if not count and (plan.exported or DEAD_LINKS in plan.left_out):
            raise Refusal("Nothing was sent, for the reasons above.")

    def show(self, plan: Plan) -> None:
        if letter := preview_letter(plan):
            self.say(f"Subject: {letter.subject}\n\n{letter.plain}")
        self.say(f"{plan.kind.capitalize()}s to send: {len(plan.recipients):,}.")
        for cause, names in plan.left_out.items():
            self.say(f"Left out: {len(names):,} ({', '.join(names[:3])}{', …' * (len(names) > 3)}). They {cause}.")

    def settle_exported(self, plan: Plan, yes: bool, included: bool) -> bool:
        if not plan.exported:
            return False
        self.say(f"The links of {len(plan.exported):,} more were exported, so a mail merge may have reached them.")
        included = included or (not yes and self.ask("Mail them too?"))
        self.say("They are included." if included else "They are left out. --include-exported mails them too.")
        return included

    def send(self, plan: Plan, count: int) -> None:
        study, before = plan.study, outbox_counts(plan.study)
        with tqdm(total=count, file=sys.stderr, leave=False, disable=None, unit="mail") as bar:
            deliver(wait=True, step=bar.update)
        counts = outbox_counts(study)
        self.say(f"Sent now: {counts['sent'] - before['sent']:,}.")
        totals = (f"{n:,} {Message.State(state).label.lower()}" for state, n in counts.items() if state != "sending")
        self.say(f"This study's mail in all: {', '.join(totals)}.")
        doubtful = Message.objects.of(study).filter(state__in=["bounced", "unknown"]).order_by("-state", "-id")
        for message in doubtful[:NAMED]:
            self.say(f"  {message.get_state_display()}: {message.address} ({message.detail})")
        if counts["bounced"] + counts["unknown"]:
            self.say("The study's Mail page lists them all. None is sent again unless you ask for it there.")
        if counts["queued"] and (reason := why_waiting(study)):
            if Campaign.of(study).fault:
                raise Refusal(f"{reason}\nRunning this again carries on.")
            self.say(f"{reason} It goes out while `perito serve` runs, or when you run this again.")
