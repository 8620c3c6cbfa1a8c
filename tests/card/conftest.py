import pytest

from tests.card.images import CardImage
from tests.card.samples import sample_files


@pytest.fixture
def make_image(tmp_path):
    return lambda files, **layout: CardImage(tmp_path / "card.img", files, **layout)


@pytest.fixture
def image(make_image):
    return make_image(sample_files())
