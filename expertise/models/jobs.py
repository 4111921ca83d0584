from typing import Any, NamedTuple

from django.db import models
from django.db.models import Count, Exists, Min, OuterRef, Q
from django.db.models.functions import Now

from expertise.models.studies import Study


class Progress(NamedTuple):
    label: str
    done: int
    total: int


class JobQuerySet(models.QuerySet["Job"]):
    def running(self) -> "JobQuerySet":
        return self.filter(state=Job.State.RUNNING)


class Job(models.Model):
    """Long work for one study, as stages of steps. A stage begins when all the steps before it are done."""

    class State(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    kind = models.TextField(help_text="A noun, such as “generation”.")
    state = models.TextField(choices=State, default=State.RUNNING)
    params = models.JSONField(default=dict)
    result = models.JSONField(default=dict, help_text="The console shows its “summary” and links to its “url”.")
    note = models.TextField(blank=True, help_text="Why it failed, or what it waits for.")
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_running_job", fields=["study", "kind"], condition=Q(state="running"))
        ]

    def progress(self) -> Progress:
        stages = (
            self.steps.values("stage")
            .annotate(name=Min("label"), total=Count("id"), finished=Count("id", filter=Q(done=True)))
            .order_by("stage")
        )
        unfinished = (Progress(s["name"], s["finished"], s["total"]) for s in stages if s["finished"] < s["total"])
        return next(unfinished, Progress("Finishing", 1, 1))


class StepQuerySet(models.QuerySet["Step"]):
    def ready(self) -> "StepQuerySet":
        earlier = Step.objects.filter(job=OuterRef("job"), stage__lt=OuterRef("stage"), done=False)
        return self.filter(~Exists(earlier), done=False, not_before__lte=Now(), job__state=Job.State.RUNNING)


class Step(models.Model):
    """One call of a function on a worker. Steps are deleted when their job ends."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="steps")
    stage = models.IntegerField()
    number = models.IntegerField()
    label = models.TextField()
    function = models.TextField()
    payload: Any = models.JSONField(null=True)
    data = models.BinaryField(null=True, help_text="Bytes for the function, replaced by those that it returns.")
    done = models.BooleanField(default=False)
    attempts = models.SmallIntegerField(default=0)
    not_before = models.DateTimeField(db_default=Now())

    objects = StepQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(name="open_steps", fields=["job", "stage"], condition=Q(done=False))]
