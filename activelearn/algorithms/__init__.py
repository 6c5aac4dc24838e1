"""Learning algorithms. Each is a generator that takes a class and an oracle and yields steps."""
