"""Generations and pools, invitations and mail, the form, judgments, exports and reports."""
