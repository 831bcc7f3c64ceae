import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError, SourceError
from gestrel.core.frame import Intrinsics
from gestrel.shape import (
    Strength,
    TokenType,
    arctangent_bins,
    depth_shape,
    image_shape,
    lift_points,
    weak_points,
)

SIDE = 120
CAMERA = Intrinsics(200.0, 200.0, 60.0, 60.0)
ARCS = [kind for kind in TokenType if kind.name.endswith("ARC")]
seeded = settings(derandomize=True, deadline=None, max_examples=60)
seeds = st.integers(0, 2**32 - 1)


def blank():
    return np.zeros((SIDE, SIDE), np.float32)


def polygon(*corners):
    return cv2.fillPoly(blank(), [np.array(corners)], 2.0)


def disc(radius):
    y, x = np.mgrid[:SIDE, :SIDE]
    return np.float32(2) * (np.hypot(x - 60, y - 60) <= radius + 0.4)


def lopsided_blob(seed):
    rng = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 9, endpoint=False) + rng.uniform(0, 0.6, 9)
    corners = 60 + rng.uniform(15, 45, (9, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    return polygon(*corners.astype(int))


def cuts(shape, strength=None):
    chosen = slice(None) if strength is None else shape.strengths == strength
    return set(map(tuple, shape.points[shape.partition_points[chosen]].tolist()))


def has_cut_near(shape, point, strength):
    return any(np.hypot(x - point[0], y - point[1]) <= 3 for x, y in cuts(shape, strength))


def test_hus_tables_give_four_bins_and_one_weak_point():
    tangents = np.array([(1, 4)] * 6 + [(2, 3), (3, 2)] + [(4, 1)] * 5, np.int32)
    bins = arctangent_bins(tangents)
    assert bins.tolist() == [[7, 6], [6, 1], [5, 1], [4, 5]]
    assert (weak_points(bins) + 1).tolist() in ([7], [8])


def test_a_change_of_trend_cuts_between_hus_fourth_and_fifth_bins():
    bins = np.array([(category, 4) for category in (3, 2, 1, 0, 1, 2, 3, 4)], np.int32)
    assert weak_points(bins).tolist() in ([15], [16])


def test_the_steepest_categories_are_neighbours():
    assert len(weak_points(np.array([(7, 9), (0, 9), (7, 9), (0, 9)], np.int32))) == 0
    assert len(weak_points(np.array([(5, 4), (6, 4), (7, 4), (0, 4), (1, 4)], np.int32))) == 0


def test_a_rectangle_is_four_lines_between_strong_corners():
    corners = [(20, 30), (90, 30), (90, 70), (20, 70)]
    shape = depth_shape(polygon(*corners), CAMERA)
    assert shape.trace_closed.tolist() == [True]
    assert cuts(shape) == cuts(shape, Strength.STRONG) == set(corners)
    assert sorted(zip(shape.token_types, shape.token_lengths, strict=True)) == (
        [(TokenType.HORIZONTAL, 70)] * 2 + [(TokenType.VERTICAL, 40)] * 2
    )


def test_a_diamond_rises_at_its_upper_left():
    shape = depth_shape(polygon((60, 20), (100, 60), (60, 100), (20, 60)), CAMERA)
    sides = np.sign(shape.points[shape.token_ends].mean(axis=1) - 60).prod(axis=1)
    assert shape.token_types[sides > 0].tolist() == [TokenType.RISING] * 2
    assert shape.token_types[sides < 0].tolist() == [TokenType.FALLING] * 2


@pytest.mark.parametrize("radius", [9, 14, 23, 37, 55])
def test_a_disc_is_four_convex_arcs_named_by_their_place(radius):
    shape = depth_shape(disc(radius), CAMERA)
    places = np.sign(shape.points[shape.token_ends].mean(axis=1) - 60)
    assert sorted(shape.token_types) == ARCS
    assert places[np.argsort(shape.token_types)].tolist() == [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    assert (shape.token_bulges > 0).all()


def test_a_hole_is_concave():
    shape = depth_shape(2 - disc(30), CAMERA)
    assert sorted(shape.token_types) == ARCS
    assert (shape.token_bulges < 0).all()


def test_a_corner_that_does_not_turn_back_is_weak():
    shape = depth_shape(polygon((10, 10), (80, 25), (100, 105), (25, 90)), CAMERA)
    assert has_cut_near(shape, (80, 25), Strength.WEAK)
    assert has_cut_near(shape, (25, 90), Strength.WEAK)
    assert len(shape.token_types) == 4


def test_an_inflection_is_weak_and_parts_convex_from_concave():
    y, x = np.mgrid[:SIDE, :SIDE]
    shape = depth_shape(np.float32(2) * (y > 60 + 40 * np.tanh((x - 60) / 20)), CAMERA)
    assert shape.strengths.tolist() == [Strength.END, Strength.WEAK, Strength.END]
    assert np.sign(shape.token_bulges).tolist() == [1, -1]


@pytest.mark.parametrize("degrees", range(0, 180, 7))
def test_a_straight_edge_is_one_line_at_any_angle(degrees):
    y, x = np.mgrid[:SIDE, :SIDE] - 60.3
    side = x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees)) > 0
    (kind,) = depth_shape(np.float32(2) + side, CAMERA).token_types
    assert kind not in ARCS


def test_an_arm_before_the_chest_is_traced_whole_and_at_its_own_depth():
    depth = blank()
    depth[20:100, 40:90] = 2.0
    depth[50:62, 15:70] = 1.8
    shape = depth_shape(depth, CAMERA)
    depths = np.split(shape.positions[:, 2], shape.trace_bounds[1:-1])
    assert shape.trace_closed.tolist() == [False, True]
    assert depths[0] == pytest.approx(2.0)
    assert depths[1] == pytest.approx(1.8)
    assert has_cut_near(shape, (69, 50), Strength.STRONG)


def test_a_blurred_step_is_one_trace():
    depth = cv2.GaussianBlur(3 - disc(30) / 4, (3, 3), 0)
    assert depth_shape(depth, CAMERA).trace_closed.tolist() == [True]


def test_a_noisy_colour_picture_of_a_disc_is_four_arcs():
    noise = np.random.default_rng(0).normal(0, 6, (SIDE, SIDE, 3))
    shape = image_shape((60 + 50 * disc(35)[..., None] + noise).astype(np.uint8))
    assert sorted(shape.token_types) == ARCS
    assert (shape.token_bulges > 0).all()
    assert np.isnan(shape.positions).all()


def test_lifting_takes_the_median_of_the_points_own_surface():
    depth = blank()
    depth[9:12, 79:82] = [[3.0, 3.0, 0.0], [3.0, 2.04, 2.0], [3.0, 2.0, 2.0]]
    positions = lift_points(np.array([(80, 10), (5, 5), (-9, 500)]), depth, CAMERA)
    assert positions[0] == pytest.approx([0.2, -0.5, 2.0])
    assert np.isnan(positions[1:]).all()


@pytest.mark.parametrize(
    "depth",
    [
        blank(),
        blank() + 2,
        blank() + np.nan,
        np.ones((1, 1)),
        np.ones((1, 50)).cumsum(axis=1),
        np.random.default_rng(0).uniform(0.5, 4, (SIDE, SIDE)),
        *(2.0 * (np.random.default_rng(0).random((SIDE, SIDE)) > p) for p in (0.05, 0.5, 0.9)),
        cv2.line(blank(), (50, 50), (50, 50), 2.0),
        cv2.line(blank(), (10, 50), (100, 50), 2.0),
    ],
)
def test_depth_without_a_shape_has_no_tokens(depth):
    shape = depth_shape(depth, CAMERA)
    assert shape.token_ends.shape == shape.points.shape == (0, 2)


@pytest.mark.parametrize("levels", [1, 30, 256])
@pytest.mark.parametrize("size", [(1, 1), (SIDE, SIDE), (SIDE, SIDE, 3)])
def test_a_blank_or_noisy_picture_has_no_tokens(size, levels):
    picture = np.random.default_rng(0).integers(0, levels, size, np.uint8)
    assert len(image_shape(picture).token_types) == 0


def test_a_wrong_image_or_option_is_refused_by_name():
    with pytest.raises(SourceError, match="uint16"):
        depth_shape(np.zeros((4, 4), np.uint16), CAMERA)
    with pytest.raises(SourceError, match=r"\(4, 4, 2\)"):
        image_shape(np.zeros((4, 4, 2), np.uint8))
    with pytest.raises(SettingError, match="jump=0"):
        depth_shape(blank(), CAMERA, jump=0)


@seeded
@given(seeds, st.integers(-12, 12), st.integers(-12, 12))
def test_shifting_a_shape_shifts_its_points(seed, dx, dy):
    depth = lopsided_blob(seed)
    shape, moved = depth_shape(depth, CAMERA), depth_shape(np.roll(depth, (dy, dx), (0, 1)), CAMERA)
    assert cuts(moved) == {(x + dx, y + dy) for x, y in cuts(shape)}
    assert moved.token_types.tolist() == shape.token_types.tolist()


@seeded
@given(seeds)
def test_mirroring_a_shape_mirrors_its_points_and_tokens(seed):
    depth = lopsided_blob(seed)
    shape, mirrored = depth_shape(depth, CAMERA), depth_shape(depth[:, ::-1], CAMERA)
    for strength in Strength:
        assert cuts(mirrored, strength) == {(SIDE - 1 - x, y) for x, y in cuts(shape, strength)}
    mirror_type = np.array([0, 1, 3, 2, 5, 4, 7, 6])
    assert sorted(mirrored.token_types) == sorted(mirror_type[shape.token_types])


@seeded
@given(seeds, st.integers(2, 70), st.integers(2, 70))
def test_tokens_tile_connected_traces_in_any_scene(seed, width, height):
    patches = np.random.default_rng(seed).integers(0, 4, (4, 4)).astype(np.float32)
    depth = cv2.resize(patches, (width, height), interpolation=cv2.INTER_CUBIC).round().clip(0)
    shape = depth_shape(depth, CAMERA)
    for trace, closed in enumerate(shape.trace_closed):
        start, stop = shape.trace_bounds[trace : trace + 2]
        firsts, lasts = shape.token_ends[shape.token_traces == trace].T
        assert [start, *lasts] == [*firsts, stop - 1]
        assert (np.abs(np.diff(shape.points[start:stop], axis=0)).max(axis=1) == 1).all()
        assert not closed or (shape.points[start] == shape.points[stop - 1]).all()
    assert np.isfinite(shape.positions).all()


def test_the_manuals_example_prints_what_it_says(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "shape.md").read_text(encoding="utf-8")
    code, output = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)
    exec(code)
    assert capsys.readouterr().out == output
