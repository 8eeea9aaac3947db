# `driftbandits report` reads this file when it runs in this folder.
# Each chapter's parameters cell lists the names that it takes.
format: 1

# A name at this level reaches every chapter that has it.
# profile: quick
# seed: 7

# A block reaches the chapters whose names start with its title.
own_policy:
  policy: my_policy.py:MyPolicy

# own_log:
#   log: clicks.csv

# evolving:
#   matrix: [[0.3, 0.1], [0.1, 0.2]]
