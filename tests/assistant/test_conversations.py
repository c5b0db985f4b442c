import sqlite3
from contextlib import closing

from unicos_assistant import api


def test_a_clock_that_jumps_ahead_hides_a_conversation_but_deletes_nothing(home):
    def move_turns(days):
        with closing(sqlite3.connect(home / "conversations.sqlite")) as database, database:
            database.execute("UPDATE turns SET at = at + ? * 86400 WHERE name = 'night'", [days])

    with api.Assistant(api.build_services()) as assistant:
        assistant.ask("thanks a lot", api.Conversation("night"))
        move_turns(-100)
        assert assistant.resume("night")[1] == []
        assistant.ask("merci beaucoup", api.Conversation("day"))
        move_turns(100)
        assert [each.question for each in assistant.resume("night")[1]] == ["thanks a lot"]
