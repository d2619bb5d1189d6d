"""What every game runs on: a night, a round, questions, events, money, seats and mends."""
