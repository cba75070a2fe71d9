"""The rules of casino blackjack, which the table, the odds and the simulation share."""
