"""The windows and their input widgets. They show things and report what the user asks for."""
