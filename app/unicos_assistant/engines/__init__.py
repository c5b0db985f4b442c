"""The engines: functions over values, with no Qt and no LangChain."""
