"""Answers free text: a supervisor, a worker for each kind of question, and the model's tools."""

import os

# With one of these set, LangChain would send every question and its evidence to LangSmith.
for _name in [each for each in os.environ if each.upper().startswith(("LANGCHAIN_", "LANGSMITH_"))]:
    del os.environ[_name]
