"""Offers the assistant to other programs, over REST and MCP.

Neither can write to a machine or send a message.
"""
