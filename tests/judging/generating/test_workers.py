import json

from tests.bibliographies import career
from tests.programs import Installation, Redis, external_postgres, wait_until


def test_four_workers_with_no_common_disk_give_the_same_output_as_one(tmp_path):
    people = [{"id": f"r{n}", "name": f"Dr {n}", "publications": list(career(n))} for n in range(150)]
    (path := tmp_path / "people.jsonl").write_text("\n".join(map(json.dumps, people)))
    with external_postgres(tmp_path / "postgres") as url, Redis() as redis:
        shared = {"PERITO_DATABASE_URL": url, "PERITO_BROKER_URL": redis.url}
        with (
            Installation(tmp_path / "admin", **shared, PERITO_WORKERS="1") as admin,
            Installation(tmp_path / "east", **shared) as east,
            Installation(tmp_path / "west", **shared) as west,
        ):

            def generate(study):
                admin.run("import", study, path)
                admin.run("generate", study)
                return [admin.run("export", study, kind) for kind in ("runs", "profiles")]

            alone = generate("one")
            east.start("worker"), west.start("worker")
            wait_until(lambda: admin.attempt("health", "worker").returncode == 0)
            assert generate("four") == alone
            assert alone[1].count("\n") == 150 * 10
