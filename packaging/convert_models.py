"""Turns the manifest's small models into GGUF files.

Its argument is a folder that holds llama.cpp's source. The files go into `gguf` there.
"""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

from huggingface_hub import snapshot_download

_ONE_TILE = 512
"""The side of one tile of the vision model. A widget needs only one, and the default is seventeen."""


def convert(work: Path, name: str, repository: str, revision: str, files: list[str]) -> None:
    source = work / name
    patterns = ["*.json", "*.txt", "model.safetensors"]
    snapshot_download(repository, revision=revision, local_dir=source, allow_patterns=patterns)
    if (pictures := source / "preprocessor_config.json").exists():
        settings = json.loads(pictures.read_text()) | {"size": {"longest_edge": _ONE_TILE}}
        pictures.write_text(json.dumps(settings))
    for file in files:
        command = [sys.executable, f"{work}/llama.cpp/convert_hf_to_gguf.py", str(source)]
        command += ["--outtype", "q8_0", "--outfile", f"{work}/gguf/{file}"]
        if file.startswith("mmproj"):
            command.append("--mmproj")
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr[-2000:])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "gguf").mkdir()
    manifest = Path(__file__).parents[1] / "models" / "manifest.toml"
    for key, model in tomllib.loads(manifest.read_text())["models"].items():
        if "converted_from" in model:
            convert(folder, key, model["converted_from"], model["revision"], list(model["files"]))
