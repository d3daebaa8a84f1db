"""Seeded splits and subsamples that keep groups together and classes in proportion."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polycop.analysis.columns import Array, filled, known_means
from polycop.analysis.study import Study


@dataclass(frozen=True)
class Sample:
    """The rows that a model is trained or tested on. It fills and scales by its own means."""

    x: Array
    y: Array
    groups: Array
    #: Zero for a regression.
    classes: int
    #: Whether the rows of a group are copies of one row, and not several measurements.
    copies: bool = True

    @staticmethod
    def of(study: Study) -> "Sample":
        """In a series of numbers, models predict the change since the last value."""
        y = study.y - study.history[:, 0] if study.series and not study.classes else study.y
        sample = Sample(study.design, y, study.groups, study.classes, not study.group)
        return sample.take(study.modelled) if study.series else sample

    def __len__(self) -> int:
        return len(self.y)

    @property
    def tall(self) -> bool:
        """Whether rows clearly outnumber columns, so that a weak penalty is worth trying."""
        return bool(len(self) > 2 * self.x.shape[1])

    def take(self, rows: Array) -> "Sample":
        return Sample(self.x[rows], self.y[rows], self.groups[rows], self.classes, self.copies)

    @cached_property
    def _scaling(self) -> tuple[Array, Array]:
        # A column that is constant here can teach nothing, whatever it holds elsewhere.
        x = filled(self.x)
        spreads = x.std(axis=0)
        varies = spreads > 1e-13 * np.abs(x).max(axis=0)
        return known_means(self.x), np.where(varies, spreads, np.inf)

    def scale(self, x: Array) -> Array:
        """Standardise any rows with this sample's means and standard deviations. Gaps become 0."""
        means, spreads = self._scaling
        return np.asarray(np.nan_to_num((x - means) / spreads, copy=False))

    @cached_property
    def z(self) -> Array:
        return self.scale(self.x)

    @cached_property
    def _dealt(self) -> tuple[Array, Array]:
        """Each row's group, ranked class by class in random order; and each rank's class."""
        _, first, group = np.unique(self.groups, return_index=True, return_inverse=True)
        strata = np.zeros(len(first), int)
        if self.classes:
            # A group counts for the rarest class that it holds.
            for rank in np.argsort(-np.bincount(self.y), kind="stable"):
                strata[group[self.y == rank]] = rank
        order = np.lexsort((np.random.default_rng(0).permutation(len(first)), strata))
        return np.argsort(order)[group], strata[order]

    @property
    def distinct(self) -> Array:
        """The number of groups that hold each class."""
        if not self.classes:
            return np.array([len(self._dealt[1])])
        return np.array([len(np.unique(self.groups[self.y == k])) for k in range(self.classes)])

    def without_copies(self) -> "Sample":
        return self.take(np.unique(self.groups, return_index=True)[1]) if self.copies else self

    def folds(self, count: int) -> list[Array]:
        """For each fold, the mask of the rows that it holds out."""
        ranks = self._dealt[0]
        count = min(count, ranks.max() + 1)
        return [ranks % count == fold for fold in range(count)]

    def at_most(self, size: int) -> "Sample":
        """About `size` rows, with at least three groups of each class that has them."""
        if len(self) <= size:
            return self
        # Groups of measurements can be large, so their rows are drawn one by one.
        drawn = self if self.copies else replace(self, groups=np.arange(len(self)))
        ranks, strata = drawn._dealt
        quota = np.maximum(np.round(np.bincount(strata) * size / len(self)), 3)
        within = np.arange(len(strata)) - np.searchsorted(strata, strata)
        return self.take((within < quota[strata])[ranks])
