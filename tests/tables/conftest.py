import pytest

from qgen.tables import read_tables


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read the tables in it."""

    def save_and_read(content, name="a.csv", **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_tables(path, **settings)

    return save_and_read
