"""What happens next: the conversation's state machine, the turn, and the ports that they need."""
