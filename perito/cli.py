"""The `perito` command, which is also `manage.py`."""

import os
import signal
import sys

from perito import __version__

USAGE = """\
usage: perito COMMAND [OPTIONS]        (perito COMMAND --help tells more)

Run a study
  serve      start the database, workers, scheduler and web server
  import     add researchers, publications or judgments to a study
  fetch      import works from ORCID and OpenAlex, or an institution's authors
  enrich     complete publications from the scholarly services
  generate   rank tags and make the pools
  invite     mail the personal links
  remind     remind those who have not finished
  export     write qrels, tags, runs, judgments, profiles, links and more
  evaluate   print the report's tables
  learn      train and cross-validate the learners
  recommenders
             add your own rankings or a trained model; apply mined patterns
  configure  show or change a study's settings

Without a database
  read       print a file's publications as JSON Lines
  profile    print the top tags for one bibliography
  rerank     reorder search results by relevance feedback

Operate
  admin      print a one-time link that sets an admin's password
  backup     write everything to one file
  restore    bring a backup back
  setup      fetch the English tagger and the embedding model
  health     check that a worker or the scheduler is running
  web, worker, scheduler
             run one part of `serve`
"""

# Django's own commands know nothing of the embedded database, so it is started around them.
DJANGO_DATABASE_COMMANDS = {"changepassword", "dbshell", "makemigrations", "migrate", "shell", "showmigrations"}


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name in ("-h", "--help", "help") and len(sys.argv) < 3:
        print(USAGE, end="")
    elif name == "--version":
        print(__version__)
    else:
        # Unwinding on a polite kill stops whatever the command started.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
            signal.signal(signal.SIGHUP, lambda *_: sys.exit(129))
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        try:
            run(name)
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)


def run(name: str) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "perito.settings"
    # Perito runs a process on each core, so threads inside the numeric libraries would only compete.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

    import django
    from django.core.management import execute_from_command_line

    from expertise.errors import Refusal

    arguments = ["perito", *sys.argv[1:]]
    try:
        django.setup()
        if name in DJANGO_DATABASE_COMMANDS:
            from perito.runtime import services

            with services.postgres():
                execute_from_command_line(arguments)
        else:
            execute_from_command_line(arguments)
    except Refusal as refusal:
        sys.exit(f"Error: {refusal}")
