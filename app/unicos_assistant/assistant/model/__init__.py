"""What a language model adds to an exact answer. `graph.py` is the place to start.

Only this package imports LangChain, and it is imported only when there is a model.
"""

import os

# With one of these set, LangChain would send every question and its evidence to LangSmith.
for _name in [each for each in os.environ if each.upper().startswith(("LANGCHAIN_", "LANGSMITH_"))]:
    del os.environ[_name]
