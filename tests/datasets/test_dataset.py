import numpy as np
import pandas as pd
import pytest

import manifold_lab as ml
from manifold_lab.datasets.catalog import as_dataset, named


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


def test_samples_of_an_array_keep_its_row_numbers(roll):
    sample = ml.Dataset(roll.X).sample(300).sample(40)
    assert np.array_equal(sample.X, roll.X[sample.index])
    assert np.array_equal(sample.align(roll.truth), roll.truth[sample.index])


def test_a_dataset_shares_no_array_with_its_caller():
    X, color, truth = np.eye(3), np.arange(3.0), np.ones((3, 1))
    data = ml.Dataset(X, color, truth)
    X[:], color[:], truth[:] = 7, 7, 7
    assert 7 not in np.c_[data.X, data.color, data.truth]


def test_data_for_figures_is_read_only_but_the_callers_stays_writable():
    mine = ml.s_curve(20)
    for data in named("s_curve"), as_dataset(mine), as_dataset(mine.X, mine.color):
        assert not data.X.flags.writeable and not data.color.flags.writeable
    assert mine.X.flags.writeable and mine.color.flags.writeable


def test_no_edit_reaches_the_table_or_the_sample_behind_a_figure():
    mine = ml.Dataset(pd.DataFrame(np.eye(3)))
    whole, sample = as_dataset(mine), as_dataset(mine).sample(2)
    for data in mine, whole, sample:
        table = data.table
        table.iloc[:] = 7.0
    assert 7 not in whole.table.values and 7 not in sample.table.values and 7 in mine.table.values
    assert not sample.X.flags.writeable


def test_a_frames_colour_and_truth_are_matched_by_label():
    frame = pd.DataFrame(np.eye(3), list("xyz"))
    data = ml.Dataset(frame, frame[0][::-1], frame[::-1])
    assert data.color.tolist() == [1, 0, 0] and np.array_equal(data.truth, frame)


def test_pictures_may_have_three_colours():
    assert ml.Dataset(np.eye(12), image_shape=(2, 2, 3)).sample(5).image_shape == (2, 2, 3)
    with pytest.raises(ValueError, match=r"\(height, width, 3\)"):
        ml.Dataset(np.eye(12), image_shape=(3, 2, 2))


def test_a_mistyped_name_lists_the_names_and_a_missing_file_is_called_so():
    for data, message in [("swiss", "swiss_roll"), ("nowhere/birds.csv", "No such file")]:
        with pytest.raises(ValueError, match=message):
            as_dataset(data)
