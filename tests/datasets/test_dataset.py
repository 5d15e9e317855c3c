import numpy as np
import pytest

import manifold_lab as ml


def test_a_sample_keeps_rows_colours_and_truth_together_and_says_so(roll):
    sample = roll.sample(100)
    rows = np.flatnonzero(np.isin(roll.color, sample.color))
    assert len(rows) == 100
    assert np.array_equal(sample.X, roll.X[rows]) and np.array_equal(sample.truth, roll.truth[rows])
    assert "100 of 1,000" in sample.note
    assert roll.sample(5000) is roll


def test_a_dataset_describes_itself_in_one_line(roll):
    assert repr(roll) == "Swiss roll: 1,000 points in 3 dimensions, with 2 true coordinates"


@pytest.mark.parametrize(
    "options", [{"color": [1, 2]}, {"color": np.eye(3)}, {"truth": [1]}, {"image_shape": (2, 2)}]
)
def test_parts_that_do_not_fit_the_points_are_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ml.Dataset(np.eye(3), **options)
