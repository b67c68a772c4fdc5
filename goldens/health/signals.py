"""How health reaches what the apps above it keep."""

from django.dispatch import Signal

# Sent with `dataset` and `golden_ids` (None for all). A receiver returns what runs say of the
# goldens as they are now: {golden id: (kind, whether it passed in each run, oldest first)}.
asking_runs = Signal()

# Sent with `actor`, `dataset` and `eraser`, under the dataset's lock. A receiver hands the eraser
# every table of its app in which a golden's text may have been copied.
erasing = Signal()
