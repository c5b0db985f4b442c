"""Reads text in pictures, with the models that RapidOCR's wheel carries."""

from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING

from unicos_assistant.domain.picture import Picture

if TYPE_CHECKING:
    from rapidocr import RapidOCR

LINE_HEIGHT = 48
_MIN_LETTER_PIXELS = 8


class LineReader:
    """Reads one line of text. It loads on first use. Call it from one thread at a time."""

    def __init__(self, threads: int) -> None:
        self._threads = threads

    def __call__(self, line: Picture) -> tuple[str, float]:
        """Returns the text, and the recogniser's confidence from 0 to 1."""
        result = self._engine.recognize_txt([line])
        return (result.txts[0].strip(), float(result.scores[0])) if result.txts else ("", 0.0)

    @cached_property
    def _engine(self) -> "RapidOCR":
        # It pads every line to this width, and its default triples the work for a short name.
        return _engine(self._threads, {"Rec.rec_img_shape": [3, LINE_HEIGHT, 96]})


class PageReader:
    """Reads a scanned page or a screenshot. Call it from one thread at a time."""

    def __init__(self, threads: int) -> None:
        self._engine = _engine(threads, {"Global.use_cls": False, "Rec.rec_batch_num": 1})

    def __call__(self, page: Picture) -> str:
        """Returns the text. Pieces that stand side by side share a line, as the cells of a row do."""
        if min(page.shape[:2]) < _MIN_LETTER_PIXELS:
            return ""
        result = self._engine(page[:, :, ::-1].copy())
        if not getattr(result, "txts", None):
            return ""
        lines: list[list[tuple[float, str]]] = []
        bottom = -1.0
        for box, text in sorted(
            zip(result.boxes, result.txts, strict=True), key=lambda each: each[0][:, 1].mean()
        ):
            if box[:, 1].mean() > bottom:
                lines.append([])
                bottom = box[:, 1].max()
            lines[-1].append((box[:, 0].min(), text))
        return "\n".join(" ".join(text for _, text in sorted(line)) for line in lines)


def _engine(threads: int, options: dict[str, object]) -> "RapidOCR":
    from rapidocr import RapidOCR  # noqa: PLC0415 - slow, and text is not always wanted

    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
            # Given paths, RapidOCR never tries a download.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            **options,
        }
    )
