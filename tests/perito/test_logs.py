from unittest.mock import Mock

from django.db import OperationalError
from django.test import Client

from perito.logs import TokenlessFormatter
from tests.invitees import Tab, add_invitee


def test_a_failure_logs_no_link(study, caplog, monkeypatch):
    invitation = add_invitee(study)
    tab = Tab(Client(raise_request_exception=False, headers={"Accept-Language": "es"}), invitation)
    caplog.handler.setFormatter(TokenlessFormatter())
    for error, status in [(RuntimeError(invitation.path), 500), (OperationalError("gone"), 503)]:
        monkeypatch.setattr("judging.form.views.autosave.save_ratings", Mock(side_effect=error))
        reply = tab.autosave({"erosion": 4})
        assert reply.status_code == status
    assert "no se guardó" in reply.text
    assert "Internal Server Error: /r/…" in caplog.text
    assert invitation.token not in caplog.text
