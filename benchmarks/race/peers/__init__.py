"""The other runners. They have an environment of their own, and import nothing of Owed."""
