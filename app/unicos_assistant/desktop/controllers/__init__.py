"""The controllers, which turn what the user asks for into background jobs and show the results."""
