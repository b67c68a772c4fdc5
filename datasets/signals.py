from django.dispatch import Signal

# Sent with `dataset`, in the transaction that deletes it for good.
dataset_purging = Signal()
# Sent with `dataset` after that, in no transaction, for the tables that have a row for each golden.
dataset_emptying = Signal()
