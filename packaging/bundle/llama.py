"""Builds llama-cpp-python for consoles, not for the machine that builds it."""

import os
import sys
import tarfile
import zipfile
from pathlib import Path

from tools import CACHE, IS_WINDOWS, PIP, PROJECT, conda_environment, run

REQUIREMENT = PROJECT["optional-dependencies"]["llm"][0]
_NEWER = ("AVX", "AVX2", "FMA", "F16C", "BMI2")
# RHEL 9 has GCC 11's C++ library, and needs x86-64-v2.
_TOOLCHAIN = ("gxx_linux-64=11", "sysroot_linux-64=2.28")


def portable_wheel() -> Path:
    """Returns a wheel that runs on any x86-64-v2 processor."""
    return _wheel("portable", "OFF")


def add_faster_libraries(folder: Path) -> None:
    """Adds libraries built for AVX2, which are several times as fast.

    The launcher uses them if it can.
    """
    folder.mkdir()
    with zipfile.ZipFile(_wheel("avx2", "ON")) as wheel:
        for name in wheel.namelist():
            if name.startswith("llama_cpp/lib/") and not name.endswith("/"):
                (folder / Path(name).name).write_bytes(wheel.read(name))


def _wheel(name: str, newer: str) -> Path:
    version = REQUIREMENT.partition("==")[2]
    work = CACHE / f"bundle-llama-{version}"
    if not any((work / name).glob("*.whl")):
        print(f"Compiling llama.cpp ({name}) ...", flush=True)
        options = [
            "-DGGML_NATIVE=OFF",
            "-DGGML_OPENMP=ON",  # Its own threads never stop spinning. The runtime has libgomp.
            "-DGGML_SSE42=ON",
            "-DLLAMA_OPENSSL=OFF",
        ]
        options += (f"-DGGML_{each}={newer}" for each in _NEWER)
        environment = {
            "CMAKE_ARGS": " ".join(options),
            "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()),
        }
        builder = _builder(work)
        # One build folder serves both wheels, so the second compiles only what depends on the processor.
        settings = (
            "--no-build-isolation",
            "--no-deps",
            "--config-settings",
            f"build-dir={work / 'build'}",
        )
        run(
            builder,
            "-m",
            "pip",
            "wheel",
            *settings,
            "--wheel-dir",
            work / name,
            _source(work, version),
            environment=environment
            | _compilers()
            | {"PATH": f"{builder.parent}{os.pathsep}{os.environ['PATH']}"},
        )
    return next((work / name).glob("*.whl"))


def _source(work: Path, version: str) -> Path:
    archive = CACHE / f"llama_cpp_python-{version}.tar.gz"
    if not archive.exists():
        run(
            *PIP,
            "download",
            "--no-deps",
            "--no-binary",
            "llama-cpp-python",
            "--dest",
            CACHE,
            REQUIREMENT,
        )
    if not (source := work / f"llama_cpp_python-{version}").exists():
        with tarfile.open(archive) as packed:
            packed.extractall(work, filter="data")
    return source


def _builder(work: Path) -> Path:
    python = work / "venv" / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
    run(sys.executable, "-m", "venv", work / "venv")
    run(python, "-m", "pip", "install", "scikit-build-core", "cmake", "ninja")
    return python


def _compilers() -> dict[str, str]:
    if IS_WINDOWS:
        return {}
    prefix = (
        conda_environment(CACHE / "bundle-toolchain", *_TOOLCHAIN)
        / "bin"
        / "x86_64-conda-linux-gnu"
    )
    return {"CC": f"{prefix}-gcc", "CXX": f"{prefix}-g++"}
