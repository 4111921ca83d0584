from django.dispatch import Signal

# Sent on a worker every few seconds.
ticked = Signal()
# Sent with `job`, once it is done.
job_done = Signal()
# Sent with `study`, inside the transaction that erased one of its researchers.
researcher_erased = Signal()
