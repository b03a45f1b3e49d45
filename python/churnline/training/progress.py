"""A progress bar, shown only on a terminal and after a delay of 2 seconds."""

from collections.abc import Collection, Iterable

from tqdm import tqdm


def track_progress[Item](items: Collection[Item], title: str) -> Iterable[Item]:
    return tqdm(items, title, delay=2, leave=False, disable=None)
