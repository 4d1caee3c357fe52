"""How the weights of `mcts` are made. `python -m training` needs NumPy and a C++ compiler."""
