"""The core of every contest: schedules, results and ratings. All of it is pure."""
