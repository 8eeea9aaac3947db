format: 1
seed: 7
