"""`owed chat --web`: the chat in a browser, beside why each reply was given and the agent's desk."""
