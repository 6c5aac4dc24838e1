import matplotlib.pyplot as plt
import numpy as np
import pytest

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
    assert len(set(slider.frames)) == page.count("data:image/webp") == 4
    assert "<script" not in page
    assert not plt.get_fignums()
