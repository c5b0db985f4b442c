"""A Mattermost that answers as the real server's source says that it does."""

import re

from unicos_assistant.adapters.config.settings import MattermostSettings

TOKEN = "s3cr3t-t0ken"


def mattermost(request, replies=()):
    """Names are matched as they are given, as older servers do, and a deleted post answers 404."""
    path = request.path.removeprefix("/api/v4")
    if request.headers["Authorization"] != f"Bearer {TOKEN}":
        return 401, {"message": f"Invalid {request.headers['Authorization']}"}
    thread = {each["id"]: each for each in [{"id": "post1"}, *replies]}
    return {
        "/users/me": (200, {"id": "me"}),
        "/users/username/cryo": (200, {"id": "expert"}),
        "/users/username/j.smith": (200, {"id": "smith"}),
        "/users/expert": (200, {"username": "cryo"}),
        "/teams/name/ops/channels/name/alerts": (200, {"id": "alerts"}),
        "/channels/direct": (201, {"id": "direct"}),
        "/files": (201, {"file_infos": [{"id": "file1"}]}),
        "/posts": (201, {"id": "post1"}),
        "/posts/post1/thread": (200, {"order": list(thread), "posts": thread}),
    }.get(path, (404, {"message": "Not found"}))


def mentions_in(markdown):
    """Those that notify somebody: the server does not look into code blocks."""
    return re.findall(r"@[\w.-]+", re.sub(r"(?ms)^(`{3,})\n.*?^\1$", "", markdown))


def rest_settings(url, folder, token=TOKEN):
    (folder / "token").write_text(token)
    return MattermostSettings(
        url=url, token_file=folder / "token", team="ops", channel="alerts", timeout_seconds=0.5
    )
