import hashlib
import os

import numpy as np
import pytest

from tests.support.library import need_model, written
from tests.support.outside import run
from tests.support.servers import Stub
from unicos_assistant.adapters.config.locations import models_folder
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.services.models import Models


def test_the_shipped_models_are_those_in_the_manifest():
    models = Models(models_folder())
    shipped = [name for name, model in models.listed.items() if model.is_shipped]
    assert {models.state(name, verifies=True).state for name in shipped} == {"verified"}


def test_an_imported_embedder_works_and_damage_to_it_is_found(tmp_path):
    need_model("english")
    models = Models(tmp_path / "modèles")
    assert [each.state for each in models.import_from(models_folder() / "english")] == ["verified"]
    (embedder,) = models.embedders(["english", "multilingual"], 0.3, 2)
    vectors = embedder.encode(
        ["The pump has stopped.", "The pump is not running.", "A sunny beach."]
    )
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.7 > 0.2 > vectors[0] @ vectors[2]
    os.truncate(models.folder / "english" / "encoder.onnx", 1000)
    assert models.state("english", verifies=True).detail == "wrong checksum: encoder.onnx"


def test_a_model_with_no_checksum_is_unverified_and_a_wrong_one_refused(tmp_path):
    entry = 'purpose = ""\nsource = ""\nlicence = ""\nrepository = "a/b"\nfiles.weights = '
    checksum = hashlib.sha256(b"other").hexdigest()
    written(
        tmp_path,
        {"m.toml": f'[models.a]\n{entry}""\n[models.b]\n{entry}"{checksum}"', "in/weights": "x"},
    )
    models = Models(tmp_path / "models", tmp_path / "m.toml")
    assert models.import_from(tmp_path / "in", ["a"])[0].state == "unverified"
    with pytest.raises(BadInputError, match="holds no b with the right checksums"):
        models.import_from(tmp_path / "in", ["b"])


def test_a_download_with_the_wrong_checksum_is_not_kept(tmp_path):
    headers = {"ETag": '"1"', "X-Repo-Commit": "0" * 40}
    with Stub(lambda _: (200, b"{}", headers)) as hub:
        environment = os.environ | {
            "HF_ENDPOINT": hub.url,
            "UNICOS_ASSISTANT_MODELS": str(tmp_path / "m"),
            "HF_HOME": str(tmp_path),
        }
        done = run("models", "fetch", "english", env=environment)
    assert done.returncode == 3
    assert "config.json arrived with the wrong checksum" in done.stderr
    assert not (tmp_path / "m" / "english" / "config.json").exists()
