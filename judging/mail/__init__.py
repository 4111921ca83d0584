"""Invitations and reminders: who gets one, what it says, and how it leaves the outbox."""
