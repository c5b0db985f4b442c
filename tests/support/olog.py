"""A Phoebus Olog that answers as its source says that it does."""

import json
from datetime import UTC, datetime, timedelta, timezone


class FakeOlog:
    """An `answer` for `Stub`. With `ignores_tz` it reads times in its own zone, as up to 5.1.1."""

    def __init__(self, logs=(), hours_east=0, ignores_tz=False):
        self.logs = list(logs)
        self._zone, self._ignores_tz = timezone(timedelta(hours=hours_east)), ignores_tz

    def __call__(self, request):
        path = request.path.removeprefix("/Olog/logs")
        if request.method == "PUT":
            return self._create(request, has_files=path == "/multipart")
        if path == "/search":
            return self._search(request.query)
        found = [log for log in self.logs if path == f"/{log['id']}"]
        return (200, found[0]) if found else (404, {"message": "Not found"})

    def _create(self, request, has_files):
        """The reply is the entry as it was stored before its files."""
        (_, _, document), *files = request.parts if has_files else [(None, None, request.body)]
        log = json.loads(document)
        announced = log.get("attachments", [])
        if len(announced) != len(files):
            return 400, {"message": "Attachment data invalid"}
        reply = log | {"id": len(self.logs) + 1, "attachments": []}
        names = [name for _, name, _ in files]
        kept = [each for each in announced if each["filename"] in names]
        self.logs.append(reply | {"attachments": kept})
        return 200, reply

    def _search(self, query):
        """Times count in whole seconds, and Elasticsearch pages no further than 10,000."""
        zone = UTC if query.get("tz") == "UTC" and not self._ignores_tz else self._zone
        start = int(datetime.fromisoformat(query["start"]).replace(tzinfo=zone).timestamp()) * 1000
        offset, size = int(query["from"]), min(int(query["size"]), 1000)
        if offset + size > 10_000:
            return 500, {"message": "Result window is too large"}
        found = [log for log in self.logs if log["createdDate"] >= start]
        return 200, {"hitCount": min(len(found), 10_000), "logs": found[offset : offset + size]}
