"""The rules of the drill and the planner. Pure: time is always an argument."""
