import numpy as np
import pytest

from fleetfire.strategies.naval import habits


@pytest.fixture
def no_habits(monkeypatch):
    monkeypatch.setattr(habits, "_LIKINGS", np.array([1.0, 0, 0, 0, 0]))
    monkeypatch.setattr(habits, "_APART", 0)
    habits.habits_of_a_stranger.cache_clear()
    yield
    habits.habits_of_a_stranger.cache_clear()
