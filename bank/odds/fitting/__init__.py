"""Round odds that give the house the edge that the banker names."""

from bank.odds.fitting.proposals import fit, whole_chip_edges

__all__ = ["fit", "whole_chip_edges"]
