"""What a learner does, as plain functions. One action is one transaction."""
