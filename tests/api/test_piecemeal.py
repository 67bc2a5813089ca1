import json

import numpy as np
import pytest
from pydantic import BaseModel

from app.web.api.piecemeal import piecemeal


class Answer(BaseModel):
    name: str
    large: dict = {}


@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (1,), (25_001,), (301, 97), (2, 20_001), (31, 29, 23)])
def test_pieces_join_into_what_the_standard_library_would_write(shape):
    array = np.random.default_rng(0).normal(size=shape)
    answer = piecemeal(Answer(name='a "}'), large={'"': {"old": array, "none": {}}, "T": array.T})
    wanted = {"name": 'a "}', "large": {'"': {"old": array.tolist(), "none": {}}, "T": array.T.tolist()}}
    assert json.loads(answer.body) == wanted
