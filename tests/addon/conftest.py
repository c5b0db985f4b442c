import pytest

from tests.support.code import library_of, write
from tests.support.plants import NOW
from tests.support.wincc import UNICOS
from unicos_assistant.adapters.config.locations import CTRL_ADDON
from unicos_assistant.simulator.demo import demo_plant


@pytest.fixture(scope="module")
def plant():
    return demo_plant(NOW).snapshot()


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with library_of(
        CTRL_ADDON, write(tmp_path_factory.mktemp("unicos"), {"libs/un.ctl": UNICOS})
    ) as library:
        yield library
