import inspect
import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image

import activelearn as al

LINE = al.Problem(al.Uniform(), al.Threshold(0.3))


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_the_shaded_share_is_the_mass_of_dis():
    line = al.plots.version_space(al.Thresholds().restrict([0.2, 0.6], [-1, 1]), limits=(0, 1))
    assert np.mean(line.images[0].get_array() == 0) == pytest.approx(0.4, abs=0.001)
    V = al.Rectangles(2).restrict([[0, 0], [0.5, 0.25]], [1, 1])
    votes = al.plots.version_space(V, limits=(0, 1), pixels=100).images[0].get_array()
    assert (votes[:25, :50] == 1).all()
    assert (votes == 0).mean() == 1 - 0.5 * 0.25


def test_three_dimensions_are_refused():
    with pytest.raises(ValueError, match="dimension 3"):
        al.plots.version_space(al.Halfspaces(3))


def test_curves_draw_the_medians():
    result = al.curves([al.passive, al.cal], al.Thresholds(), LINE, 20, trials=5)
    drawn = {line.get_label(): line.get_ydata() for line in al.plots.curves(result).lines}
    assert np.array_equal(drawn["cal"], np.median(result.errors["cal"], axis=0))


def test_a_slider_is_self_contained_and_keeps_text_as_text():
    run = al.run(al.cal, al.Thresholds(), LINE, 3)
    slider = al.plots.step_through(run, caption='<script>"x"</script>')
    page = slider._repr_html_()
    assert len(set(slider.frames.values())) == page.count("data:image/webp") == 4
    assert "<script" not in page
    assert not plt.get_fignums()


def marked(ax):
    """The places on the line of the marks, by the first word of their legend entry."""
    places = {}
    for marks in ax.collections:
        name = marks.get_label().removeprefix("latest ").split()[0]
        places.setdefault(name, set()).update(marks.get_offsets()[:, 0].tolist())
    return places


NOISY = al.Problem(al.Uniform(), al.Threshold(0.3), al.Flip(0.15))


@pytest.mark.parametrize("data", [NOISY, al.Pool(*NOISY.sample(300))], ids=["problem", "pool"])
@pytest.mark.parametrize(
    ("algorithm", "options"),
    [
        (al.dhm, {"scale": 0.005}),
        (al.passive, {}),
        (al.batch_cal, {}),
        (al.robust_cal, {}),
        (al.iwal_cal, {}),
    ],
)
def test_a_step_marks_as_bought_exactly_what_was_bought(algorithm, options, data):
    run = al.run(algorithm, al.Thresholds().restrict(0.01, -1), data, 50, **options)
    for index in (len(run.steps) // 2, -1):
        places = marked(al.plots.step(run, index, limits=(0, 1)))
        assert places["bought"] == set(run.X[: run.steps[index].labels, 0])
        assert not places["bought"] & (places.get("inferred", set()) | places.get("in", set()))
    if algorithm is al.dhm:
        assert len(places["inferred"]) > 1


def test_the_legend_says_when_marks_are_left_out_or_v_is_empty():
    many = al.plots.step(al.run(al.robust_cal, al.Thresholds(), NOISY, 200))
    assert len(marked(many)["bought"]) == 60
    assert "latest bought +" in many.get_legend_handles_labels()[1]
    empty = al.plots.version_space(al.Thresholds().restrict([0.2, 0.6], [1, -1]))
    assert "V is empty" in empty.get_legend_handles_labels()[1]
    assert not empty.images


@pytest.mark.parametrize("h", [al.Threshold(0.5), al.Halfspace([1, -1])], ids=["line", "plane"])
@pytest.mark.parametrize("colour", ["#3366cc", [0.2, 0.4, 0.8], np.array([0.2, 0.4, 0.8, 1])])
def test_a_boundary_takes_any_colour_and_line_style(h, colour):
    ax = al.plots.classifier(h, al.plots.figure()[1], colour=colour, style=(0, (5, 2)))
    drawn = ax.collections[0].get_edgecolor()[0] if ax.collections else ax.lines[0].get_color()
    assert to_hex(drawn) == "#3366cc"


def test_a_figure_takes_the_options_of_subplots_and_a_slider_its_array_of_axes():
    def draw(dpi):
        polar = {"projection": "polar"}
        return al.plots.figure(2, height=2, dpi=dpi, layout=None, subplot_kw=polar)[1]

    (frame,) = al.plots.slider(draw, [20]).frames.values()
    assert Image.open(io.BytesIO(frame.webp)).size == (100, 40)


def test_a_listing_cuts_no_string_but_the_docstring():
    def verse():
        return """one

        two"""

    assert al.plots.source(verse).text == inspect.getsource(verse)
